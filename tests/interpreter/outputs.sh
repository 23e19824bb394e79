#!/usr/bin/env bash
# No output destroys an input, and one that cannot be written ends the run.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"

echo '(println 1)' >original
cp original a.scm

echo 'Source is known by its name, through links too, and an input by being one.'
for option in --stats-file --gc-log --gc-snapshots; do
    for name in mine.scm MINE.SCM mine.c mine.h mine.So; do
        cp original $name
        expect 2 "^uscheme: $option would overwrite the source file $name; .* $option=NAME" \
            uscheme -q $option $name </dev/null
        cmp original $name
    done
done
cp original plain
ln -s mine.scm to-source
ln -s plain from-source.scm
ln plain twin
expect 2 'the source file to-source' uscheme --gc-log=to-source a.scm
expect 2 'the source file from-source.scm' uscheme --gc-log=from-source.scm a.scm
expect 2 'the program twin' uscheme --gc-log=twin a.scm plain
expect 2 'the program twin' uscheme --gc-log=twin <plain
cmp original mine.scm
cmp original plain

echo 'Anything else may be written.'
ln -s /dev/null null.scm
for name in plain new.scm a.scm.log null.scm /dev/null; do
    expect 0 '^1$' uscheme -qq --gc-log=$name a.scm </dev/null
done
expect 0 '"format"' cat plain

echo 'A refused command line loses nothing, and an accepted one leaves nothing old.'
seq 1000 | tee old stats log >/dev/null
expect 2 gamma uscheme --stats-file=stats --gc-log=log --gamma=1 a.scm
expect 2 'cannot write' uscheme --stats-file=stats --gc-log=absent/log a.scm
expect 2 'would overwrite' uscheme --stats-file=stats --gc-log=mine.c a.scm
cmp old stats
cmp old log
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
    expect 1 'cannot write report: File too large' \
        eval "(ulimit -f 2 && limited --gamma=3 $option=report churn.scm)"
done
expect 1 'cannot write /dev/full' limited --stats-file=/dev/full a.scm
