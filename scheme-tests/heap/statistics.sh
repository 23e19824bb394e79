#!/usr/bin/env bash
# The GC, Mem and Total lines: their text, their figures, and when and where they appear.
# shellcheck source=common.sh
source "${srcdir:?}/scheme-tests/heap/common.sh"

# check_lines COLLECTOR FILE
check_lines() {
    local verb=marked noun=marks
    [[ $1 != copy && $1 != generational ]] || verb=copied noun=copies
    awk -v verb=$verb -v noun=$noun -f "$srcdir/scheme-tests/heap/lines.awk" "$2"
}

# shows KINDS COMMAND ...: the kinds of line that come on standard error, such as 'GC Mem Total'.
shows() {
    "${@:2}" small.scm >out 2>err
    same "${*:2}" "$(sed 's/^\[//; s/ .*//' err | sort -u | paste -sd ' ')" "$1"
    ! grep '^\[' out || fail "${*:2} printed statistics on standard output"
}

pairs 30 100 >small.scm
mergetest 300 8 >merge.scm

for collector in $(collectors); do
    for options in --gamma=2.5 --growth-unit=1 --heap=3000 --gc-stress=500; do
        stats --gc="$collector" "$options" merge.scm >lines
        check_lines "$collector" lines || fail "--gc=$collector $options"
        [[ $collector == conservative ]] || stats --gc="$collector" "$options" merge.scm | cmp - lines
    done
    stats --gc="$collector" </dev/null >lines
    check_lines "$collector" lines
    expect 0 '^\[Total GC work: 0 collections [a-z]* 0 objects; 0\.00 ' cat lines
done

# The checker itself can fail.
stats --gc=ms --gamma=2 merge.scm >lines
for damage in '1s/ratio /&1/' '1s/data/cells/' 1d 11d '11s/ratio /&1/' 's/; /&1/' s/marks/copies/ \
    /Total/d /Total/p; do
    expect 1 'has the wrong' check_lines ms <(sed "$damage" lines)
done

# What counts: cells, whatever the collector.
# allocates CELLS SOURCE
allocates() {
    expect 0 "^\[Mem stats: allocated $1 " stats <<<"$2"
}
allocates 0 "1 #t '() 'symbol car (lambda (x) x) (define f (x) (let ([y x]) (set y 1))) (f 1)"
allocates 1 '(cons 1 2)'
allocates 5 "'(a (b c) d)"
allocates 3 "(define f () '(a b c)) (f) (f)"
expect 0 '^\[GC stats: heap size 24 live data 0 ratio infinite\]$' stats --gc-stress <<<'(cons 1 2)'

# Which lines appear.
shows 'GC Mem Total' uscheme
shows '' uscheme -q
shows '' uscheme -qq
shows 'GC Mem Total' uscheme -q --gc=copy
shows '' uscheme -qq --gc=copy
shows '' uscheme -q -q --gc=copy
shows '' uscheme --stats=none --gc=ms
shows 'GC Mem Total' uscheme -qq --stats=all
shows 'Mem Total' uscheme -q --stats=summary
stats --gamma=3 merge.scm | tail -n 2 >wanted
uscheme -qq --stats=summary --gamma=3 merge.scm 2>&1 | cmp - wanted

# A link names its collector, unless an option names another.
for collector in copy ms compact; do
    shows 'GC Mem Total' "uscheme-$collector" -q
    shows '' "uscheme-$collector" -qq
    expect 0 "\"collector\":\"$collector\"" "uscheme-$collector" --gc-log=- small.scm
done
expect 0 '"collector":"compact"' uscheme-ms --gc=compact --gc-log=- small.scm
ln -s "$builddir/uscheme" uscheme-1.0
shows '' ./uscheme-1.0 -q

# The lines keep their place among the program's output, and end a run that fails.
echo '(println 1) (cons 1 2) (println 2) (car 3) (check-expect 1 2)' >fails.scm
expect 1 . uscheme -qq --stats=all --gc-stress fails.scm
same 'the order of lines' "$(grep -v '^ ' expect.out | cut -d ' ' -f 1 | paste -sd ' ')" \
    '1 [GC 2 Run-time Check-expect The [Mem [Total'

# --stats-file
echo '[GC stats: old text' >saved
shows '' uscheme --stats-file=saved
stats small.scm | cmp - saved
shows '' uscheme -q --stats=summary --stats-file=saved
stats small.scm | tail -n 2 | cmp - saved
expect 1 'cannot write /dev/full: No space' uscheme -qq --stats-file=/dev/full small.scm
expect 2 'stats-file cannot write none/saved: No such file' uscheme --stats-file=none/saved small.scm
expect 2 'would overwrite the program small.scm' uscheme --stats-file=small.scm small.scm
pairs 30 100 | cmp - small.scm
