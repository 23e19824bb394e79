#!/usr/bin/env bash
# Scores follow the work: each step of a starter raises them, and one mistake is charged once.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
here=$srcdir/tests/lab/new
mkdir copy ms compact

# solved STEP SOLUTION STARTER
solved() {
    awk -v last="$1" -f "$here/solve.awk" "$here/$2.txt" "$3"
}

score() {
    awk -F, -v student="$2" '$1 == student { print $3 }' "$1.csv"
}

# within KIND STUDENT LEAST MOST
within() {
    local got
    got=$(score "$1" "$2")
    ((got >= $3 && got <= $4)) || fail "$2 scores '$got' for $1, and not from $3 to $4"
}

# rises KIND PREFIX STEPS
rises() {
    within "$1" "$2"0 0 0
    for ((step = 1; step <= $3; step++)); do
        within "$1" "$2$step" $(($(score "$1" "$2$((step - 1))") + 1)) 100
    done
    within "$1" "$2$3" 100 100
}

declare -A steps=([copy]=3 [ms]=5 [compact]=4)
for kind in "${!steps[@]}"; do
    uscheme-lab new "new-$kind" --homework="$kind" >/dev/null
    for ((step = 0; step <= steps[$kind]; step++)); do
        solved $step "solutions/$kind" "new-$kind/new-$kind.c" >"$kind/step$step.c"
    done
done
# The starters of the first release differ most in compact.
for step in {0..4}; do
    solved $step released/compact "$here/released/compact.c" >"compact/released$step.c"
done
uscheme-lab new listing --from=compact >/dev/null
cp listing/listing.c compact

edited ms/step5.c '/ms->live = 0;/d' >ms/running-total.c
edited copy/step3.c 's/if (gc_is_reference(\*slot))/if (slot != NULL)/' >copy/crasher.c
edited copy/step3.c 's/if (!gc_is_forwarded(object))/if (object != NULL)/' >copy/unsharer.c
edited compact/step4.c 's/return to;/return compactor->top;/' >compact/high-top.c
cp ms/step5.c compact/compact.c

for kind in "${!steps[@]}"; do
    expect 1 . uscheme-lab grade --homework="$kind" --class="$kind" --gradebook="$kind.csv" \
        --feedback="$kind-notes"
    rises "$kind" step "${steps[$kind]}"
done
rises compact released 4
within compact listing 100 100
within ms running-total 90 90
within copy crasher 20 20
within copy unsharer 21 74
within compact high-top 20 74
within compact compact 0 0

for notes in *-notes/*.txt; do
    same "hints that $notes repeats" "$(grep 'likely mistake' "$notes" | sort | uniq -d)" ''
done
expect 0 'likely mistake' cat ms-notes/running-total.txt

# With --own-sizing, the last step is choose_size. One that ignores gamma is no better than none.
uscheme-lab new sized --homework=copy --own-sizing >/dev/null
expect 0 '^4\. \*\*Size the heap' cat sized/README.md
expect 0 'check --homework=copy --own-sizing ' cat sized/Makefile
mkdir sizing
solved 3 solutions/copy sized/sized.c >sizing/none.c
solved 9 solutions/sizing sizing/none.c >sizing/own.c
edited sizing/own.c 's/sizing->gamma/400/' >sizing/deaf.c
expect 1 . uscheme-lab grade --homework=copy --own-sizing --class=sizing --gradebook=sizing.csv
within sizing own 100 100
within sizing none 85 85
within sizing deaf 80 80
