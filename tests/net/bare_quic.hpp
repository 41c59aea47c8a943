#pragma once

#include <ngtcp2/ngtcp2_crypto.h>
#include <ngtcp2/ngtcp2_crypto_gnutls.h>

#include <map>

#include "net/gnutls_objects.hpp"
#include "net/loopback.hpp"
#include "net/ngtcp2_callbacks.hpp"
#include "net/ngtcp2_values.hpp"

namespace ambit::test {

struct Manners {
    /// None is offered if it is empty.
    std::string protocol = "h3";
    std::uint64_t datagram_frame_bytes = 65'536;
    /// It gives no more than this unless it is told to.
    std::uint64_t stream_credit = 1U << 30U, connection_credit = 1U << 30U;
    bool sends_transport_parameters = true;
    /// A hello as long as a browser's, which takes two packets.
    bool has_long_hello = false;
};

/// One end of a QUIC connection that sends what a test tells it to, on any stream and under any
/// protocol's name. Like a browser it sends no keep-alive, and its ids are as long as QUIC allows.
class BareQuic {
public:
    /// A client.
    explicit BareQuic(std::uint16_t port, Manners manners = {})
        : manners_(std::move(manners)),
          path_{socket_.local(), net::resolve("127.0.0.1", port)->front()} {
        start_quic(nullptr);
        start_tls(GNUTLS_CLIENT, ngtcp2_crypto_gnutls_configure_client_session);
    }
    /// A server, for the first client that comes.
    BareQuic(const net::Identity& identity, Manners manners)
        : manners_(std::move(manners)), credentials_(identity.credentials) {}

    std::uint16_t port() const { return socket_.local().port(); }
    /// For what has no call of its own here.
    ngtcp2_conn* quic() { return quic_.get(); }
    bool is_connected() const {
        return quic_ && ngtcp2_conn_get_handshake_completed(quic_.get()) != 0;
    }

    /// These two need the handshake to be complete.
    net::StreamId open(bool bidirectional, Bytes first_bytes) {
        net::StreamId id = net::no_stream;
        const auto open =
            bidirectional ? ngtcp2_conn_open_bidi_stream : ngtcp2_conn_open_uni_stream;
        EXPECT_EQ(open(quic_.get(), &id, nullptr), 0);
        write(id, first_bytes);
        return id;
    }
    void write(net::StreamId id, Bytes bytes) { outgoing_[id].push(bytes); }
    void send_datagram(Bytes bytes) { datagrams_out_.push(bytes); }
    void stop_reading(net::StreamId id) { ngtcp2_conn_shutdown_stream_read(quic_.get(), 0, id, 0); }

    void poll() {
        const ngtcp2_tstamp time = net::to_nanoseconds(net::now());
        for (const net::Packet& packet : socket_.receive()) {
            if (!quic_) accept(packet);
            if (is_deaf) continue;
            const ngtcp2_path route = net::view_of(path_);
            if (ngtcp2_conn_read_pkt(quic_.get(), &route, nullptr, packet.bytes.data(),
                                     packet.bytes.size(), time) == NGTCP2_ERR_DRAINING) {
                close_code = ngtcp2_conn_get_ccerr(quic_.get())->error_code;
            }
        }
        if (!quic_ || close_code) return;
        if (!is_deaf && ngtcp2_conn_handle_expiry(quic_.get(), time) != 0) return;
        for (ngtcp2_ssize size = 0; (size = write_packet(socket_.next_packet(), time)) > 0;) {
            socket_.commit(path_, static_cast<std::size_t>(size));
        }
        ngtcp2_conn_update_pkt_tx_time(quic_.get(), time);
        socket_.flush();
    }

    /// It reads nothing, and so acknowledges nothing, but goes on sending.
    bool is_deaf = false;
    std::map<net::StreamId, Buffer> streams;
    std::map<net::StreamId, bool> has_ended;
    std::vector<Buffer> datagrams;
    std::optional<std::uint64_t> close_code;

private:
    static BareQuic& of(void* self) { return *static_cast<BareQuic*>(self); }

