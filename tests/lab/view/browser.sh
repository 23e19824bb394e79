#!/usr/bin/env bash
# Makes pages and a report, for browser.mjs to use in headless Chromium ($CHROMIUM names it).
# shellcheck source=common.sh
source "${srcdir:?}/tests/lab/compare/measuring.sh"
for program in "${CHROMIUM:-chromium}" node gnuplot; do
    if ! command -v "$program" >/dev/null; then
        [[ -z ${REQUIRE_BROWSER:-} ]] || fail "$program is missing"
        exit 77
    fi
done

uscheme-lab view --heap=96 --output=lists.html "$srcdir/docs/analysis/two-lists.scm"
uscheme-lab view --gc=ms --output=hostile.html "$hostile"
uscheme-lab view --gc=ms --output=large.html mergetest:5000
uscheme-lab view --gc=ms --heap=100 --output=long.html - < <(mergetest 20 30)
uscheme-lab view --output=idle.html - <<<'(+ 1 2)'
uscheme-lab compare --gc=copy,ms --gamma=3,5 --report=report "$hostile"
timeout 120 node "$srcdir/tests/lab/view/browser.mjs"
