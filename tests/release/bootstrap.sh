#!/usr/bin/env bash
# Off Debian, ./bootstrap names the packages that are missing, as that system calls them. Scripts
# stand in for the package manager and the build tools.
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
    for program in awk dirname getconf mkdir tail tr; do
        ln -s "$(type -P "$program")" tools
    done
    for program in cc make autoreconf automake "$@"; do
        tool "$program"
    done
    # shellcheck disable=SC2016 # for the script to expand
    tool pkg-config '[ "$2" != readline ] || [ "${PKG_CONFIG_PATH%%:*}" = /brew/opt/readline/lib/pkgconfig ]'
}

bootstrap() {
    env -u PKG_CONFIG_PATH -u LIBTOOLIZE PATH="$scratch/tools" "$BASH" bootstrap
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