    static ngtcp2_callbacks callbacks() {
        ngtcp2_callbacks table = net::crypto_callbacks();
        table.get_new_connection_id = [](ngtcp2_conn*, ngtcp2_cid* id, std::uint8_t* token,
                                         std::size_t, void*) {
            *id = longest_id();
            net::fill_random({token, NGTCP2_STATELESS_RESET_TOKENLEN});
            return 0;
        };
        table.recv_stream_data = [](ngtcp2_conn*, std::uint32_t flags, std::int64_t id,
                                    std::uint64_t, const std::uint8_t* data, std::size_t size,
                                    void* self, void*) {
            Buffer& stream = of(self).streams[id];
            stream.insert(stream.end(), data, data + size);
            of(self).has_ended[id] = (flags & NGTCP2_STREAM_DATA_FLAG_FIN) != 0;
            return 0;
        };
        table.recv_datagram = [](ngtcp2_conn*, std::uint32_t, const std::uint8_t* data,
                                 std::size_t size, void* self) {
            of(self).datagrams.emplace_back(data, data + size);
            return 0;
        };
        return table;
    }

    static ngtcp2_cid longest_id() {
        ngtcp2_cid id{};
        id.datalen = NGTCP2_MAX_CIDLEN;
        net::fill_random(id.data);
        return id;
    }

    void accept(const net::Packet& packet) {
        ngtcp2_pkt_hd header{};
        ASSERT_EQ(ngtcp2_accept(&header, packet.bytes.data(), packet.bytes.size()), 0);
        path_ = packet.path;
        start_quic(&header);
        start_tls(GNUTLS_SERVER, ngtcp2_crypto_gnutls_configure_server_session);
    }

    /// A server's, if there is a packet from a client.
    void start_quic(const ngtcp2_pkt_hd* first_packet) {
        ngtcp2_settings settings;
        ngtcp2_settings_default(&settings);
        settings.initial_ts = net::to_nanoseconds(net::now());
        settings.no_pmtud = 1;
        ngtcp2_transport_params offered;
        ngtcp2_transport_params_default(&offered);
        offered.initial_max_streams_uni = 3;
        offered.initial_max_streams_bidi = 1;
        offered.initial_max_data = manners_.connection_credit;
        offered.initial_max_stream_data_uni = offered.initial_max_stream_data_bidi_local =
            offered.initial_max_stream_data_bidi_remote = manners_.stream_credit;
        offered.max_datagram_frame_size = manners_.datagram_frame_bytes;
        offered.active_connection_id_limit = 4;
        if (first_packet != nullptr) {
            offered.original_dcid = first_packet->dcid;
            offered.original_dcid_present = 1;
        }
        const ngtcp2_cid remote_id = first_packet != nullptr ? first_packet->scid : longest_id();
        const ngtcp2_cid local_id = longest_id();
        const ngtcp2_path route = net::view_of(path_);
        const ngtcp2_callbacks table = callbacks();
        ngtcp2_conn* quic = nullptr;
        const int code =
            first_packet != nullptr
                ? ngtcp2_conn_server_new(&quic, &remote_id, &local_id, &route, NGTCP2_PROTO_VER_V1,
                                         &table, &settings, &offered, nullptr, this)
                : ngtcp2_conn_client_new(&quic, &remote_id, &local_id, &route, NGTCP2_PROTO_VER_V1,
                                         &table, &settings, &offered, nullptr, this);
        ASSERT_EQ(code, 0);
        quic_.reset(quic);
    }

    static int take_parameters(gnutls_session_t tls, const unsigned char* data, std::size_t size) {
        auto* reference = static_cast<ngtcp2_crypto_conn_ref*>(gnutls_session_get_ptr(tls));
        return ngtcp2_conn_decode_and_set_remote_transport_params(reference->get_conn(reference),
                                                                  data, size);
    }

