# The Godot add-on, unpacked into the example's project.
# shellcheck shell=bash source=tests/package/common.sh
source "$CHECKOUT/tests/package/common.sh"

godot=${GODOT:-$CHECKOUT/build/godot/engine/godot}
export XDG_DATA_HOME=$PWD/home XDG_CONFIG_HOME=$PWD/home XDG_CACHE_HOME=$PWD/home
use_archive
cp -r "$CHECKOUT/sdk/godot/example" game
cp "$users/see_coin.gd" game
unzip -q "$DIST/ambit-godot-$version.zip" -d game
addon=game/addons/ambit
is_self_contained "$addon" "$addon/licenses/linux"
for library in "$addon"/bin/*; do prints "\"bin/${library##*/}\"" cat "$addon/ambit.gdextension"; done

ambit schema gen --lang gdscript game/schema.toml --namespace Game -o game/game.gd
# A headless editor that discovers an extension by itself crashes as it quits.
mkdir game/.godot
echo res://addons/ambit/ambit.gdextension >game/.godot/extension_list.cfg
timeout 120 "$godot" --headless --path game --import --quiet
prints "sees the coin" timeout 60 "$godot" --headless --path game --script see_coin.gd
