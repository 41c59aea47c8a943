#include "bot.hpp"

#include <algorithm>
#include <utility>

namespace ambit::cli {
namespace {

/// After a stall, a bot carries on from where it was.
constexpr float step_seconds_max = 0.1F;

}  // namespace

Bot::Bot(ClientHost host, const Traveller& traveller)
    : host_(std::move(host)), traveller_(traveller) {}

void Bot::step() {
    host_.poll();
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<float> elapsed = now - std::exchange(stepped_at_, now);
    traveller_.step(host_.client(), std::min(elapsed.count(), step_seconds_max));
    host_.tick();
}

void Bot::start_measuring() {
    measured_from_ = stepped_at_;
    stats_before_ = client().stats();
}

double Bot::per_second(std::uint64_t count) const {
    const std::chrono::duration<double> elapsed = stepped_at_ - measured_from_;
    return elapsed.count() > 0 ? static_cast<double>(count) / elapsed.count() : 0;
}

double Bot::frames_per_second() const {
    return per_second(client().stats().frames - stats_before_.frames);
}

double Bot::bytes_per_second() const {
    return per_second(client().stats().bytes_received - stats_before_.bytes_received);
}

}  // namespace ambit::cli
