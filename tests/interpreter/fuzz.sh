#!/usr/bin/env bash
# Runs the fuzzer in the current folder, starting from the language cases.
#
#     fuzz.sh SOURCE_FOLDER SECONDS
set -euo pipefail
mkdir -p corpus
awk '/^=== / { close(file); file = "corpus/case-" NR; is_program = 1; next }
     /^--- / { is_program = 0 }
     is_program { print >file }' "$1"/scheme-tests/cases/*.txt
{
    ./uscheme -names
    echo 'val define record check-expect check-assert check-error quote set if while begin lambda
        let let* letrec cond && || when unless break continue return throw try-catch long-label
        long-goto it &gamma-desired 2147483647 -2147483648' | xargs -n 1
} | sed 's/.*/"(& "/' >words
exec tests/interpreter/fuzzer -max_total_time="$2" -max_len=800 -dict=words -close_fd_mask=3 \
    -timeout=20 -print_final_stats=1 corpus
