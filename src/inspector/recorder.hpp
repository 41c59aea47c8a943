// Measures the server for as long as somebody keeps asking, and keeps the latest results.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <functional>
#include <optional>

#include "inspector/inspection.hpp"

namespace ambit::inspector {

class Recorder {
public:
    /// It stops this long after the last request.
    static constexpr Time patience = std::chrono::seconds(5);
    static constexpr std::size_t ticks_kept = 150;

    /// What happened in about a second.
    struct Window {
        double seconds = 0;
        std::size_t ticks = 0;
        Traffic traffic;
        /// These have what was added to each count.
        TrafficStats total;
        absl::flat_hash_map<EntityId, TrafficStats> players;
    };

    /// The inspection must outlive this.
    Recorder(Inspection& inspection, std::function<Time()> clock)
        : inspection_(&inspection), clock_(std::move(clock)) {}

    /// Call after answering a request for data.
    void answered(Time began, Time ended);
    /// As the `Inspector`'s.
    void polled(Time began, Time ended);
    void ticked(Time began, Time written, Time sent);

    /// The latest that is complete.
    const std::optional<Window>& window() const { return record_.window; }
    /// Oldest first.
    const std::deque<PhaseTimes>& ticks() const { return record_.ticks; }

private:
    struct Record {
        std::optional<Window> window;
        std::deque<PhaseTimes> ticks;

        /// The window that is open. Its counts are those at its start.
        Window open;
        Time opened_at{};
        /// Since the last tick.
        Time polling{}, answering{};
        std::optional<Time> last_poll;
    };

    void open_window(Time now);
    void close_window(Time now);

    Inspection* inspection_;
    std::function<Time()> clock_;
    Time last_request_{};
    Record record_;
};

}  // namespace ambit::inspector
