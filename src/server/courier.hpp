// Turns what waits for one client, besides its frames, into messages: bulletins, letters and large
// fields. Each is read only when the outbox has room.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "protocol/notes.hpp"
#include "server/large_sender.hpp"
#include "server/remembered.hpp"
#include "server/session.hpp"

namespace ambit::server {

class Courier {
public:
    /// One client's turn in one tick.
    struct Round {
        Session& session;
        const StreamState& stream;
        const TickContext& context;
        Workspace& workspace;
    };

    explicit Courier(bool has_large_fields) : has_large_fields_(has_large_fields) {}

    void prefetch() const {
        large_.prefetch();
        remembered_.prefetch();
    }

    /// Call once a tick, after the stream's `note_changes`. Gives whether anything is to be sent.
    bool note_changes(const Round& round);
    /// Sends the unreliable letters that fit, drops the others, and gives the bytes sent.
    std::size_t send_unreliable(const Round& round, std::size_t bytes_max,
                                std::size_t datagram_bytes);
    /// Adds messages until the outbox holds `bytes` or nothing is owed.
    void fill(const Round& round, protocol::Outbox& outbox, std::size_t bytes);

private:
    enum Lane : std::uint8_t { bulletins, letters, large_fields, lane_count };
    struct Visit {
        Slot slot;
        std::uint32_t number;
        auto operator<=>(const Visit&) const = default;
    };

    static void collect_stream_letters(const Round& round);
    void review_awaited(const StreamState& stream);
    /// Leaves the letter, after its waits, in the workspace.
    void address(const Round& round, const Letter& letter);
    void fill_lane(Lane lane, const Round& round, protocol::Outbox& outbox, std::size_t bytes);
    void fill_letters(const Round& round, protocol::Outbox& outbox, std::size_t bytes);

    bool has_large_fields_;
    /// By lane: how many bytes it is ahead. The one that is least ahead goes first, so none
    /// starves.
    std::array<std::size_t, lane_count> leads_{};
    LargeSender large_;
    /// Visits that a letter waits for, and whose keyframe may never arrive; and those that ended
    /// so.
    std::vector<Visit> awaited_, released_;
    Remembered remembered_;
    std::uint64_t last_datagram_ = 0;
};

}  // namespace ambit::server
