#!/usr/bin/env bash
# The quick cases on every collector, with a verified collection before each allocation.
# shellcheck source=common.sh
source "${srcdir:?}/scheme-tests/common.sh"

run_cases --gc-stress --gc-verify
