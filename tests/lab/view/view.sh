#!/usr/bin/env bash
# uscheme-lab view and the snapshots behind it, as far as they can be judged without a browser.
# shellcheck source=../compare/measuring.sh
source "${srcdir:?}/tests/lab/compare/measuring.sh"

echo "A snapshot holds values, paths and movement"
cat >lists.scm <<'END'
(val xs (list4 1 2 3 4))
(val ys (list2 (cons 6 7) (let ([n 1]) (lambda () n))))
(val n 0)
(while (< n 50) (begin (cons n n) (set n (+ n 1))))
END
for gc in copy ms compact; do
    uscheme -qq --gc=$gc --heap=40 --gc-snapshots=$gc.jsonl lists.scm
    has $gc.jsonl '"value":"(1 2 3 4)"'
    has $gc.jsonl '"value":"(6 . 7)"'
    has $gc.jsonl '"path":"xs -> cdr (3 times)","depth":3'
    has $gc.jsonl '"path":"ys -> cdr -> car"'
done
has copy.jsonl '"ordered":false'
has ms.jsonl '"moved":0,'
! grep -q '"ordered":false\|"holes":[1-9]' compact.jsonl || fail "sliding lost order or left holes"

echo "Long runs are sampled"
mergetest 60 | uscheme -q --gc=ms --gc-stress --gc-snapshots=long.jsonl --stats-file=stats >/dev/null
(($(grep -c '^.GC' stats) > 512)) || fail "the run is too short to show sampling"
(($(wc -l <long.jsonl) < 150)) || fail "too many snapshots"
has long.jsonl '"collection":64,'
has long.jsonl '"collection":512,'

echo "A page stays under 10 MB, whether its heaps are large or its snapshots many"
expect 0 'Wrote large.html' uscheme-lab view --gc=ms --output=large.html mergetest:10000
grep -qE '"block":[0-9]{2}' large.html || fail "a large heap was not summarised"
cat >wide.scm <<'END'
(val n 0)
(val kept '())
(while (< n 900) (begin (set kept (cons '<<<<<<<<<<<<<<<<<<<< kept)) (set n (+ n 1))))
(while (< n 30000) (begin (cons n n) (set n (+ n 1))))
END
uscheme-lab view --gc=ms --heap=2000 --output=- wide.scm >wide.html
has wide.html '"collection":1,'
for page in large.html wide.html; do
    (($(wc -c <$page) < 10000000)) || fail "$page is too large"
done

echo "Names cannot leave the recording"
uscheme-lab view --gc=./moody.so "$hostile" >/dev/null
same "ends of scripts" "$(grep -o '</script>' heap.html | wc -l)" 2
has heap.html '"root":"\u003c/script>"'
iconv -f UTF-8 -t UTF-8 heap.html >/dev/null
[[ ! -e x ]] || fail "a name was run as a command"

echo "The options of a run reach it"
uscheme-lab view --gc=ms --growth-unit=50 --output=unit.html mergetest:5x20 >/dev/null
has unit.html '"name":"heap","start":0,"cells":50}'
echo "(val f (list1 car)) (val n 0) (while (< n 50) (begin (cons n n) (set n (+ n 1))))" >function.scm
for dialect in 'standard (<function>)' 'classic (<procedure>)'; do
    uscheme-lab view --gc=ms --dialect="${dialect% *}" --output=- function.scm >dialect.html
    has dialect.html "${dialect#*<}"
done

echo "The lesson collects on every collector, and a script of check is a program too"
expect 0 '^Wrote' uscheme-lab view --gc="$(collectors | paste -sd, -)"
same "complaints" "$(grep -c never expect.out || true)" 0
uscheme-lab view ms --output=script.html --replay='xs = pair 1 nil; garbage 2; collect' >/dev/null
has script.html '"occupied":3,"kept":1,'
expect 0 'never collected' uscheme-lab view --replay='garbage 2'
expect 2 'frobnicate' uscheme-lab view --replay=frobnicate
expect 2 'its own heap' uscheme-lab view --heap=48 --replay=collect

echo "A collector's source is compiled, as by check"
cp "$srcdir/tests/frozen/copy.c" mine.c
expect 0 '^Wrote' uscheme-lab view mine.c --replay='xs = pair 1 nil; collect'
has heap.html '"collector":"frozen-copy"'
expect 2 'cannot read absent.c' uscheme-lab view absent.c lists.scm

echo "--debug keeps a variable that is never used"
cat >unused.scm <<'END'
(define churn (n) (while (> n 0) (begin (cons 0 0) (set n (- n 1)))))
(define f (unused) (begin (churn 100) 0))
(f (list1 1))
END
uscheme-lab view --gc=ms --debug --output=debug.html unused.scm >/dev/null
has debug.html '"root":"unused in f"'

echo "Stored snapshots"
expect 0 '^Wrote' uscheme-lab view --snapshots=ms.jsonl
has heap.html '"value":"(1 2 3 4)"'
printf '%s' "$(awk '{ printf "%s\r\n\r\n", $0 }' ms.jsonl)" >edited.jsonl
uscheme-lab view --snapshots=edited.jsonl --output=edited.html >/dev/null
same "the page of an edited file" "$(sed s/edited.jsonl/ms.jsonl/g edited.html)" "$(<heap.html)"
expect 2 'lists.scm, record 1: ' uscheme-lab view --snapshots=lists.scm
expect 2 'log.jsonl, record 1: no snapshot' uscheme-lab view --snapshots="$srcdir/tests/release/1.0/log.jsonl"
expect 2 'cannot read absent' uscheme-lab view --snapshots=absent
expect 2 'one program' uscheme-lab view --snapshots=ms.jsonl lists.scm

echo "Runs that go wrong, and bad usage"
echo '(car 1)' >>lists.scm
expect 1 'failed with status 1' uscheme-lab view --output=failed.html lists.scm
has failed.html '"collection":1,'
expect 0 'never collected' uscheme-lab view - <<<'(+ 1 2)'
expect 2 'one program' uscheme-lab view mergetest:1,2
expect 2 'gamma' uscheme-lab view --gc=copy --gamma=2 mergetest:5
expect 2 'heap' uscheme-lab view --heap=lots mergetest:5
expect 2 'would overwrite' uscheme-lab view --output=lists.scm lists.scm
expect 2 'cannot write' uscheme-lab view --output=/dev/full mergetest:5
