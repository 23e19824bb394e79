#!/usr/bin/env bash
# uscheme-lab compare --report, with gnuplot and without. sentences.c checks the sentences' logic.
# shellcheck disable=SC2016 # the backticks are the point
# shellcheck source=measuring.sh
source "${srcdir:?}/tests/lab/compare/measuring.sh"
bare=(env PATH=/nowhere "$builddir/uscheme-lab" compare --runs=1)

echo "Without gnuplot, all but the pictures still come"
expect 0 'gnuplot-nox' "${bare[@]}" --gamma=3 --report=bare mergetest:200,300
has expect.out 'mergetest:200  copy'
has bare/results.csv mergetest:200,copy
has bare/index.html 'needs gnuplot'
has bare/index.html 'no formula for generational, incremental, conservative and concurrent'
has bare/index.html 'the run is short, and ends with that share of its cells unreclaimed'
has bare/work-2.gp 'series = 8; panels = 8'
[[ -n ${SANITIZED-} || ! -e bare/time-1.gp ]] || fail "runs that are too short to time are charted"

echo "A report replaces only what it wrote, and otherwise refuses before it runs"
again=("${bare[@]}" --gc=ms --gamma=3 --report=bare mergetest:50)
for name in work-1.gp index.html results.csv time-1.svg; do
    cp -R bare before
    echo '# my work' | tee -a "bare/$name" >>"before/$name"
    expect 2 "would overwrite bare/$name" "${again[@]}"
    ! grep -F collector expect.out || fail "it ran"
    diff -r before bare
    rm -r before "bare/$name"
done
echo '# my work' | tee -a bare/work-2.gp >bare/notes.txt
expect 0 'Wrote' "${again[@]}"
rm -f bare/time-1.gp # a slow build's runs are long enough to time
same "files left" "$(cd bare && echo ./*)" \
    "./heap-1.gp ./index.html ./notes.txt ./pauses-1.gp ./results.csv ./work-1.gp ./work-2.gp"

echo "A gnuplot that fails is told as such"
mkdir broken
printf '#!/bin/sh\necho no terminal >&2\nexit 1\n' >broken/gnuplot
chmod +x broken/gnuplot
expect 2 'no terminal' env PATH="$PWD/broken" "${again[@]:2}"
has bare/index.html 'gnuplot failed'
! grep gnuplot-nox expect.out bare/index.html || fail "gnuplot is said to be missing"

echo "A program that never collects gets one note"
echo '(+ 1 2)' >idle.scm
expect 0 'never collected' compare --gc=copy,ms --gamma=3,4 --steady --report=idle idle.scm
same files "$(cd idle && echo ./*)" "./index.html ./results.csv"
same headings "$(grep -c '<h2' idle/index.html)" 1

echo "A collector whose output was wrong is in no answer, though its other runs were right"
MOOD=wrong expect 1 'is not ranked' "${bare[@]}" --gc=./moody.so,ms --heap=250,9000 --report=wrong \
    spoilt.scm mergetest:30
! sed -n '/<h2 class/,/All results/p' wrong/index.html | grep moody || fail "it is ranked"
has wrong/index.html '<td>wrong</td>'
has wrong/index.html '<td>ms</td>'

needs gnuplot
export LC_ALL=C.UTF-8

echo "The sentences follow from the runs"
cat >steady.scm <<'END'
(val n 0)
(val kept '())
(while (< n 2000) (begin (set kept (cons n kept)) (set n (+ n 1))))
(while (< n 120000) (begin (cons n n) (set n (+ n 1))))
END
compare --gc=copy,ms,compact --gamma=2.5,4,8 --steady --report=deep/report steady.scm >/dev/null
grep -qE 'In cells touched, copy overtakes ms at γ = (2\.9|3\.0)' \
    deep/report/index.html || fail "the measured crossing is not the formulas' 3"
has deep/report/index.html 'The work of copy, ms and compact is within 0.1% of the formula.'
has deep/report/index.html 'compact coincides with ms.'
has deep/report/index.html '<td>ms and compact</td>'

echo "Programs share the charts against gamma, and loaded collectors have styles of their own"
cp moody.so other.so
compare --gc=copy,./moody.so,./other.so,ms --gamma=2.5,4,20 --report=sizes mergetest:100,400 >/dev/null
has sizes/work-1.gp 'series = 8; panels = 2'
has sizes/work-1.svg 'start-up only'
same styles "$(sed -n 's/^style\[.\] = \(.\).*/\1/p' sizes/touched-1.gp | xargs)" "1 2 3 4 1 2 3 4"

echo "Each script redraws its pictures, which the next report may then replace"
cd sizes
for script in *-1.gp; do
    for picture in "${script%.gp}"{,-narrow}.svg; do
        has index.html "\"$picture\""
        mv "$picture" "../first-$picture"
    done
    same "$script's warnings" "$(gnuplot "$script" 2>&1)" ""
    cmp "$picture" "../first-$picture"
done
cd ..
expect 0 Wrote "${bare[@]}" --gc=ms --report=sizes mergetest:100

echo "The heap chart has the peaks that its sentence gives, among thousands of collections"
cat >spike.scm <<'END'
(define build (n) (if (= n 0) '() (cons n (build (- n 1)))))
(define churn (n) (while (> n 0) (begin (cons n n) (set n (- n 1)))))
(val kept (build 200))
(churn 300000)
(length (build 20000))
(churn 300000)
END
expect 0 Wrote "${bare[@]}" --gc=copy --gamma=4 --report=spike spike.scm
has spike/index.html "$(awk '/^[0-9]/ { if ($2 > heap) heap = $2; if ($4 != "NaN" && $4 > live) live = $4 }
    END { print "heap reaches " heap " cells, and live data at least " live "." }' spike/heap-1.gp)"

echo "Names stay text, and odd runs still make a page"
cp moody.so "m'\`touch x\`.so"
echo '(car 1)' >bad.scm
quoted=("'a" "a''.system('touch x').''" "\"'@chart'\\")
for name in "${quoted[@]}" ']]>'; do
    mergetest 20 >"$name"
done
expect 1 'bad.scm on ms failed' compare --gc="ms,./m'\`touch x\`.so" --report='r `touch x`' \
    "${quoted[@]}" ']]>' "$hostile" idle.scm bad.scm
! grep gnuplot expect.out || fail "gnuplot failed"
cd 'r `touch x`'
for i in "${!quoted[@]}"; do
    has heap-$((i + 1)).svg ">${quoted[i]}<"
done
has heap-4.svg ']>'
! grep -F ']]>' ./*.svg || fail "a chart is not well-formed XML"
has heap-5.svg 'x) @e \ {{table}} &lt;\x0a\xff.scm'
has work-1.svg "./m'\`touch x\`.so"
has index.html '>a &lt;b&gt; `touch x` &#39;c&#39; &quot;d&quot; $(touch x) @e \ {{table}} &lt;'
has index.html 'bad.scm on ms failed'
[[ ! -e x && ! -e ../x && ! -e heap-6.gp && ! -e heap-7.gp ]] || fail "there is a file too many"
