# shellcheck shell=bash
# What the tests of the prompt share.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
export HOME=$PWD TERM=dumb INPUTRC=/dev/null
unset USCHEME_HISTORY
# shellcheck disable=SC2034
enter=$'\r' ctrl_c=$'<\003' ctrl_d=$'<\004' prompt='>-> '

# converse COMMAND STEP ...: see terminal.c. The command must succeed; its output is left in screen.
converse() {
    local status=0
    "$builddir/tests/interpreter/terminal" "$@" >screen || status=$?
    if ((status != 0)); then
        tail -c 3000 screen | cat -v
        fail "$1 ended with status $status"
    fi
}

# session STEP ...: from the first prompt to Ctrl-D at the next one after the steps.
session() {
    converse 'uscheme --stats=none' "$prompt" "$@" "$prompt" "$ctrl_d"
}

never_shown() {
    ! grep -a -- "$1" screen || fail "the screen shows $1"
}
