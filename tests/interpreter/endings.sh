#!/usr/bin/env bash
# A run that a signal ends keeps its output, closes its reports, and dies by that signal.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
allow_sigint
ulimit -c 0

options=(-qq --gamma=3 --stats=summary --stats-file=stats --gc-log=log)
start='(check-assert #t) (println 42) (val i 0) (while (< i 500) (cons i i) (set i (+ i 1)))'

# launch COMMAND ...: its process is $pid. It cannot outlive a failed test for long.
launch() {
    rm -f stats log
    : >errors
    (ulimit -St 30 && exec "$@") 2>errors &
    pid=$!
}

# await PATTERN FILE
await() {
    for _ in {1..2000}; do
        ! grep -qs "$1" "$2" || return 0
        sleep 0.01
    done
    fail "$2 never showed $1"
}

# dies_by SIGNAL
dies_by() {
    local status=0
    wait "$pid" 2>/dev/null || status=$?
    same "status after $1" "$status" $((128 + $(kill -l "$1")))
}

has_closed_reports() {
    expect 0 '^\[Total GC work' cat stats
    expect 0 '^{"collections":[1-9].*}$' tail -n 1 log
}

# ends_well SIGNAL: no later form or test has run, and the one message says where it was.
ends_well() {
    dies_by "$1"
    has_closed_reports
    same output "$(<out)" 42
    same messages "$(grep -v '^  ' errors)" 'Run-time error: interrupted'
}

# stop SIGNAL: once the run has collected. `timeout` sends its signal twice, as this may.
stop() {
    await '"kind"' log
    kill -s "$1" "$pid"
    kill -s "$1" "$pid" 2>/dev/null || true
}

echo 'In a loop, by each signal.'
echo "$start (while #t 0) (println 43)" >spin.scm
for signal in TERM HUP INT ALRM XCPU; do
    launch uscheme "${options[@]}" spin.scm spin.scm >out
    stop $signal
    ends_well $signal
    expect 0 '^  at spin.scm line 1$' cat errors
done

echo 'In a used file, in a test, under the verifier, and on the thread with a deep stack.'
echo '(use spin.scm) (println 43)' >user.scm
echo "(check-error (while #t 0)) $start" >test.scm
for command in 'uscheme user.scm' 'uscheme test.scm' 'uscheme --gc-verify spin.scm'; do
    # shellcheck disable=SC2086
    launch $command "${options[@]}" >out
    stop XCPU
    ends_well XCPU
done
launch bash -c 'ulimit -s 8192 && exec uscheme "$@"' - "${options[@]}" spin.scm >out
stop TERM
ends_well TERM

echo 'The message has the test, and the calls.'
printf '%s\n' '(define spin () (while #t (cons 1 2)))' '(check-assert #t)' '(check-assert' \
    '  (not (spin)))' >calls.scm
launch uscheme "${options[@]}" calls.scm
stop INT
dies_by INT
same message "$(<errors)" 'Run-time error: interrupted
  test at calls.scm line 3
  at calls.scm line 1
  in spin, at calls.scm line 1
  in the top-level form, at calls.scm line 4'

echo 'Waiting for input.'
mkfifo input
exec 3<>input
echo "$start (println" >&3
launch uscheme "${options[@]}" input >out
await 42 out
stop TERM
ends_well TERM
expect 0 '^  at input line 1$' cat errors

echo 'Printing a huge value, to a file and to a pipe that nobody reads.'
echo "$start (define f (n x) (if (= n 0) x (f (- n 1) (cons x x)))) (error 0) (print (f 99 1))" >huge.scm
for file in /dev/null input; do
    launch uscheme "${options[@]}" huge.scm >$file
    await error errors
    sleep 0.1 # usually enough to fill the pipe, but all that follows holds either way
    stop TERM
    dies_by TERM
    has_closed_reports
    same 'other failures' "$(grep 'cannot write' errors | grep -v 'it was still full')" ''
done

echo 'A signal that was ignored at the start stays so.'
launch bash -c 'trap "" HUP && exec uscheme "$@"' - "${options[@]}" spin.scm >out
stop HUP
stop TERM
ends_well TERM

echo 'At a hard limit on CPU time.'
launch bash -c 'ulimit -t 1 && exec uscheme "$@"' - "${options[@]}" spin.scm >out
ends_well KILL

echo 'After SIGKILL the log has only whole lines.'
echo '(while #t (cons 1 2))' >churn.scm
launch uscheme "${options[@]}" churn.scm >out
stop KILL
dies_by KILL
same 'torn lines' "$(grep -vc '^{.*}$' log)" 0

echo 'Stuck in a loaded collector: what was printed is kept, but there are no closing lines.'
# shellcheck disable=SC2086
$CC -fPIC $COLLECTOR_LDFLAGS -I"$srcdir/gc" -o stuck.so "$srcdir/tests/interpreter/stuck.c"
launch uscheme "${options[@]}" --gc=./stuck.so spin.scm >out
await stuck errors
kill -s TERM "$pid"
dies_by TERM
same output "$(<out)" 42
same statistics "$(<stats)" ''

echo 'The verifier does not blame a collector that merely happens to be running at the limit.'
# build_variant NAME STATEMENT: a right collector, which does this at the start of each collection.
build_variant() {
    sed "s/^    (void)full;/& $2/" "$srcdir/tests/release/1.0/old.c" >"$1.c"
    # shellcheck disable=SC2086
    $CC -fPIC $COLLECTOR_LDFLAGS -I"$srcdir/gc" -include signal.h -o "$1.so" "$1.c"
}
build_variant caught 'raise(SIGXCPU);'
launch uscheme "${options[@]}" --gc=./caught.so --gc-verify spin.scm >out
dies_by XCPU
same messages "$(grep -v '^  at' errors)" 'Run-time error: interrupted'
build_variant hung 'raise(SIGXCPU); for (;;) {}'
expect 1 'the collector hangs' uscheme "${options[@]}" --gc=./hung.so --gc-verify spin.scm

echo 'The collector is never overwritten, whatever its name.'
cp stuck.so stuck
expect 2 'would overwrite stuck' uscheme --gc=./stuck --gc-log=stuck spin.scm
