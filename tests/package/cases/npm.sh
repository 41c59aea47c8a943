# The two npm archives, in a project of the user's own.
# shellcheck shell=bash source=tests/package/common.sh
source "$CHECKOUT/tests/package/common.sh"

echo '{ "type": "module" }' >package.json
npm install --ignore-scripts --no-audit "$DIST"/ambit-{client,server}-"$version".tgz
is_self_contained node_modules/@ambit node_modules/@ambit/server/licenses
cp "$users/both-ends.js" .
new_car_park car-park
prints "the vehicle is at 7" node both-ends.js car-park

# Nothing is published, so a package of the client's name from a registry would be a stranger's.
mkdir alone
echo '{}' >alone/package.json
npm install --prefix alone --offline --ignore-scripts --no-audit "$DIST/ambit-server-$version.tgz"
[[ ! -e alone/node_modules/@ambit/client ]] || fail "npm fetched a client by its name"
