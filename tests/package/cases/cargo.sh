# The crate from a git URL, with the library of the Linux archive.
# shellcheck shell=bash source=tests/package/common.sh
source "$CHECKOUT/tests/package/common.sh"

use_archive
use_git_url
new_crate
refuses "has no libambit.so" env "AMBIT_LIB_DIR=$PWD" cargo build --manifest-path game/Cargo.toml
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
prints "the door is open: true" cargo run --manifest-path game/Cargo.toml
[[ -z $(find target -name CMakeCache.txt) ]] || fail "it built a library of its own"
