#!/usr/bin/env bash
# From uscheme-lab new to a loaded collector, and the commands of check around it.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
unset MAKEFLAGS MAKELEVEL MFLAGS
strict='-O1 -std=c11 -Wall -Wextra -Werror'
mergetest 300 >sort.scm

# The starting point runs programs, and check says what it lacks.
expect 0 'make -C mine check' uscheme-lab new mine/
make -s -C mine CFLAGS="$strict"
uscheme -q sort.scm >sorted
uscheme -q --gc=mine/mine.so --stats=none sort.scm | cmp - sorted
expect 1 'nothing was reclaimed' uscheme-lab check mine/mine.so
expect 2 'nothing was reclaimed' make -C mine check
expect 1 'nothing was reclaimed' uscheme --gc=mine/mine.so --gc-verify sort.scm
expect 1 'nothing was reclaimed' uscheme-lab check mine/mine.so --in-process --replay='garbage 30'
expect 1 'nothing was reclaimed' uscheme-lab check mine/mine.so --stage=programs
expect 1 'nothing was reclaimed' eval "$(tail -n 1 expect.out)"

edit mine/mine.c 's/return true;/return false;/'
make -s -B -C mine CFLAGS=
expect 1 'memory ran out too soon' uscheme-lab check mine/mine.so --stage=programs

echo 'my work' >mine/mine.c
expect 2 'never overwrites' uscheme-lab new mine --from=ms
[[ $(<mine/mine.c) == 'my work' ]] || fail 'new overwrote a file'
expect 2 'cannot name a collector' uscheme-lab new 'a"b'
expect 2 'cannot name a collector' uscheme-lab new .
expect 2 "not 'cheney'" uscheme-lab new other --from=cheney
expect 2 'No such file' uscheme-lab new missing/other
# As if the compiler had kept no pointer to what was allocated. Only a sanitized build reads this.
expect 2 'No such file' env LSAN_OPTIONS=use_stacks=0:use_registers=0 uscheme-lab new missing/other
expect 2 'one name' uscheme-lab new
expect 2 "not 'generational'" uscheme-lab new other --homework=generational
expect 2 'cannot be used together' uscheme-lab new other --homework=ms --from=ms
[[ ! -e other ]] || fail 'a refused command made a folder'

# So does each homework's. steps.sh fills them in.
for kind in copy ms compact; do
    uscheme-lab new $kind --homework=$kind >/dev/null
    make -s -C $kind CFLAGS="$strict"
    uscheme -q --gc=$kind/$kind.so --stats=none sort.scm | cmp - sorted
    expect 2 '^FAILED .*: one dead pair' make -C $kind check
    ! grep -rF -e "$builddir" -e '{{' $kind/{Makefile,README.md} || fail "$kind holds a path or a hole"
done

# The lab and the Makefile build alike: with libm, and with a helper that has a namesake in libc.
uscheme-lab new helped --homework=copy >/dev/null
edited "$srcdir/tests/frozen/copy.c" 's/^static gc_cell \*scan_copies/gc_cell *scan_copies/' \
    's/scan_copies/advance/' '1i #include <math.h>' 's|(cells + 1) / 2|(size_t)round(cells / 2.0)|' \
    >helped/helped.c
make -s -C helped
uscheme -q --gc=helped/helped.so --stats=none --gc-verify sort.scm | cmp - sorted
expect 0 'passed this script' uscheme-lab check helped/helped.c --replay='xs = cdr-chain 4; collect'

# A Mac's nm is LLVM's.
if command -v llvm-nm >/dev/null; then
    mkdir llvm
    ln -s "$(command -v llvm-nm)" llvm/nm
    cp helped/helped.so ./-helped.so
    expect 0 'passed this trial' env PATH="$PWD/llvm:$PATH" \
        uscheme-lab check --homework=copy --stage=design --trial=1 -- -helped.so
fi

# The Makefile chooses its flags, and finds the lab, when it runs.
mkdir mac
printf '#!/bin/sh\necho Darwin\n' >mac/uname
chmod +x mac/uname
expect 0 'undefined dynamic_lookup' env PATH="$PWD/mac:$PATH" make -nB -C copy
mkdir "a \$lab's #1, gone"
cp "$builddir"/{uscheme-lab,config.status} "a \$lab's #1, gone"
"a \$lab's #1, gone/uscheme-lab" new moved >/dev/null
expect 0 "gone/uscheme-lab' check" make -n -C moved check
rm -r "a \$lab's #1, gone"
expect 0 '^uscheme-lab check' make -n -C moved check
make -s -C moved CFLAGS=

# A built-in collector's source behaves as it does, but for what the C stack happens to hold, or
# when a thread happens to run.
mkdir "it's here"
for collector in $(collectors); do
    uscheme-lab new "it's here/$collector" --from="$collector" >/dev/null
    make -s -C "it's here/$collector" CFLAGS="$strict"
    options=(sort.scm)
    [[ $collector != con@(servative|current) ]] || options+=(--stats=none)
    uscheme --gc="$collector" "${options[@]}" >built-in 2>&1
    uscheme --gc="it's here/$collector/$collector.so" "${options[@]}" 2>&1 | cmp - built-in
done
expect 0 'passed this stage' uscheme-lab check "it's here/copy/copy.so" --stage=heaps

# A failure that does not come again is said to be so, and no other is.
uscheme-lab new once --from=copy >/dev/null
edited "$srcdir/tests/frozen/copy.c" '1i #include <sys/stat.h>' \
    's/\.live = live/& + (mkdir("failed", 0700) == 0)/' >once/once.c
make -s -C once CFLAGS=
expect 1 'passed when it was run again' uscheme-lab check once/once.so
uscheme-lab new always >/dev/null
make -s -C always CFLAGS=
expect 1 'To see it again' uscheme-lab check always/always.so
! grep 'run again' expect.out || fail 'a steady failure was called unsteady'

! grep 'is newer' expect.out || fail 'a fresh build was called stale'
touch -d '1 minute ago' always/always.so
expect 1 'always.c is newer than always/always.so' uscheme-lab check always/always.so

# What does not load is bad input, not a finding.
echo 'int other;' >blank.c
cc -shared -fPIC -o blank.so blank.c
edit "it's here/ms/ms.c" 's/= GC_ABI_VERSION/= 99/'
make -s -B -C "it's here/ms" CFLAGS=
for command in 'uscheme-lab check ' 'uscheme sort.scm --gc='; do
    expect 2 'cannot load the collector: .*missing.so' eval "${command}missing.so"
    expect 2 'does not define the symbol gc_loaded_collector' eval "${command}blank.so"
    expect 2 'ABI version 99' eval "$command\"it's here/ms/ms.so\""
done

expect 0 'passed this script' uscheme-lab check ms --replay=$'xs = pair 1 nil\r\n\tcollect;'
expect 2 "'xs = pear 1 2' is not a step" uscheme-lab check ms --replay='collect; xs = pear 1 2'
expect 2 'is not a step' uscheme-lab check ms --replay='garbage 99999999999999999999'
expect 2 "no stage 'all'" uscheme-lab check ms --stage=all
expect 2 '--seed takes a whole number' uscheme-lab check ms --seed=1.5
expect 2 'needs a script' uscheme-lab check ms --in-process
expect 2 'cannot be used together' uscheme-lab check ms --replay=collect --stage=heaps
expect 2 'one collector' uscheme-lab check
