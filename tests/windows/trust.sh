# Whom a Windows client trusts. tests/windows/run reads this.
# shellcheck shell=bash disable=SC2154

# certify NAME SIGNER DAYS EXTENSION... makes NAME.key and NAME.crt. A root is its own signer.
certify() {
    local signer=(-CA "$2.crt" -CAkey "$2.key")
    if [[ $1 == "$2" ]]; then signer=(-key "$1.key"); fi
    # Wine 8 refuses the one ECDSA signature in 128 that has a leading zero, so authorities use RSA.
    local kind=(RSA -quiet)
    if [[ $1 == leaf ]]; then kind=(EC -pkeyopt ec_paramgen_curve:P-256); fi
    openssl genpkey -algorithm "${kind[@]}" -out "$1.key"
    openssl req -new -key "$1.key" -subj "/CN=Test $1 $SRANDOM" |
        openssl x509 -req "${signer[@]}" -days "$3" -out "$1.crt" \
            -extfile <(printf '%s\n' "${@:4}") 2>/dev/null
}

make_authorities() {
    local authority=('basicConstraints=critical,CA:TRUE' keyUsage=keyCertSign)
    certify root root 1 "${authority[@]}"
    certify intermediate root 1 "${authority[@]}"
}

# serve_certified linux|windows DAYS PURPOSE, with a certificate for localhost.
serve_certified() {
    certify leaf intermediate "$2" subjectAltName=DNS:localhost "extendedKeyUsage=$3"
    cat leaf.crt intermediate.crt >chain.crt
    configure 'certificateFile = "chain.crt"' 'keyFile = "leaf.key"'
    serve "$1"
}

# The store is in the prefix's registry: property 32, the encoding 1, a length and the certificate.
add_root_to_store() {
    local der size name
    der=$(openssl x509 -in root.crt -outform DER | basenc --base16 --wrap 0)
    size=$((${#der} / 2))
    name=$(openssl x509 -in root.crt -noout -fingerprint -sha1 | sed 's/.*=//; s/://g')
    wine reg add 'HKLM\Software\Microsoft\SystemCertificates\Root\Certificates'"\\$name" /f /v Blob \
        /t REG_BINARY /d "$(printf '2000000001000000%02X%02X0000' $((size % 256)) $((size / 256)))$der" \
        >/dev/null
}

visit() { with_dll visit schema.toml "$1" "$port" "${@:2}"; }

test_an_authority_is_trusted_once_it_is_in_the_store() {
    make_authorities
    serve_certified linux 1 serverAuth
    refuses 'untrusted: cannot verify localhost: its authority is not one' visit localhost
    add_root_to_store
    says joined visit localhost
    refuses 'untrusted: cannot verify 127.0.0.1: the certificate is for another name' visit 127.0.0.1
}

test_the_store_does_not_excuse_a_bad_certificate() {
    make_authorities
    add_root_to_store
    serve_certified linux -1 serverAuth
    refuses 'has expired' visit localhost
    stop_server
    serve_certified linux 1 clientAuth
    refuses 'not for a server' visit localhost
}

test_a_ca_file_takes_the_place_of_the_store() {
    make_authorities
    certify stranger stranger 1 'basicConstraints=critical,CA:TRUE'
    serve_certified windows 1 serverAuth
    says joined visit localhost root.crt
    add_root_to_store
    refuses untrusted visit localhost stranger.crt
    refuses 'another name' visit 127.0.0.1 root.crt
    refuses 'no PEM certificate' visit localhost schema.toml
    stop_server
    serve_certified windows 1 clientAuth
    refuses untrusted visit localhost root.crt
}

test_a_key_that_is_not_the_certificates_is_refused() {
    make_authorities
    configure 'certificateFile = "root.crt"' 'keyFile = "intermediate.key"'
    refuses 'not a PEM certificate and its key' on windows serve
}

test_a_pin_is_the_same_on_both_systems_and_is_checked() {
    configure
    serve windows
    says joined visit 127.0.0.1 .ambit/server.crt
    stop_server
    mv .ambit/server.pin from-windows
    serve linux
    cmp from-windows .ambit/server.pin
    printf '%064d\n' 0 >.ambit/server.pin
    refuses "the server's key has the pin $(<from-windows)" on windows bots . --seconds 0.2
}
