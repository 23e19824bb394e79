#!/usr/bin/env bash
# check as a command: sources, warnings, --keep-going, replays, and collectors that misbehave.
# shellcheck source=plant.sh
source "${srcdir:?}/tests/lab/check/plant.sh"
copier=$here/designs/copier.c

# change NAME OLD NEW: writes NAME.c, a copier with one change, and builds NAME.so.
change() {
    local text
    text=$(<"$copier")
    [[ $text == *"$2"* ]] || fail "copier.c no longer has the text: $2"
    printf '%s\n' "${text/"$2"/"$3"}" >"$1.c"
    build "$1.c" "$1.so"
}

last_replay() {
    grep -A 1 '^To see it again' expect.out | tail -n 1
}

# A source is built against our headers, whatever lies beside it, and nothing is written there.
mkdir "it's mine"
echo '#error an old copy' >"it's mine/collector.h"
echo '#include "collector.h"' >"it's mine/local.h"
change verb GC_COPIED GC_MARKED
edited verb.c 's/"collector.h"/"local.h"/' >"it's mine/copy.c"
expect 0 'passed this stage, with 1 warning' uscheme-lab check "it's mine/copy.c" --stage=statistics
grep -q '^gc-check: warning: the verb' expect.out || fail 'no warning about the verb'
same 'files beside the source' "$(cd "it's mine" && echo *)" 'collector.h copy.c local.h'
expect 0 'warning: the verb' eval "$(last_replay) --in-process"
expect 1 '^gc-check: the verb' uscheme-lab check verb.so --stage=statistics --homework=copy
echo 'int x = ;' >bad.c
expect 2 'bad.c does not compile' uscheme-lab check bad.c
expect 2 'cannot read none.c' uscheme-lab check none.c

# Every stage runs, and every replay works in the lab's own process.
change lost 'scan->word[1] = forward(gc, scan->word[1]);' ''
expect 1 '^lost.so failed 10 stages' uscheme-lab check lost.so --keep-going --homework=copy
mapfile -t replays < <(grep '^  uscheme-lab check' expect.out)
same 'replay commands' "${#replays[@]}" 10
for replay in "${replays[@]}"; do
    expect 1 '^gc-(verify|check): ' eval "$replay --in-process"
done

# To exit early is no way to pass.
change quits '(void)full;' 'puts("All 9 tests passed."); exit(0);'
for stage in heaps programs; do
    expect 1 'did not let the program finish' uscheme-lab check quits.so --stage=$stage
done

# Both streams are shown, in order. Nothing that is printed changes the finding.
forgery='printf("one\n"); fprintf(stderr, "%cgc-verify: x: nothing\n", 0); printf("three");'
change chatty '(void)full;' "$forgery if (gc->hp > gc->fromspace) *(volatile int *)8 = 1;"
expect 1 '^gc-verify: .*the collector crashed' uscheme-lab check chatty.c --replay='garbage 1; collect'
printed=$'  | one\n  | ?gc-verify: x: nothing\n  | three'
same 'the output' "$(grep '^  | ' expect.out)" "$printed"
if command -v addr2line >/dev/null && getconf GNU_LIBC_VERSION &>/dev/null; then
    line=$(grep -n volatile chatty.c | cut -d: -f1)
    grep -q "in: *collect, at chatty.c:$line$" expect.out || fail "no line is given: $(<expect.out)"
fi
expect 0 'roots: xs = @' uscheme-lab check chatty.so --replay='collect; xs = pair 1 2'
same 'the output of a pass' "$(grep '^  | ' expect.out)" "$printed"

# The verb of the statistics changes no diagnosis.
edited lost.c s/GC_COPIED/GC_MARKED/ >lost-marked.c
expect 1 'The cdr of a pair is not forwarded' uscheme-lab check lost-marked.c

for step in 'xs = pair 1' 'word 1 of xs = ys 2' 'collects' 'garbage xs' '1 = 2' 'garbage 0'; do
    expect 2 "'$step' is not a step" uscheme-lab check copy --replay="collect; $step"
done
expect 2 'takes copy, ms or compact' uscheme-lab check copy --homework=refcount
expect 2 'needs --homework' uscheme-lab check copy --stage=design
expect 2 'needs --stage' uscheme-lab check copy --trial=1
expect 2 'has no trial 99' uscheme-lab check copy --stage=cost --trial=99
expect 2 'needs a script or a trial' uscheme-lab check copy --in-process
