#!/usr/bin/env bash
# Each benchmark program gives its answer on every collector, and while its bytecode is listed.
# shellcheck source=../common.sh
source "${srcdir:?}/scheme-tests/common.sh"

for table in "$srcdir"/scheme-tests/bench/*/suite.tsv; do
    suite=${table%/*}
    programs=("$suite"/*.scm)
    same "rows of $table" "$(grep -vc '^name' "$table")" ${#programs[@]}
    while read -r name _ answer; do
        for collector in $(collectors); do
            expect 0 "^$answer\$" uscheme -qq --gc="$collector" "$suite/$name.scm" - \
                <<<'(println (work))'
        done
        expect 0 '^ +[0-9]+  return +r[0-9]' uscheme -qq --disassemble "$suite/$name.scm" - \
            <<<'(println (work))'
        same "$name, disassembled" "$(tail -n 1 expect.out)" "$answer"
    done < <(sed 1d "$table")
done
