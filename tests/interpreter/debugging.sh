#!/usr/bin/env bash
# --trace, --debug, --profile-time and --profile-heap.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
run-cases "$srcdir/tests/interpreter/debugging.txt" -- uscheme --stats=none

echo 'Tail calls take no space, traced or not.'
cat >loops.scm <<'END'
(val odd? #f)
(define even? (n) (if (= n 0) #t (foldr odd? (- n 1) '(1))))
(define odd? (one n) (let ([m (- n one)]) ((o even? (lambda (x) (+ x one))) m)))
(println (even? 5000))
END
expect 0 '^#t$' uscheme -qq --debug --max-stack=1K loops.scm
expect 0 '^=> #t$' uscheme -qq '--trace=even?' --max-stack=1K loops.scm
same 'lines at the top level' "$(grep -c '^(even' expect.out)" 5001

echo 'Deep levels are numbered, and long values are cut.'
echo "(define upto (n) (if (= n 0) '() (cons n (upto (- n 1))))) (upto 500)" >deep.scm
expect 0 '^ {20}\[500\] \(upto 0\)$' uscheme -qq --trace=upto deep.scm
expect 0 '^=> \(500 499 .{51}\.\.\.$' tail -n 1 <(uscheme -qq --trace=upto deep.scm 2>&1)
expect 2 'takes the names' uscheme --trace=f, deep.scm

echo 'A measured run says that tracing has changed it.'
for option in --stats=summary --gc-log=log --profile-allocation; do
    expect 0 '^warning: --trace turns on --debug' uscheme -qq --trace=upto $option deep.scm
done
same 'warnings under --debug' "$(uscheme --debug --trace=upto deep.scm 2>&1 | grep -c warning)" 0

echo 'A trace that nobody reads ends the run.'
echo '(define spin () (spin)) (spin)' >spin.scm
status=0
(ulimit -t 10 && uscheme -qq --trace=spin spin.scm 2>&1) | head -n 1 >/dev/null || status=$?
same status "$status" 1

echo 'Under --debug every closure is made.'
echo '(define f (x) (let ([g (lambda () x)]) ((lambda () (g))))) (f 1)' >closures.scm
expect 0 'allocated 0 ' uscheme closures.scm
expect 0 'allocated 4 ' uscheme --debug closures.scm
echo "(letrec ([id (lambda (x) x)]) (length (list1 ((lambda () id)))))" >empty.scm
expect 0 'allocated 1 ' uscheme empty.scm
expect 0 'allocated 5 ' uscheme --debug --gc-verify --gc-stress empty.scm
expect 0 '^ +2  id: a closure of id' uscheme -qq --debug --profile-heap <<<'(val id (lambda (x) x))'

# slowest PATTERN FORM: the form is repeated for 0.2 s, and the profile's first row matches.
slowest() {
    echo "(while #t $2)" >form.scm
    expect 1 'ms of CPU time in all' uscheme -qq --profile-time --time-limit=0.2 "${@:3}" work.scm form.scm
    sed '1,/spent in/d' expect.out | grep % | sort -k2 -rn >rows
    expect 0 "%  $1\$" head -n 1 rows
}

echo 'Time is charged to a function in line, to the caller of a predefined one, and to collection.'
cat >work.scm <<'END'
(val d 1)
(set d 1)
(define divide (x)
  (/ (/ (/ (/ (/ (/ (/ (/ (/ (/ (/ (/ x d) d) d) d) d) d) d) d) d) d) d) d))
(define upto (n xs) (if (= n 0) xs (upto (- n 1) (cons n xs))))
(val xs (upto 3000 '()))
(define size () (begin (while #f (return 0))
  (length xs)))
(define same? () (list1 (equal? xs xs)))
(define double () (null? (append xs xs)))
END
slowest 'divide, at work.scm line 3' '(divide 99999)'
slowest 'length, called by size, at work.scm line 8' '(size)'
slowest 'equal\?, called by same\?, at work.scm line 9' '(same?)' --debug
slowest 'append, called by double, at work.scm line 10' '(double)' --heap=1M --profile-allocation
slowest '\(collection\)' '(cons 1 2)' --heap=6400
expect 0 '^The program ran too briefly' uscheme -qq --profile-time <<<1

echo 'The heaviest path goes through lists, boxes and rings, and changes no statistic.'
cat >leak.scm <<'END'
(define upto (n xs) (if (= n 0) xs (upto (- n 1) (cons n xs))))
(define counter (log)
  (letrec ([tick (lambda () (set log (cons (upto 10 '()) log)))]
           [both (lambda () (list3 both tick again))]
           [again (lambda () both)])
    both))
(val state (list3 (upto 5 '()) 0 (cons 1 (counter '()))))
(app (lambda (n) ((cadr ((cdr (caddr state)))))) (upto 50 '()))
(val chain (foldl (lambda (n k) (lambda () k)) 0 (upto 100 '())))
END
for collector in $(collectors); do
    uscheme -q --gc="$collector" --stats=summary leak.scm 2>plain >/dev/null
    expect 0 'the path goes on' uscheme -qq --gc="$collector" --stats=summary --profile-heap leak.scm
    [[ $collector == concurrent ]] || same statistics "$(grep '^\[' expect.out)" "$(<plain)"
    same "the path on $collector" "$(grep -A4 ' state: ' expect.out)" \
        '       566  state: a list of 3
       558  its item 3: a list of 1 and a tail
       557  its tail: a closure of both, at leak.scm line 4
       553  its variable tick: a closure of tick, at leak.scm line 3
       550  its variable log: a list of 50'
done
