# Files, paths and pages on Windows. tests/windows/run reads this.
# shellcheck shell=bash disable=SC2154

get() { curl --silent --show-error --noproxy '*' --max-time 20 --path-as-is "$site$1" "${@:2}"; }
status_of() { get "$@" --output /dev/null --write-out '%{http_code}'; }

test_a_windows_server_serves_its_public_folder() {
    mkdir -p public/más
    echo hello >public/más/index.html
    head --bytes 3000000 /dev/urandom >public/large.bin
    touch --date yesterday public/large.bin
    configure
    serve windows
    says hello get /m%C3%A1s/
    says 302 status_of /m%C3%A1s
    get /large.bin --etag-save tag | cmp - public/large.bin
    get /large.bin --range 2000000- | cmp - <(tail --bytes 1000000 public/large.bin)
    says 304 status_of /large.bin --etag-compare tag
}

test_a_windows_server_serves_nothing_else() {
    mkdir -p public/.private public/open
    echo secret >public/.private/file
    echo hello >public/open/file
    configure
    serve windows
    says 200 status_of /open/file
    local short path
    short=$(wine cmd /c 'dir /x /a public' | awk '/\.private/ { print $(NF - 1) }')
    [[ $short == *~* ]] || fail "Wine gave no short name: $short"
    for path in /.private/file "/$short/file" /..%5Cserver.toml /open%5Cfile "/Z:$PWD/server.toml" \
        "/Z:$PWD/public/open/file" /NUL /%FF; do
        says 404 status_of "$path"
    done
    says 200 status_of /open/file
}

test_a_key_is_not_served_under_another_spelling() {
    mkdir public
    configure 'tokenKeyFile = "PUBLIC/token.key"'
    on windows token --new-key
    refuses 'would be served to anyone' on windows serve
}

test_generated_code_is_the_same_on_both_systems() {
    mkdir 'jeu à 二'
    cp "$repository/tests/engines/schema.toml" 'jeu à 二'
    local language
    for language in cpp csharp gdscript rust ts; do
        on windows schema gen 'jeu à 二/schema.toml' --lang "$language" >from-windows
        on linux schema gen 'jeu à 二/schema.toml' --lang "$language" | cmp - from-windows
    done
}
