# `cmake --install`, staged as a distribution would and then moved.
# shellcheck shell=bash source=tests/package/common.sh
source "$CHECKOUT/tests/package/common.sh"

DESTDIR=$PWD/staged cmake --install "$CHECKOUT/build/release" --prefix /nowhere
mv staged/nowhere prefix
PATH=$PWD/prefix/bin:$PATH

prints "ambit $version" ambit --version
streams_scripted_game "$PWD/prefix" "$users"
builds_with_cmake "-DCMAKE_PREFIX_PATH=$PWD/prefix" "-DVERSION=$version"
refuses "compatible" cmake -S project -B too-new "-DCMAKE_PREFIX_PATH=$PWD/prefix" -DVERSION=999
builds_with_pkg_config "$PWD/prefix"
