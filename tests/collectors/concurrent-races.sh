#!/usr/bin/env bash
# ThreadSanitizer finds no data race in concurrent, and finds one when a safeguard is taken out.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
export TSAN_OPTIONS='halt_on_error=1 exitcode=66' NAPS=1
read -ra compiler <<<"${CC:?} -std=c11 -g -fsanitize=thread -pthread"
needs pkg-config

echo 'int main(void) { return 0; }' >empty.c
if ! { "${compiler[@]}" empty.c -o empty && ./empty; }; then
    [[ -z ${REQUIRE_TOOLS-} ]] || fail 'ThreadSanitizer does not run here'
    echo 'skipped: ThreadSanitizer does not run here'
    exit 77
fi

read -ra includes <<<"$(pkg-config --cflags jansson)"
read -ra libraries <<<"$(pkg-config --libs jansson) -ldl"
compiler+=(-D_GNU_SOURCE -I"$srcdir/gc" -I. "${includes[@]}")
mkdir gc && echo 'GC_BUILTIN(concurrent)' >gc/builtins.def
objects=()
for source in "$srcdir"/gc/*/*.c "$srcdir/tests/collectors/shuffle.c"; do
    object=${#objects[@]}.o
    "${compiler[@]}" -c "$source" -o "$object"
    objects+=("$object")
done

# build [SED-SCRIPT]: shuffle, with the collector edited so.
build() {
    edited "$srcdir/gc/concurrent.c" "$@" >concurrent.c
    "${compiler[@]}" concurrent.c "${objects[@]}" "${libraries[@]}" -o shuffle
}

build
expect 0 Total ./shuffle concurrent 100000
expect 0 Total ./shuffle concurrent 20000 verify

echo 'The program does not wait for the marker.'
build 's/atomic_load(&con->zone) == zone_of(object)/false/'
expect 66 'data race' ./shuffle concurrent 1000000

echo 'The zone is published with no order, which only x86 would forgive.'
build 's/atomic_store(\(&con->zone, .*\));/atomic_store_explicit(\1, memory_order_relaxed);/'
expect 66 'data race' ./shuffle concurrent 1000000
