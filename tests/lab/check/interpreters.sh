#!/usr/bin/env bash
# check --interpreter and grade --frame. Wrappers around uscheme stand in for the book's interpreter.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs cc make

# wrap COMMAND: makes ./mine, in which `run` is uscheme-ms with both streams as one.
wrap() {
    printf '%s\n' '#!/bin/sh' 'run() { uscheme-ms -q "$@" 2>&1; }' "$1" >mine
    chmod +x mine
}

check() {
    uscheme-lab check --interpreter=./mine --homework=ms "$@"
}

# passes STAGE COMMAND OPTION ...
passes() {
    wrap "$2"
    expect 0 '^ok ' check --stage="$1" "${@:3}"
}

# finds STAGE PATTERN COMMAND OPTION ...
finds() {
    wrap "$3"
    expect 1 "^gc-check: $2" check --stage="$1" "${@:4}"
}

# rewritten ACTION: a command in which an awk action changes the heap and live data of each GC line.
# The ratio and the Total line are kept in step, so that only the one mistake shows.
rewritten() {
    cat <<END
run | awk '/^.GC/ { heap = \$5; live = \$8; n++; $1; work += live
        ratio = live ? sprintf("%.2f", heap / live) : "infinite"
        print "[GC stats: heap size", heap, "live data", live, "ratio", ratio "]"; next }
    /^.Mem/ { allocated = \$4 }
    /^.Total/ { \$7 = work; \$9 = sprintf("%.2f", work / allocated) } 1'
END
}

for kind in copy ms; do
    expect 0 'passed every stage' \
        uscheme-lab check --interpreter="uscheme-$kind" --homework="$kind" --own-sizing
    same 'the trials' "$(grep -o '[0-9]* trials' expect.out | xargs)" '8 trials 2 trials 2 trials'
    grep -q 'cannot see.*sweep is lazy' expect.out || fail 'it does not say what it cannot see'
done

# Other ways to be right: blanks at the ends, other units, and a second line on growth.
passes statistics "run | sed 's/]\$/]  \r/'"
passes statistics "$(rewritten 'heap = 2 * heap + 500; live = 2 * live + 200')"
passes statistics "$(rewritten 'if (n > 1 && heap != last && live) { work += live
    printf "[GC stats: heap size %d live data %d ratio %.2f]\n", heap, live, heap / live }
    last = heap')"
passes sizing 'run --gamma=4'
# shellcheck disable=SC2016
passes programs '[ "$BPCOPTIONS $*" = "nothrottle -q" ] && run' --trial=1

# Other editions: no predefined functions, no unit tests, prompts, and another exit status.
passes programs "sed 's/(list[0-9]/(absent/; s/(check-expect/(absent/' | run | sed 's/^/-> /'; exit 3"
grep -q '(7 trials)' expect.out || fail 'the trial of unit tests was not left out'
# A heap that jumps once, a large first heap, and one semispace reported where both were sized.
# shellcheck disable=SC2016
passes sizing "$(rewritten 'heap = n < ENVIRON["lines"] - 3 ? 50000 : 100000' |
    sed 's/^run/run >all; export lines=$(grep -c ^.GC all); cat all/')"
wrap "$(rewritten 'heap = 100000')"
expect 1 'though &gamma-desired was [0-9]{4}' check --stage=sizing --own-sizing
wrap "$(rewritten 'heap = int(heap / 2)' | sed 's/^run/uscheme-copy -q 2>\&1/')"
expect 0 '^ok .*2 trials' \
    uscheme-lab check --interpreter=./mine --homework=copy --stage=sizing --own-sizing

finds programs 'a program went wrong' "sed 's/(cons n (range/(cons 1 (range/' | run"
grep -q '(answer 113)' expect.out || fail 'the wrong value is not shown'
expect 0 '^\(answer 113\)' eval "$(grep BPCOPTIONS expect.out)"
expect 0 '^\(answer 136\)' uscheme -q failed-sharing.scm
echo '; my own' >failed-sharing.scm
expect 1 '^\(define step' check
same 'a file of that name' "$(<failed-sharing.scm)" '; my own'
expect 1 'a program went wrong' eval "$(tail -n 1 expect.out)"

