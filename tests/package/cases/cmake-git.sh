# FetchContent from a git URL, with no prefix that has msgpack-c.
# shellcheck shell=bash source=tests/package/common.sh
source "$CHECKOUT/tests/package/common.sh"

use_git_url
builds_with_cmake "-DGIT_URL=$git_url" -DCMAKE_UNITY_BUILD=ON
[[ ! -e project/build/_deps/ambit-build/bin/ambit ]] || fail "it built what the project does not use"
