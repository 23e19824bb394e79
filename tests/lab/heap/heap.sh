#!/usr/bin/env bash
# uscheme-lab heap: right answers, extreme numbers, and a clear message for each kind of bad input.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"

memory=
[[ ${with_sqlite:?} == no ]] || memory=--memory=8M
"$builddir/tests/lab/heap/heap-model" "$srcdir/tests/lab/heap/heaps.json" "$memory"
echo '[{"verb": "unreachable", "input": {"roots": [], "heap": []}, "output": [1]}]' >wrong.json
expect 1 ', 1 wrong' "$builddir/tests/lab/heap/heap-model" wrong.json

# try STATUS PATTERN VERB TEXT, in which backslashes make bytes.
try() {
    printf '%b' "$4" >in.json
    expect "$1" "$2" uscheme-lab heap "$3" in.json
}

# compact STATUS PATTERN OBJECTS ROOTS [BASE]
compact() {
    try "$1" "$2" compact "{\"objects\": [$3], \"roots\": [$4], \"base\": ${5-0}}"
}

most=9223372036854775807
compact 0 '^\{"layout": \[\], "roots": \[\], "top": 7\}$' '' '' 7
compact 0 "\[\[5, 1, \[9223372036854775811\]\]\].* 9223372036854775812\}" "[1, $most, [$most]]" 1 5
compact 0 '"top": 27670116110564327421\}' "[0, $most, [$most]], [$most, $most, []]" 0 $most
compact 1 '^\["dangling-pointer", -4\]$' '[0, 1, []]' '0, -4'

compact 2 'in.json: objects\[0\]: the object at 12 overlaps objects\[1\]' '[12, 1, []], [5, 8, []]' ''
compact 2 'objects\[1\]: the address 5 is repeated from objects\[0\]' '[5, 1, []], [5, 1, []]' ''
compact 2 'objects\[0\]\[1\]: a size must be an integer, and at least 1' '[5, 0, []]' ''
compact 2 'objects\[0\]\[0\]: an address must be' '[-5, 1, []]' ''
compact 2 'objects\[0\]\[2\]\[1\]: a pointer must be .*, not 5\.0$' '[5, 1, [5, 5.0]]' ''
compact 2 'base: an address must be .*, not "0"$' '' '' '"0"'
compact 2 'objects\[0\]\[2\]: expected a list' '[5, 1, 5]' ''
compact 2 'objects\[0\]: expected \[start, size' '[5, 1]' ''
compact 2 'line 1, column 33: too big .* 2\^63 - 1' '[9223372036854775808, 1, []]' ''
try 2 'the member "base"' compact '{"objects": [], "roots": []}'
try 2 'heap\[1\]: the address 1 is repeated' unreachable '{"roots": [], "heap": [[1, []], [1, []]]}'
try 2 'line 2, column' unreachable '{"roots": [],\n "heap": [1,]}'
try 2 'duplicate' unreachable '{"roots": [], "roots": [1], "heap": []}'
try 2 'line 1' unreachable ''
try 2 'the member "roots"' unreachable '[]'
try 2 'UTF-16' unreachable '\xff\xfe{\0}\0'
try 0 '^\[2\]$' unreachable '\xef\xbb\xbf{"roots": [1, -1],\r\n\t"heap": [[1, []], [2, []]]}\r\n'

# lines STATUS PATTERN TEXT: the same with and without --memory.
lines() {
    try "$1" "$2" unreachable "$3"
    [[ -z $memory ]] || expect "$1" "$2" uscheme-lab heap unreachable "$memory" - <in.json
}

roots='{"roots": [1, null, -1]}\n'
lines 0 '^\[\]$' '{"roots": []}'
lines 0 "^\[$most, 0\]$" "${roots}[$most, [0]]\n[1, [null, -1, 7]]\n[0, []]"
lines 0 '^\[2\]$' '\xef\xbb\xbf\r\n { "roots" : [ 1 ] }\r\n\r\n\t[1,[]] \r\n[2,[1]]\r\n\r\n'
lines 2 'line 4: the address 1 is repeated from line 2$' "${roots}[1, []]\n\n[1, []]"
lines 2 'line 3: the address 1 is repeated from line 2$' "${roots}[1, []]\n[1, []]\n[2, []]\n[2, []]\n[1, []]"
lines 2 'line 4: the address 9 is repeated from line 3$' "${roots}[1, []]\n[9, []]\n[9, []]\n[1, []]"
lines 0 '^\[5\]$' '{"roots": [1]}\r[1, []]\r[5, [5]]\r'
lines 2 'line 4: the address 1 is repeated from line 2$' '{"roots": []}\r[1, []]\r\r\n[1, []]'
try 2 'line 2, column' unreachable '{"roots": [],\r "heap": [1,]}'
lines 2 "line 2: expected ',' or '\]', not the end of the line" "${roots}[1, [2\n]]"
lines 2 "line 2: expected the end of the line, not ','" "${roots}[1, []],\n"
lines 2 "line 2: expected \[address, \[reference" "${roots}[1, [], 3]"
lines 2 "line 3: expected \[address, .* not '\{'" "${roots}[1, []]\n$roots"
lines 2 "line 2: expected an address.* not '-1'" "${roots}[-1, []]"
for bad in 5.0 1e3 010 +1 - true '"1"' 9223372036854775808; do
    lines 2 'line 2: expected a reference' "${roots}[1, [$bad]]"
done
lines 2 'line 1: expected a reference' '{"roots": [1,]}\n[1, []]'
lines 2 'UTF-16' '{\0"\0r\0'
lines 2 'binary data' "${roots}[1, []]\n\0[2, []]"
try 0 '^\[\[5\], \[4, 2\]\]$' cycles "${roots}[3, [4]]\n[5, [5]]\n[4, [2]]\n[2, [4, 1]]\n[1, [1]]"

expect 2 '8M or more' uscheme-lab heap unreachable --memory=1M in.json
expect 2 '8M or more' uscheme-lab heap unreachable --memory= in.json
expect 2 "only for 'unreachable'" uscheme-lab heap cycles --memory=8M in.json
[[ -n $memory ]] || expect 2 'built without it' uscheme-lab heap unreachable --memory=8M in.json
expect 2 'cannot read missing.json: No such file' uscheme-lab heap compact missing.json
expect 2 'cannot read \.: Is a directory' uscheme-lab heap compact .
expect 2 "not 'sweep'" uscheme-lab heap sweep in.json
expect 2 'one file' uscheme-lab heap compact
expect 0 '^Example' uscheme-lab heap --help
expect 2 'cannot write' bash -c 'uscheme-lab heap unreachable in.json >/dev/full'

# A chain too long for recursion, at addresses whose low bits are all alike.
chain() {
    seq 200000 | awk -v size="$1" '{ printf "[%d000000000, %s[%d000000000]],", $1, size, $1 - 1 }' |
        sed 's/\[0000000000\]/[]/'
}
echo "{\"roots\": [200000000000000], \"heap\": [$(chain '') [7, []]]}" >chain.json
expect 0 '^\[7\]$' uscheme-lab heap unreachable chain.json
compact 0 '"roots": \[599997\], "top": 600000\}' "$(chain '3, ') [7, 1, []]" 200000000000000
awk 'BEGIN { print "{\"roots\": []}"; for (i = 0; i < 200000; i++) print "[" i ", [" (i + 1) % 200000 "]]" }' >ring
uscheme-lab heap cycles ring >answer
same 'a long ring' "$(<answer)" "[[$(seq 0 199999 | paste -sd, - | sed 's/,/, /g')]]"
