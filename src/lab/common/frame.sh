#!/bin/sh
# frame.sh FRAME KIND [SOURCE]: copies FRAME into this empty folder, puts SOURCE in place of KIND.c,
# runs make, and prints the path of the program that make wrote. Status 1 means that make failed,
# and any other that the frame cannot be used.
frame=$1 kind=$2 source=${3-}
unset MAKEFLAGS MAKELEVEL MFLAGS

# require_one WHAT LINES
require_one() {
    [ "$(echo "$2" | grep -c .)" = 1 ] && return
    echo "the frame must have one $1, and has: ${2:-none}" | paste -sd ' ' - >&2
    exit 2
}

# With every file dated long ago, what is new afterwards is what make wrote.
cp -RL "$frame/." . && chmod -R u+w . && find . -exec touch -t 200001010000 {} + || exit 2
namesake=./$kind.c
[ -f "$namesake" ] || namesake=$(find . -name "$kind.c")
require_one "$kind.c" "$namesake"
[ -z "$source" ] || cat "$source" >"$namesake" || exit 2

home=${namesake%/*}
[ -f "$home/Makefile" ] || [ -f "$home/makefile" ] || home=.
# The book's Makefile includes ../../config.mk, which -I finds beside the original.
(cd "$home" && make -I "$frame/$home" >/dev/null) || exit 1

programs=$(find "$PWD" -type f -perm -100 -mtime -1 ! -name '*.[co]' ! -name '*.so')
programs=$(echo "$programs" | grep "${kind}[^/]*\$" || echo "$programs")
require_one 'program that make writes' "$programs"
printf %s "$programs"
