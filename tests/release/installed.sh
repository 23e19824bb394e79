#!/usr/bin/env bash
# Uses what is installed under $prefix, by the names that the sed script $transform gives.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"

# Nothing of a build may be in reach.
PATH=${prefix:?}/bin:${PATH#"$builddir:$builddir/scheme-tests:"}
unset MAKEFLAGS MAKELEVEL MFLAGS CC

installed() {
    sed "${transform:?}" <<<"$1"
}

run() {
    "$(installed "$1")" "${@:2}"
}

check_files() {
    local program name file
    for program in uscheme uscheme-{copy,ms,compact,lab} mergetest inserttest; do
        name=$(installed "$program")
        for file in "bin/$name" "share/man/man1/$name.1" "share/bash-completion/completions/$name"; do
            [[ -s $prefix/$file ]] || fail "$file was not installed"
        done
    done
}

check_completion() (
    local lab
    lab=$(installed uscheme-lab)
    # shellcheck source=../../src/completion.bash
    source "$prefix/share/bash-completion/completions/$lab"
    complete -p "$lab" "$(installed uscheme-ms)"
    same 'completion' "$(_uscheme_candidates "$lab" compare --gc=gen)" generational
)

check_main_job() {
    run mergetest 1234 >merge.scm
    local collector
    for collector in copy ms compact; do
        run uscheme --gc="$collector" merge.scm >"$collector.out" 2>&1
        run "uscheme-$collector" merge.scm 2>&1 | cmp - "$collector.out"
    done
    grep -q 'Total GC work: .* marked ' ms.out
    run inserttest 50 | run uscheme -q | tail -n 1 | tr -d '()' | tr ' ' '\n' >sorted
    sort -nc sorted
    same 'inserttest 50' "$(wc -l <sorted)" 50
}

check_lab() {
    run uscheme-lab new mine --from=copy
    make -C mine check
    run uscheme --gc=mine/mine.so merge.scm 2>&1 | cmp - copy.out
    expect 0 'mine' run uscheme-lab compare --gc=ms,mine/mine.so --report=report mergetest:500
    grep -q '<html' report/index.html
    grep -q '<svg' report/*.svg
    run uscheme-lab view --gc=mine/mine.so --output=page.html mergetest:50
    grep -q '<script' page.html
}

check_library() {
    local flags
    { nm -Dj --defined-only "$prefix/lib/libuscheme-gc.so" &&
        nm -gj --defined-only "$prefix/lib/libuscheme-gc.a"; } >names
    grep -qx gc_heap_create names
    ! grep -vE '^gc_|^$|:$' names || fail 'the library exports those names'

    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
    read -ra flags < <(pkg-config --cflags --libs uscheme-gc)
    awk '/^```/ { if (inside) exit; inside = /^```c( |$)/; next } inside' \
        "$srcdir/docs/library.md" >example.c
    cc -std=c11 -Wall -Wextra -Werror example.c "${flags[@]}" -o example
    expect 0 '^500500000$' ./example ms
    expect 0 '^500500000$' ./example mine/mine.so

    read -ra flags < <(pkg-config --static --cflags --libs uscheme-gc)
    cc example.c "${flags[@]/#-luscheme-gc/-l:libuscheme-gc.a}" -o example
    expect 0 '^500500000$' env -u LD_LIBRARY_PATH ./example
}

check_files
check_completion
check_main_job
check_lab
check_library
