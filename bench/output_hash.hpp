// A fingerprint of one tick's output, to show that two passes sent the same bytes.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "ambit/server.hpp"

namespace ambit::bench {

/// The order of a connection's messages counts; the order of the connections does not.
inline std::uint64_t hash_of(const Server::Output& output) {
    constexpr std::uint64_t prime = 0x100000001b3U;
    std::uint64_t total = output.closings.size();
    std::uint64_t chain = 0;
    ConnectionId connection;
    for (const Outgoing& message : output.messages) {
        if (message.connection != connection) chain = message.connection.index + 1;
        connection = message.connection;
        const std::string_view text(reinterpret_cast<const char*>(message.bytes.data()),
                                    message.bytes.size());
        chain = (chain * prime ^ std::hash<std::string_view>{}(text)) * prime +
                static_cast<std::uint64_t>(message.channel);
        total += chain;
    }
    return total;
}

}  // namespace ambit::bench
