// Everything that reaches the server from its clients before one tick.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ambit/transport.hpp"

namespace ambit::bench {

class Uplink {
public:
    struct Message {
        std::uint32_t client = 0;
        std::uint32_t offset = 0;
        std::uint32_t size = 0;
        Channel channel = Channel::datagram;
    };

    void add(std::uint32_t client, const Outgoing& outgoing) {
        messages_.push_back({client, static_cast<std::uint32_t>(bytes_.size()),
                             static_cast<std::uint32_t>(outgoing.bytes.size()), outgoing.channel});
        bytes_.insert(bytes_.end(), outgoing.bytes.begin(), outgoing.bytes.end());
    }
    std::span<const Message> messages() const { return messages_; }
    Bytes bytes(const Message& message) const {
        return Bytes(bytes_).subspan(message.offset, message.size);
    }

private:
    std::vector<Message> messages_;
    std::vector<std::uint8_t> bytes_;
};

}  // namespace ambit::bench
