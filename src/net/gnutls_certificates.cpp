// Keys, certificates, pins and trust, with GnuTLS.
#include <absl/strings/escaping.h>
#include <gnutls/abstract.h>
#include <gnutls/crypto.h>
#include <gnutls/x509.h>
#include <netinet/in.h>

#include <algorithm>
#include <array>

#include "net/gnutls_objects.hpp"
#include "net/tls_rules.hpp"

namespace ambit::net {
namespace {

Error failure(const std::string& what, int code) {
    return {Errc::bad_config, what + ": " + gnutls_strerror(code)};
}

Result<std::string> sha256_in_hex(const gnutls_datum_t& bytes) {
    std::string digest(sha256_bytes, '\0');
    const int code = gnutls_hash_fast(GNUTLS_DIG_SHA256, bytes.data, bytes.size, digest.data());
    if (code < 0) return failure("cannot hash the certificate", code);
    return absl::BytesToHexString(digest);
}

bool describe_localhost(gnutls_x509_crt_t certificate, Date from, Date until) {
    constexpr std::string_view name = "localhost";
    constexpr std::array<std::uint8_t, 4> loopback_v4{127, 0, 0, 1};
    std::array<std::uint8_t, 16> serial{};
    fill_random(serial);
    serial[0] = 1;  // Serial numbers must be positive.
    const auto add_name = [&](gnutls_x509_subject_alt_name_t type, const void* data,
                              unsigned size) {
        return gnutls_x509_crt_set_subject_alt_name(certificate, type, data, size,
                                                    GNUTLS_FSAN_APPEND);
    };
    return std::min({
               gnutls_x509_crt_set_version(certificate, 3),
               gnutls_x509_crt_set_serial(certificate, serial.data(), serial.size()),
               gnutls_x509_crt_set_dn(certificate, "CN=Ambit server", nullptr),
               gnutls_x509_crt_set_activation_time(certificate, Date::clock::to_time_t(from)),
               gnutls_x509_crt_set_expiration_time(certificate, Date::clock::to_time_t(until)),
               add_name(GNUTLS_SAN_DNSNAME, name.data(), name.size()),
               add_name(GNUTLS_SAN_IPADDRESS, loopback_v4.data(), loopback_v4.size()),
               add_name(GNUTLS_SAN_IPADDRESS, &in6addr_loopback, sizeof(in6addr_loopback)),
           }) >= 0;
}

}  // namespace

void fill_random(std::span<std::uint8_t> bytes) {
    if (const int code = gnutls_rnd(GNUTLS_RND_RANDOM, bytes.data(), bytes.size()); code < 0) {
        abort_with(failure("the system has no random numbers", code));
    }
}

Result<std::string> make_key() {
    const auto key = make_owned(gnutls_x509_privkey_init, gnutls_x509_privkey_deinit);
    gnutls_datum_t pem{};
    int code = gnutls_x509_privkey_generate(key.get(), GNUTLS_PK_ECDSA,
                                            GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1), 0);
    if (code >= 0) {
        code = gnutls_x509_privkey_export2_pkcs8(key.get(), GNUTLS_X509_FMT_PEM, nullptr,
                                                 GNUTLS_PKCS_PLAIN, &pem);
    }
    if (code < 0) return failure("cannot make a key", code);
    return take(pem);
}

Result<std::string> make_certificate(std::string_view key_pem, Date from, Date until) {
    const auto key = make_owned(gnutls_x509_privkey_init, gnutls_x509_privkey_deinit);
    const gnutls_datum_t key_datum = datum_of(key_pem);
    int code = gnutls_x509_privkey_import2(key.get(), &key_datum, GNUTLS_X509_FMT_PEM, nullptr, 0);
    if (code < 0) return failure("not a PEM private key", code);

    const auto owned = make_owned(gnutls_x509_crt_init, gnutls_x509_crt_deinit);
    gnutls_x509_crt_t certificate = owned.get();
    gnutls_datum_t pem{};
    code = describe_localhost(certificate, from, until)
               ? gnutls_x509_crt_set_key(certificate, key.get())
               : GNUTLS_E_CERTIFICATE_ERROR;
    if (code >= 0) {
        code = gnutls_x509_crt_sign2(certificate, certificate, key.get(), GNUTLS_DIG_SHA256, 0);
    }
    if (code >= 0) code = gnutls_x509_crt_export2(certificate, GNUTLS_X509_FMT_PEM, &pem);
    if (code < 0) return failure("cannot make a certificate", code);
    return take(pem);
}

