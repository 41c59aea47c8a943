// A connection in use: reading, timers and writing.
#include "net/connection.hpp"

#include <algorithm>

#include "base/prefetch.hpp"
#include "net/ngtcp2_values.hpp"

namespace ambit::net {
namespace {

/// The room that `LinkState` offers on the stream, and the limit for a sender that does not ask.
constexpr std::size_t stream_offered_bytes = std::size_t{1} << 20U;
constexpr std::size_t stream_held_bytes_max = std::size_t{16} << 20U;
/// No shorter than the longest silence that a server can be set to bear.
constexpr Time stall_max = std::chrono::seconds(60);
constexpr std::size_t progress_bytes_min = 4096;
/// A burst this long may have filled the sender's window, so it is acknowledged at once.
constexpr std::size_t burst_packets = 8;
/// The most that one client can make a server decrypt in one poll.
constexpr std::size_t share_packets = 256;
/// About the size of an `ngtcp2_conn`, which is opaque. To prefetch beyond it does no harm.
constexpr std::size_t quic_state_bytes = 9 << 10;
constexpr float loss_memory_datagrams = 16;
constexpr float heavy_loss_share = 0.2F;
/// At 50% loss a tick is offered an eighth of the room that is left.
constexpr float taper_per_loss = 16;

std::size_t room_left(std::size_t limit, std::size_t used) { return limit - std::min(limit, used); }

std::size_t window_to_offer(ngtcp2_conn* quic, float lost_share) {
    ngtcp2_conn_info path{};
    ngtcp2_conn_get_conn_info(quic, &path);
    const std::size_t left = room_left(path.cwnd, path.bytes_in_flight);
    // The window grows only when it is filled, so offer a packet more than it has.
    if (lost_share <= heavy_loss_share) return left == 0 ? 0 : left + packet_bytes_sent_max;
    // A full window opens only by probes whose intervals double, which under heavy loss takes many
    // seconds. Ever smaller frames leave room for each tick to ask for an acknowledgement.
    const auto part =
        static_cast<std::size_t>(static_cast<float>(left) / (taper_per_loss * lost_share));
    // Only datagrams that arrive can end this, so one of any size must be able to leave.
    return path.bytes_in_flight == 0 ? std::max(part, datagram_bytes_max) : part;
}

}  // namespace

void Connection::prefetch() const {
    constexpr std::size_t line_bytes = 64;
    const auto* state = reinterpret_cast<const char*>(quic_.get());
    for (std::size_t at = 0; state != nullptr && at < quic_state_bytes; at += line_bytes) {
        prefetch_line(state + at);
    }
    datagrams_.prefetch();
}

void Connection::read(const Packet& packet) {
    if (has_stopped()) return answer_straggler(packet);
    if (packet.bytes.empty()) return;
    if (++packets_since_flush_ >= burst_packets) {
        reply_now_ = true;
        if (packets_since_flush_ > share_packets && ngtcp2_conn_is_server(quic_.get()) != 0) return;
    }
    Path path = packet.path;
    const ngtcp2_path route = view_of(path);
    read_datagram_ = false;
    const int code = ngtcp2_conn_read_pkt(quic_.get(), &route, nullptr, packet.bytes.data(),
                                          packet.bytes.size(), to_nanoseconds(now()));
    if (code != 0) fail(code);
    if (may_probe_path(packet)) reply_now_ = true;
}

// A path challenge must be answered at once, and ngtcp2 does not say when one has come. A client's
// is padded to a full packet; a server's may be short, but travels alone.
bool Connection::may_probe_path(const Packet& packet) const {
    if (ngtcp2_conn_is_server(quic_.get()) == 0) return !read_datagram_;
    return packet.bytes.size() >= NGTCP2_MAX_UDP_PAYLOAD_SIZE || packet.path.remote != remote_;
}

bool Connection::is_urgent() const {
    return !confirmed_ || reply_now_ || ending_ || !datagrams_.empty() ||
           stream_.queue.held_bytes() > 0;
}

Time Connection::deadline() const {
    if (has_stopped()) return farewell_.due ? Time::zero() : farewell_.forget_at;
    const Time expiry = from_nanoseconds(ngtcp2_conn_get_expiry(quic_.get()));
    // Left to itself, ngtcp2 acknowledges within an eighth of a round trip, in a packet of its own.
    const Time due = is_urgent() ? expiry : std::max(expiry, last_sent_at_ + reply_delay_max);
    return web_ ? std::min(due, web_->deadline()) : due;
}

void Connection::move_to(Path path) {
    if (ending_) return;
    const ngtcp2_path route = view_of(path);
    if (ngtcp2_conn_initiate_immediate_migration(quic_.get(), &route, to_nanoseconds(now())) != 0) {
        close({Errc::network, "this machine's address has changed"});
    }
}

void Connection::note_datagram_fate(bool lost) {
    lost_share_ += ((lost ? 1.0F : 0.0F) - lost_share_) / loss_memory_datagrams;
    window_deadline_ = never;
}

// QUIC waits for as long as packets come, even if they never acknowledge any.
void Connection::watch_window() {
    const Time time = now();
    window_deadline_ = std::min(window_deadline_, time + stall_max);
    if (time >= window_deadline_) {
        close({Errc::timed_out, "nothing was acknowledged for 60 s"});
    }
}

// And for as long as the other end likes to withhold credit, or to dole it out.
void Connection::watch_stream(Time time) {
    const StreamQueue& queue = stream_.queue;
    if (queue.released_bytes() >= stream_goal_) {
        stream_goal_ = queue.released_bytes() + std::min(queue.held_bytes(), progress_bytes_min);
        stream_deadline_ = time + stall_max;
    } else if (time >= stream_deadline_) {
        close({Errc::timed_out, "the reliable stream was stalled for 60 s"});
    }
}

LinkState Connection::start_tick() {
    datagrams_.clear();
    if (ending_) return {.window_bytes = 0, .reliable_bytes = 0};
    const std::size_t window = window_to_offer(quic_.get(), lost_share_);
    if (window == 0) watch_window();
    return {.window_bytes =
                std::min(room_left(window, stream_.queue.unsent_bytes()), DatagramQueue::bytes_max),
            .reliable_bytes = room_left(stream_offered_bytes, stream_.queue.held_bytes())};
}

void Connection::send(Channel channel, Bytes bytes) {
    if (ending_) return;
    if (channel == Channel::datagram) {
        if (!opened_ || bytes.size() > datagram_bytes_max) return;
        const std::uint8_t prefix = web_ ? web_->datagram_prefix() : 0;
        datagrams_.push(bytes, web_ ? Bytes(&prefix, 1) : Bytes());
    } else if (bytes.size() <= room_left(stream_held_bytes_max, stream_.queue.held_bytes())) {
        stream_.queue.push(bytes);
    } else {
        close({Errc::rate_limited, "more than 16 MiB of reliable data is waiting to be sent"});
    }
}

void Connection::flush(UdpSocket& socket) {
    const ngtcp2_tstamp time = to_nanoseconds(now());
    if (!has_stopped() && ngtcp2_conn_get_expiry(quic_.get()) <= time) {
        if (const int code = ngtcp2_conn_handle_expiry(quic_.get(), time); code != 0) fail(code);
    }
    if (web_ && !has_stopped()) web_->advance();
    if (stream_.queue.held_bytes() > 0) watch_stream(from_nanoseconds(time));
    const bool closing_by_choice = farewell_.due && farewell_.packet.empty() &&
                                   farewell_.error.type == NGTCP2_CCERR_TYPE_APPLICATION;
    if (!has_stopped() || closing_by_choice) write_packets(socket, time);
    if (farewell_.due) write_farewell(socket, time);
    reply_now_ = false;
    packets_since_flush_ = 0;
}

void Connection::write_packets(UdpSocket& socket, ngtcp2_tstamp time) {
    stream_.is_blocked = false;
    if (web_) {
        for (OutgoingStream* stream : web_->own_streams()) stream->is_blocked = false;
    }
    // One burst, so that the pacer spaces ticks and not the datagrams of one frame.
    const std::size_t burst_bytes = ngtcp2_conn_get_send_quantum(quic_.get());
    for (std::size_t written = 0; written < burst_bytes;) {
        Path path;
        ngtcp2_path route = view_of(path);
        const ngtcp2_ssize size = write_packet(socket.next_packet(), &route, time);
        if (size < 0) return fail(static_cast<int>(size));
        if (size == 0) break;
        socket.commit(path, static_cast<std::size_t>(size));
        written += static_cast<std::size_t>(size);
        last_sent_at_ = from_nanoseconds(time);
    }
    ngtcp2_conn_update_pkt_tx_time(quic_.get(), time);
}

ngtcp2_ssize Connection::write_packet(std::span<std::uint8_t> room, ngtcp2_path* path,
                                      ngtcp2_tstamp time) {
    ngtcp2_conn* quic = quic_.get();
    ngtcp2_ssize result = NGTCP2_ERR_WRITE_MORE;
    while (result == NGTCP2_ERR_WRITE_MORE) {
        if (OutgoingStream* stream = next_stream(room.size())) {
            result = write_stream(*stream, room, path, time);
        } else if (!datagrams_.empty()) {
            const Bytes bytes = datagrams_.front();
            int taken = 0;
            result = ngtcp2_conn_write_datagram(quic, path, nullptr, room.data(), room.size(),
                                                &taken, NGTCP2_WRITE_DATAGRAM_FLAG_MORE, 0,
                                                bytes.data(), bytes.size(), time);
            if (taken != 0) datagrams_.pop();
        } else {
            result = ngtcp2_conn_write_pkt(quic, path, nullptr, room.data(), room.size(), time);
        }
    }
    return result;
}

OutgoingStream* Connection::next_stream(std::size_t room_bytes) {
    if (web_) {
        for (OutgoingStream* stream : web_->own_streams()) {
            if (stream->can_send()) return stream;
        }
    }
    // A short message goes first, since datagrams may build on it. A long one would delay them.
    const bool goes_first = datagrams_.empty() || stream_.queue.unsent_bytes() < room_bytes;
    return goes_first && stream_.can_send() ? &stream_ : nullptr;
}

ngtcp2_ssize Connection::write_stream(OutgoingStream& stream, std::span<std::uint8_t> room,
                                      ngtcp2_path* path, ngtcp2_tstamp time) {
    const Bytes bytes = stream.next();
    const std::uint32_t flags =
        NGTCP2_WRITE_STREAM_FLAG_MORE | (stream.ends_next() ? NGTCP2_WRITE_STREAM_FLAG_FIN : 0);
    ngtcp2_ssize taken = -1;
    const ngtcp2_ssize result =
        ngtcp2_conn_write_stream(quic_.get(), path, nullptr, room.data(), room.size(), &taken,
                                 flags, stream.id, bytes.data(), bytes.size(), time);
    if (taken >= 0) stream.mark_sent(static_cast<std::size_t>(taken));
    const bool is_gone =
        result == NGTCP2_ERR_STREAM_SHUT_WR || result == NGTCP2_ERR_STREAM_NOT_FOUND;
    if (is_gone) stream_ended(stream.id);
    // With no credit for the connection as a whole, ngtcp2 only writes nothing. Datagrams need
    // none.
    stream.is_blocked = is_gone || result == NGTCP2_ERR_STREAM_DATA_BLOCKED ||
                        (result == 0 && ngtcp2_conn_get_max_data_left(quic_.get()) == 0);
    return stream.is_blocked ? NGTCP2_ERR_WRITE_MORE : result;
}

}  // namespace ambit::net
