#!/usr/bin/env bash
# compare and minheap: the figures, the formats, and runs that go wrong.
# shellcheck disable=SC2016 # the dollars are awk's
# shellcheck source=measuring.sh
source "${srcdir:?}/tests/lab/compare/measuring.sh"

echo "The table has every collector, in 100 columns"
compare mergetest:1234 >table
same collectors "$(awk 'NR > 2 { print $2 }' table)" "$(collectors)"
(($(wc -L <table) <= 100)) || fail "the table is too wide"

if command -v script >/dev/null; then
    echo "At a terminal there is progress, and a long name gets a line of its own"
    long=a-program-with-a-name-that-is-too-long-for-its-column.scm
    mergetest 50 >$long
    script -qec "uscheme-lab compare --runs=1 $long" /dev/null </dev/null >screen
    has screen 'run 2 of '
    sed 's/.*\x1b\[K//' screen >table
    same "lines with the name" "$(grep -c $long table)" 1
    (($(wc -L <table) <= 100)) || fail "the table is too wide"

    echo "Start-up runs are starred at a terminal, but not for a script"
    starting=(uscheme-lab compare --runs=1 --gc=ms '--gamma=2,20' mergetest:100)
    script -qec "${starting[*]}" /dev/null </dev/null >screen
    same "starred gammas" "$(awk '$5 ~ /\*$/ { print $3 }' screen)" 20.00
    has screen '* start-up only'
    "${starting[@]}" >table
    ! grep -F '*' table || fail "a script gets a star"
fi

echo "The figures are those of the statistics lines"
mergetest 300 >sort.scm
for gc in copy ms compact generational incremental; do
    uscheme -q --gc=$gc --gamma=3 sort.scm 2>stats >/dev/null
    compare --gc=$gc --gamma=3 --csv=- sort.scm >csv
    wanted=$(awk '/^.GC/ { heap += $5; live += $8 } /^.Mem/ { allocated = $4 }
        /^.Total/ { printf "%.4f,%d,%d,%d", heap / live, $4, allocated, $7 }' stats)
    same $gc "$(tail -n 1 csv | cut -d, -f4-7)" "$wanted"
done
same header "$(head -n 1 csv | tr , ' ')" "program collector gamma measured_gamma collections \
allocated work swept work_per_allocation predicted peak_heap peak_live cpu_ms gc_ms max_pause_ms \
peak_rss_kb"
same "a collector with no formula" "$(column predicted csv)" ""

echo "In a steady state the formulas hold, once the start is left out"
cat >steady.scm <<'END'
(val n 0)
(val kept '())
(while (< n 5000) (begin (set kept (cons n kept)) (set n (+ n 1))))
(while (< n 60000) (begin (cons n n) (set n (+ n 1))))
END
off='($c["work_per_allocation"] / $c["predicted"] - 1) ^ 2'
compare --gc=copy,ms,compact --gamma=3,4 --steady --csv=steady.csv steady.scm >/dev/null
every_row steady.csv "$off < 0.01 ^ 2"
compare --gc=copy --gamma=4 --csv=- steady.scm >whole.csv
every_row whole.csv "$off > 0.01 ^ 2"
expect 0 'no steady state' compare --gc=ms --steady mergetest:100

same "figures with no steady state" \
    "$(compare --gc=ms --steady --csv=- mergetest:100 2>/dev/null | tail -n 1 | cut -d, -f4-10,14,15)" ,,,,,,,,
compare --gc=copy,ms --heap=16000 --steady --csv=fixed.csv steady.scm >/dev/null
every_row fixed.csv "$off < 0.001 ^ 2"

echo "One or two cycles, or live data that drifts, make no steady state"
expect 0 'no steady state' compare --gc=ms --gamma=3,10 --steady --csv=short.csv inserttest:1000
every_row short.csv "\$c[\"predicted\"] == \"\" || (\$c[\"collections\"] >= 3 && $off < 0.021 ^ 2)"

# A lab that runs a stand-in for uscheme, which adds a line to the file `runs`.
mkdir spy
cp "$builddir/uscheme-lab" "$builddir/mergetest" spy
cat >spy/uscheme <<END
#!/bin/sh
case "\$*" in *--gc-log*) echo logged ;; *--gc=copy*) ;; *) echo plain ;; esac >>runs
exec "$builddir/uscheme" "\$@"
END
chmod +x spy/uscheme

echo "CPU time is taken from runs that write no log, and they are repeated"
spy/uscheme-lab compare --gc=ms --runs=4 mergetest:9 >/dev/null
same "runs of each kind" "$(sort runs | uniq -c | xargs)" "4 logged 4 plain"
rm runs
spy/uscheme-lab compare --gc=ms mergetest:9 >/dev/null
(($(grep -c plain runs) > 1)) || fail "a short run was not repeated"

echo "A long run is timed along with its log, but only if that is short"
for case in 'mergetest:20 1 logged' 'mergetest:20x300 1 logged 1 plain'; do
    rm runs
    MOOD=slow spy/uscheme-lab compare --runs=1 --gc=./moody.so --gamma=2.1 --csv=- "${case%% *}" >slow.csv
    same "runs of each kind" "$(uniq -c runs | xargs)" "${case#* }"
    every_row slow.csv '$c["cpu_ms"] >= 290'
