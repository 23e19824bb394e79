#!/usr/bin/env bash
# The default heap and stack fit a container. Files in a private mount stand in for the kernel's.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs unshare mount jq

# contained COMMAND ...: in the groups that the file `membership` lists, in the folder `groups`.
contained() {
    # shellcheck disable=SC2016 # for the inner shell
    unshare -rm sh -c 'mount --bind groups /sys/fs/cgroup &&
        mount --bind membership /proc/$$/cgroup && exec "$@"' sh "$@"
}

# limit FILE TEXT
limit() {
    mkdir -p "$(dirname "groups/$1")"
    echo "$2" >"groups/$1"
}

max_heap_mib() {
    contained uscheme -qq --gc-log=- "$@" </dev/null | jq -s '.[0].max_heap / 65536'
}

echo '0::/class/job' >membership
limit class/job/memory.max max
contained true || skip 'this user cannot have mounts of its own'
unlimited=$(max_heap_mib)

echo 'The least limit of the groups above counts, in either version.'
limit class/memory.max $((96 << 20))
limit memory.max $((768 << 20))
same 'the heap under a parent' "$(max_heap_mib)" 32
same 'a heap that was asked for' "$(max_heap_mib --max-heap=1G)" 1024
printf '%s\n' '4:memory:/docker/hidden' '3:cpu,cpuacct:/docker/hidden' >membership
rm -r groups
limit memory/memory.limit_in_bytes 9223372036854771712
same 'the heap with no limit' "$(max_heap_mib)" "$unlimited"
limit memory/memory.limit_in_bytes $((24 << 20))
same 'the heap in version 1' "$(max_heap_mib)" 8

echo 'A session survives a runaway cons and a runaway recursion.'
cat >runaway.scm <<'END'
(define grow (xs) (grow (cons 1 xs)))
(grow '())
(define deep (n) (+ 1 (deep n)))
(deep 0)
(println 'alive)
END
expect 1 '^alive$' contained uscheme -qq runaway.scm
cp expect.out said
expect 0 'out of memory' cat said
expect 0 'calls filled 3072K of stack' cat said
