# The Windows archive, and the DLLs in each engine's, under Wine.
# shellcheck shell=bash source=tests/package/common.sh
source "$CHECKOUT/tests/package/common.sh"
repository=$CHECKOUT
# shellcheck source=tests/windows/wine.sh
source "$CHECKOUT/tests/windows/wine.sh"

use_archive
for name in "$version-windows-x64" "godot-$version" "unreal-$version"; do unzip -q "$DIST/ambit-$name.zip"; done
tar --extract --file "$DIST/ambit-unity-$version.tgz"
windows=$PWD/ambit-$version-windows-x64
for licenses in "$windows/licenses" {addons/ambit/licenses,package/Licenses~,Ambit/ThirdParty/licenses}/windows; do
    for library in ambit abseil ngtcp2 openssl vcruntime; do
        [[ -s $licenses/$library.txt ]] || fail "$licenses has no $library.txt"
    done
done
mkdir commands
printf '#!/bin/sh\nexec wine "%s" "$@"\n' "$windows/bin/ambit.exe" | install /dev/stdin commands/ambit
start_wine
prints "ambit $version" commands/ambit --version

# A Windows server, with a Linux client and the JavaScript one that it gives to pages.
new_car_park car-park
PATH=$PWD/commands:$PATH serve car-park --vehicles 20
bots_see 21 car-park
for file in ambit.js ambit.wasm; do
    curl --silent --noproxy '*' --fail "${url%/}/ambit/$file" | cmp - "$prefix/lib/ambit/sdk/js/dist/$file"
done
stop_serving INT

# A Linux server, with a client on each copy of the DLLs.
serve car-park --vehicles 20
PATH=$PWD/commands:$PATH bots_see 21 car-park
# joins_with FOLDER_OF_DLLS FOLDER_OF_INCLUDE_AND_LIB
joins_with() {
    compile "$CHECKOUT/tests/windows/visit.c" "$1/visit.exe" -I "$2/include" -L "$2/lib"
    prints joined timeout 60 wine "$1/visit.exe" car-park/schema.toml 127.0.0.1 \
        "$(<car-park/.ambit/server.port)" car-park/.ambit/server.crt
}
joins_with "$windows/bin" "$windows"
joins_with "$PWD/addons/ambit/bin" "$windows"
joins_with "$PWD/package/Plugins/Windows" "$windows"
joins_with "$PWD/Ambit/ThirdParty/bin" Ambit/ThirdParty
stop_serving

compile "$CHECKOUT/tests/windows/load_extension.c" load_extension.exe -L "$windows/lib"
timeout 60 wine load_extension.exe "Z:${PWD//\//\\}\\addons\\ambit\\bin\\ambit_godot.dll"
wineserver --kill
