#!/usr/bin/env bash
# compare --interpreter. Small wrappers around uscheme stand in for students' interpreters.
# shellcheck disable=SC2016 # the dollars are for the wrappers, and for awk
# shellcheck source=measuring.sh
source "${srcdir:?}/tests/lab/compare/measuring.sh"

# wrapper NAME COMMAND
wrapper() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

wrapper one-stream 'uscheme-copy -q 2>&1 | sed "s/]$/] /"'
wrapper deaf 'exec uscheme -q --gc=ms --gamma=2'
wrapper semispace 'uscheme-copy -q 2>&1 | awk "/^.GC/ { \$5 /= 2 } /^.Mem/ { \$7 /= 2 } 1"'
wrapper no-last-mem 'uscheme-ms -q 2>&1 | awk "/^.Total/ { last = \"\" } { print last; last = \$0 } END { print last }"'
wrapper wrong 'uscheme-ms -q | sed "s/^(\([0-9]\)/(9\1/"'
wrapper tenfold 'uscheme-ms -q | sed s/^42$/420/'
wrapper forgiving 'uscheme-ms -q; exit 0'

echo "The figures are those of the same collector measured from inside, or else empty"
expect 0 'none is ranked against another' compare --interpreter=uscheme-ms,one-stream \
    --gc=ms,copy --gamma=3,4 --csv=c --report=r mergetest:100x5
inside=$(sed -n 2,5p c | cut -d, -f3-7,9-12)
same figures "$(tail -n +6 c | cut -d, -f3-7,9-12)" "$inside"
same "swept cells and pauses" "$(tail -n +6 c | cut -d, -f8,14,15 | uniq)" ,,
has r/index.html '<td>copy and ms</td>'
! grep -E '<td>(one-stream and|copy and uscheme-ms)' r/index.html || fail "interpreters are ranked"
! grep -F uscheme-ms r/heap-1.gp r/touched-1.gp || fail "counts in two units share an axis"
has r/heap-1-3.gp uscheme-ms
same "repeated answers" "$(grep 'class="answer"' r/index.html | uniq -d)" ""
! grep 'use mergetest' r/index.html || fail "the advice suits only a fast interpreter"

echo "A sweep starts above the least gamma of the interpreter's kind"
same "first gammas" "$(compare --interpreter=one-stream,uscheme-ms --sweep --csv=- mergetest:9 2>/dev/null |
    column gamma | cut -d' ' -f1,9)" "2.25 1.25"

echo "One that ignores gamma is said to, once, and has no curve"
expect 0 'deaf ignores' compare --interpreter=deaf --sweep --csv=c --report=deaf-report mergetest:50,60
same notes "$(grep -c ignores expect.out)" 1
same rows "$(column program c)" "mergetest:50 mergetest:60"
[[ ! -e deaf-report/work-1.gp ]] || fail "there is a curve"

echo "The formula fits a copier that counts one semispace; a Mem line from mid-run is not the total"
compare --interpreter=semispace --gamma=4 --csv=- mergetest:100x40 >c
every_row c '($c["work_per_allocation"] / $c["predicted"] - 1) ^ 2 < 0.03 ^ 2'
compare --interpreter=no-last-mem --gamma=3 --csv=- mergetest:100x3 >c
every_row c '$c["work"] > 0 && $c["allocated"] == "" && $c["work_per_allocation"] == ""'

echo "Runs that go wrong are told, whatever the status"
echo '(car 1)' >bad.scm
expect 1 'forgiving failed: .*car' compare --interpreter=forgiving bad.scm
expect 1 'wrong disagrees with copy' compare --interpreter=wrong mergetest:50
expect 1 'tenfold disagrees with copy' compare --interpreter=tenfold - <<<'(* 6 7)'
expect 1 'printed no statistics lines' compare --interpreter=uscheme mergetest:50

echo "A program is the same with a byte order mark and CRLF"
mergetest 50 >sort.scm
(printf '\xef\xbb\xbf' && sed $'s/$/\r/' sort.scm) >saved.scm
compare --interpreter=uscheme-ms --csv=- sort.scm saved.scm >c
same "different counts" "$(tail -n +2 c | cut -d, -f2-12 | uniq -c | awk '{ print $1 }')" 2
