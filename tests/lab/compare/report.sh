#!/usr/bin/env bash
# uscheme-lab compare --report, with gnuplot and without.
# shellcheck disable=SC2016 # the backticks are the point
# shellcheck source=common.sh
source "${srcdir:?}/tests/lab/compare/measuring.sh"

echo "Without gnuplot, all but the pictures still come"
expect 0 'gnuplot-nox' env PATH=/nowhere "$builddir/uscheme-lab" compare --report=bare mergetest:50
has expect.out 'mergetest:50  copy'
has bare/results.csv mergetest:50,copy
has bare/index.html 'needs gnuplot'
[[ -s bare/work-1.gp ]] || fail "no script was written"
command -v gnuplot >/dev/null || exit 77
export LC_ALL=C.UTF-8

echo "The sentences follow from the data"
cat >steady.scm <<'END'
(val n 0)
(val kept '())
(while (< n 2000) (begin (set kept (cons n kept)) (set n (+ n 1))))
(while (< n 100000) (begin (cons n n) (set n (+ n 1))))
END
uscheme-lab compare --gc=copy,ms --sweep --steady --report=deep/report steady.scm >/dev/null
grep -qE 'In cells touched, copy and ms cross at γ = (2\.9|3\.0).; above that, copy' \
    deep/report/index.html || fail "the measured crossing is not the formulas' 3"
grep -qE 'copy differs from 2/\(γ−2\) by between .[01]\..%' deep/report/index.html ||
    fail "copy is not near its formula"
has bare/index.html 'generational has no formula'
grep -qzE 'ms differs from 1/\(γ−1\) by -([0-9.]+)%[^<]*</li>.<li>[^<]*reclaimed \1%' bare/index.html ||
    fail "a short run's miss is not the share of allocation left in the heap"

echo "Each script redraws its chart, and a collector keeps its style"
cd deep/report
for chart in work touched time pauses heap; do
    has index.html "<img src=\"$chart-1.svg\""
    mv $chart-1.svg first.svg
    same "$chart's warnings" "$(gnuplot $chart-1.gp 2>&1)" ""
    cmp $chart-1.svg first.svg
    has $chart-1.gp 'style[2] = 2;'
done
cd ../..

echo "Names stay text, and odd runs still make a page"
cp moody.so "m'\`touch x\`.so"
echo '(+ 1 2)' >idle.scm
echo '(car 1)' >bad.scm
expect 1 'bad.scm on ms failed' uscheme-lab compare --gc="ms,./m'\`touch x\`.so" \
    --report='r `touch x`' "$hostile" idle.scm bad.scm
! grep gnuplot expect.out || fail "gnuplot failed"
cd 'r `touch x`'
has work-1.gp 'style[1] = 2;'
has work-1.svg 'a &lt;b> `touch x` '\''c'\'' "d" $(touch x) @e \ {{table}} &lt;\x0a\xff.scm'
has work-1.svg "./m'\`touch x\`.so"
has index.html '<h3>a &lt;b&gt; `touch x` &#39;c&#39; &quot;d&quot; $(touch x) @e \ {{table}} &lt;'
has index.html '<li>bad.scm on ms failed'
has index.html 'No run gave a point'
[[ ! -e x && ! -e ../x ]] || fail "a name was run as a command"
cd ..
quoted=("'a" "a''.system('touch x').''" "\"'@chart'\\")
for name in "${quoted[@]}" ']]>'; do
    cp steady.scm "$name"
done
uscheme-lab compare --gc=ms --report=quotes "${quoted[@]}" ']]>' >/dev/null
for i in "${!quoted[@]}"; do
    has quotes/work-$((i + 1)).svg ">${quoted[i]}<"
done
has quotes/work-4.svg ']>'
! grep -qF ']]>' quotes/work-4.svg || fail "a chart is not well-formed XML"
[[ ! -e quotes/x ]] || fail "a name was run as a command"