done

echo "A pause leaves out the time for which the process did not run"
MOOD=napping compare --gc=./moody.so --heap=200 --csv=- mergetest:20 >nap.csv
every_row nap.csv '$c["max_pause_ms"] > 0 && $c["max_pause_ms"] < 50 && $c["gc_ms"] < $c["cpu_ms"]'

echo "--debug keeps a variable alive after its last use"
echo "(define up (n) (if (= n 0) '() (cons n (up (- n 1)))))
(define f (unused) (begin (up 20) (up 20) (up 20) (up 20) (up 20) (up 20) 0)) (f (up 60))" >unused.scm
compare --gc=ms --heap=100 --csv=- unused.scm >plain.csv
compare --gc=ms --heap=100 --csv=- --debug unused.scm >debug.csv
every_row plain.csv '$c["peak_live"] < 60'
every_row debug.csv '$c["peak_live"] >= 60'

echo "Heaps, dialects, growth units and repeats"
same heaps "$(compare --gc=ms --heap=2000,64K --csv=- sort.scm | column peak_heap)" "2000 4096"
compare --gc=ms --gamma=3 --growth-unit=1000 --csv=unit.csv sort.scm >/dev/null
every_row unit.csv '$c["peak_heap"] % 1000 == 0'
echo '(letrec ([x 1]) (cons x x))' >classic.scm
expect 1 'failed' compare --gc=ms classic.scm
expect 0 'classic.scm' compare --gc=ms --dialect=classic classic.scm
expect 0 'classic.scm' uscheme-lab minheap --gc=ms --dialect=classic classic.scm
for verb in compare minheap view; do
    expect 2 "dialect.*'nope'" uscheme-lab $verb --gc=ms --dialect=nope classic.scm
    expect 2 "growth-unit.*'0'" uscheme-lab $verb --gc=ms --growth-unit=0 classic.scm
done
mergetest 50 7 >seven.scm
compare --gc=ms --csv=repeats.csv mergetest:50x7 seven.scm >/dev/null
same "different counts" "$(tail -n +2 repeats.csv | cut -d, -f2-12 | uniq | wc -l)" 1
has repeats.csv mergetest:50x7,

echo "Gammas"
same sweep "$(compare --gc=copy,ms --sweep --csv=- mergetest:20 | column gamma)" \
    "2.25 2.78 3.45 4.26 5.28 6.53 8.08 10.00 1.25 1.68 2.26 3.05 4.10 5.52 7.43 10.00"
expect 0 'copy at gamma 2 is skipped' compare --gc=copy,ms --gamma=2 --csv=low.csv sort.scm
same "rows left" "$(column collector low.csv)" ms
expect 0 '[0-9]±[0-9]+%' compare --gc=ms --runs=3 sort.scm

echo "A program is the same from a file, a pipe, standard input or the generator"
mkdir folder
echo '(use beside.scm)' >folder/main.scm
cp sort.scm folder/beside.scm
cp sort.scm ./-dash.scm
compare --gc=copy,./moody.so --csv=- -- folder/main.scm -dash.scm - <(cat sort.scm) \
    mergetest:300 < <(mergetest 300) >sources.csv
same "different counts" "$(tail -n +2 sources.csv | cut -d, -f3-12 | uniq -c | awk '{ print $1 }')" 10
same sizes "$(compare --gc=ms --csv=- inserttest:5,10 | column program)" \
    "inserttest:5 inserttest:10"

echo "A run that goes wrong is reported, and the others go on"
echo '(car 1)' >bad.scm
expect 1 'bad.scm on ms failed with status 1: .*car' compare --gc=ms --csv=c bad.scm sort.scm
same survivors "$(column program c)" sort.scm
echo '(use learning.scm)' >uses.scm
expect 1 'failed with status 1: .*learning.scm' compare --gc=ms uses.scm
echo '(val &gamma-desired 1) (val i 0) (while (< i 99) (set i (car (cons (+ i 1) i)))) (car 1)' >warns.scm
expect 1 'failed with status 1: .*car' compare --gc=ms warns.scm
expect 1 'likewise all its other runs' compare --gc=copy,ms --gamma=3,4 bad.scm
same notes "$(grep -c ^uscheme-lab: expect.out)" 1
same "lines for a failed program" "$(grep -c '^bad.scm  *all  *all  *failed$' expect.out)" 1
expect 1 'heap=9 failed .*likewise 3 more runs, on copy and ms\)' \
    compare --gc=copy,ms --heap=9,20,9000 sort.scm
moody=(compare '--gc=ms,./moody.so,compact' --csv=c --timeout=1 mergetest:20)
MOOD=crashing expect 1 'moody.so crashed' "${moody[@]}"
MOOD=sleepy expect 1 'moody.so timed out' "${moody[@]}"
same survivors "$(column collector c)" "ms compact"

