#!/usr/bin/env bash
# What the peers are given means what the uScheme does, and does no more work.
# shellcheck source=../common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs python3 guile

in_guile() {
    cat "$@" | python3 -B "$srcdir/scheme-tests/bench/translate.py" >translated.scm
    timeout 60 guile --no-auto-compile translated.scm
}

for suite in "$srcdir"/scheme-tests/bench/*/suite.tsv; do
    while read -r name _ answer; do
        expect 0 "^$answer\$" in_guile "${suite%/*}/$name.scm" - <<<'(println (work))'
    done < <(sed 1d "$suite")
done

# An equal? that went on past the first difference would compare 2^60 pairs.
expect 0 '^#f$' in_guile <<'END'
(define doubled (n) (if (= n 0) '() (let ([half (doubled (- n 1))]) (cons half half))))
(println (equal? (cons 1 (doubled 60)) (cons 2 (doubled 60))))
END

expect 0 '^\(-4 1 #t #f 2\)$' in_guile <<'END'
(record point [x y])
(println (list5 (/ -7 2) (mod -7 2) (point? (make-point 1 2)) (point? 3) (point-y (make-point 1 2))))
END
