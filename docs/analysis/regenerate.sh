#!/usr/bin/env bash
# Measures again all that analysis.md shows, and rewrites its tables, its data and its pictures.
# `make analysis` runs this, in some minutes. It needs gnuplot, Node.js, Chromium
# and pngquant.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
here=$srcdir/docs/analysis
runs=7

for tool in gnuplot node pngquant "${CHROMIUM:-chromium}"; do
    command -v "$tool" >/dev/null || fail "the analysis needs $tool"
done
cp "$here"/*.scm .
mergetest 20000 20 >merge-sort.scm
inserttest 3000 8 >insertion-sort.scm
programs=(merge-sort.scm insertion-sort.scm constant.scm queue.scm spike.scm holes.scm)

# measure NAME ARGUMENT ...: leaves NAME.csv, and a report in NAME/.
measure() {
    uscheme-lab compare --csv="$1.csv" --report="$1" "${@:2}" >/dev/null
}

measure sweep --gc=copy,ms,compact --sweep "${programs[@]}" mergetest:1234 inserttest:1234
measure times --gc=copy,ms --gamma=2.5,3,4,6,10 --runs=$runs \
    merge-sort.scm insertion-sort.scm constant.scm queue.scm holes.scm
measure all --gamma=4 "${programs[@]}"
measure merge --gc=copy,ms,compact,generational --sweep --runs=$runs merge-sort.scm
uscheme-lab view --heap=96 two-lists.scm
node "$here/screenshot.mjs" heap.html viewer.png
pngquant --force --output "$here/viewer.png" 128 viewer.png

cp sweep.csv times.csv all.csv merge.csv "$here"
cp sweep/work-1.svg "$here/work.svg"
cp sweep/work-6.svg "$here/holes.svg"
cp sweep/work-7.svg "$here/short.svg"
cp merge/time-1.svg "$here/time.svg"

machine=$(sed -n 's|<dt>Machine</dt><dd>\([^,]*, [^,]*\),.*|\1|p' all/index.html)
awk -v machine="$machine" -f "$here/tables.awk" FS=, sweep.csv times.csv all.csv \
    FS=' ' "$here.md" >analysis.md
cp analysis.md "$here.md"
