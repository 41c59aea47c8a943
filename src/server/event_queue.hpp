#pragma once

#include <optional>
#include <utility>

#include "ambit/server.hpp"
#include "base/backlog.hpp"
#include "interest/view.hpp"
#include "server/limits.hpp"

namespace ambit::server {

class EventQueue {
public:
    void push(ServerEvent event) { events_.push({}, std::move(event)); }
    /// For refusals and denials, which a client can cause at will.
    void push_if_room(ServerEvent event) {
        if (refusals_ == refusals_max) return;
        ++refusals_;
        events_.push({.refusal = true}, std::move(event));
    }
    void push(EntityId player, const interest::Transition& change) {
        events_.push(
            {player, change.entity, change.class_id,
             change.entered ? ServerEvent::Kind::stream_in : ServerEvent::Kind::stream_out});
    }

    std::optional<ServerEvent> next() {
        std::optional<ServerEvent> event;
        if (events_.empty()) return event;
        if (ServerEvent* whole = events_.oldest_whole()) {
            event = std::move(*whole);
        } else {
            const Brief& brief = events_.oldest();
            event.emplace().kind = brief.kind;
            event->player = brief.player;
            event->entity = brief.entity;
            event->class_id = brief.class_id;
        }
        pop();
        return event;
    }

    /// Drops the excess of what the game has had a whole tick to read.
    void end_tick() {
        while (events_.overflows()) pop();
        events_.offer();
    }

private:
    struct Brief {
        EntityId player{}, entity{};
        ClassId class_id{};
        ServerEvent::Kind kind{};
        bool refusal = false;
    };

    void pop() {
        if (events_.oldest().refusal) --refusals_;
        events_.pop();
    }

    Backlog<Brief, ServerEvent> events_;
    std::size_t refusals_ = 0;
};

}  // namespace ambit::server
