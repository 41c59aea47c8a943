#include "traffic_truth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "actor_class.hpp"

namespace ambit::bench {
namespace {

/// An owner's writes are quantised alike on both ends. These allow for the server's own first
/// values, which it reads back exactly.
constexpr float rotation_error_max = 0.001F, velocity_error_max = 0.001F;
/// Each tick's step is rounded to a centimetre on each axis.
constexpr double step_cm_max = Traffic::speed_max * 100 / tick_rate + 1.5;

bool near(Vec3 a, Vec3 b, float error_max) {
    return std::max({std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.z - b.z)}) <= error_max;
}

bool same_rotation(Quat a, Quat b) {
    return near({a.x, a.y, a.z}, {b.x, b.y, b.z}, rotation_error_max) &&
           std::abs(a.w - b.w) <= rotation_error_max;
}

bool had_value(const Result<std::optional<Data>>& held, const Churn& churn, std::uint32_t subject,
               TickRange ticks) {
    if (!held) return false;
    for (Tick tick = ticks.first; tick <= ticks.last; ++tick) {
        if (*held == Data(churn.value(subject, tick))) return true;
    }
    return false;
}

bool holds_key(const Client& client, EntityId entity, const Churn& churn, std::uint32_t subject,
               TickRange ticks) {
    return had_value(client.meta(entity, churn.kind, churn.key), churn, subject, ticks);
}

}  // namespace

void TrafficTruth::record(Tick tick, const Server& server, std::span<const EntityId> actors,
                          Findings& findings) {
    newest_ = tick;
    actors_ = actors;
    const auto entities = writer_->vehicles();
    if (vehicles_.size() != entities.size()) {
        made_at_ = tick;
        for (const Traffic::Start& start : traffic_->starts()) {
            vehicles_.emplace_back().place = start.place;
        }
        moved_at_.assign(vehicles_.size(), tick);
    }
    const VehicleFields& fields = traffic_->vehicle();
    for (std::uint32_t i = 0; i < entities.size(); ++i) {
        const auto read = [&](auto field) { return server.get(entities[i], field).value(); };
        const Body before = vehicles_[i].place;
        vehicles_[i] = {body_at(read(fields.pos)), read(fields.rot), read(fields.velocity),
                        server.net_owner(entities[i]).value()};
        if (vehicles_[i].place == before) continue;
        const auto ticks = static_cast<double>(tick - std::exchange(moved_at_[i], tick));
        if (!within(before, vehicles_[i].place, std::llround(ticks * step_cm_max))) {
            findings.mismatch(fmt::format("tick {}: vehicle {} jumped", tick, entities[i].index));
        }
    }
}

void TrafficTruth::seat_drivers(std::span<Body> bodies) const {
    for (std::uint32_t i = 0; i < traffic_->drivers() && i < vehicles_.size(); ++i) {
        Body& driver = bodies[i * Traffic::players_per_driver];
        const Body& place = vehicles_[i].place;
        std::tie(driver.x_cm, driver.y_cm, driver.z_cm) =
            std::tie(place.x_cm, place.y_cm, place.z_cm);
    }
}

std::vector<std::uint32_t> TrafficTruth::virtuals_seen_from(const Body& observer) const {
    constexpr Group group;
    constexpr auto range_cm = static_cast<std::int64_t>(group.max_streaming_distance) * 100;
    const auto entities = writer_->virtuals();
    const auto places = traffic_->virtuals();
    std::vector<std::uint32_t> seen;
    for (std::uint32_t i = 0; i < entities.size(); ++i) {
        if (within(observer, places[i], range_cm)) seen.push_back(i);
    }
    if (seen.size() <= group.max_entities_in_stream) return seen;
    std::ranges::nth_element(
        seen, seen.begin() + group.max_entities_in_stream, {}, [&](std::uint32_t i) {
            return std::pair(distance_squared(observer, places[i]), entities[i]);
        });
    seen.resize(group.max_entities_in_stream);
    return seen;
}

bool TrafficTruth::holds_vehicle(const Client& client, std::uint32_t number,
                                 const VehicleState& state, TickRange meta_ticks) const {
    const EntityId entity = writer_->vehicles()[number];
    const VehicleFields& fields = traffic_->vehicle();
    const auto read = [&](auto field) { return client.confirmed(entity, field).value(); };
    return body_at(read(fields.pos)) == state.place &&
           same_rotation(read(fields.rot), state.rotation) &&
           near(read(fields.velocity), state.velocity, velocity_error_max) &&
           read(fields.model) == number && client.net_owner(entity).value() == state.owner &&
           holds_key(client, entity, Traffic::fuel, number, meta_ticks);
}

bool TrafficTruth::holds_virtual(const Client& client, std::uint32_t number,
                                 TickRange meta_ticks) const {
    const EntityId entity = writer_->virtuals()[number];
    const Vec3 position = client.confirmed(entity, traffic_->virtual_position()).value();
    return body_at(position) == traffic_->virtuals()[number] &&
           client.meta(entity, Meta::stream_synced, Traffic::kind_key).value() ==
               Data(Traffic::kind_of(number)) &&
           holds_key(client, entity, Traffic::stock, number, meta_ticks);
}

bool TrafficTruth::holds_seat(const Client& client, EntityId entity, std::uint32_t body,
                              Tick tick) const {
    const bool seated = traffic_->drives(body) && !vehicles_.empty() && tick >= made_at_;
    if (!seated) return client.seat(entity).value() == on_foot;
    // Under loss, a driver's vehicle may be missing for a moment.
    const EntityId vehicle = writer_->vehicles()[body / Traffic::players_per_driver];
    return !client.contains(vehicle) ||
           (client.parent(entity).value() == vehicle && client.seat(entity).value() == driver_seat);
}

bool TrafficTruth::holds_unstreamed_keys(const Client& client, std::uint32_t player) const {
    const TickRange now{newest_, newest_};
    for (std::uint32_t i = 0; i < traffic_->drivers(); ++i) {
        const EntityId driver = actors_[i * Traffic::players_per_driver];
        if (!holds_key(client, driver, Traffic::fares, i, now)) return false;
    }
    const auto holds = [&](const Churn& churn, std::uint32_t subject) {
        return had_value(client.meta(churn.kind, churn.key), churn, subject, now);
    };
    return holds(Traffic::money, player) && holds(Traffic::clock, 0);
}

}  // namespace ambit::bench
