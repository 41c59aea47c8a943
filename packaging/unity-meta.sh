#!/usr/bin/env bash
# usage: packaging/unity-meta.sh PATH...
# Writes the .meta of each PATH, which is relative to the Unity package in the current folder. Unity
# ignores what has none in an archive, and it is what assigns a library to its system.
set -euo pipefail

# importer EDITOR_SYSTEM PLAYER_TARGET
importer() {
    cat <<YAML
PluginImporter:
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: x86_64
        DefaultValueInitialized: true
        OS: $1
  - first:
      Standalone: $2
    second:
      enabled: 1
      settings:
        CPU: x86_64
YAML
}

for path in "$@"; do
    {
        echo "fileFormatVersion: 2"
        # As in sdk/unity/Tools~/generate.js, so it is the same in every version.
        echo "guid: $(printf 'ambit/%s' "$path" | md5sum | cut --characters -32)"
        case $path in
            *.so) importer Linux Linux64 ;;
            *.dll) importer Windows Win64 ;;
            *) if [[ -d $path ]]; then echo "folderAsset: yes"; fi ;;
        esac
    } >"$path.meta"
done