    void add_extension(int type, gnutls_ext_recv_func receive, gnutls_ext_send_func send) {
        gnutls_session_ext_register(
            tls_.get(), "test", type, GNUTLS_EXT_TLS, receive, send, nullptr, nullptr, nullptr,
            GNUTLS_EXT_FLAG_TLS | GNUTLS_EXT_FLAG_CLIENT_HELLO | GNUTLS_EXT_FLAG_EE);
    }

    void start_tls(unsigned role, int (*join_to_quic)(gnutls_session_t)) {
        gnutls_session_t tls = nullptr;
        ASSERT_EQ(gnutls_init(&tls, role | GNUTLS_NO_TICKETS | GNUTLS_NO_END_OF_EARLY_DATA), 0);
        tls_.reset(tls);
        gnutls_priority_set_direct(tls, "NORMAL:-VERS-ALL:+VERS-TLS1.3:%DISABLE_TLS13_COMPAT_MODE",
                                   nullptr);
        if (!manners_.sends_transport_parameters) {
            add_extension(NGTCP2_TLSEXT_QUIC_TRANSPORT_PARAMETERS_V1, take_parameters, nullptr);
        }
        if (manners_.has_long_hello) {
            add_extension(0x7a7a, nullptr, [](gnutls_session_t, gnutls_buffer_t out) {
                return gnutls_buffer_append_data(out, pattern(1200).data(), 1200);
            });
        }
        join_to_quic(tls);
        gnutls_credentials_set(tls, GNUTLS_CRD_CERTIFICATE, credentials_->handle.get());
        const gnutls_datum_t name = net::datum_of(manners_.protocol);
        if (name.size > 0) gnutls_alpn_set_protocols(tls, &name, 1, 0);
        gnutls_session_set_ptr(tls, &reference_);
        ngtcp2_conn_set_tls_native_handle(quic_.get(), tls);
    }

    ngtcp2_ssize write_packet(std::span<std::uint8_t> room, ngtcp2_tstamp time) {
        for (auto& [id, queue] : outgoing_) {
            const Bytes bytes = queue.next_unsent();
            if (bytes.empty()) continue;
            ngtcp2_ssize taken = -1;
            const ngtcp2_ssize size =
                ngtcp2_conn_write_stream(quic_.get(), nullptr, nullptr, room.data(), room.size(),
                                         &taken, 0, id, bytes.data(), bytes.size(), time);
            if (taken > 0) queue.mark_sent(static_cast<std::size_t>(taken));
            if (size > 0) return size;
        }
        if (datagrams_out_.empty()) {
            return ngtcp2_conn_write_pkt(quic_.get(), nullptr, nullptr, room.data(), room.size(),
                                         time);
        }
        const Bytes bytes = datagrams_out_.front();
        int taken = 0;
        const ngtcp2_ssize size =
            ngtcp2_conn_write_datagram(quic_.get(), nullptr, nullptr, room.data(), room.size(),
                                       &taken, 0, 0, bytes.data(), bytes.size(), time);
        if (taken != 0) datagrams_out_.pop();
        return size;
    }

    Manners manners_;
    net::UdpSocket socket_ = free_socket();
    net::Path path_;
    std::shared_ptr<const net::Credentials> credentials_ = std::make_shared<net::Credentials>();
    ngtcp2_crypto_conn_ref reference_{
        [](ngtcp2_crypto_conn_ref* reference) { return of(reference->user_data).quic_.get(); },
        this};
    net::Owned<gnutls_session_t> tls_{nullptr, gnutls_deinit};
    net::Owned<ngtcp2_conn*> quic_{nullptr, ngtcp2_conn_del};
    std::map<net::StreamId, net::StreamQueue> outgoing_;
    net::DatagramQueue datagrams_out_;
};

}  // namespace ambit::test
