# The .deb on a bare Debian 12: with nothing else, and then with what it recommends.
# shellcheck shell=bash source=tests/package/common.sh
source "$CHECKOUT/tests/package/common.sh"

use_clean_root
deb=/dist/ambit_${version}_amd64.deb
# Debian's /bin and /lib lead into /usr, so a package that is a level too high would mostly work.
outside=$(dpkg --contents "root$deb" | awk '$6 !~ /^\.\/(usr\/|$)/')
[[ -z $outside ]] || fail "these are not in /usr: $outside"
in_root offline dpkg --install "$deb"
prints libambit.so.1 in_root offline ldconfig --print-cache
plays_in_root /usr without-node

in_root offline dpkg --purge ambit
left=$(find root/usr -ipath 'root/usr/*ambit*')
[[ -z $left ]] || fail "purging left: $left"

in_root online sh -ec "apt-get -qq update; apt-get -qq install $deb"
plays_in_root /usr with-node
