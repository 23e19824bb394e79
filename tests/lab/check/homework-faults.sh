#!/usr/bin/env bash
# Faults in what the homework grades, in collectors of several designs.
# shellcheck source=plant.sh
source "${srcdir:?}/tests/lab/check/plant.sh"

# Under a sanitizer, check does not look for leaks or try large ceilings.
if [[ -n ${SANITIZED-} ]]; then
    plant homework.txt
else
    plant homework.txt costs.txt
fi

# With no homework, a measurement that reaches a limit is no failure.
edited "$here/designs/copier.c" 's/gc->heap = heap;/& while (max_cells > 1 << 23) {}/' >stuck.c
expect 0 'warning: the measurement was not finished' \
    uscheme-lab check stuck.c --stage=sizing --trial=6 --patience=0.02

# With no homework, a collector that is only slow passes, and is told what was not tried.
edited "$here/designs/sweeper.c" 's/size_t start = gc->cursor/size_t start = 0/' >slow.c
expect 0 'passed the trials that were run, with 1 warning' uscheme-lab check slow.c --stage=large
grep -q 'A search starts again' expect.out || fail "no cause is given: $(<expect.out)"

# A collector gets no wide margin for slowness that a flaw explains.
edited "$here/designs/copier.c" 's/^static size_t choose_size(.*/& return 0;/' >tight.c
expect 1 'the heap is below gamma' \
    uscheme-lab check tight.c --replay='xs = cdr-chain 30000' --patience=0.1

# Old objects that die must be freed some time.
edited "$srcdir/tests/frozen/generational.c" 's/full || major_is_due(gen)/full/' >minors.c
expect 0 'Old objects that have died are never freed' uscheme-lab check minors.c --stage=sizing --trial=8
