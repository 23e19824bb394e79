#!/usr/bin/env bash
# Every case on every collector, with growth units that are least and large.
# shellcheck source=common.sh
source "${srcdir:?}/scheme-tests/common.sh"

units=(1 1000)
[[ -z ${SANITIZED-} ]] || units=(3)
for unit in "${units[@]}"; do
    run_cases --growth-unit="$unit"
done
