# shellcheck shell=bash
# Builds for another system. Libraries for it are built from Debian's source packages.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs apt-get
unset MAKEFLAGS MAKELEVEL MFLAGS CC
export PKG_CONFIG_LIBDIR=$scratch/libraries/lib/pkgconfig

# Has apt read source packages from where it reads binary ones, with no change to its own settings.
apt_source() {
    apt-get -qq -o Dir::Etc::SourceList="$scratch/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$scratch/lists" -o Dir::Cache="$scratch/lists" "$@"
}

# download NAME: unpacks the upstream source here.
download() {
    mkdir -p "$scratch/lists/partial"
    # shellcheck disable=SC2016 # apt fills these in
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Label: Debian' |
        sort -u >"$scratch/sources.list"
    apt_source update
    apt_source source --download-only "$1"
    tar -xf "$1"_*.orig.tar.?z --strip-components=1
}

# build_library NAME OPTION ...
build_library() (
    mkdir "$1" && cd "$1" || exit
    download "$1"
    [[ -e configure ]] || autoreconf -i
    ./configure --quiet --prefix="$scratch/libraries" --disable-shared --with-pic CFLAGS='-O1 -w' \
        "${@:2}"
    make -s -j "$(nproc)" install MAKEINFO=true >/dev/null
    rm "$scratch"/libraries/lib/*.la # or Libtool would lose a static library on the way
)

# build_uscheme OPTION ...: leaves the programs in $scratch/build. OPTIMIZE replaces -O1.
build_uscheme() (
    build_library jansson "$@"
    mkdir build && cd build || exit
    "$srcdir/configure" --quiet --enable-assertions --disable-static --without-readline \
        --without-sqlite --without-libarchive CFLAGS="${OPTIMIZE--O1} -Werror" "$@"
    make -s -j "$(nproc)"
)
