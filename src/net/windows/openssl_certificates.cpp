// Keys, certificates, pins and trust, with OpenSSL.
#include <absl/strings/escaping.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include <array>
#include <vector>

#include "net/tls_rules.hpp"
#include "net/windows/openssl_objects.hpp"

namespace ambit::net {
namespace {

Error unusable(const std::string& what) {
    return {Errc::bad_config, what + ": " + take_openssl_error()};
}

std::string sha256_in_hex(std::string_view bytes) {
    std::string digest(sha256_bytes, '\0');
    insist(EVP_Digest(bytes.data(), bytes.size(), reinterpret_cast<unsigned char*>(digest.data()),
                      nullptr, EVP_sha256(), nullptr) == 1);
    return absl::BytesToHexString(digest);
}

Owned<BIO> reader_of(std::string_view text) {
    // What a failed handshake has left would pass for this text's fault.
    ERR_clear_error();
    return make_owned(
        BIO_new_mem_buf(text.empty() ? "" : text.data(), static_cast<int>(text.size())),
        BIO_free_all);
}

template <class Write>
Result<std::string> written_by(const std::string& complaint, const Write& write) {
    const auto output = make_owned(BIO_new(BIO_s_mem()), BIO_free_all);
    if (!write(output.get())) return unusable(complaint);
    char* text = nullptr;
    const auto size = static_cast<std::size_t>(BIO_get_mem_data(output.get(), &text));
    return std::string(text, size);
}

/// Without it OpenSSL would ask on the terminal.
int no_password(char* /*room*/, int /*size*/, int /*writing*/, void* /*user*/) { return -1; }

Owned<EVP_PKEY> private_key_in(std::string_view pem) {
    return {PEM_read_bio_PrivateKey(reader_of(pem).get(), nullptr, no_password, nullptr),
            EVP_PKEY_free};
}

/// None if any is damaged.
std::vector<Owned<X509>> certificates_in(std::string_view pem) {
    std::vector<Owned<X509>> certificates;
    const Owned<BIO> input = reader_of(pem);
    while (X509* next = PEM_read_bio_X509(input.get(), nullptr, no_password, nullptr))
        certificates.emplace_back(next, X509_free);
    if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) return {};
    if (!certificates.empty()) ERR_clear_error();
    return certificates;
}

bool describe_localhost(X509* certificate, Date from, Date until) {
    std::uint64_t serial = 0;
    fill_random({reinterpret_cast<std::uint8_t*>(&serial), sizeof(serial)});
    const Owned<X509_EXTENSION> names(X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name,
                                                          "DNS:localhost,IP:127.0.0.1,IP:::1"),
                                      X509_EXTENSION_free);
    const auto subject = make_owned(X509_NAME_new(), X509_NAME_free);
    return names && X509_set_version(certificate, X509_VERSION_3) &&
           ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial | 1U) &&
           X509_NAME_add_entry_by_txt(subject.get(), "CN", MBSTRING_ASC, octets_of("Ambit server"),
                                      -1, -1, 0) &&
           X509_set_subject_name(certificate, subject.get()) &&
           X509_set_issuer_name(certificate, subject.get()) &&
           ASN1_TIME_set(X509_getm_notBefore(certificate), Date::clock::to_time_t(from)) &&
           ASN1_TIME_set(X509_getm_notAfter(certificate), Date::clock::to_time_t(until)) &&
           X509_add_ext(certificate, names.get(), -1);
}

}  // namespace

void fill_random(std::span<std::uint8_t> bytes) {
    if (RAND_bytes(bytes.data(), static_cast<int>(bytes.size())) != 1) {
        abort_with(unusable("the system has no random numbers"));
    }
}

