#!/usr/bin/env bash
# Builds both npm packages when npm installs this repository from a git URL. npm loses the
# `::path:` of such a URL once it has resolved it, so the root stands in for the two.
set -euo pipefail
cd "$(dirname "$0")/.."

# npm also runs this when it installs the checkout's own dependencies.
if [[ ${npm_config_local_prefix:-} -ef . ]]; then exit 0; fi

# The installing project's settings, such as --omit=dev, are not this build's.
unset NODE_ENV npm_config_omit
AMBIT_NO_INSTALL=1 scripts/build npm
mkdir -p sdk/node/native
cp build/release/lib/{ambit.node,libambit.so.1} sdk/node/native
