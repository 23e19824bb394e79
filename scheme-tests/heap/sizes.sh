#!/usr/bin/env bash
# The size of the heap follows gamma, the growth unit and the limits.
# shellcheck source=common.sh
source "${srcdir:?}/scheme-tests/heap/common.sh"

# follows_model 'VARIABLE=VALUE ...' OPTION ...: every line is the one that model.awk gives.
follows_model() {
    local setting variables=()
    for setting in $1 collector="$collector" kept=200 dropped=3000; do
        variables+=(-v "$setting")
    done
    awk "${variables[@]}" -f "$srcdir/scheme-tests/heap/model.awk" >wanted
    stats --gc="$collector" "${@:2}" steady.scm | diff wanted - || fail "--gc=$collector ${*:2}"
}

pairs 200 3000 >steady.scm
for collector in copy ms compact; do
    for unit in 1 3 24 1000; do
        follows_model "gamma=201 unit=$unit" --gamma=2.01 --growth-unit="$unit"
        follows_model "gamma=350 unit=$unit" --gamma=3.5 --growth-unit="$unit"
    done
    follows_model 'gamma=800 unit=24' --gamma=8
    follows_model fixed=502 --heap=502
    follows_model fixed=512 --heap=8K --growth-unit=100
done
for collector in ms compact; do
    follows_model 'gamma=101 unit=1' --gamma=1.01 --growth-unit=1
    follows_model fixed=211 --heap=211
done

hoard="(val xs '()) (while #t (set xs (cons 1 xs)))"
pairs 20000 100000 >large.scm
{ pairs 20000 0 && pairs 0 500000; } >drops.scm

for collector in $(collectors); do
    gc=--gc=$collector
    # With no gamma set, the heap doubles at each collection while it is small.
    holds "$gc doubles" "$(final_size "$gc" steady.scm) >= 24 << $(collections "$gc" steady.scm)"

    for gamma in 3 6; do
        size=$(final_size "$gc" --gamma=$gamma --growth-unit=1000 large.scm)
        holds "$gc --gamma=$gamma" "$size % 1000 == 0 && $size > $gamma * 20000"
        holds "$gc --gamma=$gamma" "$size < $gamma * 30000"
    done

    same "$gc --heap" "$(stats "$gc" --heap=50002 large.scm | grep -o 'size [0-9]*' | sort -u)" \
        'size 50002'
    same "$gc --max-heap" "$(final_size "$gc" --gamma=8 --max-heap=1M large.scm)" 65536
    for limit in --heap --max-heap; do
        expect 1 "^Run-time error: out of memory.* raise $limit\$" uscheme -q "$gc" "$limit=64K" \
            <<<"$hoard (set xs 0) (list3 1 2 3)"
        same "$gc goes on" "$(tail -n 4 expect.out | grep -c '^(1 2 3)$')" 1
        expect 0 '^Both tests passed' uscheme -q "$gc" "$limit=64K" <<<"
            (define hoard (xs) (hoard (cons 1 xs)))
            (check-error (hoard '()))
            (check-expect (list2 1 2) '(1 2))"
    done

    if [[ $collector != conservative ]]; then
        holds "$gc keeps its size" "$(final_size "$gc" --gamma=3 drops.scm) > 20000"
        holds "$gc --shrink" "$(final_size "$gc" --gamma=3 --shrink=6 drops.scm) < 1500"
    fi
done

for collector in copy ms compact; do
    gc=--gc=$collector
    # Stress collections count, and do not grow a heap that has room.
    same "$gc --gc-stress" "$(collections "$gc" --gc-stress --heap=1M steady.scm)" 3200
    same "$gc --gc-stress=100" "$(collections "$gc" --gc-stress=100 --heap=1M steady.scm)" 32
    same "$gc stress" "$(pairs 5 500 | final_size "$gc" --gc-stress --gamma=50)" 24

    # The verifier changes no figure.
    stats "$gc" steady.scm >wanted
    stats "$gc" --gc-verify steady.scm | cmp - wanted

    # A deep stack earns free cells, or each few calls would scan it all again.
    count=$(collections "$gc" --gamma=3 <<<"(val last '())
        (define down (n) (if (= n 0) 0 (begin (set last (cons n n)) (+ 1 (down (- n 1))))))
        (down 200000)")
    holds "$gc under a deep stack" "$count < 500"
done

# Under 2% free at the ceiling is out of memory.
expect 0 Total stats --gc=ms --heap=1000 < <(pairs 970 100)
expect 1 'out of memory' stats --gc=ms --heap=1000 < <(pairs 990 100)

same 'the default growth unit' "$(final_size </dev/null)" 24
for size in 4096=4096 64K=4096 64k=4096 3M=196608 1G=67108864; do
    same "--heap=${size%=*}" "$(final_size --heap="${size%=*}" </dev/null)" "${size#*=}"
done
