#!/usr/bin/env bash
# Runs the examples of one Markdown page, in one shell, in the current folder.
#
# In a ```console block, "$ " starts a command and "> " continues it, as does a backslash. The other
# lines are its output and errors, in which ... stands for anything. A block that opens like
# ```scheme title=NAME.scm is saved under that name.
page=${1:?usage: run-examples.sh PAGE}
example_command='' example_output='' example_line=0 example_status=0
examples_run=0 examples_failed=0

# A line that is only ... stands for any lines, or none. Elsewhere it stays within its line.
output_matches() {
    local pattern
    pattern=$(sed -e 's/[][\.*^$+?(){}|]/\\&/g' -e 's/\\\.\\\.\\\./.*/g' <<<"$1")
    pattern=$'\n'$pattern$'\n'
    pattern=${pattern//'.*'/$'[^\n]*'}
    pattern=${pattern//$'\n[^\n]*\n'/$'\n(.*\n)?'}
    [[ $'\n'${2:+$2$'\n'} =~ ^$pattern$ || -z $1$2 ]]
}

# The command runs in this shell, so that cd, variables and $? carry over to the next.
run_pending_example() {
    [[ -n $example_command ]] || return 0
    (exit "$example_status")
    eval "$example_command" >"$example_log" 2>&1 </dev/null
    example_status=$?
    ((examples_run += 1))
    if ! output_matches "$example_output" "$(<"$example_log")"; then
        ((examples_failed += 1))
        printf '%s:%d: $ %s\n--- printed\n%s\n--- but the page says\n%s\n' "$page" "$example_line" \
            "$example_command" "$(head -n 60 "$example_log" | cut -c -200)" "$example_output"
    fi
    example_command='' example_output=''
}

read_console_line() {
    if [[ $1 == '$ '* ]]; then
        run_pending_example
        example_command=${1#'$ '} example_line=$page_line
    elif [[ -z $example_command ]]; then
        echo "$page:$page_line: output with no command"
        ((examples_failed += 1))
    elif [[ -z $example_output && ($1 == '> '* || $example_command == *\\) ]]; then
        example_command+=$'\n'${1#'> '}
    else
        example_output+=$1$'\n'
    fi
}

example_log=$(mktemp)
trap 'rm -f "$example_log"' EXIT
mapfile -t page_lines <"$page" || exit
page_line=0 fence=''
for page_text in "${page_lines[@]}"; do
    ((page_line += 1))
    if [[ $page_text == '```'* ]]; then
        run_pending_example
        fence=${page_text#'```'}
        [[ $fence != *' title='* ]] || : >"${fence#* title=}"
    elif [[ $fence == console ]]; then
        read_console_line "$page_text"
    elif [[ $fence == *' title='* ]]; then
        printf '%s\n' "$page_text" >>"${fence#* title=}"
    fi
done
echo "$page: $examples_run commands, $examples_failed wrong"
((examples_failed == 0))
