#include "client/clock.hpp"

#include <algorithm>

namespace ambit::client {
namespace {

using namespace std::chrono_literals;

// Extrapolation covers the few frames that come later than this share of them.
constexpr std::size_t frames_awaited_percent = 97;
constexpr Time safety_margin = 3ms;
// Percentiles are taken again after this many frames.
constexpr std::size_t frames_per_estimate = 4;

// The delay grows at once and shrinks slowly, so that it does not follow every burst of loss.
constexpr Time shrink_time = 4s;
// Drawing closes a gap over about this time, by running a little fast or slow.
constexpr Time steering_time = 500ms;
constexpr double slowest = 0.5, fastest = 1.25;
// Further behind than this it jumps, since catching up would take too long.
constexpr Time jump_gap = 250ms;

double ratio(Time part, Time whole) {
    return static_cast<double>(part.count()) / static_cast<double>(whole.count());
}

Time scaled(Time time, double factor) { return std::chrono::round<Time>(time * factor); }

}  // namespace

template <std::size_t size>
Time Clock::Window<size>::percentile(std::size_t percent) const {
    std::array<Time, size> sorted = samples_;
    const std::size_t used = std::min(count_, size);
    const auto wanted = sorted.begin() + used * percent / 100;
    std::nth_element(sorted.begin(), wanted, sorted.begin() + used);
    return *wanted;
}

Clock::Clock(const ClientConfig& config, std::uint32_t tick_rate)
    : tick_rate_(tick_rate),
      delay_max_(std::max(config.interpolation_delay_max, time_of(2))),
      overrun_max_(2 * std::max(config.extrapolation_max, Time{}) + safety_margin) {}

void Clock::note_frame(Tick tick, Time now) {
    const bool first = newest_tick_ == 0;
    arrivals_.add(now - time_of(tick));
    waits_.add(now - time_of(first ? tick - 1 : newest_tick_));
    newest_tick_ = tick;
    if (waits_.count() < frames_per_estimate || waits_.count() % frames_per_estimate == 0) {
        arrival_offset_ = arrivals_.percentile(50);
        wanted_offset_ = waits_.percentile(frames_awaited_percent) + safety_margin;
    }
    if (first) {
        now_ = now;
        render_offset_ = wanted_offset_;
        render_time_ = std::max(now - render_offset_, Time{});
    }
}

void Clock::note_round_trip(Time round_trip) {
    round_trip = std::max(round_trip, Time{});
    round_trip_ = has_round_trip_ ? round_trip_ + (round_trip - round_trip_) / 8 : round_trip;
    has_round_trip_ = true;
}

void Clock::advance(Time now) {
    if (newest_tick_ == 0) return;
    const Time elapsed = std::max(now - now_, Time{});
    now_ += elapsed;
    server_time_ = std::max(server_time_, now_ - arrival_offset_ + round_trip_ / 2);

    const Time excess = render_offset_ - wanted_offset_;
    const bool at_once = excess < Time{} || excess > jump_gap;
    render_offset_ -= scaled(excess, at_once ? 1 : std::min(ratio(elapsed, shrink_time), 1.0));

    const Time behind = now_ - render_offset_ - (render_time_ + elapsed);
    const double speed =
        std::clamp(1 + ratio(behind, std::max(steering_time, elapsed)), slowest, fastest);
    const Time next =
        render_time_ + (behind > jump_gap ? elapsed + behind : scaled(elapsed, speed));
    const Time newest = time_of(newest_tick_);
    render_time_ =
        std::max(render_time_, std::clamp(next, newest - delay_max_, newest + overrun_max_));
}

}  // namespace ambit::client
