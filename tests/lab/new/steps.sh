#!/usr/bin/env bash
# Each starter's README is true: a step passes the trial that it names, which failed before it.
# grade/scores.sh shows that the last passes every stage.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs gnuplot
unset MAKEFLAGS MAKELEVEL MFLAGS
here=$srcdir/tests/lab/new

# Prints the line of check's source that holds a trial, since they run in that order.
place_of() {
    grep -nF "{\"$1\"," "$srcdir/src/lab/check/examples.c" | head -n 1 | cut -d: -f1
}

check_cheaply() {
    uscheme-lab check "./my-$kind.so" --homework="$kind" --stage=heaps &&
        uscheme-lab check "./my-$kind.so" --homework="$kind" --stage=statistics
}

for kind in copy ms compact; do
    uscheme-lab new "my-$kind" --homework=$kind >/dev/null
    cd "my-$kind"
    cp "my-$kind.c" starter
    mapfile -t promises < <(tr -s '\n ' ' ' <README.md | grep -oE 'Passes: ("[^"]*"|every stage)')
    ((${#promises[@]} >= 3)) || fail "the README of $kind has too few steps"
    step=0
    for promise in "${promises[@]}"; do
        make -sB CFLAGS='-Wall -Wextra -Werror'
        expect 1 '^FAILED ' check_cheaply
        failed=$(sed -n 's/^FAILED  hand-built heaps: //p' expect.out)
        if ((step > 0)) && [[ -n $failed ]]; then
            (($(place_of "$failed") > $(place_of "$passed"))) ||
                fail "$kind fails '$failed' after step $step"
        fi
        passed=$(cut -d'"' -f2 <<<"$promise")
        if [[ $promise == *'"'* ]]; then
            (($(place_of "$failed") <= $(place_of "$passed"))) ||
                fail "$kind passes '$passed' too soon"
        fi
        awk -v last=$((++step)) -f "$here/solve.awk" "$here/solutions/$kind.txt" starter >"my-$kind.c"
    done
    make -sB CFLAGS='-Wall -Wextra -Werror'

    # The README's commands work. The measurements are the same for each kind.
    sed -n 's/^    \(uscheme-lab\|mergetest\) /\1 /p' README.md >commands
    [[ $kind == ms ]] || edit commands '/^uscheme-lab/d'
    expect 0 . bash -e commands
    same "the lines for $kind" "$(grep -c '^\[Total GC work' expect.out)" 2
    [[ $kind != ms ]] || expect 0 my-ms cat report/index.html
    cd ..
done