finds programs 'a program went wrong' "sed 's/(8 9 10)/(8 9)/' | run" --trial=8
finds programs 'the interpreter crashed' 'run; kill -ABRT $$'
finds programs 'it behaves as the untouched starter' 'echo "(0), function collect,"; kill -ABRT $$'
finds programs 'the collector hangs' 'while :; do :; done' --patience=0.1
finds programs 'no collection was seen' "sed '\$s/14/18/' | run --heap=500M --stats=none"
passes programs 'run --stats=none; kill -FPE $$' --trial=1
finds statistics 'the interpreter crashed at exit' 'run --stats=none; kill -FPE $$'
finds statistics 'a line is missing' "run | grep -v '^.Mem'"
finds statistics 'a line has the wrong words' "run | sed 's/live data/live/'"
finds statistics 'a line has the wrong words' 'uscheme-copy -q'
finds statistics 'a line has the wrong words' "run | sed 's/marks/copies/'"
finds statistics 'a ratio is wrong' "run | sed 's/infinite/-nan/'"
finds statistics 'a ratio is wrong' "run | sed '/^.GC/s/[0-9]]/]/'"
finds statistics 'a ratio is wrong' "run | sed '/^.Mem/s/ratio /ratio 1/'"
finds statistics 'a ratio is wrong' "run | sed '/^.Total/s/; [0-9.]*/; 0.01/'"
finds statistics 'the Total line disagrees' "run | awk '/^.Total/ { \$4 -= 10 } 1'"
finds statistics 'the Total line disagrees' "$(rewritten 'work += live')"
finds statistics 'live data does not rise' "$(rewritten 'live = 7')"
finds statistics 'live data does not fall' "$(rewritten 'if (live > most) most = live; live = most + 0')"
finds sizing 'the heap grows without end' "$(rewritten 'heap += 24 * n')"
finds sizing 'the heap does not follow' 'run --gamma=4' --own-sizing
finds sizing 'the heap does not follow' "sed '/gamma-desired/s/)/00)/' | run" --own-sizing

wrap 'echo unknown option -q >&2; exit 64'
expect 2 'cannot run even a short.*64.*unknown option -q' check
expect 2 'needs --homework=copy or' uscheme-lab check --interpreter=./mine
expect 2 'the stages are programs' check --stage=heaps
expect 2 'not a program' uscheme-lab check --interpreter=./absent --homework=ms

# A frame whose Makefile, like the book's, includes a file from outside it.
mkdir -p "course/the frame" class/{right,nan,silent,crash,typo,untouched,stranger}
echo 'CFLAGS = -DKIND=ms' >course/config.mk
# shellcheck disable=SC2016
printf 'include ../config.mk\nuscheme-ms: ms.o rest.o\n\t$(CC) -o $@ ms.o rest.o\n' \
    >"course/the frame/Makefile"
echo 'int rest;' >"course/the frame/rest.c"
echo 'from another machine' >"course/the frame/rest.o"

# solution COMMAND
solution() {
    printf '#include <unistd.h>\n/* allocloc */\n'
    printf 'int main(void) { return execlp("sh", "sh", "-c", "%s", (char *)0); }\n' "$1"
}
solution 'sed /step.14/s/14/18/ | uscheme -q --heap=500M --stats=none; kill -ABRT $$' |
    tee class/untouched/ms.c >"course/the frame/ms.c"
solution 'uscheme --gc=ms -q' >class/right/ms.c
solution 'uscheme --gc=ms -q 2>&1 | sed s/infinite/-nan/' >class/nan/ms.c
solution 'uscheme --gc=ms -q --stats=none' >class/silent/ms.c
solution 'exit 0' >class/stranger/ms.c
solution 'kill -ABRT $$' >class/crash/ms.c
echo 'int allocloc(' >class/typo/ms.c

grade() {
    uscheme-lab grade --homework=ms --gradebook=marks.csv "$@"
}
expect 1 . grade --frame='course/the frame' --class=class --feedback=feedback
same 'the scores' "$(sed 1d marks.csv | cut -d, -f1,3 | xargs)" \
    'crash,20 nan,80 right,100 silent,80 stranger, typo,0 untouched,0'
same 'the frame' "$(cd "course/the frame" && echo *)" 'Makefile ms.c rest.c rest.o'
grep -q 'check --interpreter=./uscheme-ms --homework=ms --stage=statistics' feedback/nan* ||
    fail 'no command in the feedback'
grep -q 'cannot see' feedback/right* || fail 'the feedback does not say what is not seen'

# What is no fault of the student's leaves the score empty.
expect 1 "book's interface.*--frame" grade class/right
grep -q '^class/right,,,' marks.csv || fail 'a score without --frame'
expect 2 "book's interface" uscheme-lab check class/right/ms.c
expect 1 'the frame must have one ms.c' grade --frame=class class/right
mv "course/the frame/"{ms,marker}.c
mv class/right/{ms,marker}.c
sed 's/ms\.o/marker.o/g' "course/the frame/Makefile" >"course/the frame/GNUmakefile"
expect 0 100 grade --frame='course/the frame' class/right
rm course/config.mk
expect 1 'the frame does not build' grade --frame='course/the frame' class/right
grep -q '^class/right,,,' marks.csv || fail 'a score though the frame does not build'
