#!/usr/bin/env bash
# A reader of the log or the snapshots of release 1.0 finds all that it knew, with the same values.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs jq
old=$srcdir/tests/release/1.0

# lost_values OLD NEW: the paths at which NEW differs. It may add keys and kinds of record. Times
# vary, and a path from a root is text for people.
lost_values() {
    jq -nc --slurpfile old "$1" --slurpfile new "$2" '
        [$new[] | select(keys as $keys | any($old[]; keys - $keys == []))] as $known
        | $old | paths(type != "object" and type != "array") as $path
        | ($path | last | tostring | test("_ns$|^path$")) as $may_vary
        | [getpath($path), ($known | getpath($path))]
        | select(if $may_vary then map(type) else . end | first != last)
        | $path'
}

uscheme -qq --gc=copy --heap=64 --gc-log=log.jsonl --gc-snapshots=snapshots.jsonl "$old/program.scm"
same "what the log lost" "$(lost_values "$old/log.jsonl" log.jsonl)" ''
# The heap of that release padded a closure with a second copy of its last pointer.
jq -c '(.objects[] | select(.value == "<closure>") | .pointers) |= unique' "$old/snapshots.jsonl" \
    >unpadded.jsonl
same "what the snapshots lost" "$(lost_values unpadded.jsonl snapshots.jsonl)" ''

edited log.jsonl '2s/"live":8/"live":9/' >changed.jsonl
expect 0 '^\[1,"live"\]$' lost_values "$old/log.jsonl" changed.jsonl
