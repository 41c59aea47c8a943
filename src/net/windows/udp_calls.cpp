// The part of `UdpSocket` that moves packets, which on Windows takes a system call for each.
#include <array>
#include <cstring>

#include "net/udp_socket.hpp"

namespace ambit::net {

struct UdpSocket::Calls {
    LPFN_WSARECVMSG receive = nullptr;
};

namespace {

/// Where an IPv4 address lies in the IPv6 address that stands for it.
constexpr std::size_t mapped_v4_offset = 12;

/// A message header, and what it points to.
struct Envelope {
    Envelope(std::uint8_t* bytes, std::size_t size)
        : payload{static_cast<ULONG>(size), reinterpret_cast<char*>(bytes)} {}
    Envelope(const Envelope&) = delete;
    Envelope& operator=(const Envelope&) = delete;

    template <class T>
    void set_control(int level, int type, const T& value) {
        header.Control = {WSA_CMSG_SPACE(sizeof(T)), control.data()};
        auto* entry = reinterpret_cast<WSACMSGHDR*>(control.data());
        *entry = {WSA_CMSG_LEN(sizeof(T)), level, type};
        std::memcpy(WSA_CMSG_DATA(entry), &value, sizeof(T));
    }

    WSABUF payload;
    alignas(WSACMSGHDR) std::array<char, 128> control{};
    WSAMSG header{nullptr, 0, &payload, 1, {}, 0};
};

// An IPv6 socket tells and takes the addresses of its IPv4 packets in IPv4's form.
void read_destination(WSAMSG& header, Address& local) {
    for (WSACMSGHDR* entry = WSA_CMSG_FIRSTHDR(&header); entry != nullptr;
         entry = WSA_CMSG_NXTHDR(&header, entry)) {
        if (entry->cmsg_level == IPPROTO_IPV6 && entry->cmsg_type == IPV6_PKTINFO) {
            local.set_ip(reinterpret_cast<const IN6_PKTINFO*>(WSA_CMSG_DATA(entry))->ipi6_addr);
        } else if (entry->cmsg_level == IPPROTO_IP && entry->cmsg_type == IP_PKTINFO) {
            const in_addr ip = reinterpret_cast<const IN_PKTINFO*>(WSA_CMSG_DATA(entry))->ipi_addr;
            in6_addr mapped{};
            std::memset(&mapped.s6_addr[mapped_v4_offset - 2], 0xff, 2);
            std::memcpy(&mapped.s6_addr[mapped_v4_offset], &ip, sizeof(ip));
            local.is_v6() ? local.set_ip(mapped) : local.set_ip(ip);
        }
    }
}

void write_source(Envelope& envelope, const Address& local) {
    if (local.is_v6() && !IN6_IS_ADDR_V4MAPPED(&local.v6()))
        return envelope.set_control(IPPROTO_IPV6, IPV6_PKTINFO, IN6_PKTINFO{local.v6(), 0});
    IN_PKTINFO source{};
    if (local.is_v6()) {
        std::memcpy(&source.ipi_addr, &local.v6().s6_addr[mapped_v4_offset], sizeof(in_addr));
    } else {
        source.ipi_addr = local.v4();
    }
    envelope.set_control(IPPROTO_IP, IP_PKTINFO, source);
}

bool is_refusal(int error) { return error == WSAECONNRESET || error == WSAECONNREFUSED; }

}  // namespace

void UdpSocket::forbid_fragments(const Descriptor& socket, const Address& address) {
    set_option(socket, IPPROTO_IP, IP_DONTFRAGMENT, 1);
    if (address.is_v6()) set_option(socket, IPPROTO_IPV6, IPV6_DONTFRAG, 1);
}

void UdpSocket::ask_for_destinations(const Descriptor& socket, const Address& local) {
    set_option(socket, IPPROTO_IP, IP_PKTINFO, 1);
    if (local.is_v6()) set_option(socket, IPPROTO_IPV6, IPV6_PKTINFO, 1);
}

void UdpSocket::prepare_calls() {
    calls_ = std::make_shared<Calls>();
    GUID name = WSAID_WSARECVMSG;
    DWORD size = 0;
    if (WSAIoctl(descriptor(), SIO_GET_EXTENSION_FUNCTION_POINTER, &name, sizeof(name),
                 static_cast<void*>(&calls_->receive), sizeof(calls_->receive), &size, nullptr,
                 nullptr) != 0) {
        abort_with({Errc::network, "this system lacks WSARecvMsg: " + last_error_text()});
    }
}

std::span<const Packet> UdpSocket::receive() {
    std::size_t count = 0;
    may_have_more_ = true;
    for (std::size_t call = 0; call < received_.size() && may_have_more_; ++call) {
        Packet& packet = received_[count];
        packet.path = {local_, {}};
        std::uint8_t* room = &inbox_[count * packet_bytes_received_max];
        Envelope envelope(room, packet_bytes_received_max);
        envelope.header.name = packet.path.remote.data();
        envelope.header.namelen = sizeof(Address);
        envelope.header.Control = {static_cast<ULONG>(envelope.control.size()),
                                   envelope.control.data()};
        DWORD size = 0;
        const bool whole =
            calls_->receive(descriptor(), &envelope.header, &size, nullptr, nullptr) == 0;
        const int error = whole ? 0 : WSAGetLastError();
        if (whole || error == WSAEMSGSIZE) {
            packet.bytes = {room, whole ? size : 0};
            if (whole) read_destination(envelope.header, packet.path.local);
            ++count;
        } else {
            // The fate of a packet that was sent is reported in place of one that is waiting.
            refused_ |= connected_ && is_refusal(error);
            may_have_more_ = is_refusal(error) || error == WSAENETRESET;
        }
    }
    return {received_.data(), count};
}

void UdpSocket::send_runs() {
    for (Run& run : runs_) {
        Envelope envelope(&outbox_[run.offset], run.size);
        if (!connected_) {
            envelope.header.name = run.path.remote.data();
            envelope.header.namelen = run.path.remote.size();
        }
        if (local_.is_wildcard()) write_source(envelope, run.path.local);
        DWORD size = 0;
        if (WSASendMsg(descriptor(), &envelope.header, 0, &size, nullptr, nullptr) != 0)
            refused_ |= connected_ && is_refusal(WSAGetLastError());
    }
}

}  // namespace ambit::net
