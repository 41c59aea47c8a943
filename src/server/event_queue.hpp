#pragma once

#include <optional>
#include <utility>

#include "ambit/server.hpp"
#include "base/fifo.hpp"
#include "server/limits.hpp"

namespace ambit::server {

class EventQueue {
public:
    void push(ServerEvent event) {
        if (events_.size() == events_max) events_.pop();
        events_.push(std::move(event));
    }
    /// For events that a client can cause at will.
    void push_if_room(ServerEvent event) {
        if (events_.size() < client_caused_events_max) events_.push(std::move(event));
    }

    std::optional<ServerEvent> next() {
        if (events_.empty()) return std::nullopt;
        ServerEvent event = std::move(events_.front());
        events_.pop();
        return event;
    }

private:
    Fifo<ServerEvent> events_;
};

}  // namespace ambit::server
