#!/usr/bin/env bash
# check and the verifier under AddressSanitizer, Valgrind and ulimit.
# shellcheck source=plant.sh
source "${srcdir:?}/tests/lab/check/plant.sh"
[[ -z ${SANITIZED-} ]] || exit 77 # each of these needs a program with no sanitizer in it
needs valgrind gcc
script='xs = zigzag 30; garbage 99; collect; ys = object 9 xs; garbage 99; xs = nil; collect'

for design in free-list pages; do
    build "$here/designs/$design.c" $design.so -g
    expect 0 passed valgrind -q --error-exitcode=9 \
        uscheme-lab check $design.so --in-process --replay="$script"
done

# The message says how to run a collector that was built with AddressSanitizer, and that works.
edited "$here/designs/sweeper.c" 's/(gc->size + 1) \* sizeof/2 * sizeof/' >overrun.c
gcc -g -fsanitize=address -fPIC -shared -I"$srcdir/gc" -o overrun.so overrun.c
gcc -g -fsanitize=address -fPIC -shared -I"$srcdir/gc" -o pages.so "$here/designs/pages.c"
expect 2 'built with AddressSanitizer' uscheme-lab check pages.so
prefix=$(grep 'gcc -print' expect.out)
expect 0 passed eval "$prefix uscheme-lab check pages.so --replay='$script'"
expect 1 'heap-buffer-overflow' eval "$prefix uscheme-lab check overrun.so --replay='$script'"

# A recursion that never ends is called that, whatever stops it.
recurse='if (gc_is_reference(word)) { volatile gc_word again = forward(gc, word); return again; }'
edited "$here/designs/copier.c" "s/^static gc_word forward(.*/& $recurse/" >endless.c
build endless.c endless.so
echo "(val xs (cons 1 2)) (cons 3 4)" >pair.scm
for limit in '-s 8192' "-s $(ulimit -Hs)" '-v 500000' "-s $(ulimit -Hs) -v 500000"; do
    for command in 'uscheme --gc=endless.so --gc-verify --gc-stress pair.scm' \
        "uscheme-lab check endless.so --replay='xs = pair 1 2; collect'"; do
        expect 1 'The recursion never ends' bash -c "ulimit $limit; $command"
    done
done
