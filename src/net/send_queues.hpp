// What a connection holds until QUIC has room for it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <list>
#include <vector>

#include "ambit/types.hpp"

namespace ambit::net {

/// Datagrams that wait for the pacer or the congestion window.
class DatagramQueue {
public:
    static constexpr std::size_t bytes_max = std::size_t{512} << 10U;

    /// Drops the datagram if it is empty or the queue is full. `prefix` goes in front of it.
    void push(Bytes datagram, Bytes prefix = {});
    bool empty() const { return next_ == ends_.size(); }
    Bytes front() const;
    void pop();
    void clear();
    void prefetch() const;

private:
    std::vector<std::uint8_t> bytes_;
    std::vector<std::size_t> ends_;
    std::size_t next_ = 0;
};

/// The reliable stream's bytes until they are acknowledged. They never move, since QUIC reads them
/// again to repair a loss.
class StreamQueue {
public:
    void push(Bytes bytes);
    /// The next unsent bytes that lie together; empty when all are sent.
    Bytes next_unsent() const;
    void mark_sent(std::size_t size);
    /// The oldest `size` bytes have arrived.
    void release(std::size_t size);

    std::uint64_t sent_bytes() const { return sent_; }
    std::uint64_t released_bytes() const { return released_; }
    std::size_t unsent_bytes() const { return end_ - sent_; }
    std::size_t held_bytes() const { return end_ - released_; }

private:
    static constexpr std::size_t block_bytes = 4096;
    using Block = std::array<std::uint8_t, block_bytes>;

    std::list<Block> blocks_;
    /// The block that holds the byte at `sent_`, while some are unsent.
    std::list<Block>::const_iterator sending_;
    // Offsets in the whole stream.
    std::uint64_t released_ = 0;
    std::uint64_t sent_ = 0;
    std::uint64_t end_ = 0;
};

using StreamId = std::int64_t;
inline constexpr StreamId no_stream = -1;

/// The sending half of a QUIC stream.
class OutgoingStream {
public:
    /// No more will be pushed, and the stream ends after what is queued.
    void finish() { end_due_ = true; }

    bool can_send() const {
        return id != no_stream && !is_blocked && (!next().empty() || ends_next());
    }
    /// What to offer QUIC now, and whether the stream ends with it.
    Bytes next() const;
    bool ends_next() const { return end_due_ && next().size() == queue.unsent_bytes(); }
    void mark_sent(std::size_t size);

    /// Nothing leaves until there is one.
    StreamId id = no_stream;
    StreamQueue queue;
    /// Bytes from this offset on wait, whatever QUIC's own flow control allows.
    std::uint64_t limit = std::numeric_limits<std::uint64_t>::max();
    /// QUIC will take no more of it in this flush.
    bool is_blocked = false;

private:
    bool end_due_ = false;
};

}  // namespace ambit::net
