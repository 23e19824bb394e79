#!/usr/bin/env bash
# The man pages and the completion have every option that --help gives.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
# shellcheck source=../../src/completion.bash
source "$srcdir/src/completion.bash"

# Prints what Tab offers at the end of a line.
offers() (
    set +e
    COMP_LINE=$1 COMP_POINT=${#1}
    _uscheme
    echo "${COMPREPLY[*]}"
)

# check_options COMMAND ...
check_options() {
    local options option offered
    expect 0 '^[Uu]sage: ' "$@" --help
    options=$(sed -nE 's/^  (--[a-z-]+).*/\1/p' expect.out)
    offered=" $(offers "$* --") "
    for option in $options; do
        [[ $offered == *" $option"[\ =]* ]] || fail "completion lacks $option of $*"
    done
}

for page in uscheme.1 uscheme-lab.1; do
    awk -f "$srcdir/docs/fill-man-page.awk" "$srcdir/docs/$page" | diff "$srcdir/docs/$page" - ||
        fail "$page is out of date; run make update-man"
done
expect 0 '^\.B \\-\\-gamma=G$' cat "$srcdir/docs/uscheme.1"

check_options uscheme
check_options mergetest
for verb in $(offers 'uscheme-lab '); do
    expect 0 "From: uscheme-lab $verb --help" cat "$srcdir/docs/uscheme-lab.1"
    check_options uscheme-lab "$verb"
done

expect 0 '^check compare$|^compare check$' offers 'uscheme-lab c'
expect 0 '^ms,compact$' offers 'uscheme-lab grade --homework=ms,com'
expect 0 '^--gamma=$' offers 'uscheme -q --gam'
expect 0 '^copy compact conservative concurrent$' offers 'uscheme --gc=co'
expect 0 '^copy,ms$' offers 'uscheme-lab compare --gc=copy,m'
expect 0 '^summary$' offers 'uscheme-ms --stats=s'
expect 0 '^standard classic$' offers 'uscheme --dialect='
expect 0 '^unreachable$' offers 'uscheme-lab heap u'
expect 0 '^$' offers 'uscheme --gc-log=fi'
