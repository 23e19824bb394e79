#!/usr/bin/env bash
# The report in a browser: on a laptop, on a phone and on paper.
# shellcheck source=measuring.sh
source "${srcdir:?}/tests/lab/compare/measuring.sh"
# shellcheck source=../../web/browser.sh
source "$srcdir/tests/web/browser.sh"
needs_browser gnuplot

long=$(printf 'x%.0s' {1..66}).scm
mergetest 100 >"$long"
cp moody.so "${long%scm}so"
cp moody.so other.so
compare --runs=2 --gamma=3,6 --gc="$(collectors | paste -sd, -),./other.so,./${long%scm}so" \
    --report=report "$hostile" "$long" >/dev/null
compare --gc="copy,ms,./${long%scm}so" --gamma=2.5,4 --report=sizes mergetest:100,1600 "$long" >/dev/null
use_browser "$srcdir/tests/lab/compare/page.mjs"
