#!/bin/sh
# frame.sh FRAME KIND SOURCE: copies FRAME into this empty folder, puts SOURCE in its namesake's
# place, runs make, and prints the path of the program that make wrote. Status 1 means that SOURCE
# does not build, and any other that the frame cannot be used.
frame=$1 kind=$2 source=$3
unset MAKEFLAGS MAKELEVEL MFLAGS

refuse() {
    echo "the frame $1" | paste -sd ' ' - >&2
    exit 2
}

# require_one WHAT LINES
require_one() {
    [ "$(echo "$2" | grep -c .)" = 1 ] || refuse "must have one $1, and has: ${2:-none}"
}

# build_with FILE: prints make's errors. The book's Makefile includes ../../config.mk, which -I
# finds beside the original.
build_with() {
    cat "$1" >"$namesake" && rm -f "${namesake%.c}.o" || exit 2
    { (cd "$home" && make -I "$frame/$home") >/dev/null; } 2>&1
}

# With every file dated long ago, what is new afterwards is what make wrote. Sources are dated
# later, since the frame may hold objects from another machine.
cp -RL "$frame/." . && chmod -R u+w . && find . -exec touch -t 200001010000 {} + &&
    find . -name '*.c' -exec touch -t 200001020000 {} + || exit 2
namesake=./$kind.c
[ -f "$namesake" ] || namesake=$(find . -name "$kind.c" | grep . || find . -name "${source##*/}")
require_one "$kind.c" "$namesake"
home=${namesake%/*}
[ -f "$home/Makefile" ] || [ -f "$home/makefile" ] || [ -f "$home/GNUmakefile" ] || home=.

# A failure is the student's only if the frame builds without the student's file.
if ! errors=$(build_with "$source"); then
    own=$(build_with "$frame/$namesake") ||
        refuse "does not build as it was handed out: $(echo "$own" | grep -m 1 error: || echo "$own")"
    printf '%s\n' "$errors" >&2
    exit 1
fi

programs=$(find "$PWD" -type f -perm -100 -mtime -1 ! -name '*.[co]' ! -name '*.so')
programs=$(echo "$programs" | grep "${kind}[^/]*\$" || echo "$programs")
require_one 'program that make writes' "$programs"
printf %s "$programs"
