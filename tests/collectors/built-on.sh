#!/usr/bin/env bash
# A loaded collector can be built on any built-in one, and keep a state of its own.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs cc
read -ra link <<<"${COLLECTOR_LDFLAGS:?}"
mergetest 100 >merge.scm

# figures COLLECTOR: the pauses in its log, without their times.
figures() {
    uscheme -qq --gc="$1" --heap=1000 --gc-log=log --gc-snapshots=snapshots merge.scm
    sed '1d; s/,"[a-z_]*_ns":[0-9]*//g; s/ *}$//' log
}

for collector in $(collectors); do
    traits=$(sed -n 's/^ *\.traits = \(.*\),/\1/p' "$srcdir/gc/$collector.c")
    cc -I"$srcdir/gc" -DBASE="gc_${collector}_collector" -DTRAITS="${traits:-0}" -fPIC "${link[@]}" \
        "$srcdir/tests/collectors/wrapper.c" -o wrapper.so
    figures ./wrapper.so >wrapped
    expect 0 '"kind":"m' cat wrapped
    # What conservative keeps depends on the C stack.
    [[ $collector == conservative ]] || same "built on $collector" "$(<wrapped)" "$(figures "$collector")"
done
