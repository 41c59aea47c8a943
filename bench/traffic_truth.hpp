// What a client of the traffic scenario should hold. A vehicle's state is whatever the server took
// from its owner; everything else, and who sees what, is worked out here by brute force.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "findings.hpp"
#include "traffic.hpp"

namespace ambit::bench {

struct VehicleState {
    Body place;
    Quat rotation;
    Vec3 velocity;
    EntityId owner;
};

/// The ticks, both included, at one of which a key must have had the value that a client holds.
struct TickRange {
    Tick first = 0, last = 0;
};

class TrafficTruth {
public:
    TrafficTruth(const Traffic& traffic, const TrafficWriter& writer)
        : traffic_(&traffic), writer_(&writer) {}

    /// Call it after every tick. A vehicle that has jumped is a mismatch.
    void record(Tick tick, const Server& server, std::span<const EntityId> actors,
                Findings& findings);
    /// Puts each driver where its vehicle is.
    void seat_drivers(std::span<Body> bodies) const;

    const TrafficWriter& writer() const { return *writer_; }
    /// Empty until the vehicles are made.
    std::span<const VehicleState> vehicles() const { return vehicles_; }
    /// The numbers of the virtual entities that a player there streams.
    std::vector<std::uint32_t> virtuals_seen_from(const Body& observer) const;

    /// These two look at the fields and the stream-synced metadata.
    bool holds_vehicle(const Client& client, std::uint32_t number, const VehicleState& state,
                       TickRange meta_ticks) const;
    bool holds_virtual(const Client& client, std::uint32_t number, TickRange meta_ticks) const;
    /// Whether the actor is in the seat that it had at `tick`, or in none.
    bool holds_seat(const Client& client, EntityId entity, std::uint32_t body, Tick tick) const;
    /// Whether the client has the newest synced, local and global keys.
    bool holds_unstreamed_keys(const Client& client, std::uint32_t player) const;

private:
    const Traffic* traffic_;
    const TrafficWriter* writer_;
    Tick newest_ = 0, made_at_ = 0;
    std::span<const EntityId> actors_;
    std::vector<VehicleState> vehicles_;
    std::vector<Tick> moved_at_;
};

}  // namespace ambit::bench
