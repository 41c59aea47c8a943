#pragma once

#include <ngtcp2/ngtcp2_crypto.h>
#include <ngtcp2/ngtcp2_crypto_gnutls.h>

#include <map>

#include "net/gnutls_objects.hpp"
#include "net/loopback.hpp"
#include "net/ngtcp2_values.hpp"

namespace ambit::test {

/// A QUIC client that sends what a test tells it to, on any stream and under any protocol's name.
/// Like a browser it sends no keep-alive, and its connection id is as long as QUIC allows.
class BareQuicClient {
public:
    explicit BareQuicClient(std::uint16_t port, std::string_view protocol = "h3",
                            std::uint64_t datagram_frame_bytes = 65'536)
        : path_{socket_.local(), net::resolve("127.0.0.1", port)->front()} {
        start_quic(datagram_frame_bytes);
        start_tls(protocol);
    }

    bool is_connected() const { return ngtcp2_conn_get_handshake_completed(quic_.get()) != 0; }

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
        const ngtcp2_path route = net::view_of(path_);
        for (const net::Packet& packet : socket_.receive()) {
            if (ngtcp2_conn_read_pkt(quic_.get(), &route, nullptr, packet.bytes.data(),
                                     packet.bytes.size(), time) == NGTCP2_ERR_DRAINING) {
                close_code = ngtcp2_conn_get_ccerr(quic_.get())->error_code;
            }
        }
        if (close_code || ngtcp2_conn_handle_expiry(quic_.get(), time) != 0) return;
        for (ngtcp2_ssize size = 0; (size = write_packet(socket_.next_packet(), time)) > 0;) {
            socket_.commit(path_, static_cast<std::size_t>(size));
        }
        ngtcp2_conn_update_pkt_tx_time(quic_.get(), time);
        socket_.flush();
    }

    std::map<net::StreamId, Buffer> streams;
    std::map<net::StreamId, bool> has_ended;
    std::vector<Buffer> datagrams;
    std::optional<std::uint64_t> close_code;

private:
    static BareQuicClient& of(void* self) { return *static_cast<BareQuicClient*>(self); }

    static ngtcp2_callbacks callbacks() {
        ngtcp2_callbacks table{};
        table.client_initial = ngtcp2_crypto_client_initial_cb;
        table.recv_retry = ngtcp2_crypto_recv_retry_cb;
        table.recv_crypto_data = ngtcp2_crypto_recv_crypto_data_cb;
        table.encrypt = ngtcp2_crypto_encrypt_cb;
        table.decrypt = ngtcp2_crypto_decrypt_cb;
        table.hp_mask = ngtcp2_crypto_hp_mask_cb;
        table.update_key = ngtcp2_crypto_update_key_cb;
        table.delete_crypto_aead_ctx = ngtcp2_crypto_delete_crypto_aead_ctx_cb;
        table.delete_crypto_cipher_ctx = ngtcp2_crypto_delete_crypto_cipher_ctx_cb;
        table.get_path_challenge_data = ngtcp2_crypto_get_path_challenge_data_cb;
        table.rand = [](std::uint8_t* data, std::size_t size, const ngtcp2_rand_ctx*) {
            net::fill_random({data, size});
        };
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

    void start_quic(std::uint64_t datagram_frame_bytes) {
        ngtcp2_settings settings;
        ngtcp2_settings_default(&settings);
        settings.initial_ts = net::to_nanoseconds(net::now());
        settings.no_pmtud = 1;
        ngtcp2_transport_params offered;
        ngtcp2_transport_params_default(&offered);
        offered.initial_max_streams_uni = 3;
        offered.initial_max_data = offered.initial_max_stream_data_uni =
            offered.initial_max_stream_data_bidi_local = 1U << 30U;
        offered.max_datagram_frame_size = datagram_frame_bytes;
        const ngtcp2_cid remote_id = longest_id();
        const ngtcp2_cid local_id = longest_id();
        const ngtcp2_path route = net::view_of(path_);
        const ngtcp2_callbacks table = callbacks();
        ngtcp2_conn* quic = nullptr;
        ASSERT_EQ(ngtcp2_conn_client_new(&quic, &remote_id, &local_id, &route, NGTCP2_PROTO_VER_V1,
                                         &table, &settings, &offered, nullptr, this),
                  0);
        quic_.reset(quic);
    }

    void start_tls(std::string_view protocol) {
        gnutls_session_t tls = nullptr;
        ASSERT_EQ(gnutls_init(&tls, GNUTLS_CLIENT | GNUTLS_NO_END_OF_EARLY_DATA), 0);
        tls_.reset(tls);
        gnutls_priority_set_direct(tls, "NORMAL:-VERS-ALL:+VERS-TLS1.3:%DISABLE_TLS13_COMPAT_MODE",
                                   nullptr);
        ngtcp2_crypto_gnutls_configure_client_session(tls);
        gnutls_credentials_set(tls, GNUTLS_CRD_CERTIFICATE, credentials_.handle.get());
        const gnutls_datum_t name = net::datum_of(protocol);
        gnutls_alpn_set_protocols(tls, &name, 1, 0);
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
            if (size >= 0) return size;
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

    net::UdpSocket socket_ = free_socket();
    net::Path path_;
    net::Credentials credentials_;
    ngtcp2_crypto_conn_ref reference_{
        [](ngtcp2_crypto_conn_ref* reference) { return of(reference->user_data).quic_.get(); },
        this};
    net::Owned<gnutls_session_t> tls_{nullptr, gnutls_deinit};
    net::Owned<ngtcp2_conn*> quic_{nullptr, ngtcp2_conn_del};
    std::map<net::StreamId, net::StreamQueue> outgoing_;
    net::DatagramQueue datagrams_out_;
};

}  // namespace ambit::test
