#!/usr/bin/env bash
# usage: packaging/collect-licenses.sh FOLDER PACKAGE...
# Puts Ambit's licence in FOLDER, with the notices of those Debian packages, the licence texts that
# the notices point to, and a list of where their sources are.
set -euo pipefail
checkout=$(dirname "$0")/..
folder=$1

mkdir -p "$folder"
cp "$checkout/LICENSE" "$folder/ambit.txt"
sources=()
for package in "${@:2}"; do
    notice=/usr/share/doc/$package/copyright
    if [[ -f $checkout/build/packages$notice ]]; then
        notice=$checkout/build/packages$notice
        origin=$package
    else
        origin=$(dpkg-query --show --showformat '${source:Package} ${source:Version}' "$package")
    fi
    sources+=("$origin")
    install -m 644 "$notice" "$folder/${origin% *}.txt"
    for text in /usr/share/common-licenses/*; do
        if grep --quiet --word-regexp --fixed-strings "$text" "$notice"; then
            install -D -m 644 "$text" "$folder/common-licenses/${text##*/}.txt"
        fi
    done
done
{
    echo "Besides Ambit, this holds code from the Debian packages below, where its source is."
    echo "The code is unchanged, except that shared libraries are renamed."
    echo
    printf '%s\n' "${sources[@]}" | sort --unique
} >"$folder/README.txt"
