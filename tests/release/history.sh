#!/usr/bin/env bash
# The history file of release 1.0 opens whole, and stays as it was when an entry is added.
# shellcheck source=../interpreter/terminal.sh
source "${srcdir:?}/tests/interpreter/terminal.sh"
[[ ${with_readline:?} != no ]] || exit 77
old=$srcdir/tests/release/1.0/history.txt
up=$'\020'

cat "$old" >.uscheme_history
session "<$up$up$up$enter" '>42' "$prompt" "<$up$up$enter" '>8'
head -c "$(wc -c <"$old")" .uscheme_history | cmp - "$old"
