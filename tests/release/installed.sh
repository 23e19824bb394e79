# shellcheck shell=bash
# Installs from a source folder, deletes the source, and uses what was installed.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"

# Nothing of this build may be in reach.
PATH=${PATH#"$builddir:$builddir/scheme-tests:"}
unset MAKEFLAGS MAKELEVEL MFLAGS
prefix=$scratch/prefix

# build_in SOURCE OPTION ...: builds in the source tree.
build_in() (
    cd "$1" || exit
    ./configure --quiet --prefix="$prefix" "${@:2}"
    make -s -j "$(nproc)"
)

# A staged install comes first, to show that uninstall leaves no file.
install_from() (
    cd "$1" || exit
    make -s install DESTDIR="$scratch/stage" >/dev/null
    [[ ! -e $prefix ]] || fail 'install ignored DESTDIR'
    make -s uninstall DESTDIR="$scratch/stage" >/dev/null
    same 'files that uninstall left' "$(find "$scratch/stage" ! -type d)" ''
    make -s install >/dev/null
)

check_files() {
    local program file
    for program in uscheme uscheme-{copy,ms,compact,lab} mergetest inserttest; do
        for file in "bin/$program" "share/man/man1/$program.1" \
            "share/bash-completion/completions/$program"; do
            [[ -s $prefix/$file ]] || fail "$file was not installed"
        done
    done
}

check_main_job() {
    mergetest 1234 >merge.scm
    expect 0 'Total GC work: .* copied ' uscheme-copy merge.scm
    local collector
    for collector in copy ms compact; do
        uscheme --gc="$collector" merge.scm >wanted 2>&1
        "uscheme-$collector" merge.scm 2>&1 | cmp - wanted
    done
    inserttest 50 | uscheme -q | tail -n 1 | tr -d '()' | tr ' ' '\n' >sorted
    sort -nc sorted
    same 'inserttest 50' "$(wc -l <sorted)" 50
}

check_lab() {
    uscheme-lab new mine --from=copy
    make -C mine
    uscheme-lab check mine/mine.so
    uscheme --gc=mine/mine.so merge.scm 2>&1 | cmp - <(uscheme-copy merge.scm 2>&1)
    expect 0 'mine' uscheme-lab compare --gc=ms,mine/mine.so --report=report mergetest:500
    grep -q '<html' report/index.html
    grep -q '<svg' report/*.svg
    uscheme-lab view --gc=mine/mine.so --output=page.html mergetest:50
    grep -q '<script' page.html
}

check_library() {
    local flags names
    names=$(nm -D --defined-only "$prefix/lib/libuscheme-gc.so" | awk '{ print $3 }')
    names+=$'\n'$(nm -g --defined-only "$prefix/lib/libuscheme-gc.a" | awk 'NF == 3 { print $3 }')
    grep -qx gc_heap_create <<<"$names"
    ! grep -v '^gc_' <<<"$names" || fail 'the library exports those names'

    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    read -ra flags < <(pkg-config --cflags --libs uscheme-gc)
    awk '/^```/ { if (inside) exit; inside = /^```c( |$)/; next } inside' \
        "$srcdir/docs/library.md" >example.c
    cc -std=c11 -Wall -Wextra -Werror example.c "${flags[@]}" -o example
    expect 0 '^500500000$' env LD_LIBRARY_PATH="$prefix/lib" ./example ms
    expect 0 '^500500000$' env LD_LIBRARY_PATH="$prefix/lib" ./example mine/mine.so

    read -ra flags < <(pkg-config --static --cflags --libs uscheme-gc)
    cc example.c "${flags[@]/#-luscheme-gc/-l:libuscheme-gc.a}" -o example
    expect 0 '^500500000$' ./example
}

# install_and_use SOURCE: it is already built.
install_and_use() {
    install_from "$1"
    rm -rf "$1"
    PATH=$prefix/bin:$PATH
    check_files
    check_main_job
    check_lab
    check_library
}
