#!/usr/bin/env bash
# Every case on every collector, with the default heap.
# shellcheck source=common.sh
source "${srcdir:?}/scheme-tests/common.sh"

[[ -z ${SANITIZED-} ]] || exit 77 # cases-growth.sh runs the same cases
# shellcheck disable=SC2119
run_cases
