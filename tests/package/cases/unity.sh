# The Unity package's engine-free assembly and its plug-ins, in .NET.
# shellcheck shell=bash source=tests/package/common.sh
source "$CHECKOUT/tests/package/common.sh"

tar --extract --file "$DIST/ambit-unity-$version.tgz"
is_self_contained package package/Licenses~/linux
while read -r path; do
    [[ -f $path.meta ]] || fail "Unity would ignore $path, which has no .meta"
done < <(find package -mindepth 1 -name '*~' -prune -o ! -name '*.meta' -print)
repeated=$(grep --recursive --no-filename --include '*.meta' '^guid:' package | sort | uniq --repeated)
[[ -z $repeated ]] || fail "two files have $repeated"

cp "$users"/unity/* .
dotnet=("$CHECKOUT/scripts/sdk/csharp" dotnet)
"${dotnet[@]}" build "$PWD/Game.csproj" --output "$PWD/player" --disable-build-servers
# As Unity does when it builds a player. The script above would lead to the checkout's library.
cp package/Plugins/Linux/*.so player
prints "waves: 3" env "AMBIT_BUILD=$PWD/player" "${dotnet[@]}" "$PWD/player/Game.dll"
