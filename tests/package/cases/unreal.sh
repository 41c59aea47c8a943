# The Unreal plugin's engine-free part, built from the archive as its Build.cs says.
# shellcheck shell=bash source=tests/package/common.sh
source "$CHECKOUT/tests/package/common.sh"

use_archive
unzip -q "$DIST/ambit-unreal-$version.zip"
is_self_contained Ambit Ambit/ThirdParty/licenses/linux
module=Ambit/Source/AmbitNet
printf '#include "%s"\n' "$module"/Private/Plain/*.cpp "$users/count_actors.cpp" >game.cpp
c++ -std=c++20 -fno-exceptions -fno-rtti -I "$module/Public" -I Ambit/ThirdParty/include game.cpp \
    Ambit/ThirdParty/lib/libambit.so -Wl,-rpath,"$PWD/Ambit/ThirdParty/lib" -o game

new_car_park car-park
serve car-park --vehicles 20
prints "21 actors" ./game car-park/schema.toml "$(<car-park/.ambit/server.port)" \
    "$(<car-park/.ambit/server.pin)"
stop_serving
