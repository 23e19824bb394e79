#!/usr/bin/env bash
# Messages as a student meets them. They do not depend on the collector.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
run-cases "$srcdir/tests/interpreter/messages.txt" -- uscheme
