#!/usr/bin/env bash
# A program sets gamma with &gamma-desired.
# shellcheck source=common.sh
source "${srcdir:?}/scheme-tests/heap/common.sh"

# acts_as VALUE WARNING [OPTION]: the global gives the option's figures, and one warning or none.
acts_as() {
    { echo "(val &gamma-desired $1)" && pairs 200 3000; } >program.scm
    stats --gc="$collector" program.scm >lines 2>warnings
    pairs 200 3000 | stats --gc="$collector" "${@:3}" | cmp - lines || fail "$collector: $*"
    same "$collector, $1: warnings" "$(wc -l <warnings)" $((${#2} > 0))
    [[ -z $2 ]] || expect 0 "$2" cat warnings
}

unit='&gamma-desired is 100 times gamma'
ignored='&gamma-desired is .* not an integer, and is ignored'
for collector in $(collectors | grep -v conservative); do
    least=1
    [[ $collector != copy ]] || least=2
    acts_as 250 '' --gamma=2.5
    acts_as 1000 '' --gamma=10
    acts_as ${least}01 '' --gamma=$least.01
    for low in ${least}00 3 0 -250; do
        acts_as "$low" "$unit, and must be above ${least}00 " --gamma=$least.25
    done
    for odd in "'high" '#t' "'()" car; do
        acts_as "$odd" "$ignored"
    done
done

# with_gamma VALUE: a program whose live data ends at 201 cells.
with_gamma() {
    echo "(val &gamma-desired $1)" && pairs 200 5000
}

# The command line wins, with no warning.
for value in 900 3 "'high"; do
    pairs 200 5000 | stats --gamma=3 >wanted
    with_gamma "$value" | stats --gamma=3 2>&1 | cmp - wanted
done
same 'a fixed heap' "$(with_gamma 900 | final_size --heap=500)" 500

# It is read at each collection, however it was assigned. A local of that name is another variable.
churn='(define churn (n) (while (> n 0) (begin (set last (cons n n)) (set n (- n 1)))))'
size_after() {
    { with_gamma 300 && echo "$churn $1"; } | final_size --gc=ms --growth-unit=1
}
same 'unchanged' "$(size_after '(churn 5000)')" 603
same 'val' "$(size_after '(val &gamma-desired 500) (churn 5000)')" 1005
same 'set' "$(size_after '(begin (set &gamma-desired 700) (churn 5000))')" 1407
same 'let' "$(size_after '(let ([&gamma-desired 900]) (churn 5000))')" 603

# The greatest gamma stops at the ceiling.
same 'the greatest' "$(with_gamma 2147483647 | final_size --max-heap=1M)" 65536
