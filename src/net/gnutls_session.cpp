// The TLS handshake of one connection, with GnuTLS.
#include <absl/strings/ascii.h>
#include <gnutls/crypto.h>
#include <gnutls/x509.h>
#include <ngtcp2/ngtcp2_crypto.h>
#include <ngtcp2/ngtcp2_crypto_gnutls.h>

#include <algorithm>
#include <array>

#include "net/address.hpp"
#include "net/gnutls_objects.hpp"
#include "net/tls_rules.hpp"

namespace ambit::net {

struct TlsSession::State {
    ngtcp2_conn* connection = nullptr;
    ngtcp2_crypto_conn_ref reference{};
    std::shared_ptr<const Credentials> credentials;
    Owned<gnutls_session_t> session{nullptr, gnutls_deinit};
    std::string host;
    std::string pin;
    bool verified = false;
    std::optional<Error> distrust;
};

namespace {

/// QUIC needs TLS 1.3 without its middlebox disguise. The cheapest choices come first.
constexpr const char* algorithms =
    "NORMAL:-VERS-ALL:+VERS-TLS1.3:%DISABLE_TLS13_COMPAT_MODE"
    ":-CIPHER-ALL:+AES-128-GCM:+CHACHA20-POLY1305:+AES-256-GCM"
    ":-GROUP-ALL:+GROUP-X25519:+GROUP-SECP256R1";

Status check_pin(const TlsSession::State& state) {
    unsigned count = 0;
    const gnutls_datum_t* chain = gnutls_certificate_get_peers(state.session.get(), &count);
    if (count == 0) return Error{Errc::untrusted, "the server sent no certificate"};
    return match_pin(pin_of(chain[0]), state.pin);
}

Status check_chain(const TlsSession::State& state) {
    std::array<gnutls_typed_vdata_st, 2> demands{{
        {GNUTLS_DT_DNS_HOSTNAME, datum_of(state.host).data, 0},
        {GNUTLS_DT_KEY_PURPOSE_OID, datum_of(GNUTLS_KP_TLS_WWW_SERVER).data, 0},
    }};
    unsigned faults = 0;
    const int code = gnutls_certificate_verify_peers(state.session.get(), demands.data(),
                                                     demands.size(), &faults);
    if (code >= 0 && faults == 0) return {};

    gnutls_datum_t text{};
    const bool described = code >= 0 && gnutls_certificate_verification_status_print(
                                            faults, GNUTLS_CRT_X509, &text, 0) >= 0;
    std::string why = described ? take(text) : gnutls_strerror(code);
    absl::StripAsciiWhitespace(&why);
    return Error{Errc::untrusted, "cannot verify " + state.host + ": " + why};
}

int verify_server(gnutls_session_t session) {
    const auto* reference = static_cast<ngtcp2_crypto_conn_ref*>(gnutls_session_get_ptr(session));
    auto& state = *static_cast<TlsSession::State*>(reference->user_data);
    const Status verdict = state.pin.empty() ? check_chain(state) : check_pin(state);
    state.verified = static_cast<bool>(verdict);
    if (verdict) return 0;
    state.distrust = verdict.error();
    return GNUTLS_E_CERTIFICATE_ERROR;
}

Status start(TlsSession::State& state, unsigned role, int (*join_to_quic)(gnutls_session_t)) {
    gnutls_session_t session = nullptr;
    int code = gnutls_init(&session, role | GNUTLS_NO_TICKETS | GNUTLS_NO_END_OF_EARLY_DATA);
    if (code >= 0) {
        state.session.reset(session);
        const std::array protocols{datum_of(application_protocol), datum_of(http3_protocol)};
        const unsigned protocol_count = role == GNUTLS_SERVER ? protocols.size() : 1;
        code = std::min({
            gnutls_priority_set_direct(session, algorithms, nullptr),
            join_to_quic(session),
            gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE,
                                   state.credentials->handle.get()),
            gnutls_alpn_set_protocols(session, protocols.data(), protocol_count,
                                      GNUTLS_ALPN_MANDATORY),
        });
    }
    if (code < 0) {
        return Error{Errc::network, std::string("cannot start TLS: ") + gnutls_strerror(code)};
    }
    state.reference.user_data = &state;
    state.reference.get_conn = [](ngtcp2_crypto_conn_ref* reference) {
        return static_cast<TlsSession::State*>(reference->user_data)->connection;
    };
    gnutls_session_set_ptr(session, &state.reference);
    ngtcp2_conn_set_tls_native_handle(state.connection, session);
    return {};
}

}  // namespace

