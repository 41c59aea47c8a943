#include "net/udp_socket.hpp"

#include <fcntl.h>
#include <netinet/udp.h>

#include <algorithm>
#include <cstring>

namespace ambit::net {
namespace {

constexpr std::size_t server_batch_packets = 64;
constexpr std::size_t client_batch_packets = 8;
/// A server reads nothing while it ticks, so its buffer must hold a packet from every client.
constexpr int server_buffer_bytes = 8 << 20;
constexpr int client_buffer_bytes = 1 << 20;
/// Keeps a run within the kernel's 64 segments and 64 KiB.
constexpr std::size_t run_packets_max = 48;

Descriptor open_socket(const Address& address, int buffer_bytes) {
    Descriptor socket(
        ::socket(address.data()->sa_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    if (!socket) return socket;
    // The system may grant less, which costs only packets in a burst.
    set_option(socket, SOL_SOCKET, SO_RCVBUF, buffer_bytes);
    set_option(socket, SOL_SOCKET, SO_SNDBUF, buffer_bytes);
    // QUIC forbids fragments.
    set_option(socket, IPPROTO_IP, IP_MTU_DISCOVER, IP_PMTUDISC_PROBE);
    if (address.is_v6()) {
        set_option(socket, IPPROTO_IPV6, IPV6_MTU_DISCOVER, IPV6_PMTUDISC_PROBE);
        set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    }
    return socket;
}

Error cannot_reach(const Address& remote) {
    const std::string cause = errno_text();
    return {Errc::network, "cannot open a socket to " + remote.text() + ": " + cause};
}

template <class T>
void append_control(msghdr& header, int level, int type, const T& value) {
    auto* entry = reinterpret_cast<cmsghdr*>(static_cast<std::uint8_t*>(header.msg_control) +
                                             header.msg_controllen);
    entry->cmsg_level = level;
    entry->cmsg_type = type;
    entry->cmsg_len = CMSG_LEN(sizeof(T));
    std::memcpy(CMSG_DATA(entry), &value, sizeof(T));
    header.msg_controllen += CMSG_SPACE(sizeof(T));
}

template <class T>
T control_value(const cmsghdr* entry) {
    T value{};
    std::memcpy(&value, CMSG_DATA(entry), sizeof(T));
    return value;
}

void read_destination(msghdr& header, Address& local) {
    for (cmsghdr* entry = CMSG_FIRSTHDR(&header); entry != nullptr;
         entry = CMSG_NXTHDR(&header, entry)) {
        if (entry->cmsg_level == IPPROTO_IP && entry->cmsg_type == IP_PKTINFO) {
            local.set_ip(control_value<in_pktinfo>(entry).ipi_addr);
        } else if (entry->cmsg_level == IPPROTO_IPV6 && entry->cmsg_type == IPV6_PKTINFO) {
            local.set_ip(control_value<in6_pktinfo>(entry).ipi6_addr);
        }
    }
}

void write_source(msghdr& header, const Address& local) {
    if (local.is_v6()) {
        append_control(header, IPPROTO_IPV6, IPV6_PKTINFO, in6_pktinfo{local.v6(), 0});
    } else {
        append_control(header, IPPROTO_IP, IP_PKTINFO, in_pktinfo{0, local.v4(), {}});
    }
}

}  // namespace

Result<UdpSocket> UdpSocket::listen(const Address& local) {
    Descriptor socket = open_socket(local, server_buffer_bytes);
    if (!socket || bind(socket.get(), local.data(), local.size()) != 0) {
        const std::string cause =
            errno == EADDRINUSE ? "the port is in use; stop what holds it, or set another `port`"
                                : errno_text();
        return Error{Errc::network, "cannot listen on " + local.text() + ": " + cause};
    }
    // A machine with several addresses must answer from the one that the client wrote to.
    if (local.is_wildcard()) {
        set_option(socket, local.is_v6() ? IPPROTO_IPV6 : IPPROTO_IP,
                   local.is_v6() ? IPV6_RECVPKTINFO : IP_PKTINFO, 1);
    }
    return UdpSocket(std::move(socket), false, server_batch_packets);
}

Result<UdpSocket> UdpSocket::connect(const Address& remote) {
    Descriptor socket = open_socket(remote, client_buffer_bytes);
    if (!socket || ::connect(socket.get(), remote.data(), remote.size()) != 0) {
        return cannot_reach(remote);
    }
    return UdpSocket(std::move(socket), true, client_batch_packets);
}

Status UdpSocket::reconnect(const Address& remote) {
    // A socket keeps its address for as long as it is connected to anyone.
    const sockaddr nobody{AF_UNSPEC, {}};
    if (::connect(descriptor(), &nobody, sizeof(nobody)) != 0 ||
        ::connect(descriptor(), remote.data(), remote.size()) != 0) {
        return cannot_reach(remote);
    }
    read_local_address();
    return {};
}

Result<UdpSocket> UdpSocket::duplicate() const {
    Descriptor copy(fcntl(descriptor(), F_DUPFD_CLOEXEC, 0));
    if (!copy) return Error{Errc::network, "cannot share a socket with a thread: " + errno_text()};
    return UdpSocket(std::move(copy), connected_, headers_.size());
}

UdpSocket::UdpSocket(Descriptor descriptor, bool connected, std::size_t batch_packets)
    : descriptor_(std::move(descriptor)),
      connected_(connected),
      segmenting_(set_option(descriptor_, SOL_UDP, UDP_SEGMENT, 0)),
      headers_(batch_packets),
      envelopes_(batch_packets),
      inbox_(batch_packets * packet_bytes_received_max),
      received_(batch_packets),
      outbox_(batch_packets * packet_bytes_sent_max) {
    runs_.reserve(batch_packets);
    read_local_address();
}

void UdpSocket::read_local_address() {
    socklen_t size = sizeof(local_);
    getsockname(descriptor_.get(), local_.data(), &size);
}

std::span<const Packet> UdpSocket::receive() {
    for (std::size_t i = 0; i < headers_.size(); ++i) {
        Envelope& envelope = envelopes_[i];
        envelope.payload = {&inbox_[i * packet_bytes_received_max], packet_bytes_received_max};
        msghdr& header = headers_[i].msg_hdr;
        header.msg_name = received_[i].path.remote.data();
        header.msg_namelen = sizeof(Address);
        header.msg_iov = &envelope.payload;
        header.msg_iovlen = 1;
        header.msg_control = envelope.control.data();
        header.msg_controllen = envelope.control.size();
    }
    const int result = recvmmsg(descriptor(), headers_.data(), headers_.size(), 0, nullptr);
    // A refusal is reported ahead of any packets that came before it.
    const bool refused = result < 0 && errno == ECONNREFUSED;
    const auto count = static_cast<std::size_t>(std::max(result, 0));
    refused_ |= refused;
    may_have_more_ = refused || count == headers_.size();

    for (std::size_t i = 0; i < count; ++i) {
        msghdr& header = headers_[i].msg_hdr;
        const bool whole = (header.msg_flags & MSG_TRUNC) == 0;
        received_[i].bytes = {&inbox_[i * packet_bytes_received_max],
                              whole ? headers_[i].msg_len : 0};
        received_[i].path.local = local_;
        read_destination(header, received_[i].path.local);
    }
    return {received_.data(), count};
}

std::span<std::uint8_t> UdpSocket::next_packet() {
    if (runs_.size() == headers_.size() || outbox_used_ + packet_bytes_sent_max > outbox_.size()) {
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

void UdpSocket::describe(Run& run, Envelope& envelope, msghdr& header) {
    envelope.payload = {&outbox_[run.offset], run.size};
    header = {};
    header.msg_iov = &envelope.payload;
    header.msg_iovlen = 1;
    header.msg_control = envelope.control.data();
    if (!connected_) {
        header.msg_name = run.path.remote.data();
        header.msg_namelen = run.path.remote.size();
    }
    if (local_.is_wildcard()) write_source(header, run.path.local);
    if (run.size > run.segment_size) {
        append_control(header, SOL_UDP, UDP_SEGMENT, static_cast<std::uint16_t>(run.segment_size));
    }
}

void UdpSocket::flush() {
    for (std::size_t i = 0; i < runs_.size(); ++i) {
        describe(runs_[i], envelopes_[i], headers_[i].msg_hdr);
    }
    for (std::size_t done = 0; done < runs_.size();) {
        const int sent = sendmmsg(descriptor(), &headers_[done], runs_.size() - done, 0);
        if (sent > 0) {
            done += static_cast<std::size_t>(sent);
            continue;
        }
        refused_ |= errno == ECONNREFUSED;
        // This is how a network device says that it cannot segment.
        if (errno == EIO) segmenting_ = false;
        ++done;
    }
    runs_.clear();
    outbox_used_ = 0;
}

}  // namespace ambit::net
