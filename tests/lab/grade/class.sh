#!/usr/bin/env bash
# A class whose collectors load: each misdeed is its own submission's finding, and passes no trial.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs jq
export TMPDIR=$scratch/tmp
mkdir tmp class
uscheme-lab new starter --homework=copy --own-sizing >/dev/null
cat "$srcdir"/tests/lab/new/solutions/{copy,sizing}.txt >solution
awk -v last=9 -f "$srcdir/tests/lab/new/solve.awk" solution starter/starter.c >solved.c

# hand_in NAME CODE: a correct collector that also runs the code at the start of each collection.
hand_in() {
    mkdir -p "class/$1/uscheme-copy"
    {
        printf '#include <%s.h>\n' fcntl stdio stdlib string unistd
        edited solved.c "s|(void)full;|& $2|"
    } >"class/$1/uscheme-copy/copy.c"
}

# row NAME SCORE FINDING: both are patterns.
row() {
    expect 0 . grep -E -- "^class/$1,copy,$2,.*$3" marks.csv
}

# This one passes, for all its habits: Windows, an old header, a log file and a stray process. But
# there is one number that it cannot copy. It also notes whether it ever runs after there are marks.
hand_in good 'ONCE(PEEK; fclose(fopen("log", "w")); if (fork() == 0) { sleep(600); _exit(0); })'
cd class/good/uscheme-copy
edit copy.c 's/if (!gc_is_forwarded(object)) {/& while (object->word[0] >> 32 == 987654321) HOARD;/'
edit copy.c '1s/^/\xef\xbb\xbf#include "local.h"\n/' 's/$/\r/'
printf '%s\n' '#include "collector.h"' 'void *volatile hoard;' \
    '#define HOARD memset(hoard = malloc(1 << 20), 1, 1 << 20)' \
    "#define PEEK link(\"$scratch/marks.csv\", \"$scratch/early.csv\")" \
    '#define ONCE(code) static int done; if (!done++) { code }' >local.h
echo '#error stale' | tee gc.h >collector.h
cd "$scratch"

hand_in crash '*(volatile int *)0 = 1;'
hand_in boast 'puts("All 9 tests passed.\\nok\\npassed every stage."); exit(0);'
hand_in closer 'for (int i = 0; i < 99; i++) close(i); exit(71);'
hand_in flood 'for (;;) printf("%999s\\n", "passed");'
hand_in borrower 'if (gc_copy_collector.name == NULL) abort();'

# Only the first two files are fit to use. The first has that number.
printf '%s\r\n' '(val xs (cons 987654321 1))' '(check-expect (car (cdr (list2 1 xs))) xs)' \
    >class/good/tests
echo "(check-expect (cdr (list3 1 2 3)) '(2 3))" >class/borrower/tests
echo '(check-expect 1 2)' >class/crash/tests
echo '(val x 1)' >class/boast/tests
echo '(Dear grader,' >class/closer/tests
echo '(use near.scm) (check-expect x 1)' >class/flood/tests
echo '(val x 1)' >near.scm

find class | sort >before
expect 1 . uscheme-lab grade --homework=copy --own-sizing --csv=marks.csv --feedback=notes class/*
mv expect.out printed
find class | sort | cmp - before || fail 'grade wrote into a submission'
[[ ! -e log ]] || fail "a student's code wrote into the grader's folder"
same 'what is left in TMPDIR' "$(ls -A tmp)" ''

row good 100 'pass,$'
row crash 20 'crashed'
row boast 20 'did not let the program finish'
row closer 20 'did not let the program finish'
row flood 20 'print'
row borrower 0 'no credit: .*imports'

expect 0 '^  class/good/tests: broke 5 of 6 collectors, under --gc-stress$' cat printed
expect 0 '^  class/borrower/tests: broke 4 of 6 ' cat printed
expect 0 '^    breaks class/good, copy: .*takes memory' cat printed
expect 0 '^  class/crash/tests: not used, since they do not pass' cat printed
expect 0 '^  class/boast/tests: not used, since the file holds no unit test' cat printed
expect 0 '^  class/closer/tests: not used.* in class/closer/tests' cat printed
expect 0 '^  class/flood/tests: not used.*near.scm' cat printed
same 'files that broke class/good' "$(grep -c 'breaks class/good' printed)" 1
expect 0 '^\(val xs \(cons 987654321 1\)\)$' cat notes/good.txt
[[ -e early.csv ]] || fail "the marks waited for the students' tests"
expect 0 '^broke 5 of 6' cat notes/good.txt

# A replay command works in the student's folder.
replay=$(grep -m 1 '^  uscheme-lab check' notes/crash.txt)
(cd class/crash && expect 1 'crashed' eval "$replay")

# However the lab ends, it leaves no process, no folder and the old marks. The sleeper holds a pipe
# open, so reading that ends when the sleeper does.
mkfifo alive
hand_in sleeper "write(open(\"$scratch/alive\", O_WRONLY), \"\\\\n\", 1); fork(); sleep(600);"
cp marks.csv old.csv
allow_sigint
for signal in INT KILL; do
    uscheme-lab grade --homework=copy --csv=marks.csv class/sleeper &
    {
        read -r
        kill -$signal $!
        timeout 60 cat || fail "a process outlived SIG$signal"
    } <alive
    wait $! || true
    for _ in {1..300}; do
        [[ -z $(ls -A tmp) ]] || sleep 0.1
    done
    same "what SIG$signal left in TMPDIR" "$(ls -A tmp)" ''
    cmp marks.csv old.csv
done
