#!/usr/bin/env bash
# The cases, with growth units that are least, odd and large.
# shellcheck source=common.sh
source "${srcdir:?}/scheme-tests/common.sh"

ASAN_OPTIONS=detect_leaks=1 run_cases --growth-unit=1
[[ -z ${SANITIZED-} ]] || exit 0
SHARE_OUT=1 run_cases --growth-unit=3
SHARE_OUT=1 run_cases --growth-unit=1000
