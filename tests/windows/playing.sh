# Each system's clients on the other's server. tests/windows/run reads this.
# shellcheck shell=bash disable=SC2154

# demand NAME -eq|-ge|-gt VALUE, of the whole part of a number in the bots' report.
demand() {
    test "$(grep --only-matching --perl-regexp "\"$1\":\\K\\d+" report.json)" "$2" "$3" ||
        fail "$1 is not $2 $3: $(<report.json)"
}

# play SERVER CLIENT. The bots stream the world, walk to vehicles and drive them.
play() {
    configure
    serve "$1" --vehicles 20
    on "$2" bots . --count 8 --seconds 6 --json >report.json
    demand connected -eq 8
    demand entities_per_client -eq 28
    demand frames_per_second -ge 10
    demand decode_errors -eq 0
    demand drives -gt 0
    demand distance_driven -gt 0
    stop_server
    await 'took seat 1'
    await 'shutting down'
}

test_windows_clients_play_on_a_linux_server() { play linux windows; }
test_linux_clients_play_on_a_windows_server() { play windows linux; }

test_a_windows_client_comes_back_to_a_restarted_windows_server() {
    configure
    serve windows
    on windows bots . --seconds 8 --json >report.json &
    local bots=$!
    await joined
    sleep 1
    stop_server
    configure
    serve windows
    await joined
    wait "$bots"
    demand reconnects -eq 1
}

test_ipv6_works_both_ways() {
    configure 'host = "::1"'
    serve windows
    says '1 connected' on linux bots . --seconds 0.2
    says '1 connected' on windows bots . --seconds 0.2
}

test_a_closed_port_and_a_taken_port_are_named() {
    configure
    serve windows
    configure
    refuses 'the port is in use' on windows serve
    stop_server
    refuses 'no server is listening' with_dll visit schema.toml 127.0.0.1 "$port"
}

test_each_system_takes_the_tokens_of_the_other() {
    configure 'tokenKeyFile = "token.key"'
    on windows token --new-key
    # It ends after 2038.
    on windows token --seconds 1000000000 >from-windows
    on linux token >from-linux
    sed 's/\.[^.]*$/.AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA/' from-linux >unsigned
    serve linux
    says '1 connected' on linux bots . --seconds 0.2 --tokens from-windows
    stop_server
    serve windows
    says '1 connected' on linux bots . --seconds 0.2 --tokens from-linux
    refuses 'signature does not match' on linux bots . --seconds 0.2 --tokens unsigned
}

test_a_windows_server_checks_a_token_by_a_public_key() {
    encode() { basenc --base64url --wrap 0 | tr --delete =; }
    openssl genpkey -quiet -algorithm RSA -out private.pem
    openssl pkey -in private.pem -pubout -out public.pem
    local body
    body=$(printf '{"alg":"RS256"}' | encode).$(printf '{"aud":"game","exp":4000000000}' | encode)
    echo "$body.$(printf %s "$body" | openssl dgst -sha256 -sign private.pem | encode)" >signed
    echo "$body.$(printf other | openssl dgst -sha256 -sign private.pem | encode)" >missigned
    configure 'tokenKeyFile = "public.pem"' 'tokenAlgorithm = "ES256"'
    refuses P-256 on windows serve
    configure 'tokenKeyFile = "public.pem"' 'tokenAlgorithm = "RS256"' 'tokenAudience = "game"'
    serve windows
    says '1 connected' on linux bots . --seconds 0.2 --tokens signed
    refuses 'signature does not match' on linux bots . --seconds 0.2 --tokens missigned
}

test_scripts_are_refused() {
    refuses 'scripts do not run on Windows' on windows serve "$repository/examples/city"
}
