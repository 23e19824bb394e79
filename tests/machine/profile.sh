#!/usr/bin/env bash
# --profile-allocation gives each cell to the user's line that asked for it.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"

cat >p.scm <<'EOF'
(define count (n) (if (= n 0) '() (cons n (count (- n 1)))))
(val xs (count 1000))
(define double (xs)
  (append xs xs))
(val ys (map (lambda (x)
               (list3 x x x))
             (double xs)))
(define call (f a b) (return (f a b)))
(val zs (call (car (list1 revapp)) (count 500) '()))
(define counter (n)
  (lambda () (set n (+ n 1))))
(val tick (counter '(1 2 3
                     (4))))
EOF
cat >expected <<'EOF'
       cells  share  allocated
        6000  54.5%  at p.scm line 6
        2000  18.2%  at p.scm line 5
        1500  13.6%  at p.scm line 1
        1000   9.1%  at p.scm line 4
         500   4.5%  at p.scm line 8
           5   0.0%  at p.scm line 12
           2   0.0%  at p.scm line 11
           1   0.0%  at p.scm line 9
           1   0.0%  at p.scm line 13
11009 cells in all
EOF
for options in --gc=copy --gc=generational '--gc=ms --gc-stress=97'; do
    read -ra words <<<"$options"
    uscheme -qq --stats=none --profile-allocation "${words[@]}" p.scm 2>actual
    diff expected actual
done

# adds_up OPTION ... <PROGRAM: the lines make the Mem line, and the statistics are a plain run's.
adds_up() {
    cat >program.scm
    uscheme --stats=all "$@" program.scm >/dev/null 2>plain || true
    uscheme --stats=all "$@" --profile-allocation program.scm >/dev/null 2>profiled || true
    sed '/ allocated$/,$d' profiled | cmp plain -
    same 'the sum of the lines' "$(awk '$2 ~ /%$/ { sum += $1 } END { print sum + 0 }' profiled)" \
        "$(awk '/^\[Mem stats/ { cells = $4 } END { print cells }' plain)"
}

adds_up <<<1
adds_up --heap=100 <<<"(define f (xs) (f (cons xs xs))) (f 0) (record r [x]) (make-r 1)"
{ cat "$srcdir/scheme-tests/bench/higher-order/point-free.scm" && echo '(work)'; } | adds_up
seq -f '(list1 %g)' 100 | adds_up
expect 0 '^ +90  90.0%  90 other lines$' cat profiled