std::optional<PublicKeyKind> kind_of_public_key(std::string_view pem) {
    const auto key = make_owned(gnutls_pubkey_init, gnutls_pubkey_deinit);
    const gnutls_datum_t datum = datum_of(pem);
    if (gnutls_pubkey_import(key.get(), &datum, GNUTLS_X509_FMT_PEM) < 0) return std::nullopt;
    unsigned bits = 0;
    const int algorithm = gnutls_pubkey_get_pk_algorithm(key.get(), &bits);
    if (algorithm == GNUTLS_PK_RSA) return PublicKeyKind{.rsa_bits = bits};
    return PublicKeyKind{.is_p256 =
                             algorithm == GNUTLS_PK_ECDSA &&
                             bits == 8U * gnutls_ecc_curve_get_size(GNUTLS_ECC_CURVE_SECP256R1)};
}

Result<std::string> pin_of(const gnutls_datum_t& certificate_der) {
    const auto key = make_owned(gnutls_pubkey_init, gnutls_pubkey_deinit);
    gnutls_datum_t exported{};
    int code = gnutls_pubkey_import_x509_raw(key.get(), &certificate_der, GNUTLS_X509_FMT_DER, 0);
    if (code >= 0) code = gnutls_pubkey_export2(key.get(), GNUTLS_X509_FMT_DER, &exported);
    if (code < 0) return failure("the certificate has no readable key", code);
    return sha256_in_hex(datum_of(take(exported)));
}

Result<Identity> Identity::from_pem(std::string_view certificate_chain, std::string_view key) {
    const auto credentials = std::make_shared<const Credentials>();
    const gnutls_datum_t chain_datum = datum_of(certificate_chain);
    const gnutls_datum_t key_datum = datum_of(key);
    gnutls_datum_t leaf{};
    int code = gnutls_certificate_set_x509_key_mem(credentials->handle.get(), &chain_datum,
                                                   &key_datum, GNUTLS_X509_FMT_PEM);
    if (code >= 0) code = gnutls_certificate_get_crt_raw(credentials->handle.get(), 0, 0, &leaf);
    if (code < 0) return failure("not a PEM certificate and its key", code);
    auto pin = pin_of(leaf);
    if (!pin) return pin.error();
    auto hash = sha256_in_hex(leaf);
    if (!hash) return hash.error();
    return Identity{credentials, std::move(*pin), std::move(*hash)};
}

Result<Trust> Trust::pinned(std::string_view pin) {
    auto digits = parse_pin(pin);
    if (!digits) return digits.error();
    return Trust(std::make_shared<const Credentials>(), std::move(*digits));
}

Result<Trust> Trust::authorities(std::string_view pem) {
    const auto credentials = std::make_shared<const Credentials>();
    const gnutls_datum_t datum = datum_of(pem);
    if (gnutls_certificate_set_x509_trust_mem(credentials->handle.get(), &datum,
                                              GNUTLS_X509_FMT_PEM) <= 0) {
        return Error{Errc::bad_config, "no PEM certificate found"};
    }
    return Trust(credentials, {});
}

Result<Trust> Trust::system_authorities() {
    const auto credentials = std::make_shared<const Credentials>();
    if (gnutls_certificate_set_x509_system_trust(credentials->handle.get()) <= 0) {
        return Error{Errc::untrusted,
                     "this system trusts no certificate authority; give a pin or a CA file"};
    }
    return Trust(credentials, {});
}

}  // namespace ambit::net
