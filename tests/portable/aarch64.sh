#!/usr/bin/env bash
# Built for 64-bit Arm and run under QEMU, every case passes on every collector.
# shellcheck source=foreign.sh
source "${srcdir:?}/tests/portable/foreign.sh"
needs aarch64-linux-gnu-gcc qemu-aarch64

build_uscheme --host=aarch64-linux-gnu
expect 0 'AArch64' readelf -h build/uscheme
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
collectors | xargs -t -P "$(nproc)" -I '{}' \
    run-cases "$srcdir"/scheme-tests/cases/*.txt -- qemu-aarch64 build/uscheme --stats=none --gc='{}'
