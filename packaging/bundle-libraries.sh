#!/usr/bin/env bash
# usage: packaging/bundle-libraries.sh FOLDER FILE...
# Copies into FOLDER the shared libraries that the FILEs need, makes the FILEs load them from there,
# and prints the Debian package of each.
#
# libfoo.so.3 becomes libambit-foo.so. Then it is never confused with an engine's own copy, and
# Unity, which goes by the ending, takes it for a library.
set -euo pipefail

folder=$1
# Any system has these. GnuTLS must be the system's, which knows where the authorities are kept and
# gets its security updates.
left_alone='^(ld-linux.*|libc|libm|libgcc_s|libstdc\+\+|libgnutls|libambit)\.so'

bundle_for() {
    local file=$1 needed name original renames=()
    for needed in $(patchelf --print-needed "$file"); do
        if [[ $needed =~ $left_alone ]]; then continue; fi
        name=${needed#lib}
        name=libambit-${name%%.so*}.so
        renames+=(--replace-needed "$needed" "$name")
        if [[ -f $folder/$name ]]; then continue; fi
        original=$(ldd "$file" | awk -v name="$needed" '$1 == name { print $3 }')
        install -m 644 "$original" "$folder/$name"
        bundle_for "$folder/$name"
        patchelf --set-soname "$name" "$folder/$name"
        copied+=("*/$(basename "$(realpath "$original")")")
    done
    ((${#renames[@]} > 0)) || return 0
    patchelf "${renames[@]}" "$file"
    patchelf --set-rpath "\$ORIGIN/$(realpath --relative-to "$(dirname "$file")" "$folder")" "$file"
}

mkdir -p "$folder"
copied=()
for file in "${@:2}"; do bundle_for "$file"; done
dpkg-query --search "${copied[@]}" | sed 's/:.*//' | sort --unique
