# shellcheck shell=bash
# What the tests of the heap's options and reports share.
# shellcheck source=../common.sh
source "${srcdir:?}/scheme-tests/common.sh"

# pairs KEPT DROPPED: a program that allocates just so many pairs. The last one dropped stays alive.
pairs() {
    cat <<END
(val kept '())
(val last '())
(val n $1)
(while (> n 0) (begin (set kept (cons n kept)) (set n (- n 1))))
(val n $2)
(while (> n 0) (begin (set last (cons n n)) (set n (- n 1))))
END
}

# The statistics lines of a run that succeeds.
stats() {
    uscheme -qq --stats=all --stats-file=- "$@"
}

# The heap size at the end of a run.
final_size() {
    stats "$@" | awk '/^\[Mem/ { size = $7 } END { print size }'
}

# The number of collections in a run.
collections() {
    stats "$@" | awk '/^\[Total/ { print $4 }'
}

# holds WHAT EXPRESSION: shell arithmetic that must be true.
holds() {
    (($2)) || fail "$1: $2"
}
