// Compares one client's replica with the truth, worked out by brute force from the workload.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "actor_class.hpp"
#include "ambit/client.hpp"
#include "workload.hpp"

namespace ambit::bench {

struct Findings {
    std::uint64_t entities_checked = 0;
    std::uint64_t mismatches = 0;
    Tick staleness_max = 0;
    std::string first_mismatch;

    void mismatch(std::string description) {
        if (mismatches++ == 0) first_mismatch = std::move(description);
    }
};

enum class Demand : std::uint8_t {
    correct,   ///< Each entity was in range, and had these values, at the tick it is labelled with.
    measured,  ///< The same, and its staleness counts.
    current,   ///< The same, every label is the newest tick, and nothing is missing.
};

class ReplicaCheck {
public:
    ReplicaCheck(ActorClass actor, std::uint32_t observer);
    std::uint32_t observer() const { return observer_; }

    /// Remembers what the observer may see. Call it for every tick; `entities` has each body's id.
    void record(Tick tick, const Workload& workload, std::span<const EntityId> entities);
    void check(const Client& client, Demand demand, Findings& findings) const;

private:
    struct Seen {
        EntityId entity;
        std::uint32_t number = 0;
        Body body;
    };

    const Seen* find(Tick tick, EntityId entity) const;
    bool matches(const Client& client, const Seen& seen) const;

    ActorClass actor_;
    std::uint32_t observer_;
    Tick newest_ = 0;
    std::deque<std::vector<Seen>> views_;  ///< Newest first, each sorted by entity.
};

}  // namespace ambit::bench