Result<std::string> make_key() {
    const Owned<EVP_PKEY> key(EVP_EC_gen("P-256"), EVP_PKEY_free);
    return written_by("cannot make a key", [&](BIO* output) {
        return key &&
               PEM_write_bio_PrivateKey(output, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
    });
}

Result<std::string> make_certificate(std::string_view key_pem, Date from, Date until) {
    const Owned<EVP_PKEY> key = private_key_in(key_pem);
    if (!key) return unusable("not a PEM private key");
    const auto certificate = make_owned(X509_new(), X509_free);
    return written_by("cannot make a certificate", [&](BIO* output) {
        return describe_localhost(certificate.get(), from, until) &&
               X509_set_pubkey(certificate.get(), key.get()) &&
               X509_sign(certificate.get(), key.get(), EVP_sha256()) > 0 &&
               PEM_write_bio_X509(output, certificate.get());
    });
}

std::optional<PublicKeyKind> kind_of_public_key(std::string_view pem) {
    const Owned<EVP_PKEY> key(
        PEM_read_bio_PUBKEY(reader_of(pem).get(), nullptr, no_password, nullptr), EVP_PKEY_free);
    ERR_clear_error();
    if (!key) return std::nullopt;
    if (EVP_PKEY_is_a(key.get(), "RSA"))
        return PublicKeyKind{.rsa_bits = static_cast<unsigned>(EVP_PKEY_get_bits(key.get()))};
    std::array<char, 64> curve{};
    EVP_PKEY_get_group_name(key.get(), curve.data(), curve.size(), nullptr);
    return PublicKeyKind{.is_p256 = std::string_view(curve.data()) == SN_X9_62_prime256v1};
}

Result<std::string> pin_of(const X509* certificate) {
    const EVP_PKEY* key = X509_get0_pubkey(certificate);
    const std::string der = key != nullptr ? der_of(key, i2d_PUBKEY) : "";
    if (der.empty()) return unusable("the certificate has no readable key");
    return sha256_in_hex(der);
}

Result<Identity> Identity::from_pem(std::string_view certificate_chain, std::string_view key) {
    const auto credentials = std::make_shared<const Credentials>();
    SSL_CTX* context = credentials->context.get();
    const std::vector<Owned<X509>> chain = certificates_in(certificate_chain);
    bool usable = !chain.empty() && SSL_CTX_use_certificate(context, chain.front().get()) &&
                  SSL_CTX_use_PrivateKey(context, private_key_in(key).get()) &&
                  SSL_CTX_check_private_key(context);
    for (std::size_t i = 1; usable && i < chain.size(); ++i)
        usable = SSL_CTX_add1_chain_cert(context, chain[i].get()) != 0;
    if (!usable) return unusable("not a PEM certificate and its key");
    auto pin = pin_of(chain.front().get());
    if (!pin) return pin.error();
    return Identity{credentials, std::move(*pin),
                    sha256_in_hex(der_of(chain.front().get(), i2d_X509))};
}

Secret derive_secret(const Identity& identity, std::string_view purpose) {
    const std::string key =
        der_of(SSL_CTX_get0_privatekey(identity.credentials->context.get()), i2d_PrivateKey);
    Secret secret{};
    insist(!key.empty() &&
           HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), octets_of(purpose),
                purpose.size(), secret.data(), nullptr) != nullptr);
    return secret;
}

Result<Trust> Trust::pinned(std::string_view pin) {
    auto digits = parse_pin(pin);
    if (!digits) return digits.error();
    return Trust(std::make_shared<const Credentials>(), std::move(*digits));
}

Result<Trust> Trust::authorities(std::string_view pem) {
    const std::vector<Owned<X509>> certificates = certificates_in(pem);
    if (certificates.empty()) return unusable("no PEM certificate found");
    const auto credentials = std::make_shared<const Credentials>();
    X509_STORE* store = SSL_CTX_get_cert_store(credentials->context.get());
    // As on Linux, an authority need not be a root.
    X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);
    for (const Owned<X509>& certificate : certificates)
        insist(X509_STORE_add_cert(store, certificate.get()) == 1);
    return Trust(credentials, {});
}

Result<Trust> Trust::system_authorities() {
    const auto credentials = std::make_shared<Credentials>();
    credentials->asks_system = true;
    return Trust(credentials, {});
}

}  // namespace ambit::net
