#include "net/udp_socket.hpp"

#include <algorithm>

namespace ambit::net {
namespace {

constexpr std::size_t server_batch_packets = 64;
constexpr std::size_t client_batch_packets = 8;
/// A server reads nothing while it ticks, so its buffer must hold a packet from every client.
constexpr int server_buffer_bytes = 8 << 20;
constexpr int client_buffer_bytes = 1 << 20;
/// Keeps a run within the kernel's 64 segments and 64 KiB.
constexpr std::size_t run_packets_max = 48;

Error cannot_reach(const Address& remote) {
    const std::string cause = last_error_text();
    return {Errc::network, "cannot open a socket to " + remote.text() + ": " + cause};
}

}  // namespace

Descriptor UdpSocket::open(const Address& address, int buffer_bytes) {
    Descriptor socket = open_socket(address.data()->sa_family, SOCK_DGRAM);
    if (!socket) return socket;
    // The system may grant less, which costs only packets in a burst.
    set_option(socket, SOL_SOCKET, SO_RCVBUF, buffer_bytes);
    set_option(socket, SOL_SOCKET, SO_SNDBUF, buffer_bytes);
    if (address.is_v6()) set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    forbid_fragments(socket, address);
    return socket;
}

Result<UdpSocket> UdpSocket::listen(const Address& local) {
    Descriptor socket = open(local, server_buffer_bytes);
    if (!socket || bind(socket.get(), local.data(), local.size()) != 0) {
        const std::string cause =
            last_error() == std::errc::address_in_use
                ? "the port is in use; stop what holds it, or set another `port`"
                : last_error_text();
        return Error{Errc::network, "cannot listen on " + local.text() + ": " + cause};
    }
    // A machine with several addresses must answer from the one that the client wrote to.
    if (local.is_wildcard()) ask_for_destinations(socket, local);
    return UdpSocket(std::move(socket), false, server_batch_packets);
}

Result<UdpSocket> UdpSocket::connect(const Address& remote) {
    Descriptor socket = open(remote, client_buffer_bytes);
    if (!socket || ::connect(socket.get(), remote.data(), remote.size()) != 0) {
        return cannot_reach(remote);
    }
    return UdpSocket(std::move(socket), true, client_batch_packets);
}

Status UdpSocket::reconnect(const Address& remote) {
    // A socket keeps its address for as long as it is connected to anyone.
    if (!disconnect_socket(descriptor_) ||
        ::connect(descriptor(), remote.data(), remote.size()) != 0) {
        return cannot_reach(remote);
    }
    read_local_address();
    return {};
}

Result<UdpSocket> UdpSocket::duplicate() const {
    Descriptor copy = duplicate_socket(descriptor_);
    if (!copy)
        return Error{Errc::network, "cannot share a socket with a thread: " + last_error_text()};
    return UdpSocket(std::move(copy), connected_, received_.size());
}

UdpSocket::UdpSocket(Descriptor descriptor, bool connected, std::size_t batch_packets)
    : descriptor_(std::move(descriptor)),
      connected_(connected),
      inbox_(batch_packets * packet_bytes_received_max),
      received_(batch_packets),
      outbox_(batch_packets * packet_bytes_sent_max) {
    runs_.reserve(batch_packets);
    read_local_address();
    prepare_calls();
}

void UdpSocket::read_local_address() {
    socklen_t size = sizeof(local_);
    getsockname(descriptor_.get(), local_.data(), &size);
}

std::span<std::uint8_t> UdpSocket::next_packet() {
    if (runs_.size() == received_.size() || outbox_used_ + packet_bytes_sent_max > outbox_.size()) {
        flush();
    }
    return {&outbox_[outbox_used_], packet_bytes_sent_max};
}

bool UdpSocket::extends_last_run(const Path& path, std::size_t size) const {
    if (!segmenting_ || runs_.empty()) return false;
    const Run& run = runs_.back();
    return run.path == path && size <= run.segment_size && run.size % run.segment_size == 0 &&
           run.size / run.segment_size < run_packets_max;
}

void UdpSocket::commit(const Path& path, std::size_t size) {
    if (size == 0) return;
    if (extends_last_run(path, size)) {
        runs_.back().size += size;
    } else {
        runs_.push_back({path, outbox_used_, size, size});
    }
    outbox_used_ += size;
}

void UdpSocket::send(const Path& path, Bytes packet) {
    const std::span<std::uint8_t> room = next_packet();
    if (packet.size() > room.size()) return;
    std::ranges::copy(packet, room.begin());
    commit(path, packet.size());
}

void UdpSocket::flush() {
    send_runs();
    runs_.clear();
    outbox_used_ = 0;
}

}  // namespace ambit::net
