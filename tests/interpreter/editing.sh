#!/usr/bin/env bash
# What Readline adds to the prompt: history, completion, blinking and marked pastes.
# shellcheck source=terminal.sh
source "${srcdir:?}/tests/interpreter/terminal.sh"
[[ ${with_readline:?} == yes ]] || exit 77
up=$'\020' tab=$'<\t'

entries() {
    grep -c '^#[0-9]' "$1"
}

echo 'A form of many lines is one entry, in this session and the next.'
session "<(+ 100$enter" $'>\n   ' "<(+ 20 ; why$enter" $'>\n   ' "<3))$enter" '>123' "$prompt" \
    "<$up$enter" '>123' "$prompt" "<$enter" "$prompt" "<#t$enter"
same 'entries, with no repeat and no blank' "$(entries .uscheme_history)" 2
same 'who may read the history' "$(stat -c %a .uscheme_history)" 600
session "<$up$up$enter" '>123'

echo 'The file of release 1.0 is still read.'
printf '%s\n' '#1700000000' '(* 6' '   7)' '#1700000001' '#f' '#1700000002' '(- 9' '1)' >old
USCHEME_HISTORY=old session "<$up$up$up$enter" '>42'
same 'entries after one more' "$(entries old)" 4

echo 'A line that starts with # and a digit need not be a time stamp.'
printf '%s\r\n' '#1700000000' '#1' '#1700000001' "#2nd (* 6" '#t 7)' >saved
USCHEME_HISTORY=saved session "<$up$up$enter" '>name #1 not found' "$prompt" \
    "<(length '(a$enter" $'>\n   ' "<#3$enter" $'>\n   ' "<#4th))$enter" '>3'
USCHEME_HISTORY=saved session "<$up$enter" $'>))\r\n3' "$prompt" "<$up$up$up$enter" '>#2nd not found'

echo 'An entry is saved before it runs, and two sessions keep each other'\''s.'
rm .uscheme_history
converse 'uscheme; true' "$prompt" "<(begin (println (* 3 37)) (while #t 0))$enter" '>111' $'<\034'
expect 0 'while #t' cat .uscheme_history
session "!printf '#1700000000\nother\n' >>.uscheme_history" "<(* 6 7)$enter" '>42'
same 'entries of both' "$(entries .uscheme_history)" 3

echo 'A long history is cut to whole entries.'
for i in {1..2500}; do printf '#1700000000\n(+ %d\n1)\n' "$i"; done >long
USCHEME_HISTORY=long session "<$up$enter" '>2501'
same 'entries kept' "$(entries long)" 1000
same 'the oldest' "$(sed -n 2p long)" '(+ 1501'

echo 'A history that cannot be kept gets one warning.'
USCHEME_HISTORY=absent/history session "<1$enter" '>cannot keep history' "$prompt" "<2$enter"
same warnings "$(grep -c warning screen)" 1
echo 1 >mine.scm
USCHEME_HISTORY=mine.scm session "<2$enter"
same 'a source file' "$(<mine.scm)" 1
USCHEME_HISTORY='' session "<1$enter"
never_shown warning

echo 'Tab completes globals, keywords, commands and files.'
echo '(* 3 37)' >library.scm
session "<(val frobnicate 5) (val failed (car 1))$enter" '>non-pair' "$prompt" \
    '<(+ frob' '>frob' "$tab" '>nicate ' "<1)$enter" '>6' "$prompt" \
    '<(try-' '>try-' "$tab" '>catch ' "$ctrl_c" "$prompt" \
    '<(fold' '>fold' "$tab" $'>\a' "$tab" '>foldl  foldr' '>(fold' "$ctrl_c" "$prompt" \
    '<fail' '>fail' "$tab" $'>\a' "$ctrl_c" "$prompt" \
    '<,st' '>,st' "$tab" '>ats ' "$ctrl_c" "$prompt" \
    '<(use lib' '>lib' "$tab" '>rary.scm)' "<$enter" '>111' "$prompt" \
    $'<(rever\t\'(1 2))\r' '>(2 1)'

echo 'A closing bracket sends the cursor back to its partner, even past a quote mark.'
session "<(car '[a b]" $'>[a b]\b\b\b\b\b' '<)' $'>)\r-> ' "<$enter"

echo 'A marked paste waits for Enter, and UTF-8 survives in any locale.'
TERM=xterm session $'<\e[200~(val rever\t\'λ)\n\n(list2 rever\t1)\e[201~' "<$enter" '>(λ 1)'

echo 'With output in a file, typing is still seen.'
converse 'uscheme >output' "$prompt" "<(* 6 7)$enter" '>(* 6 7)' "$prompt" "$ctrl_d"
same output "$(<output)" 42
