// Compares one client's replica with the truth, worked out by brute force from the workload.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "actor_class.hpp"
#include "ambit/client.hpp"
#include "ambit/server.hpp"
#include "findings.hpp"
#include "traffic_truth.hpp"
#include "workload.hpp"

namespace ambit::bench {

enum class Demand : std::uint8_t {
    correct,   ///< Each entity was in range, and had these values, at the tick it is labelled with.
    measured,  ///< The same, and its staleness counts.
    current,   ///< The same, every label is the newest tick, and nothing is missing.
};

class ReplicaCheck {
public:
    /// `traffic` is null in the other scenarios.
    ReplicaCheck(ActorClass actor, const TrafficTruth* traffic, std::uint32_t observer);
    std::uint32_t observer() const { return observer_; }

    /// Remembers what the observer may see. Call it for every tick; `entities` has each body's id.
    void record(Tick tick, std::span<const Body> bodies, std::span<const EntityId> entities,
                const WorkloadShape& shape);
    void check(const Client& client, Demand demand, Findings& findings) const;
    /// The server must stream exactly the view, however far behind a budget keeps the client.
    void check_stream(const Server& server, EntityId player, Findings& findings) const;

private:
    struct Seen {
        enum class Kind : std::uint8_t { actor, vehicle, virtual_entity };
        EntityId entity;
        Kind kind = Kind::actor;
        std::uint32_t number = 0;  ///< Among its kind.
        Body body{};
        VehicleState vehicle{};
        std::uint8_t third = 0;  ///< Of the view's actors, from the nearest.
    };

    void add_traffic(const Body& observer, std::int64_t range_cm, std::vector<Seen>& view) const;
    void count_updates(const Client& client, Findings& findings) const;
    void check_absences(const Client& client, Demand demand, Findings& findings) const;
    const Seen* find(Tick tick, EntityId entity) const;
    bool matches(const Client& client, const Seen& seen, Tick label, Demand demand) const;
    bool matches_actor(const Client& client, const Seen& seen) const;

    ActorClass actor_;
    const TrafficTruth* traffic_;
    std::uint32_t observer_;
    Tick newest_ = 0;
    std::deque<std::vector<Seen>> views_;  ///< Newest first, each sorted by entity.
};

}  // namespace ambit::bench
