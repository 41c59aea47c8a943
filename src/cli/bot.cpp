#include "bot.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ambit::cli {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr float jogging_speed = 3;
/// Half of what is allowed, so that uneven delivery never looks like speeding.
constexpr float share_of_max_speed = 0.5F;
/// Beyond this a bot heads back, which keeps the crowd's density as the server laid it out.
constexpr float leash = 60;
/// After a stall, a bot carries on from where it was.
constexpr float step_seconds_max = 0.1F;

/// 0 if only the server may move the player.
float speed_for(const FieldOptions& position) {
    if (position.authority != Authority::client_owned) return 0;
    return std::min(jogging_speed, share_of_max_speed * position.max_speed.value_or(0));
}

}  // namespace

Bot::Bot(ClientHost host, const Body& player, std::uint32_t seed)
    : host_(std::move(host)),
      body_(player),
      speed_(speed_for(client().schema().info(player.position()).options)),
      random_(std::mt19937(seed)()),
      heading_(std::uniform_real_distribution<float>(-pi, pi)(random_)) {}

void Bot::step() {
    host_.poll();
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<float> elapsed = now - std::exchange(stepped_at_, now);
    read_events();
    walk(std::min(elapsed.count(), step_seconds_max));
    host_.tick();
}

void Bot::read_events() {
    Client& client = host_.client();
    while (const auto event = client.next_event()) {
        joined_ |= event->kind == ClientEvent::Kind::connected;
        const bool corrected = event->kind == ClientEvent::Kind::corrected;
        corrections_ += corrected ? 1 : 0;
        const bool placed = corrected || event->kind == ClientEvent::Kind::stream_in;
        if (!placed || event->entity != client.player()) continue;
        if (const auto position = client.get(event->entity, body_.position())) {
            position_ = home_ = body_.convert(*position);
        }
    }
}

void Bot::walk(float seconds) {
    Client& client = host_.client();
    if (!position_ || !client.owns(client.player())) return;
    const Vec3 to_home{home_.x - position_->x, home_.y - position_->y};
    if (std::hypot(to_home.x, to_home.y) > leash) {
        turn_rate_ = std::remainder(std::atan2(to_home.y, to_home.x) - heading_, 2 * pi);
    } else if (std::bernoulli_distribution(seconds / 2)(random_)) {
        turn_rate_ = std::uniform_real_distribution<float>(-1, 1)(random_);
    }
    heading_ = std::remainder(heading_ + (turn_rate_ * seconds), 2 * pi);

    if (speed_ > 0) {
        const Vec3 next = body_.clamp(
            body_.convert({position_->x + (std::cos(heading_) * speed_ * seconds),
                           position_->y + (std::sin(heading_) * speed_ * seconds), position_->z}));
        client.set(client.player(), body_.position(), next).check();
        position_ = body_.convert(next);
    }
    const auto rotation = body_.rotation();
    if (rotation && client.schema().info(*rotation).options.authority == Authority::client_owned) {
        client.set_value(client.player(), *rotation, body_.facing(heading_)).check();
    }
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
