#!/usr/bin/env bash
# No output destroys an input, and one that cannot be written ends the run.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"

echo '(println 1)' >original
cp original a.scm

echo 'An option replaces an empty file or its own output, and nothing else.'
options=(--stats-file --gc-log --gc-snapshots)
mergetest 30 >sort.scm
for option in "${options[@]}"; do
    : >"own$option"
    uscheme -qq "$option=own$option" sort.scm
    [[ -s own$option ]] || fail "$option wrote nothing"
    uscheme -qq "$option=own$option" sort.scm
    for name in mine.scm mine.c tests lib.usc; do
        cp original $name
        expect 2 "^uscheme: $option would overwrite $name, which holds .* $option=NAME" \
            uscheme -q "$option" $name </dev/null
        cmp original $name
    done
done
for option in "${options[@]}"; do
    for other in "${options[@]}"; do
        [[ $option == "$other" ]] || expect 2 'holds something else' uscheme "$option=own$other" a.scm
    done
done
printf 'My notes\n[GC stats: heap size 24 live data 1 ratio 24.00]\n' >notes
expect 2 'holds something else' uscheme --stats-file=notes a.scm
ln -s mine.scm to-source
expect 2 'to-source, which holds' uscheme --gc-log=to-source a.scm
cmp original mine.scm

echo 'An input is spared whatever it holds, and under any name.'
: >plain
ln plain twin
expect 2 'the program twin' uscheme --gc-log=twin a.scm plain
expect 2 'the program twin' uscheme --gc-log=twin <plain

echo 'A new file or a device may have any name.'
ln -s /dev/null null.scm
for name in new.scm null.scm /dev/null; do
    expect 0 '^1$' uscheme -qq --gc-log=$name a.scm </dev/null
done

echo 'A refused command line loses nothing, and an accepted one leaves nothing old.'
cp own--stats-file stats
cp own--gc-log log
expect 2 gamma uscheme --stats-file=stats --gc-log=log --gamma=1 a.scm
expect 2 'cannot write' uscheme --stats-file=stats --gc-log=absent/log a.scm
expect 2 'would overwrite' uscheme --stats-file=stats --gc-log=mine.c a.scm
expect 2 'would overwrite' uscheme --stats-file=fresh --gc-log=mine.c a.scm
[[ ! -e fresh ]] || fail 'a refused run made a file'
cmp own--stats-file stats
cmp own--gc-log log
uscheme -qq --stats-file=stats --gc-log=log a.scm
same 'lines of the new reports' "$(cat stats log | wc -l)" 4

echo 'A closed standard file lends its number to no report.'
expect 1 'cannot write standard output' eval 'uscheme -qq --gc-log=log a.scm >&-'
same 'lines of the log that are no record' "$(grep -vc '^{' log)" 0
expect 1 '^1$' eval 'uscheme -qq --gc-log=log a.scm absent.scm 2>&-'
same 'lines of the log that are no record' "$(grep -vc '^{' log)" 0
expect 1 'cannot read standard input' eval 'uscheme -qq --gc-log=log <&-'

limited() (
    ulimit -St 20
    uscheme -q "$@"
)

echo 'A failed write of standard output ends the run.'
for program in '1' '(while #t (println 1))' '(while #t (printu 65))' '(check-assert #t)' \
    '(define f (n x) (if (= n 0) x (f (- n 1) (cons x x)))) (f 99 1) (while #t 0)'; do
    expect 1 'cannot write standard output: No space' eval 'limited >/dev/full' <<<"$program"
    same "messages for $program" "$(wc -l <expect.out)" 1
done
expect 1 'Broken pipe' eval 'limited | head -n 1' <<<'(while #t (println 1))'
expect 1 'File too large' eval '(ulimit -f 1 && limited >output)' <<<'(while #t (println 1))'
expect 1 'No space' eval 'limited --help >/dev/full'

echo 'So does one of a report. No later form or test runs.'
echo '(check-assert #t) (while #t (cons 1 2)) (println 2)' >churn.scm
for option in --stats-file --gc-log --gc-snapshots; do
    expect 1 . limited --gamma=3 $option=/dev/full churn.scm a.scm
    same $option "$(<expect.out)" 'uscheme: cannot write /dev/full: No space left on device'
done
for option in --stats-file --gc-log; do
    expect 1 'cannot write standard output: Broken pipe' \
        eval "limited --gamma=3 $option=- churn.scm | head -n 1"
    same "messages for $option" "$(grep -c 'cannot write' expect.out)" 1
    rm -f report
    expect 1 'cannot write report: File too large' \
        eval "(ulimit -f 2 && limited --gamma=3 $option=report churn.scm)"
done
expect 1 'cannot write /dev/full' limited --stats-file=/dev/full a.scm
