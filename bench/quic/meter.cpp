#include "meter.hpp"

#include <netinet/udp.h>
#include <sys/socket.h>

#include <atomic>
#include <cstring>
#include <span>

#include "ambit/server.hpp"
#include "swarm.hpp"

namespace ambit::bench {
namespace {

struct Flow {
    std::atomic<std::uint64_t> packets = 0, bytes = 0;
};

Flow flow_down, flow_up;
double replication_ms = 0, uncharged_ms = 0;
Tape::Exchange* recording = nullptr;

/// With segmentation offload, one message leaves as several packets.
std::size_t packets_in(mmsghdr& message) {
    msghdr& header = message.msg_hdr;
    for (cmsghdr* entry = CMSG_FIRSTHDR(&header); entry != nullptr;
         entry = CMSG_NXTHDR(&header, entry)) {
        if (entry->cmsg_level != SOL_UDP || entry->cmsg_type != UDP_SEGMENT) continue;
        std::uint16_t segment_bytes = 0;
        std::memcpy(&segment_bytes, CMSG_DATA(entry), sizeof(segment_bytes));
        return (message.msg_len + segment_bytes - 1) / segment_bytes;
    }
    return 1;
}

int count_into(Flow& flow, mmsghdr* messages, int result) {
    if (is_swarm_thread || result <= 0) return result;
    std::uint64_t packets = 0;
    std::uint64_t bytes = 0;
    for (mmsghdr& message : std::span(messages, static_cast<std::size_t>(result))) {
        packets += packets_in(message);
        bytes += message.msg_len;
    }
    flow.packets += packets;
    flow.bytes += bytes;
    return result;
}

Tape::Message size_of(ConnectionId connection, Bytes bytes) {
    return {connection.index, static_cast<std::uint32_t>(bytes.size())};
}

}  // namespace

Usage Usage::since(const Usage& earlier) const {
    return {replication_ms - earlier.replication_ms, transport_ms - earlier.transport_ms,
            packets_down - earlier.packets_down,     packets_up - earlier.packets_up,
            bytes_down - earlier.bytes_down,         bytes_up - earlier.bytes_up};
}

Usage server_usage() {
    return {replication_ms,    thread_cpu_ms() - replication_ms - uncharged_ms,
            flow_down.packets, flow_up.packets,
            flow_down.bytes,   flow_up.bytes};
}

void record_into(Tape::Exchange* exchange) { recording = exchange; }

Charge::~Charge() {
    (account_ == To::replication ? replication_ms : uncharged_ms) += thread_cpu_ms() - start_ms_;
}

// The build passes these four symbols to the linker's --wrap, and fails if one has changed.
#define AMBIT_WRAP(Result, name, symbol, ...)                  \
    Result real_##name(__VA_ARGS__) __asm__("__real_" symbol); \
    Result metered_##name(__VA_ARGS__) __asm__("__wrap_" symbol)

AMBIT_WRAP(int, send, "sendmmsg", int, mmsghdr*, unsigned, int);
AMBIT_WRAP(int, read, "recvmmsg", int, mmsghdr*, unsigned, int, timespec*);
AMBIT_WRAP(Server::Output, tick, AMBIT_TICK_SYMBOL, Server*, Time);
AMBIT_WRAP(void, receive, AMBIT_RECEIVE_SYMBOL, Server*, ConnectionId, Channel, Bytes, Time);

int metered_send(int socket, mmsghdr* messages, unsigned count, int flags) {
    return count_into(flow_down, messages, real_send(socket, messages, count, flags));
}

int metered_read(int socket, mmsghdr* messages, unsigned count, int flags, timespec* timeout) {
    return count_into(flow_up, messages, real_read(socket, messages, count, flags, timeout));
}

Server::Output metered_tick(Server* server, Time now) {
    const Server::Output output = [&] {
        const Charge charge(Charge::To::replication);
        return real_tick(server, now);
    }();
    if (recording == nullptr) return output;
    const Charge charge(Charge::To::nobody);
    for (const Outgoing& message : output.messages) {
        recording->down.push_back(size_of(message.connection, message.bytes));
    }
    return output;
}

void metered_receive(Server* server, ConnectionId connection, Channel channel, Bytes bytes,
                     Time now) {
    if (recording != nullptr) recording->up.push_back(size_of(connection, bytes));
    const Charge charge(Charge::To::replication);
    real_receive(server, connection, channel, bytes, now);
}

}  // namespace ambit::bench
