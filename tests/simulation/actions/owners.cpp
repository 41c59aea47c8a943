// Entities change hands, and clients write to what they believe they own. The server may take only
// what the true owner wrote in this epoch, in order, and must never refuse an honest one.
#include <algorithm>
#include <cmath>
#include <set>

#include "simulation/actions/random_value.hpp"
#include "simulation/feature.hpp"
#include "simulation/model/quantise.hpp"
#include "simulation/model/view_rule.hpp"

namespace ambit::simulation {
namespace {

/// A cheat leaps this high: more than the top speed could cover in a whole run.
constexpr float leap_height = 50'000;

bool has_leapt(Vec3 at) { return std::max(at.y, at.z) > leap_height / 2; }

void hand_over(World& world) {
    const EntityId id = world.any_entity();
    const EntityId player = world.random.chance(0.2) ? EntityId{} : world.any_player();
    if (!id) return;
    const Entity& entity = world.model.entities.at(id);
    if (world.model.class_of(entity).ownership != Ownership::manual) return;
    if (player && !shares_dimension(world.model.entities.at(player), entity)) return;
    if (entity.state.owner == player) return;
    world.set_owner(id, player);
    ++world.tally["hand-overs"];
}

void propose(World& world, Peer& peer, EntityId id, FieldId field, const StoredValue& value) {
    require_success(peer.client.set_value(id, field, view(value)));
    const auto entity = world.model.entities.find(id);
    if (entity == world.model.entities.end() || entity->second.state.owner != peer.player) {
        ++world.tally["writes by a former owner"];
        return;
    }
    const FieldInfo& info = peer.client.schema().info(field);
    entity->second.proposals[field.index].push_back(quantise(info, value));
}

/// Brings the model up to date with one client-owned field, if the server's value is explicable.
void absorb_field(World& world, EntityId id, Entity& entity, std::uint16_t field) {
    const Value held = world.testbed.server.get_value(id, {entity.class_id, field}).value();
    if (same(held, entity.written[field])) return;
    if (!same(held, entity.state.fields[field])) {
        auto& proposals = entity.proposals[field];
        const auto taken = std::ranges::find_if(
            proposals, [&](const StoredValue& proposal) { return same(held, proposal); });
        if (taken == proposals.end()) {
            violate("authority", "field", field, "of", id, "became", describe(held),
                    "which is no newer write of its owner", entity.state.owner);
        }
        proposals.erase(proposals.begin(), taken);
        ++world.tally["owners' writes taken"];
    }
    entity.written[field] = entity.state.fields[field] = store(held);
    if (field == world.model.class_of(entity).position && has_leapt(std::get<Vec3>(held))) {
        violate("speed", "the server let", id, "leap to", describe(held));
    }
}

class Owners final : public Feature {
public:
    void absorb(World& world) override {
        for (auto& [id, entity] : world.model.entities) {
            const auto& fields = world.model.class_of(entity).fields;
            for (std::size_t field = 0; field < fields.size(); ++field) {
                if (fields[field].options.authority != Authority::client_owned) continue;
                absorb_field(world, id, entity, static_cast<std::uint16_t>(field));
            }
        }
    }

    void act(World& world) override {
        hand_over(world);
        for (Peer& peer : world.testbed.peers) {
            for (const EntityId id : peer.client.entities()) {
                if (peer.client.owns(id)) simulate_owned(world, peer, id);
            }
        }
    }

    void check(World& world) override {
        for (const ServerEvent& event : world.testbed.events) {
            if (event.kind != ServerEvent::Kind::update_refused) continue;
            if (!cheats_.contains({event.player, event.entity})) {
                violate("honesty", event.player, "was refused for", event.entity, event.reason.code,
                        event.reason.message);
            }
            ++world.tally["cheats refused"];
        }
    }

private:
    void simulate_owned(World& world, Peer& peer, EntityId id) {
        const ClassId class_id = peer.client.class_of(id).value();
        const ClassInfo& info = peer.client.schema().info(class_id);
        for (std::size_t i = 0; i < info.fields.size(); ++i) {
            const FieldId field{class_id, static_cast<std::uint16_t>(i)};
            if (info.fields[i].options.authority != Authority::client_owned) continue;
            if (field.index == info.position) {
                drive(world, peer, id, field);
            } else if (world.random.chance(0.05)) {
                propose(world, peer, id, field, random_value(info.fields[i], world.random));
            }
        }
    }

    void drive(World& world, Peer& peer, EntityId id, FieldId field) {
        const Tick phase = world.testbed.server.last_tick() + Tick{id.index} * 17;
        if (phase % 100 < 30) return;
        const Vec3 at = std::get<Vec3>(peer.client.get_value(id, field).value());
        const bool leaps = !has_leapt(at) && world.random.chance(0.002);
        if (leaps) cheats_.emplace(peer.player, id);
        const float heading = static_cast<float>(phase) / 40;
        const float reach = 0.8F * owner_speed_max / static_cast<float>(peer.client.tick_rate());
        const Vec3 step = world.on_ground(std::cos(heading) * reach, std::sin(heading) * reach,
                                          leaps ? leap_height : 0);
        propose(world, peer, id, field, Vec3{at.x + step.x, at.y + step.y, at.z + step.z});
    }

    std::set<std::pair<EntityId, EntityId>> cheats_;  ///< A player, and what it made leap.
};

}  // namespace

std::unique_ptr<Feature> make_owners() { return std::make_unique<Owners>(); }

}  // namespace ambit::simulation
