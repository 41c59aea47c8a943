// The part of `UdpSocket` that moves many packets with one system call.
#include <netinet/udp.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "net/udp_socket.hpp"

namespace ambit::net {

struct UdpSocket::Calls {
    /// What a message header points to.
    struct Envelope {
        iovec payload{};
        alignas(cmsghdr) std::array<std::uint8_t, 64> control{};
    };
    std::vector<mmsghdr> headers;
    std::vector<Envelope> envelopes;
};

namespace {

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

void UdpSocket::forbid_fragments(const Descriptor& socket, const Address& address) {
    set_option(socket, IPPROTO_IP, IP_MTU_DISCOVER, IP_PMTUDISC_PROBE);
    if (address.is_v6()) set_option(socket, IPPROTO_IPV6, IPV6_MTU_DISCOVER, IPV6_PMTUDISC_PROBE);
}

void UdpSocket::ask_for_destinations(const Descriptor& socket, const Address& local) {
    set_option(socket, local.is_v6() ? IPPROTO_IPV6 : IPPROTO_IP,
               local.is_v6() ? IPV6_RECVPKTINFO : IP_PKTINFO, 1);
}

void UdpSocket::prepare_calls() {
    segmenting_ = set_option(descriptor_, SOL_UDP, UDP_SEGMENT, 0);
    calls_ = std::make_shared<Calls>();
    calls_->headers.resize(received_.size());
    calls_->envelopes.resize(received_.size());
}

std::span<const Packet> UdpSocket::receive() {
    auto& [headers, envelopes] = *calls_;
    for (std::size_t i = 0; i < headers.size(); ++i) {
        Calls::Envelope& envelope = envelopes[i];
        envelope.payload = {&inbox_[i * packet_bytes_received_max], packet_bytes_received_max};
        msghdr& header = headers[i].msg_hdr;
        header.msg_name = received_[i].path.remote.data();
        header.msg_namelen = sizeof(Address);
        header.msg_iov = &envelope.payload;
        header.msg_iovlen = 1;
        header.msg_control = envelope.control.data();
        header.msg_controllen = envelope.control.size();
    }
    const int result = recvmmsg(descriptor(), headers.data(), headers.size(), 0, nullptr);
    // A refusal is reported ahead of any packets that came before it.
    const bool refused = result < 0 && errno == ECONNREFUSED;
    const auto count = static_cast<std::size_t>(std::max(result, 0));
    refused_ |= refused;
    may_have_more_ = refused || count == headers.size();

    for (std::size_t i = 0; i < count; ++i) {
        msghdr& header = headers[i].msg_hdr;
        const bool whole = (header.msg_flags & MSG_TRUNC) == 0;
        received_[i].bytes = {&inbox_[i * packet_bytes_received_max],
                              whole ? headers[i].msg_len : 0};
        received_[i].path.local = local_;
        read_destination(header, received_[i].path.local);
    }
    return {received_.data(), count};
}

void UdpSocket::send_runs() {
    auto& [headers, envelopes] = *calls_;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
        Run& run = runs_[i];
        Calls::Envelope& envelope = envelopes[i];
        msghdr& header = headers[i].msg_hdr;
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
            append_control(header, SOL_UDP, UDP_SEGMENT,
                           static_cast<std::uint16_t>(run.segment_size));
        }
    }
    for (std::size_t done = 0; done < runs_.size();) {
        const int sent = sendmmsg(descriptor(), &headers[done], runs_.size() - done, 0);
        if (sent > 0) {
            done += static_cast<std::size_t>(sent);
            continue;
        }
        refused_ |= errno == ECONNREFUSED;
        // This is how a network device says that it cannot segment.
        if (errno == EIO) segmenting_ = false;
        ++done;
    }
}

}  // namespace ambit::net
