#!/usr/bin/env bash
# Scores follow the work: each step of a starter raises them, and one mistake is charged once.
# To save time, only ms is graded step by step, unless KINDS names others.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
here=$srcdir/tests/lab/new
mkdir compact sizing

# solved STEP SOLUTION STARTER
solved() {
    awk -v last="$1" -f "$here/solve.awk" "$here/$2.txt" "$3"
}

# grade KIND CLASS OPTION ...: no student's feedback may give a hint twice.
grade() {
    rm -rf marks.csv notes
    uscheme-lab grade --homework="$1" --class="$2" --gradebook=marks.csv --feedback=notes "${@:3}" ||
        (($? == 1))
    for notes in notes/*; do
        same "hints that $notes repeats" "$(sed -n '/likely mistake/p' "$notes" | sort | uniq -d)" ''
    done
}

score() {
    awk -F, -v student="$1" '$1 == student { print $3 }' marks.csv
}

# within STUDENT LEAST MOST
within() {
    local got
    got=$(score "$1")
    [[ -n $got && $got -ge $2 && $got -le $3 ]] || fail "$1 scores '$got', and not from $2 to $3"
}

declare -A steps=([copy]=3 [ms]=5 [compact]=4)
for kind in ${KINDS:-ms}; do
    uscheme-lab new "$kind-starter" --homework="$kind" >/dev/null
    mkdir "$kind-steps"
    for ((step = 0; step <= steps[$kind]; step++)); do
        solved $step "solutions/$kind" "$kind-starter/$kind-starter.c" >"$kind-steps/$step.c"
    done
    grade "$kind" "$kind-steps"
    within 0 0 0
    for ((step = 1; step <= steps[$kind]; step++)); do
        within $step $(($(score $((step - 1))) + 1)) 100
    done
    within "${steps[$kind]}" 100 100
done

# Slips, and work that is not the homework.
uscheme-lab new slider --homework=compact >/dev/null
solved 4 solutions/compact slider/slider.c >finished.c
edited finished.c 's/\.live = live/.live = 2 * live/' >compact/miscounter.c
edited finished.c 's/if (gc_is_reference(\*slot))/if (slot != NULL)/' >compact/crasher.c
cp "$here/released/compact.c" compact/untouched.c
solved 4 released/compact compact/untouched.c >compact/released.c
edited compact/released.c 's/return next;/return compactor->top;/' >compact/high-top.c
cp "$srcdir/tests/frozen/ms.c" compact/compact.c
grade compact compact
within miscounter 90 90
within crasher 20 30
within high-top 20 74
within untouched 0 0
within released 100 100
within compact 0 0
expect 0 'live count is too high' cat notes/miscounter.txt

# With --own-sizing, the last step is choose_size.
uscheme-lab new sized --homework=copy --own-sizing >/dev/null
expect 0 '^4\. \*\*Size the heap' cat sized/README.md
expect 0 'check --homework=copy --own-sizing ' cat sized/Makefile
solved 3 solutions/copy sized/sized.c >none.c
solved 9 solutions/sizing none.c >sizing/own.c
edited sizing/own.c 's/sizing->gamma/400/' >deaf.c
grade copy sizing --own-sizing
within own 100 100
design=(uscheme-lab check --homework=copy --own-sizing --stage=design)
expect 1 'no .choose_size' "${design[@]}" none.c
expect 1 'ignores gamma' "${design[@]}" deaf.c
expect 2 'needs --homework' uscheme-lab check --own-sizing copy
expect 2 'needs --homework' uscheme-lab new --own-sizing other

# A listing uses nothing that its homework forbids.
for kind in copy ms compact; do
    uscheme-lab new "$kind-listing" --from=$kind >/dev/null
    expect 0 passed uscheme-lab check --homework=$kind --stage=design "$kind-listing"/*.c
done
