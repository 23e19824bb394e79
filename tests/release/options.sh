#!/usr/bin/env bash
# The man pages and the completion know every option that --help gives.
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

# check_options PAGE COMMAND ...
check_options() {
    local options option offered
    expect 0 '^[Uu]sage: ' "${@:2}" --help
    options=$(tr -cs 'a-z-' '\n' <expect.out | sed -n '/^--[a-z]/p' | sort -u)
    offered=" $(offers "${*:2} --") "
    sed 's/\\-/-/g; s/\\f[BIRP]//g' "$srcdir/docs/$1" >page
    for option in $options; do
        grep -qE -- "$option([^a-z-]|$)" page || fail "$1 lacks $option of ${*:2}"
        [[ $offered == *" $option"[\ =]* ]] || fail "completion lacks $option of ${*:2}"
    done
}

check_options uscheme.1 uscheme
check_options mergetest.1 mergetest
check_options mergetest.1 inserttest
for verb in compare minheap view new check grade heap; do
    expect 0 "\<$verb\>" offers 'uscheme-lab '
    check_options uscheme-lab.1 uscheme-lab "$verb"
done

expect 0 '^--gamma=$' offers 'uscheme -q --gam'
expect 0 '^copy compact conservative concurrent$' offers 'uscheme --gc=co'
expect 0 '^copy,ms$' offers 'uscheme-lab compare --gc=copy,m'
expect 0 '^summary$' offers 'uscheme-ms --stats=s'
expect 0 '^standard classic$' offers 'uscheme --dialect='
expect 0 '^unreachable$' offers 'uscheme-lab heap u'
expect 0 '^$' offers 'uscheme --gc-log=fi'
