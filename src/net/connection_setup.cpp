// How a connection starts: its limits, and what ngtcp2 calls back.
#include <ngtcp2/ngtcp2_crypto.h>

#include <algorithm>

#include "net/connection.hpp"
#include "net/ngtcp2_callbacks.hpp"
#include "net/ngtcp2_values.hpp"

namespace ambit::net {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

/// The lower of the two ends' timeouts counts, so this leaves the choice to the server.
constexpr Time client_idle_timeout = seconds(60);
/// Keeps a mapping alive in the most forgetful NAT.
constexpr Time keep_alive_max = seconds(10);
/// The most that the other end can make this one buffer, by leaving a gap in the stream.
constexpr std::uint64_t stream_window_bytes = std::uint64_t{512} << 10U;
/// HTTP/3's own streams carry a few dozen bytes.
constexpr std::uint64_t unidirectional_window_bytes = 4096;
/// The first that a client opens.
constexpr StreamId native_stream = 0;
/// What CUBIC takes for one packet. Loss never shrinks the window below two of these, which keeps a
/// datagram a tick flowing over a 100 ms round trip however much is lost at random.
constexpr std::size_t congestion_unit_bytes = 4 * packet_bytes_sent_max;

/// Too large to be tried, so that path discovery ends as it starts. Were it turned off, ngtcp2 1.11
/// would abort when a client went back to its last address.
constexpr std::uint16_t unsendable_probe_bytes = congestion_unit_bytes + 1;
/// Of TLS messages under one key. GnuTLS would hold up to 16 MiB of one that is never finished.
constexpr std::uint64_t tls_bytes_max = std::uint64_t{64} << 10U;

namespace alert {
constexpr std::uint8_t unexpected_message = 10;
constexpr std::uint8_t decode_error = 50;
constexpr std::uint8_t missing_extension = 109;
constexpr std::uint8_t no_application_protocol = 120;
}  // namespace alert

ngtcp2_settings settings(Time handshake_time) {
    ngtcp2_settings settings;
    ngtcp2_settings_default(&settings);
    settings.initial_ts = to_nanoseconds(now());
    settings.initial_rtt = to_nanoseconds(milliseconds(100));
    settings.handshake_timeout = to_nanoseconds(handshake_time);
    // The largest datagram fits the smallest packet, so a larger one would gain little.
    settings.pmtud_probes = &unsendable_probe_bytes;
    settings.pmtud_probeslen = 1;
    // Packets are kept to `packet_bytes_sent_max` by the buffers that they are written to.
    settings.max_tx_udp_payload_size = congestion_unit_bytes;
    settings.no_tx_udp_payload_size_shaping = 1;
    // `deadline` decides when to write; whatever is written should carry the acknowledgements.
    settings.ack_thresh = 1;
    return settings;
}

ngtcp2_transport_params parameters(Time idle_timeout) {
    ngtcp2_transport_params parameters;
    ngtcp2_transport_params_default(&parameters);
    parameters.initial_max_stream_data_bidi_local = stream_window_bytes;
    parameters.initial_max_stream_data_bidi_remote = stream_window_bytes;
    parameters.initial_max_data = 2 * stream_window_bytes;
    parameters.max_idle_timeout = to_nanoseconds(idle_timeout);
    parameters.max_udp_payload_size = packet_bytes_received_max;
    parameters.max_datagram_frame_size = packet_bytes_received_max;
    parameters.max_ack_delay = to_nanoseconds(ack_delay_promised);
    // Spare ids let a connection outlive a change of address.
    parameters.active_connection_id_limit = 4;
    return parameters;
}

Error cannot_start(int code) {
    return {Errc::network, std::string("cannot start QUIC: ") + ngtcp2_strerror(code)};
}

}  // namespace

struct Connection::Callbacks {
    static Connection& of(void* self) { return *static_cast<Connection*>(self); }

    static int refuse_tls(void* self, std::uint8_t alert) {
        of(self).alert_ = alert;
        return NGTCP2_ERR_CALLBACK_FAILURE;
    }

