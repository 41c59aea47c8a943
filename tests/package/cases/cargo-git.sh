# The crate from a git URL alone, so that it builds the library.
# shellcheck shell=bash source=tests/package/common.sh
source "$CHECKOUT/tests/package/common.sh"

use_git_url
new_crate
# No installed Ambit may be found, while the libraries that it needs are.
mkdir hidden
printf '%s\n' 'Name: Ambit' 'Description: Another version' 'Version: 0' >hidden/ambit.pc
export PKG_CONFIG_PATH=$PWD/hidden CMAKE_BUILD_TYPE=None
prints "the door is open: true" cargo run --manifest-path game/Cargo.toml
