#!/usr/bin/env bash
# uscheme-lab compare --report, with gnuplot and without. sentences.c checks the sentences' logic.
# shellcheck disable=SC2016 # the backticks are the point
# shellcheck source=measuring.sh
source "${srcdir:?}/tests/lab/compare/measuring.sh"
lab=("$builddir/uscheme-lab" compare --runs=1)

echo "Without gnuplot, all but the pictures still come"
expect 0 'gnuplot-nox' env PATH=/nowhere "${lab[@]}" --gamma=3 --report=bare mergetest:200,300
has expect.out 'mergetest:200  copy'
has bare/results.csv mergetest:200,copy
has bare/index.html 'needs gnuplot'
[[ -s bare/work-2.gp ]] || fail "no script was written"
for gc in generational incremental conservative refcount concurrent; do
    has bare/index.html "$gc has no formula"
done
! grep refcount bare/touched-1.gp || fail "counting references is charted as cells touched"
grep -qzE 'ms differs from 1/\(γ−1\) by -([0-9.]+)%[^<]*</li>.<li>[^<]*reclaimed \1%' bare/index.html ||
    fail "a short run's miss is not the share of allocation left in the heap"

echo "A gnuplot that fails is told as such, and no old chart stays"
mkdir broken
printf '#!/bin/sh\necho no terminal >&2\nexit 1\n' >broken/gnuplot
chmod +x broken/gnuplot
touch bare/{work-1,work-2,overview,work-mine}.svg
expect 2 'no terminal' env PATH="$PWD/broken" "${lab[@]}" --gc=ms --report=bare mergetest:50
has bare/index.html 'gnuplot failed'
! grep gnuplot-nox expect.out bare/index.html || fail "gnuplot is said to be missing"
same "files left" "$(cd bare && echo ./*.svg work-*.gp)" "./work-mine.svg work-1.gp"

echo "A program that never collects gets one sentence"
echo '(+ 1 2)' >idle.scm
expect 0 'never collected' compare --gc=copy,ms --sweep --steady --report=idle idle.scm
same files "$(cd idle && echo ./*)" "./index.html ./results.csv"
same sentences "$(grep -c '<li>' idle/index.html)" 1

needs gnuplot
export LC_ALL=C.UTF-8

echo "The sentences follow from the runs"
cat >steady.scm <<'END'
(val n 0)
(val kept '())
(while (< n 2000) (begin (set kept (cons n kept)) (set n (+ n 1))))
(while (< n 100000) (begin (cons n n) (set n (+ n 1))))
END
compare --gc=copy,ms --sweep --steady --report=deep/report steady.scm >/dev/null
grep -qE 'In cells touched, copy and ms cross at γ = (2\.9|3\.0).; above that, copy' \
    deep/report/index.html || fail "the measured crossing is not the formulas' 3"
has deep/report/index.html 'copy matches 2/(γ−2).'

echo "Sizes share a chart and a table, and start-up runs are flagged"
compare --gc=copy,ms --gamma=2.5,4,20 --report=sizes mergetest:100,400 >/dev/null
same "the first chart" "$(grep -om 1 '[a-z]*\.svg' sizes/index.html)" overview.svg
has sizes/overview.svg '2  mergetest:400'
same "a program's charts" "$(cd sizes && echo ./*-1.svg)" \
    "./heap-1.svg ./pauses-1.svg ./time-1.svg ./touched-1.svg ./work-1.svg"
has sizes/time-1.svg 'too short or too few'
has sizes/index.html 'errors and crossings: copy with --gamma=20; ms with --gamma=20.'
same "starred points" "$(awk 'NF == 5 && $3 == 1' sizes/touched-1.gp | wc -l)" 2

echo "Each script redraws its chart, and a collector keeps its style"
cd sizes
for picture in overview.svg ./*-1.svg; do
    script=${picture%svg}gp
    has index.html "<img src=\"${picture#./}\""
    mv "$picture" first
    same "$script's warnings" "$(gnuplot "$script" 2>&1)" ""
    cmp "$picture" first
    has "$script" 'style[2] = 2;'
done
cd ..

echo "The heap chart has the peaks that its sentence gives, among thousands of collections"
cat >spike.scm <<'END'
(define build (n) (if (= n 0) '() (cons n (build (- n 1)))))
(define churn (n) (while (> n 0) (begin (cons n n) (set n (- n 1)))))
(val kept (build 200))
(churn 300000)
(length (build 20000))
(churn 300000)
END
compare --gc=copy --gamma=4 --report=spike spike.scm >/dev/null
has spike/index.html "$(awk '/^[0-9]/ { if ($2 > heap) heap = $2; if ($4 != "nan" && $4 > live) live = $4 }
    END { print "live data peaks at " live " cells, and the heap at " heap "." }' spike/heap-1.gp)"

echo "Names stay text, and odd runs still make a page"
cp moody.so "m'\`touch x\`.so"
echo '(car 1)' >bad.scm
quoted=("'a" "a''.system('touch x').''" "\"'@chart'\\")
for name in "${quoted[@]}" ']]>'; do
    mergetest 9 >"$name"
done
expect 1 'bad.scm on ms failed' compare --gc="ms,./m'\`touch x\`.so" --report='r `touch x`' \
    "${quoted[@]}" ']]>' "$hostile" idle.scm bad.scm
! grep gnuplot expect.out || fail "gnuplot failed"
cd 'r `touch x`'
for i in "${!quoted[@]}"; do
    has work-$((i + 1)).svg ">${quoted[i]}<"
done
has work-4.svg ']>'
! grep -F ']]>' ./*.svg || fail "a chart is not well-formed XML"
has work-5.gp 'style[1] = 2;'
has work-5.svg 'x) @e \ {{table}} &lt;\x0a\xff.scm'
has work-5.svg "./m'\`touch x\`.so"
has index.html '<h3>a &lt;b&gt; `touch x` &#39;c&#39; &quot;d&quot; $(touch x) @e \ {{table}} &lt;'
has index.html '<li>bad.scm on ms failed'
[[ ! -e x && ! -e ../x && ! -e work-6.gp && ! -e work-7.gp ]] || fail "there is a file too many"
