#!/usr/bin/env bash
# With musl, the C library of Alpine, everything builds and passes `make check`.
# MUSL_TESTS names some tests only.
# shellcheck source=foreign.sh
source "${srcdir:?}/tests/portable/foreign.sh"
needs musl-gcc
unset REQUIRE_TOOLS # not every tool works with musl

[[ -n ${MUSL_TESTS-} ]] || build_library check CC=musl-gcc --disable-subunit
build_uscheme CC=musl-gcc
expect 0 'ld-musl' readelf -l build/uscheme
make -s -C build -j "$(nproc)" check ${MUSL_TESTS:+"TESTS=$MUSL_TESTS"} VERBOSE=1