echo "A collector that prints is measured, and one that gives wrong output is blamed, even if it is first"
echo "(define up (n) (if (= n 0) '() (cons n (up (- n 1))))) (length (up 99))" >length.scm
echo "(define say (n) (if (= n 0) 0 (begin (print (length (up n))) (say (- n 1))))) (say 30)" |
    cat length.scm - >printing.scm
for case in chatty:printing dotty:length; do
    MOOD=${case%:*} expect 0 'moody.so prints text of its own' \
        compare --gc=./moody.so,copy --gamma=3 --csv=c "${case#*:}.scm"
    same "different counts" "$(tail -n +2 c | cut -d, -f3-12 | uniq -c | awk '{ print $1 }')" 2
done
echo '(check-expect 1 1)' >>printing.scm
expect 0 moody.so compare --gc=./moody.so printing.scm
! grep 'prints text' expect.out || fail "a quiet collector is said to print"
MOOD=wrong expect 1 'moody.so disagrees with copy: the output differs at line 4' \
    compare --gc=./moody.so,ms --csv=c spoilt.scm
same survivors "$(column collector c)" ms

echo "A library that is older than its source gets a warning"
touch -t 200001010000 moody.so
touch moody.c
for verb in compare minheap; do
    expect 0 'moody.c is newer than ./moody.so' uscheme-lab $verb --gc=./moody.so mergetest:9
done
rm moody.c

echo "Ctrl-C leaves no child behind"
allow_sigint
MOOD=sleepy uscheme-lab compare --gc=./moody.so sort.scm &
lab=$!
set +m
child=
until [[ -n $child ]]; do
    sleep 0.05
    child=$(grep -ls "^PPid:.$lab$" /proc/[0-9]*/status || true)
done
kill -INT $lab
wait $lab && fail "the lab outlived SIGINT"
for _ in {1..100}; do
    grep -qs '^State:.[^Z]' "$child" && sleep 0.05
done
! grep -qs '^State:.[^Z]' "$child" || fail "a child is still running"

echo "Names stay text"
for name in =1+1 +1 @a; do
    cp sort.scm "$name"
    compare --gc=ms --csv=names.csv "$name" >/dev/null
    has names.csv "\"'$name\",ms,"
done
has sources.csv "\"'-dash.scm\","
compare --gc=ms --csv=names.csv "$hostile" >table
has names.csv '"a <b> `touch x` '\''c'\'' ""d"" $(touch x) @e \ {{table}} <\x0a\xff.scm",ms,'
same "lines of the table" "$(wc -l <table)" 3
[[ ! -e x ]] || fail "a name was run as a command"

echo "Bad usage"
for bad in --gamma=x --gamma=2.505 '--gamma=3,' --gamma=1 '--gamma=3 --sweep' --runs=0 --runs=1x \
    --timeout=0 --timeout=nan --gc=nope --gc=./no.so --nope --csv=no/x --csv=sort.scm \
    --csv=/dev/full --report=sort.scm --report= no.scm folder mergetest: mergetest:-1 '- -' \
    mergetest:5x mergetest:5x0 --heap=x --interpreter=./none '--interpreter=uscheme-ms --steady' \
    '--interpreter=uscheme-ms --heap=99' '--heap=99 --sweep' '--heap=99 --gamma=3'; do
    # shellcheck disable=SC2086 # some are two words
    expect 2 '^uscheme-lab: ' compare --gc=ms $bad sort.scm </dev/null
done
cmp sort.scm folder/beside.scm
cp sort.scm plain-name
ln -s sort.scm link.csv
for output in plain-name link.csv classic.scm moody.so; do
    cp $output before
    expect 2 'would overwrite' compare --gc=ms --csv $output plain-name
    cmp $output before
done
mkdir r
for name in results.csv index.html time-1-narrow.svg work-1.gp heap-2.svg; do
    cp sort.scm r/$name
    expect 2 'would overwrite' compare --gc=ms --report=r mergetest:9 r/$name
    cmp r/$name sort.scm
done
expect 2 'name a program' compare
expect 0 'uscheme-lab compare mergetest' compare --help

echo "minheap finds a heap that works, where one cell less does not"
uscheme-lab minheap --gc=ms,./moody.so sort.scm >least
same rows "$(wc -l <least)" 4
while read -r _ gc cells _; do
    uscheme -qq --gc="$gc" --heap="$cells" sort.scm
    expect 1 'out of memory' uscheme -qq --gc="$gc" --heap=$((cells - 1)) sort.scm
done < <(tail -n +3 least)
expect 0 ' 1 ' uscheme-lab minheap --gc=ms - <<<'(+ 1 2)'
expect 1 'failed with status 1' uscheme-lab minheap --gc=ms bad.scm
MOOD=crashing expect 1 crashed uscheme-lab minheap --gc=./moody.so sort.scm
MOOD=wrong expect 1 'output differs' uscheme-lab minheap --gc=./moody.so spoilt.scm
MOOD=chatty uscheme-lab minheap --gc=./moody.so,copy printing.scm >least
same "different heaps" "$(awk 'NR > 2 { print $3 }' least | uniq -c | awk '{ print $1 }')" 2
