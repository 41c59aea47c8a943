#include "traffic.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "actor_class.hpp"
#include "random.hpp"

namespace ambit::bench {
namespace {

/// Draws of their own leave the actors' motion as it is in city.
Random placement_random(const WorkloadShape& shape) {
    return Random(shape.seed ^ 0x7aff1cU << 20U);
}

VehicleFields fields_of(const ReadyMadeVehicle& vehicle) {
    return {vehicle.pos, vehicle.rot, vehicle.model, vehicle.velocity};
}

Body anywhere(Random& random, std::uint32_t side_m) {
    const int side_cm = static_cast<int>(side_m) * 100;
    return {.x_cm = random.below(side_cm), .y_cm = random.below(side_cm), .alive = true};
}

/// In whole metres a second, which any codec holds exactly.
Vec3 draw_velocity(Random& random) {
    const double heading = random.unit() * 2 * std::numbers::pi;
    const double speed = std::lerp(Traffic::speed_min + 1, Traffic::speed_max - 1, random.unit());
    return {static_cast<float>(std::round(std::cos(heading) * speed)),
            static_cast<float>(std::round(std::sin(heading) * speed)), 0};
}

/// In radians a second. It changes once a second, and is 0 half of the time.
double turn_rate(EntityId vehicle, Tick tick) {
    Random random(std::uint64_t{vehicle.index} << 32U ^ (tick + vehicle.index) / tick_rate);
    return random.unit() < 0.5 ? 0 : random.unit() - 0.5;
}

void set_key(Server& server, const Churn& churn, EntityId entity, std::uint32_t subject,
             Tick tick) {
    server.set_meta(entity, churn.kind, churn.key, churn.value(subject, tick)).check();
}

void set_all(Server& server, const Churn& churn, std::span<const EntityId> subjects, Tick tick) {
    for (std::uint32_t i = 0; i < subjects.size(); ++i)
        set_key(server, churn, subjects[i], i, tick);
}

void set_due(Server& server, const Churn& churn, std::span<const EntityId> subjects, Tick tick) {
    for (std::uint32_t i = churn.first_due(tick); i < subjects.size(); i += churn.period_ticks) {
        set_key(server, churn, subjects[i], i, tick);
    }
}

}  // namespace

std::string_view Traffic::kind_of(std::uint32_t number) {
    static constexpr std::array<std::string_view, 3> kinds{"pickup", "shop", "checkpoint"};
    return kinds[number % kinds.size()];
}

Traffic::Traffic(SchemaBuilder& classes, const WorkloadShape& shape)
    : vehicle_(fields_of(classes.add_vehicle())),
      virtual_position_(classes.add_virtual_entity().pos),
      side_m_(static_cast<float>(shape.side_m)),
      drivers_(std::min(shape.players / players_per_driver, shape.vehicles)),
      starts_(shape.vehicles),
      virtuals_(shape.virtuals) {
    Random random = placement_random(shape);
    for (Start& start : starts_) start = {anywhere(random, shape.side_m), draw_velocity(random)};
    for (Body& place : virtuals_) place = anywhere(random, shape.side_m);
}

TrafficWriter::TrafficWriter(const Traffic& traffic) : traffic_(&traffic) {
    vehicles_.reserve(traffic.starts().size());
    virtuals_.reserve(traffic.virtuals().size());
    drivers_.reserve(traffic.drivers());
}

void TrafficWriter::write(Server& server, Tick tick, std::span<const EntityId> players) {
    server.set_meta(Traffic::clock.kind, Traffic::clock.key, Traffic::clock.value(0, tick)).check();
    if (vehicles_.empty()) return populate(server, tick, players);
    set_due(server, Traffic::stock, virtuals_, tick);
    set_due(server, Traffic::fuel, vehicles_, tick);
    set_due(server, Traffic::fares, drivers_, tick);
    set_due(server, Traffic::money, players, tick);
}

void TrafficWriter::populate(Server& server, Tick tick, std::span<const EntityId> players) {
    const VehicleFields& fields = traffic_->vehicle();
    for (const Traffic::Start& start : traffic_->starts()) {
        const EntityId vehicle = server.spawn(fields.pos.class_id).value();
        server.set(vehicle, fields.pos, position_of(start.place)).check();
        server.set(vehicle, fields.velocity, start.velocity).check();
        server.set(vehicle, fields.model, vehicles_.size()).check();
        vehicles_.push_back(vehicle);
    }
    for (std::uint32_t i = 0; i < traffic_->drivers(); ++i) {
        drivers_.push_back(players[i * Traffic::players_per_driver]);
        server.set_into_vehicle(drivers_[i], vehicles_[i], driver_seat).check();
    }
    const GroupId group = server.create_group().value();
    for (std::uint32_t i = 0; i < traffic_->virtuals().size(); ++i) {
        const VirtualEntityOptions options{
            .data = {{std::string(Traffic::kind_key), Traffic::kind_of(i)},
                     {std::string(Traffic::stock.key), Traffic::stock.value(i, tick)}}};
        const Vec3 position = position_of(traffic_->virtuals()[i]);
        virtuals_.push_back(server.create_virtual_entity(group, position, options).value());
    }
    set_all(server, Traffic::fuel, vehicles_, tick);
    set_all(server, Traffic::fares, drivers_, tick);
    set_all(server, Traffic::money, players, tick);
}

void Motorist::note(const Client& client, const ClientEvent& event) {
    if (event.kind != ClientEvent::Kind::owner_change || event.type != EntityType::vehicle) return;
    std::erase(owned_, event.entity);
    if (client.owns(event.entity)) owned_.push_back(event.entity);
}

Status Motorist::drive(Client& client, Tick tick) const {
    for (const EntityId vehicle : owned_) {
        if (Status moved = move(client, vehicle, tick); !moved) return moved;
    }
    return {};
}

Status Motorist::move(Client& client, EntityId vehicle, Tick tick) const {
    const VehicleFields& fields = traffic_->vehicle();
    const auto position = client.get(vehicle, fields.pos);
    if (!position) return position.error();
    const Vec3 before = client.get(vehicle, fields.velocity).value();
    const double speed =
        std::clamp<double>(std::hypot(before.x, before.y), Traffic::speed_min, Traffic::speed_max);
    const double course = std::atan2(before.y, before.x) + turn_rate(vehicle, tick) / tick_rate;
    const auto inward = [&](float coordinate, double rate) {
        if (coordinate < 0) return static_cast<float>(std::abs(rate));
        return static_cast<float>(coordinate > traffic_->side_m() ? -std::abs(rate) : rate);
    };
    const Vec3 velocity{inward(position->x, std::cos(course) * speed),
                        inward(position->y, std::sin(course) * speed), 0};
    const float half_heading = std::atan2(velocity.y, velocity.x) / 2;

    Status written = client.set(
        vehicle, fields.pos,
        Vec3{position->x + velocity.x / tick_rate, position->y + velocity.y / tick_rate, 0});
    if (written) written = client.set(vehicle, fields.velocity, velocity);
    if (!written) return written;
    return client.set(vehicle, fields.rot,
                      Quat{0, 0, std::sin(half_heading), std::cos(half_heading)});
}

void create_distant_virtuals(Server& server, const WorkloadShape& shape) {
    constexpr std::uint32_t side_m = 20'000, gap_m = 10'000;
    Random random = placement_random(shape);
    const GroupId group = server.create_group().value();
    for (std::uint32_t i = 0; i < shape.virtuals; ++i) {
        Vec3 position = position_of(anywhere(random, side_m));
        position.x += static_cast<float>(shape.side_m + gap_m);
        server.create_virtual_entity(group, position).value();
    }
}

}  // namespace ambit::bench
