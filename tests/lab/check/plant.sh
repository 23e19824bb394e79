# shellcheck shell=bash
# Plants faults in the real collectors, and requires check to catch, name and shrink each one.
#
# In a file of faults, "=== NAME COLLECTOR" starts one. A line "- OLD" gives text that must be in the
# collector's source, and the lines "+ NEW" after it replace its first occurrence. "says: PATTERN"
# must match the report, read as one line. The shrunk script may have five objects, or as many as
# "objects: N" allows, for a fault that takes more to show. With no "says", the change is no
# fault, and check must pass it.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
unset MAKEFLAGS MAKELEVEL MFLAGS
# A trial ends in the middle of things, and a search for leaks would take longer than the trial.
export ASAN_OPTIONS=detect_leaks=0

fault='' source='' says='' most_objects=0 old='' new='' planted=0 missed=0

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

judge_report() {
    local report objects replay
    report=$(tr -s ' \n' ' ' <report)
    objects=$(sed -n 's/^The smallest script .* has \([0-9]*\) object.*/\1/p' report)
    replay=$(tail -n 1 report)
    if [[ ! $report =~ $says ]]; then
        miss "the report does not say /$says/"
    elif ((${objects:-0} > most_objects)); then
        miss "shrunk only to $objects objects"
    elif eval "$replay" >replayed 2>&1 || [[ ! $(tr -s ' \n' ' ' <replayed) =~ $says ]]; then
        miss "the replay does not show it: $(<replayed)"
    else
        echo "$fault: caught; objects: $objects"
        [[ -n ${SHOW_REPORTS-} ]] || return 0
    fi
    cat report
}

try_fault() {
    local status=0
    apply_edit
    [[ -n $fault && $fault == *${FAULT-}* ]] || return 0
    ((planted += 1))
    printf '%s\n' "$source" >"$fault/$fault.c"
    make -s -C "$fault" CFLAGS='-O1 -w' CPPFLAGS="-include collector.h -I'$srcdir/tests/lab/check/faults'"
    uscheme-lab check "$fault/$fault.so" >report 2>&1 || status=$?
    if [[ -n $says ]]; then
        ((status == 1)) || miss "check ended with status $status"
        judge_report
    elif ((status != 0)); then
        miss "a correct collector failed: $(<report)"
    fi
}

start_fault() {
    fault=$1 says='' most_objects=5
    uscheme-lab new "$fault" --from="$2" >/dev/null
    source=$(<"$fault/$fault.c")
}

# plant FILE ...: $FAULT chooses faults by a part of their names, and $SHOW_REPORTS prints reports.
plant() {
    local lines line words
    mapfile -t lines < <(cd "$srcdir/tests/lab/check/faults" && cat "$@")
    for line in "${lines[@]}"; do
        case $line in
        '=== '*)
            try_fault
            read -ra words <<<"$line"
            start_fault "${words[1]}" "${words[2]}"
            ;;
        'says: '*) says=${line#* } ;;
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
