#include "client/input_clock.hpp"

#include <algorithm>
#include <cmath>

#include "protocol/inputs.hpp"

namespace ambit::client {
namespace {

/// Beyond what any recent tick needed, for the loss or the jitter that has not been seen yet.
constexpr double spare_ticks = 1;
/// A need is remembered for between one and two spans.
constexpr std::uint32_t span_seconds = 4;

/// A small gap is closed by running this much fast or slow, and a large one at once or at half
/// pace.
constexpr double steering = 0.1;
constexpr double small_gap_ticks = 2;

}  // namespace

void InputClock::advance(Time now, Tick newest_frame) {
    if (!now_) elapsed_ = static_cast<double>(newest_frame + 1);
    const Time passed = std::max(now - now_.value_or(now), Time{});
    now_ = now_.value_or(now) + passed;
    const double before = ticks();
    const double step = static_cast<double>(passed.count()) * tick_rate_ / 1e6;
    elapsed_ += step;

    const double gap = wanted_lead_ - lead_;
    const double slowing = gap < -2 * small_gap_ticks ? 0.5 : steering;
    lead_ += gap > small_gap_ticks ? gap : std::clamp(gap, -slowing * step, steering * step);
    const auto farthest = static_cast<double>(newest_frame + protocol::input_lead_max(tick_rate_));
    if (ticks() > farthest) lead_ = std::max(before, farthest) - elapsed_;
    // The caller's clock has stood still, perhaps for longer than the server can report. Half a
    // tick keeps rounding from taking this below the first input that can be of use.
    const double nearest = static_cast<double>(newest_frame) + 1.5;
    if (ticks() < nearest - 0.5) lead_ = nearest - elapsed_;
}

void InputClock::note_made(Tick tick) {
    if (tick != first_made_ + leads_.size()) {
        leads_.pop(leads_.size());
        first_made_ = tick;
    }
    leads_.push(lead_);
    if (leads_.size() <= 2 * protocol::input_lead_max(tick_rate_)) return;
    leads_.pop();
    ++first_made_;
}

void InputClock::note_report(Tick tick, Tick newest) {
    if (newest != newest_reported_) reported_at_ = tick;
    newest_reported_ = newest;
    // A few datagrams in a row are worth leading for. A longer silence is not.
    const Tick losses_max = std::max(3U, tick_rate_ / 10);
    if (tick - reported_at_ > losses_max || newest - first_made_ >= leads_.size()) return;
    const double buffered = static_cast<double>(newest) - static_cast<double>(tick);
    // Rounding down keeps a lead that is between two whole ticks from asking for more.
    note_need(tick, std::floor(leads_.items()[newest - first_made_] + 1e-6 - buffered));
}

void InputClock::note_need(Tick tick, double need) {
    // The route has become much shorter, or the server has stalled and given up some ticks.
    const auto far = static_cast<double>(std::max(6U, tick_rate_ / 5));
    far_ahead_ = is_tuned() && need < wanted_lead_ - far ? far_ahead_ + 1 : 0;
    if (far_ahead_ > far) needs_ = {};
    if (tick >= span_end_) {
        needs_ = {std::nullopt, needs_[0]};
        span_end_ = tick + Tick{span_seconds} * tick_rate_;
    }
    needs_[0] = std::max(need, needs_[0].value_or(need));
    wanted_lead_ = std::max(*needs_[0], needs_[1].value_or(need)) + spare_ticks;
}

}  // namespace ambit::client
