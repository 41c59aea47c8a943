#include "inspector/recorder.hpp"

#include <algorithm>
#include <utility>

namespace ambit::inspector {
namespace {

constexpr Time window_length = std::chrono::seconds(1);

TrafficStats added_since(const TrafficStats& earlier, TrafficStats now) {
    using S = TrafficStats;
    for (const auto count :
         {&S::bytes_sent, &S::datagrams_sent, &S::datagrams_lost, &S::records_sent,
          &S::records_deferred, &S::updates_accepted, &S::updates_refused, &S::updates_stale,
          &S::inputs_taken, &S::inputs_missing})
        now.*count -= earlier.*count;
    return now;
}

}  // namespace

void Recorder::answered(Time began, Time ended) {
    last_request_ = ended;
    record_.answering += ended - began;
    if (!inspection_->measuring()) inspection_->start_measuring(clock_);
}

void Recorder::polled(Time began, Time ended) {
    if (!inspection_->measuring()) return;
    record_.polling += ended - began;
    record_.last_poll = ended;
}

void Recorder::ticked(Time began, Time written, Time sent) {
    if (!inspection_->measuring()) return;
    if (sent - last_request_ > patience) {
        inspection_->stop_measuring();
        record_ = {};
        return;
    }
    PhaseTimes times = inspection_->phases();
    Time in_core{};
    for (const Time time : times.times) in_core += time;
    // Before the core's tick, the host looks at how much each link can take.
    times[Phase::sending] = (sent - written) + std::max(Time(), written - began - in_core);
    // Requests are answered during polls.
    times[Phase::receiving] =
        std::max(Time(), std::exchange(record_.polling, {}) - record_.answering);
    times[Phase::inspector] += std::exchange(record_.answering, {});
    times[Phase::game] = began - std::exchange(record_.last_poll, std::nullopt).value_or(began);
    record_.ticks.push_back(times);
    if (record_.ticks.size() > ticks_kept) record_.ticks.pop_front();

    // A window runs from one tick to another, so that it holds a whole number of them.
    if (record_.ticks.size() == 1) {
        inspection_->take_traffic();
        return open_window(began);
    }
    ++record_.open.ticks;
    if (began - record_.opened_at < window_length) return;
    close_window(began);
    open_window(began);
}

void Recorder::open_window(Time now) {
    const Server& server = inspection_->server();
    record_.opened_at = now;
    record_.open = {};
    record_.open.total = server.stats();
    record_.open.players.reserve(server.players().size());
    for (const EntityId player : server.players())
        record_.open.players[player] = server.stats(player).value();
}

void Recorder::close_window(Time now) {
    const Server& server = inspection_->server();
    Window& window = record_.window.emplace(std::move(record_.open));
    window.seconds = std::chrono::duration<double>(now - record_.opened_at).count();
    window.traffic = inspection_->take_traffic();
    window.total = added_since(window.total, server.stats());
    for (const EntityId player : server.players()) {
        TrafficStats& stats = window.players[player];
        stats = added_since(stats, server.stats(player).value());
    }
}

}  // namespace ambit::inspector
