#!/usr/bin/env bash
# How grade finds the work in what students hand in, and what it writes. No collector here loads, so
# this is quick; class.sh has those that do.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs jq
export TMPDIR=$scratch/tmp
mkdir tmp class

# hand_in FILE: a source whose compile error says which file it was.
hand_in() {
    mkdir -p "$(dirname "$1")"
    printf '\xef\xbb\xbf\r\n#error found%s\r\n' "${2:-}" >"$1"
}

# finding PATTERN: a row of the marks matches.
finding() {
    expect 0 . grep -E -- "$1" marks.csv
}

cd class
hand_in 'Zoë O'\''Neil, "Z"/hw 5/uscheme-copy/copy.c'
hand_in 'mac/copy.c'
for litter in __MACOSX/copy.c ._copy.c .git/copy.c copy.c~ '#copy.c#' copy.c.bak; do
    hand_in "mac/$litter" -litter
done
ln -s . mac/loop
mkdir mac/linked
ln -s ../copy.c mac/linked/copy.c
hand_in two/copy.c
hand_in two/old/copy.c -old
hand_in twins/copy.c
hand_in "twins/copy (1).c"
hand_in capitals/COPY.C
hand_in misnamed/copier.c
hand_in unnamed/a.c -a
hand_in unnamed/b.c -b
mkdir wide
echo gc_loaded_collector | iconv -f UTF-8 -t UTF-16 >wide/gc.c
hand_in wide/helper.c
hand_in '=1+1/copy.c'
hand_in $'bad\xff\nname/copy.c'
hand_in lone.c
mkdir empty pipe dangling blank
mkfifo pipe/copy.c pipe/tests
ln -s nowhere dangling/copy.c
printf 'all:\n\ttouch ran\n' >blank/Makefile
echo 'int other;' >blank/copy.c
echo PK >late.zip
uscheme-lab new started --homework=copy >/dev/null
edit started/started.c '1i #error found'
hand_in started/helper.c -helper
cd ..
hand_in other/mac/copy.c

find class other | sort >before
expect 1 '^\[19/19\] ' uscheme-lab grade --homework=copy --csv=marks.csv --feedback=notes \
    class/* other/mac/ absent
find class other | sort | cmp - before || fail 'grade wrote into a submission'
same 'what is left in TMPDIR' "$(ls -A tmp)" ''
same 'lines of marks' "$(wc -l <marks.csv)" 20
same 'scores of 0' "$(grep -c ',copy,0,FAIL,' marks.csv)" 11
same 'empty scores' "$(grep -c ',copy,,,.*not graded: ' marks.csv)" 8
finding '^submission,homework,score,build,heaps,.*,finding$'
same 'columns named homework' "$(head -n 1 marks.csv | tr , '\n' | grep -cx homework)" 1
for name in '"class/Zoë O'\''Neil, ""Z"""' class/{mac,capitals,lone.c,started,twins,misnamed} other/mac \
    'class/bad\\xff\\x0aname'; do
    finding "^$name,.*compile error: (#error )?found$"
done
finding '^class/two,.*two candidates.*: copy.c and old/copy.c'
finding '^class/unnamed,.*there is no copy.c, only a.c, b.c'
finding '^class/wide,.*not graded: gc.c is in UTF-16'
finding '^class/empty,.*there is no copy.c$'
finding '^class/pipe,.*not an ordinary file'
finding '^class/dangling,.*cannot read copy.c: No such file'
finding '^class/blank,.*does not load: .*copy.c .*does not define'
finding '^class/late.zip,.*cannot read late.zip'
finding '^absent,.*No such file'

same 'files of feedback' "$(find notes -type f -name '[!.]*.txt' -print0 | tr -cd '\0' | wc -c)" 19
expect 0 'on class/mac$' cat notes/class-mac.txt
expect 0 'on other/mac$' cat notes/other-mac.txt
expect 0 "check --homework=copy 'hw 5/uscheme-copy/copy.c'$" cat notes/Zo*.txt

# A spreadsheet takes no name for a formula. A lone file is for the kind that it is named for.
cd class
expect 1 . uscheme-lab grade --homework=copy,ms --csv=../marks.csv =1+1 mac/copy.c lone.c
cd ..
finding "^\"'=1\+1\",ms,,.*there is no ms.c"
finding '^mac/copy.c,copy,.*compile error'
finding '^mac/copy.c,ms,.*there is no ms.c'
finding '^lone.c,ms,.*compile error'

# Points have two decimals at most, and add up to 100. What is not graded has no score.
expect 1 . uscheme-lab grade --homework=copy,ms,compact --gradescope=results.json \
    --weights=heaps=7 --weights=large=0 class/lone.c
expect 0 true jq '.score == 0 and ([.tests[].max_score * 100 | round] | add) == 10000 and
    (.tests[] | select(.name == "ms: large").max_score) == 0 and
    (.tests[0].output | test("compile error")) and all(.tests[]; .score == 0 and .output != "")' \
    results.json
! grep -E '[0-9]\.[0-9]{3}' results.json || fail 'points are not rounded'
expect 1 . uscheme-lab grade --homework=copy,ms --gradescope=results.json class/bad*
expect 0 true jq '(.output | test("ms: not graded")) and (.tests[-1] | has("score") | not)' \
    results.json

# Nothing is graded, and nothing is lost, if the request or the machine is at fault.
echo '(check-expect 1 1)' >class/mac/tests
cp marks.csv old.csv
grade=(uscheme-lab grade --homework=copy)
expect 2 'would overwrite' "${grade[@]}" --csv class/lone.c class/mac
expect 2 'would overwrite' "${grade[@]}" --gradescope=class/mac/tests class/mac
expect 2 'would overwrite' "${grade[@]}" --gradebook=marks.csv class/mac
ln -sf ../class/lone.c notes/mac.txt
expect 2 'would overwrite' "${grade[@]}" --feedback=notes class/mac
expect 2 'into the submission class/mac' "${grade[@]}" --feedback class/mac class/two
expect 2 'cannot write nowhere/marks.csv' "${grade[@]}" --csv=nowhere/marks.csv class/mac
expect 2 'cannot write marks.csv/mac.txt' "${grade[@]}" --feedback=marks.csv class/mac
expect 2 'the same file' "${grade[@]}" --csv=both --gradescope=both class/mac
expect 2 'nothing was graded' env CC=false "${grade[@]}" --csv=marks.csv class/mac
cmp marks.csv old.csv
expect 2 'for one submission' "${grade[@]}" --gradescope=results.json class/mac class/two
expect 2 "not 'cheney'" uscheme-lab grade --homework=copy,cheney class/mac
expect 2 'say what to grade' uscheme-lab grade class/mac
expect 2 'one or more submissions' "${grade[@]}"
expect 2 'the stages are heaps random' "${grade[@]}" --weights=style=5 class/mac
expect 2 'a weight takes' "${grade[@]}" --weights=heaps=-1 class/mac
expect 2 '--jobs takes' "${grade[@]}" --jobs=0 class/mac
