// All that QUIC needs from a TLS library. Only the `gnutls_*` and `openssl_*` files name one.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ambit/result.hpp"

struct ngtcp2_conn;

namespace ambit::net {

/// Certificates go by the calendar, which unlike `now` runs on while a machine sleeps.
using Date = std::chrono::system_clock::time_point;

void fill_random(std::span<std::uint8_t> bytes);

/// A new P-256 private key, as PEM.
Result<std::string> make_key();
/// A certificate for localhost, 127.0.0.1 and ::1 that the key signs itself, as PEM.
Result<std::string> make_certificate(std::string_view key_pem, Date from, Date until);

struct PublicKeyKind {
    /// 0 unless it is an RSA key.
    unsigned rsa_bits = 0;
    bool is_p256 = false;
};
/// Nothing unless it is a SubjectPublicKeyInfo, as PEM.
std::optional<PublicKeyKind> kind_of_public_key(std::string_view pem);

/// The TLS library's form of an identity or of trusted authorities.
struct Credentials;

/// What a server proves itself with.
struct Identity {
    static Result<Identity> from_pem(std::string_view certificate_chain, std::string_view key);

    /// What it takes to make the next certificate.
    struct Renewal {
        std::string key_pem;
        /// Where the certificate is written; nowhere if empty.
        std::filesystem::path file;
        Date made_at;
    };

    bool is_self_made() const { return renewal.has_value(); }

    std::shared_ptr<const Credentials> credentials;
    /// The SHA-256 of the certificate's SubjectPublicKeyInfo, as 64 lower-case hex digits.
    std::string pin;
    /// The same of the whole certificate, which is what a browser can be told to trust.
    std::string certificate_hash;
    std::optional<Renewal> renewal{};
};

using Secret = std::array<std::uint8_t, 32>;

Secret random_secret();
/// The same for the same private key and purpose, and gives away nothing of the key.
Secret derive_secret(const Identity& identity, std::string_view purpose);

/// What a client demands of a server. None of these accepts just any server.
class Trust {
public:
    /// The server must hold this key, whatever its certificate's names, dates and signer.
    static Result<Trust> pinned(std::string_view pin);
    /// The certificate must be current, name the host, and come from one of these authorities.
    static Result<Trust> authorities(std::string_view pem);
    static Result<Trust> system_authorities();

private:
    friend class TlsSession;
    Trust(std::shared_ptr<const Credentials> credentials, std::string pin)
        : credentials_(std::move(credentials)), pin_(std::move(pin)) {}

    std::shared_ptr<const Credentials> credentials_;
    std::string pin_;
};

/// The TLS side of one connection, which must be deleted before it.
class TlsSession {
public:
    static Result<TlsSession> serve(ngtcp2_conn* connection, const Identity& identity);
    static Result<TlsSession> dial(ngtcp2_conn* connection, const Trust& trust,
                                   const std::string& host);
    TlsSession(TlsSession&&) noexcept;
    TlsSession& operator=(TlsSession&&) noexcept;
    ~TlsSession();

    /// These two are for after the handshake. A server has nothing to verify.
    bool is_verified() const;
    bool has_protocol() const;
    /// Whether the client chose HTTP/3 rather than Ambit's own protocol.
    bool speaks_http3() const;
    /// Why this client turned the server down, if it did.
    const std::optional<Error>& distrust() const;

    struct State;

private:
    explicit TlsSession(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

/// The meaning of a TLS alert number.
std::string describe_alert(std::uint8_t alert);

}  // namespace ambit::net
