# shellcheck shell=bash
# Bash completion for the uscheme programs. Options, verbs and collectors come from the program
# itself, so there is no list here to fall behind.

# Prints each word that may stand for the one being typed. The arguments are the command line.
_uscheme_candidates() {
    local word=${*: -1} command=("$1")
    if [[ ${1##*/} == *uscheme-lab* ]]; then
        if (($# == 2)); then
            compgen -W "$("$1" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')" -- "$word"
        else
            command+=("$2")
        fi
    fi
    case $word in
    --*=*) _uscheme_values "${word%%=*}" "${word#*=}" "${command[@]}" ;;
    -*) compgen -W "$(_uscheme_options "${command[@]}")" -- "$word" ;;
    *) if [[ ${1##*/} == *uscheme-lab* ]]; then _uscheme_lab_operands "$@"; fi ;;
    esac
}

_uscheme_options() {
    "$@" --help 2>/dev/null | grep -oE -- '(^|[ ,[|])--?[a-z][a-z-]*=?' | tr -d ' ,[|' | sort -u
}

_uscheme_collectors() {
    local name=${1##*/}
    "${1%"$name"}${name/uscheme-lab/uscheme}" --gc=list 2>/dev/null | cut -d ' ' -f 1
}

# OPTION TYPED COMMAND ... A list such as copy,ms is completed after its last comma.
_uscheme_values() {
    local values last=${2##*,}
    [[ $1 != --homework ]] || set -- "$1" "$2" "$3" new # grade takes a list of the same words
    case $1 in
    --gc | --from) values=$(_uscheme_collectors "$3") ;;
    *) values=$("${@:3}" --help 2>/dev/null | grep -oE -- "^  $1=[a-z]+(\|[a-z]+)+" | tr '|' ' ') ;;
    esac
    compgen -P "${2%"$last"}" -W "${values#*=}" -- "$last"
}

_uscheme_lab_operands() {
    case $#:$2 in
    3:heap) compgen -W 'unreachable cycles compact' -- "$3" ;;
    3:check) [[ -z $3 ]] || compgen -W "$(_uscheme_collectors "$1")" -- "$3" ;;
    esac
}

# Bash breaks words at "=", so the line is split again here. With no candidate, bash offers files.
_uscheme() {
    local line=${COMP_LINE:0:COMP_POINT} words word
    read -ra words <<<"$line"
    [[ $line != *' ' ]] || words+=('')
    words[0]=${words[0]/#'~/'/$HOME/}
    COMPREPLY=()
    while IFS= read -r word; do # the bash of macOS has no mapfile
        COMPREPLY+=("$word")
    done < <(_uscheme_candidates "${words[@]}")
    if [[ ${COMPREPLY[*]} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
}

complete -o default -F _uscheme uscheme uscheme-{copy,ms,compact,lab} mergetest inserttest
