// The TLS handshake of one connection, with OpenSSL.
#include <ngtcp2/ngtcp2_crypto.h>
#include <ngtcp2/ngtcp2_crypto_ossl.h>
#include <openssl/x509v3.h>

#include <vector>

#include "net/address.hpp"
#include "net/tls_rules.hpp"
#include "net/windows/certificate_store.hpp"
#include "net/windows/openssl_objects.hpp"

namespace ambit::net {

struct TlsSession::State {
    // Freeing the session calls back into ngtcp2, whose connection is gone.
    ~State() {
        if (session) SSL_set_app_data(session.get(), nullptr);
    }

    ngtcp2_conn* connection = nullptr;
    ngtcp2_crypto_conn_ref reference{};
    std::shared_ptr<const Credentials> credentials;
    Owned<ngtcp2_crypto_ossl_ctx> bridge{nullptr, ngtcp2_crypto_ossl_ctx_del};
    Owned<SSL> session{nullptr, SSL_free};
    std::string host;
    std::string pin;
    bool verified = false;
    std::optional<Error> distrust;
};

namespace {

/// The cheapest choices come first.
constexpr const char* ciphers =
    "TLS_AES_128_GCM_SHA256:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_256_GCM_SHA384";
constexpr const char* key_exchanges = "X25519:P-256";

/// As the handshake lists it.
std::string with_length(std::string_view protocol) {
    return static_cast<char>(protocol.size()) + std::string(protocol);
}

int choose_protocol(SSL* /*session*/, const unsigned char** chosen, unsigned char* chosen_size,
                    const unsigned char* offered, unsigned offered_size, void* /*user*/) {
    static const std::string spoken =
        with_length(application_protocol) + with_length(http3_protocol);
    const int outcome =
        SSL_select_next_proto(const_cast<unsigned char**>(chosen), chosen_size, octets_of(spoken),
                              spoken.size(), offered, offered_size);
    return outcome == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
}

std::string_view protocol_of(const SSL* session) {
    const unsigned char* name = nullptr;
    unsigned size = 0;
    SSL_get0_alpn_selected(session, &name, &size);
    return {reinterpret_cast<const char*>(name), size};
}

bool names_host(X509* certificate, const std::string& host) {
    if (is_ip_literal(host)) return X509_check_ip_asc(certificate, host.c_str(), 0) == 1;
    // OpenSSL takes a leading dot for any subdomain.
    return !host.starts_with('.') &&
           X509_check_host(certificate, host.data(), host.size(),
                           X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS, nullptr) == 1;
}

/// Empty if nothing is wrong.
std::string fault_of_chain(const TlsSession::State& state, X509_STORE_CTX* sent) {
    X509* leaf = X509_STORE_CTX_get0_cert(sent);
    if (!names_host(leaf, state.host)) return "the certificate is for another name";
    if (!state.credentials->asks_system) {
        return X509_verify_cert(sent) == 1
                   ? ""
                   : X509_verify_cert_error_string(X509_STORE_CTX_get_error(sent));
    }
    const STACK_OF(X509)* chain = X509_STORE_CTX_get0_untrusted(sent);
    std::vector<std::string> links;
    links.reserve(sk_X509_num(chain));
    for (int i = 0; i < sk_X509_num(chain); ++i)
        links.push_back(der_of(sk_X509_value(chain, i), i2d_X509));
    return fault_found_by_windows(der_of(leaf, i2d_X509), links);
}

Status check_server(const TlsSession::State& state, X509_STORE_CTX* sent) {
    if (!state.pin.empty()) return match_pin(pin_of(X509_STORE_CTX_get0_cert(sent)), state.pin);
    const std::string fault = fault_of_chain(state, sent);
    if (fault.empty()) return {};
    return Error{Errc::untrusted, "cannot verify " + state.host + ": " + fault};
}

int verify_server(X509_STORE_CTX* sent, void* /*user*/) {
    const auto* session =
        static_cast<SSL*>(X509_STORE_CTX_get_ex_data(sent, SSL_get_ex_data_X509_STORE_CTX_idx()));
    const auto* reference = static_cast<ngtcp2_crypto_conn_ref*>(SSL_get_app_data(session));
    auto& state = *static_cast<TlsSession::State*>(reference->user_data);
    const Status verdict = check_server(state, sent);
    state.verified = static_cast<bool>(verdict);
    if (verdict) return 1;
    state.distrust = verdict.error();
    X509_STORE_CTX_set_error(sent, X509_V_ERR_CERT_REJECTED);
    return 0;
}

Status start(TlsSession::State& state, int (*join_to_quic)(SSL*)) {
    state.session.reset(SSL_new(state.credentials->context.get()));
    SSL* session = state.session.get();
    ngtcp2_crypto_ossl_ctx* bridge = nullptr;
    if (session == nullptr || join_to_quic(session) != 0 ||
        ngtcp2_crypto_ossl_ctx_new(&bridge, session) != 0) {
        return Error{Errc::network, "cannot start TLS: " + take_openssl_error()};
    }
    state.bridge.reset(bridge);
    state.reference.user_data = &state;
    state.reference.get_conn = [](ngtcp2_crypto_conn_ref* reference) {
        return static_cast<TlsSession::State*>(reference->user_data)->connection;
    };
    SSL_set_app_data(session, &state.reference);
    ngtcp2_conn_set_tls_native_handle(state.connection, bridge);
    return {};
}

}  // namespace

Credentials::Credentials() : context(make_owned(SSL_CTX_new(TLS_method()), SSL_CTX_free)) {
    [[maybe_unused]] static const int outcome = ngtcp2_crypto_ossl_init();
    SSL_CTX* rules = context.get();
    // QUIC needs TLS 1.3 without its middlebox disguise.
    SSL_CTX_clear_options(rules, SSL_OP_ENABLE_MIDDLEBOX_COMPAT);
    insist(SSL_CTX_set_min_proto_version(rules, TLS1_3_VERSION) &&
           SSL_CTX_set_ciphersuites(rules, ciphers) &&
           SSL_CTX_set1_groups_list(rules, key_exchanges) && SSL_CTX_set_num_tickets(rules, 0));
    SSL_CTX_set_alpn_select_cb(rules, choose_protocol, nullptr);
    SSL_CTX_set_cert_verify_callback(rules, verify_server, nullptr);
}

Result<TlsSession> TlsSession::serve(ngtcp2_conn* connection, const Identity& identity) {
    auto state = std::make_unique<State>();
    state->connection = connection;
    state->credentials = identity.credentials;
    state->verified = true;  // Clients have no certificates.
    const Status started = start(*state, ngtcp2_crypto_ossl_configure_server_session);
    if (!started) return started.error();
    SSL_set_accept_state(state->session.get());
    return TlsSession(std::move(state));
}

Result<TlsSession> TlsSession::dial(ngtcp2_conn* connection, const Trust& trust,
                                    const std::string& host) {
    auto state = std::make_unique<State>();
    state->connection = connection;
    state->credentials = trust.credentials_;
    state->pin = trust.pin_;
    state->host = host;
    const Status started = start(*state, ngtcp2_crypto_ossl_configure_client_session);
    if (!started) return started.error();
    SSL* session = state->session.get();
    SSL_set_connect_state(session);
    SSL_set_verify(session, SSL_VERIFY_PEER, nullptr);
    const std::string offered = with_length(application_protocol);
    insist(SSL_set_alpn_protos(session, octets_of(offered), offered.size()) == 0);
    if (!is_ip_literal(host)) SSL_set_tlsext_host_name(session, host.c_str());
    return TlsSession(std::move(state));
}

TlsSession::TlsSession(std::unique_ptr<State> state) : state_(std::move(state)) {}
TlsSession::TlsSession(TlsSession&&) noexcept = default;
TlsSession& TlsSession::operator=(TlsSession&&) noexcept = default;
TlsSession::~TlsSession() = default;

bool TlsSession::is_verified() const { return state_->verified; }
bool TlsSession::has_protocol() const { return !protocol_of(state_->session.get()).empty(); }
bool TlsSession::speaks_http3() const {
    return protocol_of(state_->session.get()) == http3_protocol;
}
const std::optional<Error>& TlsSession::distrust() const { return state_->distrust; }

std::string describe_alert(std::uint8_t alert) {
    const std::string name = SSL_alert_desc_string_long(alert);
    return name != "unknown" ? name : "alert " + std::to_string(alert);
}

}  // namespace ambit::net
