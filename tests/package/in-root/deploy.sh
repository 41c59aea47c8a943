# usage: deploy.sh install|serve
# Follows /tests/deploy.md. Pebble is the certificate authority, and systemctl.sh plays systemd.
# shellcheck shell=bash source=tests/package/checks.sh
source /tests/checks.sh
game=/srv/ambit/my-game
site=https://play.example.com

# block HEADING LANGUAGE prints that section's code.
block() {
    awk -v heading="## $1" -v fence="\`\`\`$2" '
        /^```/ { inside = here && $0 == fence; next }
        inside { print; found = 1 }
        /^## / { here = $0 == heading }
        END { exit !found }' /tests/deploy.md
}

follow() {
    block "$1" sh >step.sh
    bash -ex step.sh
}

start_authority() {
    openssl req -x509 -newkey rsa:2048 -noenc -subj /CN=localhost -keyout pebble.key -out pebble.crt
    echo '{"pebble": {"listenAddress": "127.0.0.1:14000", "managementListenAddress": "127.0.0.1:15000",
        "certificate": "pebble.crt", "privateKey": "pebble.key", "httpPort": 80}}' >pebble.json
    PEBBLE_VA_NOSLEEP=1 PEBBLE_WFE_NONCEREJECT=0 PEBBLE_AUTHZREUSE=0 pebble -config pebble.json >pebble.log 2>&1 &
    await "ACME directory available" pebble.log
    curl --silent --insecure --retry 5 --retry-connrefused https://127.0.0.1:15000/roots/0 \
        --output /usr/local/share/ca-certificates/pebble.crt
    update-ca-certificates
    printf '%s\n' 'server = https://127.0.0.1:14000/dir' no-verify-ssl agree-tos non-interactive \
        register-unsafely-without-email >>/etc/letsencrypt/cli.ini
}

if [[ $1 == install ]]; then
    cp /dist/*.deb .
    echo 'APT::Get::Assume-Yes "true"; quiet "2";' >/etc/apt/apt.conf.d/unattended
    follow Installing
    apt-get install --no-install-recommends curl pebble systemd
    exit
fi

# It only warns of a key that it does not know.
complaints=$(systemd-analyze verify ambit@my-game.service 2>&1) || fail "$complaints"
[[ -z $complaints ]] || fail "$complaints"
install /tests/in-root/systemctl.sh /usr/local/bin/systemctl
echo '127.0.0.1 localhost play.example.com' >/etc/hosts
nginx
start_authority

ambit new my-game
{ block "The game" toml && cat my-game/server.toml; } >server.toml
mv server.toml my-game
follow "The game"
follow "The certificate"
follow "The proxy"
follow "The service"

link_client /usr /tests/users
prints "sees gems" node visit.mjs "$site"
prints "<title>Gems" curl --silent --location http://play.example.com
bots_see 2 "$game"
prints ambit_players follow Watching
refuses 404 curl --silent --show-error --fail "$site/metrics"

# A renewal reaches the running server, and keeps the pin.
pin=$(<"$game/.ambit/server.pin")
cp /etc/ambit/fullchain.pem first.pem
certbot renew --force-renewal --no-random-sleep-on-renew
refuses differ cmp first.pem /etc/ambit/fullchain.pem
await "reloaded" /run/ambit.log
prints "$pin" cat "$game/.ambit/server.pin"

# A change that would shut out released clients is not deployed, and one that admits them is.
cp -r "$game" released
echo 'worth = { type = "uint", max = 9 }' >>my-game/schema.toml
refuses "not legal" follow "Upgrading a schema"
cmp released/schema.toml "$game/schema.toml"
sed --in-place 's/max = 9 }/max = 9, since = 2 }/
    s/^\[class.gem.fields\]/[class.gem]\nlayoutVersion = 2\nminLayoutVersion = 1\n&/' my-game/schema.toml
follow "Upgrading a schema"
curl --silent "$site/ambit/schema" | grep --text --count worth
bots_see 2 released
