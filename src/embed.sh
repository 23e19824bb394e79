#!/bin/sh
# Prints C that defines `const char NAME[]` as the bytes of FILE, followed by a NUL.
set -eu
name=$1
bytes=$(od -An -v -to1 "$2")
echo "const char ${name}[] = \"\""
# BSD's od pads its lines with more blanks.
echo "$bytes" | sed -e 's/ *$//' -e 's/  */\\/g' -e 's/.*/"&"/'
echo ";"
