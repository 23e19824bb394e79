# shellcheck shell=bash
# Plants faults in correct collectors, and requires check to catch, name and shrink each one.
#
# In a file of faults, "=== NAME COLLECTOR" starts one; the collector is one of tests/frozen, or
# a .c file in designs/. A line "- OLD" gives text that must be in its source, and the lines "+ NEW"
# after it replace the first occurrence. "with: OPTIONS" are for check; they name the stage that
# finds the fault, to save the time of those before it. "says: PATTERN" must match the report, read
# as one line. The shrunk script may have five objects, or as many as "objects: N" allows, for a
# fault that takes more to show. With no "says", the change is no fault, and check must pass it with
# no warning.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
here=$srcdir/tests/lab/check

fault='' source='' says='' options=() most_objects=0 old='' new='' planted=0 missed=0

# build SOURCE LIBRARY [FLAG ...]
build() {
    local link
    read -ra link <<<"${COLLECTOR_LDFLAGS:?}"
    cc -pipe -g1 -w -fPIC "${link[@]}" -I"$srcdir/gc" -I"$here/faults" -include collector.h -o "$2" "$1" "${@:3}"
}

miss() {
    echo "$fault: $*"
    ((missed += 1))
}

apply_edit() {
    [[ -n $old ]] || return 0
    [[ $source == *"$old"* ]] || fail "$fault: the collector no longer has the text: $old"
    source=${source/"$old"/"$new"}
    old='' new=''
}

says_it() {
    [[ $(tr -s ' \n' ' ' <"$1") =~ $says ]]
}

# The command must work in the lab's own process too, where no other trial can supply a cause.
# One that only waits for a time limit is not run.
replay_shows_it() {
    local replay
    replay=$(tail -n 1 report)
    ! grep -qE 'collector (hangs|is too slow)' report || return 0
    if grep -qE 'Another trial|stopped by a signal|exited with' report; then
        ! eval "$replay" >replayed 2>&1 && says_it replayed
    else
        ! eval "$replay --in-process" >replayed 2>&1 && says_it replayed
    fi
}

judge_report() {
    local objects
    objects=$(sed -n 's/^The smallest script .* has \([0-9]*\) object.*/\1/p' report)
    if ! says_it report; then
        miss "the report does not say /$says/"
    elif ((${objects:-0} > most_objects)); then
        miss "shrunk only to $objects objects"
    elif ! replay_shows_it; then
        miss "the replay does not show it: $(<replayed)"
    else
        echo "$fault: $(grep ^FAILED report); objects: $objects"
        [[ -n ${SHOW_REPORTS-} ]] || return 0
    fi
    cat report
}

try_fault() {
    local status=0
    apply_edit
    [[ -n $fault && $fault == *${FAULT-}* ]] || return 0
    ((planted += 1))
    printf '%s\n' "$source" >planted.c
    build planted.c planted.so
    uscheme-lab check "${options[@]}" planted.so >report 2>&1 || status=$?
    if [[ -n $says ]]; then
        ((status == 1)) || miss "check ended with status $status"
        judge_report
    elif ((status != 0)) || grep -q warning report; then
        miss "a correct collector did not pass: $(<report)"
    fi
}

start_fault() {
    fault=$1 says='' options=() most_objects=5
    if [[ $2 == *.c ]]; then
        source=$(<"$here/designs/$2")
    else
        source=$(<"$srcdir/tests/frozen/$2.c")
    fi
}

# plant FILE ...: $FAULT chooses faults by a part of their names, and $SHOW_REPORTS prints reports.
plant() {
    local lines line words
    mapfile -t lines < <(cd "$here/faults" && cat "$@")
    for line in "${lines[@]}"; do
        case $line in
        '=== '*)
            try_fault
            read -ra words <<<"$line"
            start_fault "${words[1]}" "${words[2]}"
            ;;
        'says: '*) says=${line#* } ;;
        'with: '*) read -ra options <<<"${line#* }" ;;
        'objects: '*) most_objects=${line#* } ;;
        '- '*)
            apply_edit
            old=${line#- }
            ;;
        '+ '*) new+=${new:+$'\n'}${line#+ } ;;
        esac
    done
    try_fault
    echo "$planted changes planted, $missed misjudged"
    ((planted > 0 && missed == 0))
}