    static int tls_data(ngtcp2_conn* quic, ngtcp2_encryption_level level, std::uint64_t offset,
                        const std::uint8_t* data, std::size_t size, void* self) {
        // There are no tickets, so TLS has nothing to say after the handshake. QUIC forbids its
        // KeyUpdate, which GnuTLS would obey, and ngtcp2 abort at.
        if (ngtcp2_conn_get_handshake_completed(quic) != 0 ||
            level == NGTCP2_ENCRYPTION_LEVEL_1RTT) {
            return refuse_tls(self, alert::unexpected_message);
        }
        if (offset + size > tls_bytes_max) return refuse_tls(self, alert::decode_error);
        return ngtcp2_crypto_recv_crypto_data_cb(quic, level, offset, data, size, self);
    }

    static int handshake_completed(ngtcp2_conn* quic, void* self) {
        const std::optional<TlsSession>& tls = of(self).tls_;
        if (!tls || !tls->is_verified()) return NGTCP2_ERR_CALLBACK_FAILURE;
        if (!tls->has_protocol()) return refuse_tls(self, alert::no_application_protocol);
        if (ngtcp2_conn_get_remote_transport_params(quic) == nullptr) {
            return refuse_tls(self, alert::missing_extension);
        }
        of(self).open();
        return 0;
    }

    static int handshake_confirmed(ngtcp2_conn* /*quic*/, void* self) {
        of(self).confirmed_ = true;
        return 0;
    }

    static int sending_key_ready(ngtcp2_conn* quic, ngtcp2_encryption_level level, void* self) {
        if (ngtcp2_conn_is_server(quic) == 0) return 0;
        // The version is settled by the client's transport parameters, which GnuTLS does not miss.
        if (ngtcp2_conn_get_negotiated_version(quic) == 0) {
            return refuse_tls(self, alert::missing_extension);
        }
        if (level != NGTCP2_ENCRYPTION_LEVEL_1RTT) return 0;
        of(self).has_keys_ = true;
        // A server can write before the handshake is complete, which saves a browser a round trip.
        if (of(self).tls_->speaks_http3()) of(self).start_http3();
        return 0;
    }

    static int path_validated(ngtcp2_conn* /*quic*/, std::uint32_t /*flags*/,
                              const ngtcp2_path* path, const ngtcp2_path* /*old_path*/,
                              ngtcp2_path_validation_result result, void* self) {
        if (result == NGTCP2_PATH_VALIDATION_RESULT_SUCCESS) {
            of(self).remote_ = {path->remote.addr, path->remote.addrlen};
        }
        return 0;
    }

    static int was_reset(ngtcp2_conn* /*quic*/, const ngtcp2_pkt_stateless_reset* /*packet*/,
                         void* self) {
        of(self).end({Errc::network, "the other end has restarted, or forgotten the connection"});
        return 0;
    }

    static int stream_opened(ngtcp2_conn* /*quic*/, std::int64_t stream, void* self) {
        Connection& connection = of(self);
        if (connection.web_) return 0;
        if (stream == native_stream) {
            connection.stream_.id = stream;
        } else {
            connection.close({Errc::malformed, "a connection takes one stream"});
        }
        return 0;
    }

    static int stream_data(ngtcp2_conn* quic, std::uint32_t flags, std::int64_t stream,
                           std::uint64_t /*offset*/, const std::uint8_t* data, std::size_t size,
                           void* self, void* /*stream_data*/) {
        Connection& connection = of(self);
        if (connection.web_) {
            connection.web_->receive(stream, {data, size});
        } else if (!connection.ending_) {
            connection.observer_->received(Channel::reliable, {data, size});
        }
        if ((flags & NGTCP2_STREAM_DATA_FLAG_FIN) != 0) connection.stream_ended(stream);
        // A long transfer goes only as fast as its acknowledgements.
        connection.reply_now_ = true;
        ngtcp2_conn_extend_max_offset(quic, size);
        const int code = ngtcp2_conn_extend_max_stream_offset(quic, stream, size);
        return code == 0 ? 0 : NGTCP2_ERR_CALLBACK_FAILURE;
    }

