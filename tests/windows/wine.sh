# Wine and the cross compiler, for a script that has set `repository`.
# shellcheck shell=bash disable=SC2154

tools=$repository/build/windows/dependencies/gcc/bin/x86_64-w64-mingw32
# Wine would offer to download the first two, and put its own in the place of the third.
export WINEDLLOVERRIDES='mscoree,mshtml=;vcruntime140=n'
export WINEPREFIX=$repository/build/windows/wine WINEDEBUG=-all LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY

# Its services start here, or they would hold on to the first test's output. They end a minute after
# the last program, or with `wineserver --kill`, which touches no other prefix.
start_wine() {
    mkdir -p "$WINEPREFIX"
    wineserver --persistent=60
    wine wineboot >"$WINEPREFIX.log" 2>&1
}

# compile SOURCE PROGRAM OPTION... The options say where the headers and ambit.lib are.
compile() {
    "$tools-gcc" -std=c99 -Wall -Wextra -Werror -isystem "$repository/build/godot/include" "$1" \
        -o "$2" "${@:3}" -lambit
}
