#!/usr/bin/env bash
# Every case on every collector, with growth units that are least and large.
# shellcheck source=common.sh
source "${srcdir:?}/scheme-tests/common.sh"

units=(1 1000)
[[ -z ${SANITIZED-} ]] || units=(3) # a sanitized process takes twenty times as long to start
for unit in "${units[@]}"; do
    run_cases --growth-unit="$unit"
done
