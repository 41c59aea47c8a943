# npm from a git URL, which builds the module and the addon.
# shellcheck shell=bash source=tests/package/common.sh
source "$CHECKOUT/tests/package/common.sh"

use_git_url
mkdir game
cd game || exit
echo '{ "type": "module" }' >package.json
npm install --no-audit "git+$git_url"
rm -rf ../repository
cp "$users/both-ends.js" .
new_car_park car-park
prints "the vehicle is at 7" node both-ends.js car-park
