// Pairs of walkers point at each other, and are parted and brought together again. The replica
// check resolves every reference; this one follows the pairs, and counts the hard cases among them.
#include <deque>
#include <map>
#include <tuple>

#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

constexpr std::size_t ties_most = 8;

struct Tie {
    EntityId from, to;
};

/// What one client has read from one reference so far.
struct Readings {
    bool was_null = false, was_resolved = false, was_lost = false;
};

class References final : public Feature {
public:
    void act(World& world) override {
        if (world.random.chance(0.06)) tie_pair(world);
        if (ties_.empty() || !world.random.chance(0.3)) return;
        const auto [from, to] = world.random.pick(ties_);
        if (!world.model.entities.contains(from) || !world.model.entities.contains(to)) return;
        world.teleport(to, world.random.chance(0.6) ? *world.position_of(from)
                                                    : world.on_ground(coordinate_max / 2, 0));
    }

    void check(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            const auto field = peer.client.schema().field<EntityId>("walker", "friend");
            if (!field) continue;
            for (const Tie& tie : ties_) follow(world, peer, *field, tie);
        }
    }

private:
    void tie_pair(World& world) {
        const FieldId field = world.plan.schema.find_field("walker", "friend").value();
        const auto is_walker = [&](const Entity& entity) {
            return entity.class_id == field.class_id;
        };
        const EntityId one = world.any_seen(is_walker);
        const EntityId other = world.any_seen(is_walker);
        if (!one || !other) return;
        for (const Tie tie : {Tie{one, other}, Tie{other, one}}) {
            world.write(tie.from, field.index, single(tie.to));
            ties_.push_back(tie);
            if (ties_.size() > ties_most) ties_.pop_front();
        }
    }

    void follow(World& world, const Peer& peer, Field<EntityId> field, const Tie& tie) {
        const Client& client = peer.client;
        if (!client.contains(tie.from)) return;
        const Snapshot* then = world.model.snapshot_at(client.tick_of(tie.from).value(), tie.from);
        if (then == nullptr || then->fields[field.index] != single(tie.to)) return;
        const EntityId target = client.get(tie.from, field).value();
        if (target != (client.contains(tie.to) ? tie.to : EntityId{})) {
            violate("reference", peer.player, "reads", target, "for", tie.to, "in", tie.from);
        }
        Readings& readings = readings_[{peer.player, tie.from, tie.to}];
        if (target) {
            if (readings.was_lost) ++world.tally["references to what streamed in again"];
            if (readings.was_null && !readings.was_resolved) ++world.tally["late references"];
            if (client.get(target, field).value() == tie.from) ++world.tally["circular references"];
            readings = {.was_resolved = true};
            return;
        }
        readings = {true, readings.was_resolved, readings.was_resolved};
        const auto living = world.model.entities.find(tie.to);
        if (living == world.model.entities.end()) {
            ++world.tally["stale references"];
        } else if (living->second.state.match != then->match) {
            ++world.tally["references across matches"];
        }
    }

    std::deque<Tie> ties_;
    std::map<std::tuple<EntityId, EntityId, EntityId>, Readings> readings_;
};

}  // namespace

std::unique_ptr<Feature> make_references() { return std::make_unique<References>(); }

}  // namespace ambit::simulation
