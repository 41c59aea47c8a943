# The Linux archive, anywhere on a bare Debian 12, and as what a game in C or C++ builds with.
# shellcheck shell=bash source=tests/package/common.sh
source "$CHECKOUT/tests/package/common.sh"

use_archive
is_self_contained "$prefix" "$prefix/share/doc/ambit/licenses"
arch=$(sed -n 's/^AMBIT_ARCH:STRING=\(x86-64-v.\)$/\1/p' "$CHECKOUT/build/release/CMakeCache.txt")
for file in bin/ambit lib/libambit.so; do prints "$arch" readelf --notes "$prefix/$file"; done
builds_with_cmake "-DCMAKE_PREFIX_PATH=$prefix" "-DVERSION=$version"
prints "$prefix/lib/ambit/libambit-ngtcp2.so" ldd project/build/hello
builds_with_pkg_config "$prefix"

use_clean_root
place="/opt/odd place"
in_root offline mkdir "$place"
in_root offline tar --extract --strip-components 1 -C "$place" -f "/dist/${prefix##*/}.tar.gz"
in_root offline ln --symbolic "$place/bin/ambit" /usr/local/bin
plays_in_root "$place" without-node
in_root online sh -ec 'apt-get -qq update; apt-get -qq install --no-install-recommends nodejs'
plays_in_root "$place" with-node
