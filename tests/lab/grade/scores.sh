#!/usr/bin/env bash
# Scores follow the work: each step of a starter raises them, and one mistake is charged once.
# To save time, only compact is graded step by step, unless KINDS names others.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs jq
here=$srcdir/tests/lab/new
mkdir compact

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
for kind in ${KINDS:-compact}; do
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
edited slider/slider.c 's/(void)full;/abort();/' >compact/quitter.c
cp "$here/released/compact.c" compact/untouched.c
solved 4 released/compact compact/untouched.c >released.c
edited released.c 's/return next;/return compactor->top;/' >compact/high-top.c
cp "$srcdir/tests/frozen/ms.c" compact/compact.c
grade compact compact
within high-top 20 74
within quitter 0 0
within untouched 0 0
within compact 0 0

# A starter that an earlier release handed out still has the right design.
expect 0 passed uscheme-lab check --homework=compact --stage=design released.c

# A wrong count upsets every stage, and is charged to one. There is no 100 if a stage fails, even one
# that is worth nothing.
uscheme-lab new sweeper --homework=ms >/dev/null
solved 5 solutions/ms sweeper/sweeper.c >miscounter.c
edit miscounter.c 's/ms->live = 0;//'
expect 1 '^miscounter.c +ms +99 ' uscheme-lab grade --homework=ms --gradescope=results.json \
    --weights=statistics=0 miscounter.c
expect 0 true jq '.score == 99 and all(.tests[]; .score == .max_score) and
    [.tests[] | select(.status == "failed").name] == ["ms: statistics"]' results.json

# With --own-sizing, the last step is choose_size. class.sh grades a right one.
uscheme-lab new sized --homework=copy --own-sizing >/dev/null
expect 0 '^4\. \*\*Size the heap' cat sized/README.md
expect 0 'check --homework=copy --own-sizing ' cat sized/Makefile
solved 3 solutions/copy sized/sized.c >none.c
solved 9 solutions/sizing none.c >own.c
edited own.c 's/sizing->gamma/400/' >deaf.c
design=(uscheme-lab check --homework=copy --own-sizing --stage=design)
expect 1 'no .choose_size' "${design[@]}" none.c
expect 1 'ignores gamma' "${design[@]}" deaf.c
expect 2 'needs --homework' uscheme-lab check --own-sizing copy
expect 2 'needs --homework' uscheme-lab new --own-sizing other

# A rule that leaves no room makes hundreds of trials slow. They are not waited for.
edited own.c 's|(sizing->live . sizing->gamma + 99) / 100|sizing->live * (sizing->gamma / 100)|' >tight.c
expect 1 'below gamma' uscheme-lab check --homework=copy --stage=random --patience=0.2 tight.c

# A listing uses nothing that its homework forbids.
for kind in copy ms compact; do
    uscheme-lab new "$kind-listing" --from=$kind >/dev/null
    expect 0 passed uscheme-lab check --homework=$kind --stage=design "$kind-listing"/*.c
done