Secret derive_secret(const Identity& identity, std::string_view purpose) {
    gnutls_x509_privkey_t copy = nullptr;
    int code = gnutls_certificate_get_x509_key(identity.credentials->handle.get(), 0, &copy);
    const Owned<gnutls_x509_privkey_t> key(copy, gnutls_x509_privkey_deinit);
    gnutls_datum_t exported{};
    if (code >= 0) code = gnutls_x509_privkey_export2(key.get(), GNUTLS_X509_FMT_DER, &exported);
    Secret secret{};
    if (code >= 0) {
        const std::string bytes = take(exported);
        code = gnutls_hmac_fast(GNUTLS_MAC_SHA256, bytes.data(), bytes.size(), purpose.data(),
                                purpose.size(), secret.data());
    }
    // The key has been parsed already, so only a lack of memory could fail these.
    if (code < 0) abort_with({Errc::network, gnutls_strerror(code)});
    return secret;
}

Result<TlsSession> TlsSession::serve(ngtcp2_conn* connection, const Identity& identity) {
    auto state = std::make_unique<State>();
    state->connection = connection;
    state->credentials = identity.credentials;
    state->verified = true;  // Clients have no certificates.
    const Status started =
        start(*state, GNUTLS_SERVER, ngtcp2_crypto_gnutls_configure_server_session);
    if (!started) return started.error();
    return TlsSession(std::move(state));
}

Result<TlsSession> TlsSession::dial(ngtcp2_conn* connection, const Trust& trust,
                                    const std::string& host) {
    auto state = std::make_unique<State>();
    state->connection = connection;
    state->credentials = trust.credentials_;
    state->pin = trust.pin_;
    state->host = host;
    const Status started = start(*state, GNUTLS_CLIENT | GNUTLS_KEY_SHARE_TOP,
                                 ngtcp2_crypto_gnutls_configure_client_session);
    if (!started) return started.error();
    gnutls_session_set_verify_function(state->session.get(), verify_server);
    if (!is_ip_literal(host)) {
        gnutls_server_name_set(state->session.get(), GNUTLS_NAME_DNS, host.data(), host.size());
    }
    return TlsSession(std::move(state));
}

TlsSession::TlsSession(std::unique_ptr<State> state) : state_(std::move(state)) {}
TlsSession::TlsSession(TlsSession&&) noexcept = default;
TlsSession& TlsSession::operator=(TlsSession&&) noexcept = default;
TlsSession::~TlsSession() = default;

bool TlsSession::is_verified() const { return state_->verified; }

bool TlsSession::has_protocol() const {
    gnutls_datum_t protocol{};
    return gnutls_alpn_get_selected_protocol(state_->session.get(), &protocol) == 0;
}

bool TlsSession::speaks_http3() const {
    gnutls_datum_t protocol{};
    return gnutls_alpn_get_selected_protocol(state_->session.get(), &protocol) == 0 &&
           std::ranges::equal(std::span(protocol.data, protocol.size), http3_protocol);
}

const std::optional<Error>& TlsSession::distrust() const { return state_->distrust; }

std::string describe_alert(std::uint8_t alert) {
    const char* name = gnutls_alert_get_name(static_cast<gnutls_alert_description_t>(alert));
    return name != nullptr ? name : "alert " + std::to_string(alert);
}

}  // namespace ambit::net
