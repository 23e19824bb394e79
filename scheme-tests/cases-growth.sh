#!/usr/bin/env bash
# Every case on every collector, with growth units that are least, odd and large.
# shellcheck source=common.sh
source "${srcdir:?}/scheme-tests/common.sh"

for unit in 1 3 1000; do
    run_cases --growth-unit="$unit"
done
