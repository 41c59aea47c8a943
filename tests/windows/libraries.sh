# The DLLs, as a game or an engine meets them. tests/windows/run reads this.
# shellcheck shell=bash disable=SC2154

test_the_c_example_runs() {
    says 'the door is open' with_dll hello "$repository/examples/hello-c/schema.toml"
}

test_the_dll_exports_exactly_what_the_headers_declare() {
    cat "$repository"/include/ambit/c/*.h | tr '\n' ' ' |
        grep --only-matching --perl-regexp 'AMBIT_API [\w *]+ \Kambit_\w+(?=\()' | sort >declared
    "$tools-objdump" --private-headers "$dist/bin/ambit.dll" |
        awk '/Name Pointer\] Table/ { listed = 1 } listed && !NF { listed = 0 } listed && /\+base/ { print $NF }' |
        sort | diff declared -
}

test_the_godot_extension_loads_from_its_own_folder() {
    timeout 60 wine "$work/load_extension.exe" "Z:${dist//\//\\}\\godot\\ambit_godot.dll"
    local manifest=$repository/sdk/godot/addons/ambit/ambit.gdextension
    grep --only-matching --perl-regexp 'bin/\K[\w-]+\.dll' "$manifest" | sort | diff - <(ls "$dist/godot")
}
