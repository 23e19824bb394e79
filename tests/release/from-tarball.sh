#!/usr/bin/env bash
# The tarball is complete. It builds, passes its tests, installs and works on a machine with no
# Autotools, Python, Check or browser. A missing library stops configure with its package's name.
# shellcheck source=installed.sh
source "${srcdir:?}/tests/release/installed.sh"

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
    same 'files that the tarball lacks' "$(comm -23 <(git -C "$srcdir" ls-files | grep -v '^\.') \
        <(find "$source" -type f -printf '%P\n' | sort))" ''
fi

hide_programs 'aclocal*' 'auto*' 'libtool*' m4 'python*' 'chromium*' 'node*' jq 'guile*' 'chez*'
unset REQUIRE_BROWSER
system_libraries=$(pkg-config --variable=pc_path pkg-config)
offer_libraries readline
expect 1 libjansson-dev configure_apart
offer_libraries jansson
expect 1 'libreadline-dev.*--without-readline' configure_apart
offer_libraries jansson readline

build_in "$source"
make -s -C "$source" -j "$(nproc)" check
install_and_use "$source"
