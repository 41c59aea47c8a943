#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "ambit/types.hpp"
#include "net/address.hpp"
#include "net/descriptor.hpp"

namespace ambit::net {

/// The largest UDP payload that is sent: what every QUIC path must carry.
inline constexpr std::size_t packet_bytes_sent_max = 1200;
/// The largest that is read: what Ethernet carries.
inline constexpr std::size_t packet_bytes_received_max = 1472;

struct Packet {
    Path path;
    Bytes bytes;
};

/// A non-blocking UDP socket that reads and writes packets in batches.
class UdpSocket {
public:
    static Result<UdpSocket> listen(const Address& local);
    static Result<UdpSocket> connect(const Address& remote);
    /// Connects it anew, from the address that now leads to `remote`, which must be of the same
    /// family, and on Linux from a new port. The descriptor stays, since an event loop may be
    /// watching it.
    Status reconnect(const Address& remote);
    /// The same socket with buffers of its own, by which another thread can send.
    Result<UdpSocket> duplicate() const;

    const Address& local() const { return local_; }
    int descriptor() const { return descriptor_.get(); }

    /// One batch of waiting packets, valid until the next call. An oversized one reads as empty.
    std::span<const Packet> receive();
    /// Whether the last batch was full, so that more may be waiting.
    bool may_have_more() const { return may_have_more_; }
    /// Whether the other machine has answered, since the last call, that nothing listens on its
    /// port.
    bool take_refusal() { return std::exchange(refused_, false); }

    /// Where to write the next packet, which `commit` then queues.
    std::span<std::uint8_t> next_packet();
    void commit(const Path& path, std::size_t size);
    void send(const Path& path, Bytes packet);
    /// Sends what is queued. What the kernel has no room for is lost, as on any network.
    void flush();

private:
    /// Adjacent packets on one path, all but the last of one size: the kernel takes them as one.
    struct Run {
        Path path;
        std::size_t offset = 0;
        std::size_t size = 0;
        std::size_t segment_size = 0;
    };
    /// What the system calls keep between batches.
    struct Calls;

    static Descriptor open(const Address& address, int buffer_bytes);
    UdpSocket(Descriptor descriptor, bool connected, std::size_t batch_packets);
    void read_local_address();
    bool extends_last_run(const Path& path, std::size_t size) const;

    // These and `receive` are in each system's `udp_calls.cpp`.
    /// As QUIC demands.
    static void forbid_fragments(const Descriptor& socket, const Address& address);
    static void ask_for_destinations(const Descriptor& socket, const Address& local);
    void prepare_calls();
    void send_runs();

    Descriptor descriptor_;
    Address local_;
    bool connected_;
    bool segmenting_ = false;
    bool may_have_more_ = false;
    bool refused_ = false;

    std::shared_ptr<Calls> calls_;
    std::vector<std::uint8_t> inbox_;
    std::vector<Packet> received_;
    std::vector<std::uint8_t> outbox_;
    std::size_t outbox_used_ = 0;
    std::vector<Run> runs_;
};

}  // namespace ambit::net