    static int stream_reset(ngtcp2_conn* /*quic*/, std::int64_t stream, std::uint64_t /*size*/,
                            std::uint64_t /*code*/, void* self, void* /*stream_data*/) {
        of(self).stream_ended(stream);
        return 0;
    }

    // This alone tells of a STOP_SENDING for a stream that has nothing more to send.
    static int stream_closed(ngtcp2_conn* /*quic*/, std::uint32_t /*flags*/, std::int64_t stream,
                             std::uint64_t /*code*/, void* self, void* /*stream_data*/) {
        of(self).stream_ended(stream);
        return 0;
    }

    static int stream_acknowledged(ngtcp2_conn* /*quic*/, std::int64_t stream,
                                   std::uint64_t /*offset*/, std::uint64_t size, void* self,
                                   void* /*stream_data*/) {
        if (stream == of(self).stream_.id) of(self).stream_.queue.release(size);
        of(self).window_deadline_ = never;
        return 0;
    }

    static int datagram(ngtcp2_conn* /*quic*/, std::uint32_t /*flags*/, const std::uint8_t* data,
                        std::size_t size, void* self) {
        Connection& connection = of(self);
        connection.read_datagram_ = true;
        if (connection.web_) {
            connection.web_->receive_datagram({data, size});
        } else if (!connection.ending_) {
            connection.observer_->received(Channel::datagram, {data, size});
        }
        return 0;
    }

    template <bool Lost>
    static int datagram_fate(ngtcp2_conn* /*quic*/, std::uint64_t /*id*/, void* self) {
        of(self).note_datagram_fate(Lost);
        return 0;
    }

    static int issue_id(ngtcp2_conn* /*quic*/, ngtcp2_cid* id, std::uint8_t* reset_token,
                        std::size_t size, void* self) {
        *id = random_id(size);
        std::ranges::copy(of(self).observer_->reset_token(*id), reset_token);
        of(self).observer_->id_issued(*id);
        return 0;
    }

    static int retire_id(ngtcp2_conn* /*quic*/, const ngtcp2_cid* id, void* self) {
        of(self).observer_->id_retired(*id);
        return 0;
    }

    static ngtcp2_callbacks table() {
        ngtcp2_callbacks table = crypto_callbacks();
        table.recv_crypto_data = tls_data;
        table.handshake_completed = handshake_completed;
        table.handshake_confirmed = handshake_confirmed;
        table.recv_tx_key = sending_key_ready;
        table.path_validation = path_validated;
        table.recv_stateless_reset = was_reset;
        table.stream_open = stream_opened;
        table.recv_stream_data = stream_data;
        table.stream_reset = stream_reset;
        table.stream_close = stream_closed;
        table.acked_stream_data_offset = stream_acknowledged;
        table.recv_datagram = datagram;
        table.ack_datagram = datagram_fate<false>;
        table.lost_datagram = datagram_fate<true>;
        table.get_new_connection_id = issue_id;
        table.remove_connection_id = retire_id;
        return table;
    }
};

ResetToken Connection::Observer::reset_token(const ngtcp2_cid& /*id*/) {
    ResetToken token{};
    fill_random(token);
    return token;
}

Status Connection::dial(Path path, const Trust& trust, const std::string& host,
                        Time handshake_time) {
    remote_ = path.remote;
    const ngtcp2_cid remote_id = random_id(NGTCP2_MAX_CIDLEN);
    const ngtcp2_cid local_id = random_id(connection_id_bytes);
    const ngtcp2_path route = view_of(path);
    const ngtcp2_callbacks callbacks = Callbacks::table();
    const ngtcp2_settings local = settings(handshake_time);
    const ngtcp2_transport_params offered = parameters(client_idle_timeout);
    ngtcp2_conn* quic = nullptr;
    const int code =
        ngtcp2_conn_client_new(&quic, &remote_id, &local_id, &route, NGTCP2_PROTO_VER_V1,
                               &callbacks, &local, &offered, nullptr, this);
    if (code != 0) return cannot_start(code);
    quic_.reset(quic);

    auto tls = TlsSession::dial(quic, trust, host);
    if (!tls) return tls.error();
    tls_ = std::move(*tls);
    return {};
}

