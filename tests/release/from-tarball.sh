#!/usr/bin/env bash
# The tarball is complete, and passes `make distcheck` on a machine with no Autotools, Python, Check
# or browser. A library that is missing or too old stops configure with its package's name.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
unset MAKEFLAGS MAKELEVEL MFLAGS REQUIRE_TOOLS CC

# hide_programs PATTERN ...
hide_programs() {
    mkdir programs
    ln -s /usr/bin/* programs
    [[ /bin -ef /usr/bin ]] || ln -sf /bin/* programs
    for pattern; do
        find programs -name "$pattern" -delete
    done
    export PATH=$scratch/programs
}

# Leaves pkg-config with copies of the files for these libraries, and those that they require.
offer_libraries() {
    rm -rf libraries
    mkdir libraries
    for name in "$@" $(PKG_CONFIG_LIBDIR=$system_libraries pkg-config --print-requires-private "$@"); do
        cp "$(PKG_CONFIG_LIBDIR=$system_libraries pkg-config --path "$name")" libraries
    done
    export PKG_CONFIG_LIBDIR=$scratch/libraries
}

configure_apart() (
    cd "$(mktemp -d -p "$scratch")" && "$scratch/$source/configure" --quiet
)

tar -xf "$builddir/${tarball:?}"
source=${tarball%.tar.gz}
if [[ -e $srcdir/.git ]]; then
    git -C "$srcdir" ls-files | grep -v '^\.' >tracked
    find "$source" -type f -printf '%P\n' | sort >packed
    same 'files that the tarball lacks' "$(comm -23 tracked packed)" ''
fi

hide_programs 'aclocal*' 'auto*' 'libtool*' m4 'python*' 'chromium*' 'node*' jq 'guile*' 'chez*'
system_libraries=$(pkg-config --variable=pc_path pkg-config)
offer_libraries jansson
expect 1 'libreadline-dev.*--without-readline' configure_apart
edit libraries/jansson.pc 's/^Version:.*/Version: 2.10/'
expect 1 'Jansson 2.11 or later .* libjansson-dev' configure_apart
offer_libraries jansson readline sqlite3 libarchive

# The other tests have run already, on the same files.
cd "$source"
./configure --quiet
expect 0 '^PASS: scheme-tests/sorts.sh' make -s -j "$(nproc)" distcheck \
    DISTCHECK_CONFIGURE_FLAGS='--quiet CFLAGS="-O0"' \
    TESTS='scheme-tests/sorts.sh tests/gc/check-gc tests/release/formats.sh'
same 'tests that were skipped' "$(grep -c '^SKIP: ' expect.out)" 2
