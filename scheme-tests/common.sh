# shellcheck shell=bash
# What the shell tests here share. Each starts in a scratch folder, with the programs on PATH.
set -Eeuo pipefail

skip() {
    echo "skipped: $*"
    exit 77
}

# The tests are written for GNU's tools, and a test that names a part of Linux needs Linux.
shopt -s inherit_errexit 2>/dev/null || skip 'this is older than bash 4.4'
for tool in sort sed grep; do
    [[ $("$tool" --version 2>&1) == *'(GNU'* ]] || skip "$tool is not GNU's"
done
linux_only='/dev/full|/proc/|ulimit -[dv]|LD_PRELOAD|taskset|readelf|valgrind|\<ldd\>'
if [[ $(uname) != Linux ]] && grep -qE "$linux_only" "${BASH_SOURCE[@]:1}"; then
    skip 'this needs Linux'
fi

: "${srcdir:?}" "${builddir:?}"
export PATH=$builddir:$builddir/scheme-tests:$PATH LC_ALL=C
# A search for leaks nearly doubles a short sanitized run. The Check suites and cases-growth.sh make it.
export ASAN_OPTIONS=detect_leaks=0
scratch=$(mktemp -d)
cd "$scratch"

# Bash drops the status of $(...) in an argument, and of <(...). So a failure leaves a file behind,
# and the test fails at its end, whichever subshell it happened in.
failure=$scratch.failed
finish() {
    local status=$?
    [[ ! -e $failure ]] || status=1
    rm -rf "$scratch" "$failure"
    exit "$status"
}
trap finish EXIT

fail() {
    echo "failed: $*" >&2
    : >"$failure"
    exit 1
}

# fail_if_crashed STATUS ...: those of a pipeline. A test may send other signals on purpose.
fail_if_crashed() {
    local status
    for status; do
        ((status > 128 && status < 160)) || continue
        [[ $(kill -l "$status") != @(ILL|TRAP|ABRT|BUS|FPE|SEGV) ]] ||
            fail "SIG$(kill -l "$status") at ${BASH_SOURCE[1]}:${BASH_LINENO[0]}"
    done
}
trap 'fail_if_crashed "${PIPESTATUS[@]}"' ERR

# edited FILE SED-SCRIPT ...: prints the file as the scripts change it in turn. Each must change it.
edited() {
    local script text
    text=$(mktemp "$scratch/edited.XXXXXX")
    cat "$1" >"$text"
    for script in "${@:2}"; do
        sed "$script" "$text" >"$text.new"
        ! cmp -s "$text" "$text.new" || fail "$script changes nothing in $1"
        mv "$text.new" "$text"
    done
    cat "$text"
    rm "$text"
}

# edit FILE SED-SCRIPT ...: the same, in place.
edit() {
    edited "$@" >"$1.edited"
    mv "$1.edited" "$1"
}

# needs PROGRAM ...: without one of them the test is skipped, but under REQUIRE_TOOLS it fails.
needs() {
    local program
    for program; do
        command -v "$program" >/dev/null && continue
        [[ -z ${REQUIRE_TOOLS-} ]] || fail "$program is not installed"
        skip "$program is not installed"
    done
}

# Lets a command in the background get SIGINT. A shell that starts with it ignored cannot undo that.
allow_sigint() {
    [[ $(trap -p INT) != "trap -- '' "* ]] || skip 'this test was started with SIGINT ignored'
    set -m
}

# expect STATUS PATTERN COMMAND ...: the command ends so, and a line of its output matches.
expect() {
    local status=0
    "${@:3}" >expect.out 2>&1 || status=$?
    if [[ $status != "$1" ]] || ! grep -qE -- "$2" expect.out; then
        tail -c 6000 expect.out
        fail "${*:3}: wanted status $1 and /$2/; got status $status and the output above"
    fi
}

# same WHAT GOT WANTED
same() {
    [[ $2 == "$3" ]] || fail "$1: got '$2', wanted '$3'"
}

collectors() {
    uscheme --gc=list | awk '{ print $1 }'
}

# Runs every case on every collector, with these further options. Under SHARE_OUT or SANITIZED, to
# save time, the collectors share the files out, and each also runs the cases on roots.
run_cases() {
    local names all=("$srcdir"/scheme-tests/cases/*.txt) files i j status=0
    mapfile -t names < <(collectors)
    same 'the first collector' "${names[0]}" copy
    for i in "${!names[@]}"; do
        files=("${all[@]}")
        if [[ -n ${SHARE_OUT-}${SANITIZED-} ]]; then
            files=("$srcdir/scheme-tests/cases/roots.txt")
            for ((j = i; j < ${#all[@]}; j += ${#names[@]})); do
                files+=("${all[j]}")
            done
        fi
        echo "uscheme --gc=${names[i]} $*"
        run-cases "${files[@]}" -- uscheme --stats=none --gc="${names[i]}" "$@" || status=1
    done
    return "$status"
}

# sorts 'PROGRAM N [REPEATS]' OPTION ...: the last thing echoed is what sort(1) makes of the numbers.
sorts() {
    local command
    read -ra command <<<"$1"
    "${command[@]}" >program.scm
    sed -n "/^  '(/,\$p" program.scm | tr -cs '0-9' '\n' | sed '/^$/d' | sort -n >sorted
    same "numbers from $1" "$(wc -l <sorted)" "${command[1]}"
    uscheme -q --stats=none "${@:2}" program.scm | tail -n 1 >result
    echo "($(paste -sd ' ' sorted))" | cmp - result || fail "$* did not sort"
}
