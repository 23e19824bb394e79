#!/bin/sh
# Prints C that defines `const char NAME[]` as the bytes of FILE, followed by a NUL.
set -eu
name=$1
bytes=$(od -An -v -to1 "$2")
echo "const char ${name}[] = \"\""
echo "$bytes" | sed -e 's/ /\\/g' -e 's/.*/"&"/'
echo ";"
