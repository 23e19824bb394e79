#!/usr/bin/env bash
# ./bootstrap installs or names the packages that are missing, and goes on without the optional ones.
# Scripts stand in for the package manager and the build tools.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
cp "$srcdir/bootstrap" .

# tool NAME [SCRIPT]
tool() {
    printf '#!/bin/sh\n%s\n' "${2-}" >"tools/$1"
    chmod +x "tools/$1"
}

# machine PROGRAM ...: one that has only these, and a pkg-config that knows no Readline of its own.
machine() {
    rm -rf tools
    mkdir tools
    for program in awk bash dirname env getconf grep sed sort mkdir tail tr; do
        ln -s "$(type -P "$program")" tools
    done
    for program in cc make autoreconf automake "$@"; do
        tool "$program"
    done
    # shellcheck disable=SC2016 # for the script to expand
    tool pkg-config '[ "$2" != readline ] || [ "${PKG_CONFIG_PATH%%:*}" = /brew/opt/readline/lib/pkgconfig ]'
}

bootstrap() {
    env -u PKG_CONFIG_PATH -u LIBTOOLIZE PATH="$scratch/tools" "$BASH" bootstrap "$@"
}

machine dnf
expect 1 ': dnf install libtool readline-devel$' bootstrap
machine apk libtoolize
rm tools/cc
expect 1 ': apk add gcc musl-dev readline-dev$' bootstrap
machine libtoolize
expect 1 ': as Debian names them, libreadline-dev$' bootstrap

machine
tool brew 'echo /brew'
expect 1 ': brew install libtool$' bootstrap
tool glibtoolize
# shellcheck disable=SC2016
tool autoreconf 'echo "run with $LIBTOOLIZE"; exit 1'
expect 1 '^run with glibtoolize$' bootstrap

# A Debian that lacks valgrind and jq, and cannot get valgrind.
# shellcheck disable=SC2016
debian() {
    machine libtoolize c++ gnuplot python3 "${@:2}"
    tool pkg-config
    tool id "echo $1"
    tool make 'echo "make $*"'
    tool apt-get 'case $* in
        *valgrind*) echo "E: no valgrind" >&2; exit 100 ;;
        *jq) '"$(type -P cp)"' tools/cc tools/jq ;;
        esac'
    cp tools/cc configure
}

debian 0
expect 0 '^make .* check$' bootstrap check
cp expect.out said
expect 0 '^Installing: jq valgrind$' cat said
expect 0 '^E: no valgrind$' cat said
expect 0 'missing for some tests: apt-get install valgrind$' cat said

debian 1000
expect 0 'missing for some tests: apt-get install jq valgrind$' bootstrap check
tool sudo 'exit 1'
# shellcheck disable=SC2016
tool pkg-config '[ "$2" != sqlite3 ]'
expect 0 'missing for parts of uscheme-lab: apt-get install libsqlite3-dev$' bootstrap check
rm tools/automake
expect 1 'missing for the build: apt-get install automake$' bootstrap check
