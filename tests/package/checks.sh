# What the cases check with, inside a clean root or outside it.
# shellcheck shell=bash
set -euo pipefail

fail() {
    echo "FAILED: $1" >&2
    exit 1
}

# prints TEXT COMMAND... requires the command to succeed, with TEXT in its output.
prints() {
    local said
    said=$("${@:2}" 2>&1) || fail "${*:2} ended with $?: $said"
    [[ $said == *"$1"* ]] || fail "${*:2} did not print \"$1\": $said"
}

# refuses TEXT COMMAND... requires it to fail, with TEXT in its output.
refuses() {
    local said
    if said=$("${@:2}" 2>&1); then fail "${*:2} succeeded: $said"; fi
    [[ $said == *"$1"* ]] || fail "${*:2} did not print \"$1\": $said"
}

# await TEXT FILE
await() {
    for _ in {1..600}; do
        if grep --quiet --no-messages --fixed-strings "$1" "$2"; then return; fi
        sleep 0.1
    done
    fail "$2 never said \"$1\": $(<"$2")"
}

# serve FOLDER [OPTION...] runs the `ambit` of the path until `stop_serving`, and sets `url`.
serve() {
    rm -f serve.log
    timeout --foreground 120 ambit serve "$@" >serve.log 2>&1 &
    server=$!
    trap 'kill "$server"; cat serve.log' EXIT
    await "game on" serve.log
    url=$(sed -n 's/.* game on //p' serve.log | tr --delete '\r')
}

# stop_serving [SIGNAL]
# shellcheck disable=SC2120
stop_serving() {
    trap - EXIT
    kill -s "${1:-TERM}" "$server"
    wait "$server" || fail "the server ended with $?: $(<serve.log)"
}

# bots_see LEAST FOLDER requires a native client to be streamed that many entities.
bots_see() {
    local report
    report=$(ambit bots "$2" --seconds 1 --json)
    if [[ ! $report =~ \"entities_per_client\":\ *([0-9]+) ]] || ((BASH_REMATCH[1] < $1)); then
        fail "a bot saw fewer than $1 entities: $report"
    fi
}

# new_game FOLDER makes the template's game, on free ports.
new_game() {
    ambit new "$1" >/dev/null
    sed --in-place 's/^port = .*/port = 0/' "$1/server.toml"
}

# new_car_park FOLDER makes a world with no scripts, for `serve FOLDER --vehicles N`.
new_car_park() {
    mkdir "$1"
    printf '%s\n' 'port = 0' 'spawnSpread = 50' >"$1/server.toml"
    printf '[class.%s]\nbase = "%s"\n' player player vehicle vehicle >"$1/schema.toml"
}

streams_without_node() {
    new_car_park car-park
    serve car-park --vehicles 20
    bots_see 21 car-park
    stop_serving
}

# streams_scripted_game PREFIX USERS plays the template with both clients of that installation.
streams_scripted_game() {
    new_game game
    local types
    for types in js/dist/index.d.ts node/globals.d.ts; do
        prints "\"$1/lib/ambit/sdk/$types\"" cat game/jsconfig.json
        [[ -f $1/lib/ambit/sdk/$types ]] || fail "$types is not installed"
    done
    link_client "$1" "$2"
    serve game
    bots_see 2 game
    prints "sees gems" node visit.mjs "$url"
    stop_serving
}

# link_client PREFIX USERS puts visit.mjs here, with that installation's client.
link_client() {
    mkdir -p node_modules/@ambit
    ln --symbolic "$1/lib/ambit/sdk/js" node_modules/@ambit/client
    cp "$2/visit.js" visit.mjs
}
