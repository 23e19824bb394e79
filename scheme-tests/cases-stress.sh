#!/usr/bin/env bash
# The quick cases on every collector, with a verified collection before each allocation.
# shellcheck source=common.sh
source "${srcdir:?}/scheme-tests/common.sh"

# The cases that are too slow name the plain option. Sanitized, a collection costs ten times as much.
run_cases --gc-stress ${SANITIZED:+--gc-stress=7} --gc-verify
