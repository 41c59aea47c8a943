# usage: play.sh VERSION PREFIX with-node|without-node
# shellcheck shell=bash source=tests/package/checks.sh
source /tests/checks.sh
cd "$(mktemp --directory)" || exit

if command -v cc c++ gcc clang; then fail "the root has a compiler"; fi
prints "ambit $1" ambit --version
if [[ $3 == with-node ]]; then
    streams_scripted_game "$2" /tests/users
    cp -r "$2/share/ambit/examples/city" .
    serve city
    bots_see 2 city
    stop_serving
else
    streams_without_node
    new_game game
    refuses "resources need Node.js" ambit serve game
fi
