#!/usr/bin/env bash
# The prompt, through a pseudo-terminal: all that works with or without Readline.
# shellcheck source=terminal.sh
source "${srcdir:?}/tests/interpreter/terminal.sh"

echo 'Forms span lines, and share them.'
session "<(define square (n)$enter" $'>\n   ' "<(* n n)) (square 12)$enter" '>144'

echo 'Ctrl-D runs the tests, and mistakes do not change the exit status.'
converse uscheme "$prompt" "<(car 1) (check-expect 1 2)$enter" '>non-pair' "$prompt" "$ctrl_d" \
    '>The only test failed.' '>[Total GC work'
converse uscheme "$prompt" "<(check-assert #t) (+ 1$enter" $'>\n   ' "$ctrl_d" \
    '>premature end' '>The only test passed.'

echo 'Ctrl-C stops a loop, a recursion, a long print, a used file and a test.'
echo "(begin (println (* 3 37)) (while #t 0)) (println (* 3 74))" >spin.scm
for form in '(while #t 0)' '(spin)' '(println (double 99 1))' '(use spin.scm)'; do
    session "<(val kept 17) (define spin () (spin))$enter" "$prompt" \
        "<(define double (n x) (if (= n 0) x (double (- n 1) (cons x x))))$enter" "$prompt" \
        "<(* 3 37) $form (* 3 74)$enter" '>111' "$ctrl_c" '>interrupted' "$prompt" \
        "<(* kept 3)$enter" '>51'
    never_shown 222
done
converse uscheme "$prompt" "<(check-error (begin (println (* 3 37)) (while #t 0)))$enter" \
    "$prompt" "$ctrl_d" '>111' "$ctrl_c" '>interrupted'
never_shown passed

echo 'The lines that Ctrl-C stops still count.'
session "<(begin (println (* 3 37)) (while #t 0)) 1$enter" '>111' "$ctrl_c" '>input line 1' \
    "$prompt" "<(car 1)$enter" '>at standard input line 2'

echo 'Ctrl-C drops a half-typed form in silence.'
session "<(check-assert #t) (+ 1$enter" $'>\n   ' '<(* 2' '>2' "$ctrl_c" "$prompt" "$ctrl_c" \
    "$prompt" "<(* 6 7)$enter" '>42'
never_shown error
expect 0 'only test passed' cat screen

echo 'Many forms can be pasted.'
paste=$(for i in {1..300}; do printf '(define f%d (x)\r\t(+ x\t%d))\r\r' "$i" "$i"; done)
session "<$paste(* (f1 2) (f300 1))$enter" '>903'
never_shown error

echo 'The commands.'
session "<,help$enter" '>,gc' '>,heap' '>,time' '>,stats' '>Ctrl-D' "$prompt" \
    "<(define upto (n) (if (= n 0) '() (cons n (upto (- n 1)))))$enter" "$prompt" \
    "<,time (length$enter" $'>\n   ' "<(upto 5000))$enter" '>5000' '>allocated 5000 cells;' \
    "$prompt" "<,stats on$enter" "$prompt" "<,gc$enter" '>live data 0 ' '>0 cells live' \
    "$prompt" "<,stats off$enter" "$prompt" "<,gc$enter" $'>,gc\r\ncollected' \
    "$prompt" "<,stats$enter" '>usage: ,stats on|off' "$prompt" "<,stats up$enter" '>usage' \
    "$prompt" "<,time$enter" '>usage: ,time EXPR' "$prompt" "<,gc (car 1)$enter" '>usage: ,gc' \
    "$prompt" "<,what (car 1)$enter" '>no command ,what' "$prompt" "<,time (cdr 1)$enter" '>non-pair'
never_shown 'car applied'

echo 'Tracing and debugging can start and stop between forms.'
session "<(define f (x) (list1 (car x))) (define g (y) (list1 (f y))) (g '(1))$enter" '>((1))' \
    "$prompt" "<,trace f g,h$enter" '>Tracing: f g h (no such global yet)' '>Debugging is on' \
    "$prompt" "<(g '(2))$enter" $'>\n  (f (2))' "$prompt" "<,untrace f$enter" '>Tracing: g h' \
    "$prompt" "<(g '(3))$enter" '>=> ((3))' "$prompt" "<,untrace$enter" '>Nothing is traced' \
    "$prompt" "<(g 4)$enter" '>non-pair' "$prompt" "<,debug$enter" '>is on' \
    "$prompt" "<(g 5)$enter" '>with y = 5' "$prompt" "<,debug off$enter" '>is off' \
    "$prompt" "<(g 6)$enter" '>non-pair' "$prompt" "<(val xs '(1 (2 3)))$enter" \
    "$prompt" "<,heap xs$enter" '>2  its item 2: a list of 2' "$prompt" "<,heap ys$enter" '>no global ys'
never_shown '(f (3))\|y = [46]'

echo ',test runs each test once, and ,quit runs the rest.'
converse uscheme "$prompt" "<(check-expect 1 2) (check-assert #t)$enter" "$prompt" "<,test$enter" \
    '>One of two tests passed.' "$prompt" "<,test$enter" '>No tests are pending.' "$prompt" \
    "<(check-assert #t)$enter" "$prompt" "<,quit$enter" '>The only test passed.' '>[Total GC work'
session "<(check-assert (begin (println (* 3 37)) (while #t 0))) (check-assert #t)$enter" "$prompt" \
    "<,test$enter" '>111' "$ctrl_c" '>interrupted' "$prompt" "<,test$enter" '>The only test passed.'

echo 'A signal at the prompt leaves the terminal as it was.'
converse "stty -g >before; bash -c 'echo \$\$ >pid; exec uscheme'; echo status \$?; stty -g >after" \
    "$prompt" "!kill \$(cat pid)" '>[Total GC work' '>status 143'
cmp before after
expect 1 'name ,gc not found' uscheme -q <<<',gc'
expect 1 'hint: commands work only at a terminal' uscheme -q <<<',trace'

cat >data.scm <<'END'
(define upto (n) (if (= n 0) '() (cons n (upto (- n 1)))))
(val long (upto 100000))
(val longer (cons 0 (cddr long)))
(val counter (let ([xs (upto 7)]) (lambda () (set xs (cdr xs)))))
(define digits () '(1 2 3))
(list2 long long)
END
for collector in $(collectors); do
    converse "uscheme -qq --gc=$collector data.scm -" "<,heap$enter" '>kept alive by' "$ctrl_d"
    same ",heap on $collector" "$(tr -d '\r' <screen | grep -a '^ *[0-9]' | sed 's/, in.*//' | xargs)" \
        "100013 100013 pairs 2 1 closures 1 1 boxes 100016 live 100000 100000 long 10 0 counter \
3 0 (lists quoted in functions) 2 0 it 1 0 longer"
done

echo 'Neither -q nor a pipe shows prompts, and a pipe leaves the history alone.'
converse 'uscheme -q' "<(* 6 7)$enter" '>42' "$ctrl_d"
never_shown '->'
rm -f .uscheme_history
converse "echo '(* 6 7)' | uscheme" '>42'
never_shown '->'
[[ ! -e .uscheme_history ]] || fail 'a pipe wrote the history'