Status Connection::accept(Path path, const ngtcp2_pkt_hd& first_packet,
                          const std::optional<ngtcp2_cid>& first_id, const Identity& identity,
                          Time idle_timeout, const SiteRules& site_rules) {
    remote_ = path.remote;
    site_rules_ = &site_rules;
    const ngtcp2_cid local_id = random_id(connection_id_bytes);
    const ngtcp2_path route = view_of(path);
    const ngtcp2_callbacks callbacks = Callbacks::table();
    ngtcp2_settings local = settings(handshake_time_max);
    ngtcp2_transport_params offered = parameters(idle_timeout);
    // These are offered before it is known whether the client is a browser.
    offered.initial_max_streams_bidi = http3::bidirectional_streams_max;
    offered.initial_max_streams_uni = http3::unidirectional_streams_max;
    offered.initial_max_stream_data_uni = unidirectional_window_bytes;
    offered.original_dcid = first_id.value_or(first_packet.dcid);
    offered.original_dcid_present = 1;
    std::ranges::copy(observer_->reset_token(local_id), offered.stateless_reset_token);
    offered.stateless_reset_token_present = 1;
    if (first_id) {
        offered.retry_scid = first_packet.dcid;
        offered.retry_scid_present = 1;
        // This lifts the limit on what may be sent to the address.
        local.token = first_packet.token;
        local.tokenlen = first_packet.tokenlen;
        local.token_type = NGTCP2_TOKEN_TYPE_RETRY;
    }
    ngtcp2_conn* quic = nullptr;
    const int code =
        ngtcp2_conn_server_new(&quic, &first_packet.scid, &local_id, &route, first_packet.version,
                               &callbacks, &local, &offered, nullptr, this);
    if (code != 0) return cannot_start(code);
    quic_.reset(quic);

    auto tls = TlsSession::serve(quic, identity);
    if (!tls) return tls.error();
    tls_ = std::move(*tls);
    observer_->id_issued(local_id);
    return {};
}

void Connection::open() {
    const bool is_server = ngtcp2_conn_is_server(quic_.get()) != 0;
    if (is_server) {
        confirmed_ = true;
    } else if (ngtcp2_conn_open_bidi_stream(quic_.get(), &stream_.id, nullptr) != 0) {
        close({Errc::malformed, "the server allows no reliable stream"});
        return;
    }
    observer_->shook_hands();
    check_datagram_room();
    if (ending_) return;
    reply_now_ = true;
    // A page cannot ask its browser to do this.
    if (!is_server || web_) keep_alive();
    if (web_) return;
    opened_ = true;
    observer_->opened();
}

void Connection::check_datagram_room() {
    // A frame's type and length take three bytes, and a session's prefix one.
    const std::size_t frame_bytes = datagram_bytes_max + (web_ ? 4 : 3);
    if (ngtcp2_conn_get_remote_transport_params(quic_.get())->max_datagram_frame_size <
        frame_bytes) {
        close({Errc::malformed, "the other end has no room for datagrams of 1,150 bytes"});
    }
}

void Connection::keep_alive() {
    ngtcp2_conn* quic = quic_.get();
    ngtcp2_duration interval = to_nanoseconds(keep_alive_max);
    for (const ngtcp2_transport_params* end : {ngtcp2_conn_get_local_transport_params(quic),
                                               ngtcp2_conn_get_remote_transport_params(quic)}) {
        if (end->max_idle_timeout != 0) interval = std::min(interval, end->max_idle_timeout / 3);
    }
    ngtcp2_conn_set_keep_alive_timeout(quic, std::max(interval, to_nanoseconds(reply_delay_max)));
}

}  // namespace ambit::net
