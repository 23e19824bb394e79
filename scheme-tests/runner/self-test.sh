#!/usr/bin/env bash
# The runner passes what it should, and fails on each kind of difference. A shell stands in for
# the interpreter, so that a case can print anything.
# shellcheck source=../common.sh
source "${srcdir:?}/scheme-tests/common.sh"

# try STATUS PATTERN LINE ...: runs one case, made of these lines.
try() {
    printf '%s\n' 'A description.' '=== sample --option' "${@:3}" >sample.txt
    expect "$1" "$2" run-cases sample.txt -- bash -s -- --argument
}
passes() {
    try 0 '^1 cases passed, 0 failed$' "$@"
}
fails() {
    try 1 "^--- $1 was" "${@:2}"
}

passes 'echo "$*"' '--- out' '--argument -q --option' ''
passes 'echo abcabd' '--- out' 'a...b...d'
fails out 'echo 12' '--- out' '1'
fails out 'echo 1' '--- out' '12'
fails out 'echo 1; echo 2' '--- out' '1'
fails out 'echo 1; echo 2' '--- out' '1...2'
fails out 'printf "1\0002"' '--- out' '1'
fails out 'echo unasked'

message='printf "fault\n  hint\n" >&2; exit 1'
passes "$message" '--- err' 'fault'
passes "$message" '--- messages' 'fault' '  hint'
fails err "$message" '--- err' 'other'
fails err "$message" '--- status 1'
fails messages "$message" '--- messages' 'fault' '  other'
fails messages "$message" '--- messages' 'fault'

passes 'exit 2' '--- status 2'
fails status 'exit 1'
fails status 'echo fault >&2' '--- err' 'fault'
fails status 'kill -KILL $$'

fails status 'exit 1' '--- except --other'
try 1 '^0 cases passed, 0 failed$' 'exit 1' '--- except --other --argument'
try 1 '^1 cases passed, 1 failed$' 'exit 1' '=== second' 'true'
try 2 "the part 'output' is unknown" 'true' '--- output'
expect 2 'missing.txt: No such file' run-cases missing.txt -- true
