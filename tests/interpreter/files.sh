#!/usr/bin/env bash
# Files as people save them, `use`, and exit statuses.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"

# Prints all the output, messages with their line numbers included, and then the status.
result() {
    uscheme -q "$@" 2>&1 && echo 0 || echo $?
}

cat >clean <<'END'
;# echoed
(define λ→ (x) ; a comment
  (cons x 'é))

(λ→ 1)
(car
  (λ→ nothing))
(check-expect (λ→ 2) 3)
'last
END
wanted=$(result <clean)
[[ $wanted == ';# echoed'*'(1 . é)'*'line 7'*last*'line 8'*1 ]] || fail "clean file: $wanted"

mark=$'\xEF\xBB\xBF'
edited clean 's/$/\r/' >crlf
tr '\n' '\r' <clean >cr
edited clean '2~2s/$/\r/' >mixed
edited crlf "1s/^/$mark/" >bom
edited bom "5s/^/$mark/" >joined
# shellcheck disable=SC2016 # sed's last line
edited clean '2,$s/ /\t/g' >tabbed
edited clean 's/^$/\f/; s/x /x\f/' >form-feeds
head -c -1 clean >no-final-newline
printf '%s; the end' "$(<clean)" >comment-at-end
edited clean 's/a comment/caf\xE9 \x92\xA0\xFF (/' >latin-1
edited clean 's/a comment/«café» 𝛌 ]/' >utf-8
for file in crlf cr mixed bom joined tabbed form-feeds no-final-newline comment-at-end latin-1 utf-8; do
    same "$file" "$(result <$file)" "$wanted"
done
same 'a mark that comes in pieces' \
    "$( (printf '\xEF' && sleep 0.1 && tail -c +2 bom) | result)" "$wanted"
for start in '' "$mark"; do
    for end in '\n' '\r\n' '\r'; do
        expect 1 'line 2$' uscheme -q < <(printf "%s#!/bin/uscheme (;$end(car 1)" "$start")
        same 'lines after a #! line' "$(wc -l <expect.out)" 2
    done
done
same 'only a #! line' "$(printf '#!' | result)" 0
same 'an empty file' "$(result </dev/null)" 0
same 'only a mark' "$(printf %s "$mark" | result)" 0

# refused FILE PATTERN: one message, and nothing runs.
refused() {
    expect 1 "^syntax error in $1, line 1: cannot read $2" uscheme -q "$1"
    same "messages for $1" "$(grep -vc '^ ' expect.out)" 1
}
for encoding in UTF-16 UTF-16LE UTF-16BE; do
    iconv -f UTF-8 -t $encoding clean >wide
    refused wide '(UTF-16|binary)'
    echo '(+ 1 2)' | iconv -t $encoding >wide
    refused wide UTF-16
done
seq 2000 | gzip >packed
refused packed binary
refused "$builddir/uscheme" binary
refused /dev/zero binary
expect 1 '^3$' uscheme -q < <(printf '(println \0 1)\n(+ 1 2)')
same 'one NUL' "$(head -n 1 expect.out)" 'syntax error in standard input, line 1: unexpected NUL byte'
(seq 30000 && head -c 100000 /dev/zero) >damaged
expect 1 'cannot read binary data' uscheme -qq damaged
same 'messages for a run of NULs' "$(grep -vc '^ ' expect.out)" 2

expect 1 'hint: this name holds a no-break space' uscheme -q < <(printf '(+\xC2\xA01 2)')
expect 1 'hint: line 2 holds a no-break space' uscheme -q < <(printf '(if 1\n \xA0 2 3)')
expect 1 'hint: this name holds a curly quote' uscheme -q < <(printf '\x91a')
same 'a letter whose last byte is a Latin-1 space' "$(result <<<'voilà' | grep -c hint)" 0

echo 'use looks in the current folder, then beside the file that says it.'
mkdir course
echo '(use a.scm) (use b.scm) (check-expect (list2 a b) (quote (here beside)))' >course/main.scm
echo "(val a 'here)" >a.scm
echo "(val a 'beside)" >course/a.scm
printf '%s\n' '(car 1)' "(val b 'beside)" '(check-assert b)' >course/b.scm
same use "$(result course/main.scm)" "here
Run-time error: car applied to non-pair 1 in (car 1)
  at course/b.scm line 1
beside
The only test passed.
The only test passed.
1"
echo '(use ring.scm) (use ring.scm)' >self.scm
echo '(use ./link.scm)' >ring.scm
ln -s self.scm link.scm
expect 1 'file "./link.scm" uses itself' uscheme -q self.scm
expect 1 'cannot open file "course": it is a folder' uscheme -q <<<'(use course)'
expect 1 'cannot open file "course": it is a folder' uscheme -q course
expect 1 'cannot read standard input|it is a folder' uscheme -q <course
expect 1 'hint: did you mean a.scm' uscheme -q <<<'(use a)'
expect 1 '^here$' uscheme -q absent.scm a.scm

echo 'Exit statuses.'
same 'a test that passes' "$(result <<<'(check-error (car 1))' | tail -n 1)" 0
same 'a test that fails' "$(result <<<'(check-assert #f)' | tail -n 1)" 1
same 'options after files' "$(result a.scm -q - <<<'(println a)')" $'here\n0'
for option in --frob --dialect=r7rs --time-limit=0 --time-limit=nan --max-stack=1 --gc=none; do
    expect 2 'uscheme' uscheme $option a.scm
done
expect 0 '^foldr$' uscheme -names
same primitives "$(uscheme -primitives | wc -l)" 20
expect 0 '^usage: uscheme' uscheme -help

echo 'The name of the program chooses the collector, whatever an installation adds to it.'
for name in uscheme-ms my-uscheme-ms-1.0 uscheme-ms2 uscheme-ms.exe uscheme-copy-ms scheme-ms; do
    ln -s "$builddir/uscheme" $name
    expect 0 marks/allocation ./$name a.scm
done
mkdir uscheme-ms.d
for name in uscheme-ms.d/my-uscheme-1.0 uscheme-msvc my-ms-uscheme; do
    ln -s "$builddir/uscheme" $name
    expect 0 copies/allocation ./$name a.scm
done
