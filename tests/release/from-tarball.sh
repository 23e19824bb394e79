#!/usr/bin/env bash
# The tarball installs and works on a machine with no Autotools, and no Python.
# shellcheck source=installed.sh
source "${srcdir:?}/tests/release/installed.sh"

tar -xf "$builddir/${tarball:?}"
mkdir tools
ln -s /usr/bin/* tools
[[ /bin -ef /usr/bin ]] || ln -sf /bin/* tools
rm -f tools/{aclocal,autoconf,autoheader,autom4te,automake,autoreconf,libtool,m4,python}*
export PATH=$scratch/tools

install_and_use "${tarball%.tar.gz}"
