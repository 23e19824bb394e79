#!/usr/bin/env bash
# Whichever request for memory the system refuses, a run gives its usual output or a clear error.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
[[ -z ${SANITIZED-} ]] || exit 77 # a sanitizer has a malloc of its own
library=$builddir/tests/lab/check/.libs/refuse.so

# Of a small program's requests, the first few make the heap and the last few collect and grow it.
# Those between are the interpreter's, whatever the collector, so only the first one needs them.
requests=0 first_shared=20 last_shared=0
stride=1 # from one refused request to the next

# refuse_each COMMAND ...
refuse_each() {
    local n status errors=0 wanted got
    rm -rf made
    wanted=$("$@" 2>messages)
    for ((n = 1; ; n += stride)); do
        ((n < first_shared || last_shared < n)) || n=$last_shared
        [[ ! -e made ]] || rm -r made
        : >refused
        status=0
        got=$(REFUSE_FROM=$n LD_PRELOAD=$library "$@" 2>messages) || status=$?
        if [[ $status == [12] && $(<messages) == *memory* && $(<messages) != *'likely mistake'* ]]; then
            ((errors += 1))
        elif [[ $status != 0 || $got != "$wanted" ]]; then
            fail "$*: with request $n refused: status $status: $got $(<messages)"
        fi
        [[ -s refused ]] || break
    done
    requests=$((n - 1))
    echo "$*: $requests requests, $errors errors"
    ((errors > 0)) || fail "$*: nothing was refused"
}

cat >small.scm <<'END'
(define range (n) (if (= n 0) '() (cons n (range (- n 1)))))
(val add (let ([total 0]) (lambda (n) (set total (+ total n)))))
'(a (b))
(check-expect (car (reverse (map add (range 600)))) 180300)
END
echo '{"objects": [[10, 4, [21]], [20, 2, [null]], [5, 1, []]], "roots": [10], "base": 0}' >heap.json
echo '{"roots": [1], "heap": [[1, [2]], [2, []], [3, [1]]]}' >graph.json

refuse_everywhere() {
    for collector in $(collectors); do
        refuse_each uscheme -q --gc="$collector" --stats=none small.scm
        ((last_shared > 0)) || last_shared=$((requests - 40))
    done
    last_shared=0
    stride=$((stride + 2)) refuse_each uscheme -q --gc=incremental --gc-verify --gc-log=log --stats=none small.scm
    refuse_each uscheme-lab heap compact heap.json
    refuse_each uscheme-lab heap unreachable graph.json
    refuse_each uscheme-lab new made
}

refuse_everywhere
export REFUSE_ALL=1
stride=5 refuse_everywhere
# check cannot tell one refusal from a collector that fails for no reason, but it sees a shortage.
refuse_each uscheme-lab check ms --replay='xs = cdr-chain 30; collect'
