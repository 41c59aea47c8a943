#!/usr/bin/env bash
# Stands in for systemctl in a root that is not booted. It runs the unit's own command as its user,
# with only its ReadWritePaths writable, and returns once the game is served.
# shellcheck source=tests/package/checks.sh
source /tests/checks.sh
unit=${*: -1}

setting() { sed -n "s/%i/${unit#*@}/g; s/^$1=//p" /usr/lib/systemd/system/ambit@.service; }

start() {
    rm -f /run/ambit.log
    # shellcheck disable=SC2016,SC2046 # The inner shell expands them, and the command is many words.
    unshare --mount sh -ec 'mount --bind "$0" "$0"; mount -o remount,bind,ro /; cd "$1"; shift; exec "$@"' \
        "$(setting ReadWritePaths)" "$(setting WorkingDirectory)" \
        setpriv --reuid "$(setting User)" --regid "$(setting User)" --init-groups --no-new-privs \
        $(setting ExecStart) >/run/ambit.log 2>&1 </dev/null &
    echo $! >/run/ambit.pid
    await "game on" /run/ambit.log
}

case $* in
    "reload nginx") nginx -s reload ;;
    "enable --now ambit@"*) /usr/bin/systemctl enable "$unit" && start ;;
    "start ambit@"*) start ;;
    "stop ambit@"*)
        kill "$(</run/ambit.pid)"
        timeout 30 tail --pid "$(</run/ambit.pid)" --follow /dev/null
        ;;
    *) fail "there is no stand-in for: systemctl $*" ;;
esac
