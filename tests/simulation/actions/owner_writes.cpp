// Clients write to what they believe they own. The server may take only what the true owner wrote
// in this epoch, in order and no sooner than a cooldown allows, and must end on the last of it.
// Of an ownerless entity it may take what one client that streams it offered in this epoch.
#include <algorithm>
#include <cmath>

#include "simulation/actions/random_value.hpp"
#include "simulation/actions/uploads.hpp"
#include "simulation/feature.hpp"
#include "simulation/model/quantise.hpp"
#include "simulation/reading.hpp"

namespace ambit::simulation {
namespace {

/// A cheat leaps this high: more than the top speed could cover in a whole run.
constexpr float leap_height = 50'000;

bool has_leapt(Vec3 at) { return std::max(at.y, at.z) > leap_height / 2; }

void propose(World& world, Peer& peer, EntityId id, FieldId field, const Content& content) {
    require_success(peer.client.set_values(id, field, view_all(content.parts)));
    Entity* entity = in_charge_of(world, peer, id);
    if (entity == nullptr) {
        ++world.tally["writes from a past epoch"];
        return;
    }
    const Schema& schema = peer.client.schema();
    if (entity->state.owner_is_passer_by &&
        schema.info(field).options.condition == Condition::owner_only) {
        ++world.tally["writes of a passer-by ignored"];
        return;
    }
    entity->epoch.writes[field.index].push_back(quantise(schema.info(field), content));
    if (schema.info(field.class_id).fields.size() < entity->written.size()) {
        ++world.tally["writes in an older layout"];
    }
}

/// Whether the client knows the entity to be a child, in which case it cannot move it.
bool is_carried(const World& world, Peer& peer, EntityId id, FieldId position) {
    const Snapshot* known = world.model.snapshot_at(peer.client.tick_of(id).value(), id);
    if (known == nullptr || !known->parent) return false;
    require_failure(peer.client.set_value(id, position, Vec3{}),
                    peer.client.owns(id) ? Errc::not_allowed : Errc::not_owner,
                    "a client's write to a child's position");
    return true;
}

void offer(World& world, Peer& peer, EntityId id, FieldId field, const Content& content) {
    require_success(peer.client.set_values(id, field, view_all(content.parts)));
    const auto found = world.model.entities.find(id);
    if (found == world.model.entities.end()) return;
    Epoch& epoch = found->second.epoch;
    if (peer.client.tick_of(id).value() < epoch.first_tick) return;
    epoch.offers[peer.player][field.index].push_back(
        quantise(peer.client.schema().info(field), content));
}

/// Nudges and turns an entity that the client does not own, if it may.
void meddle(World& world, Peer& peer, EntityId id) {
    Client& client = peer.client;
    const ClassId class_id = client.class_of(id).value();
    const ClassInfo& info = client.schema().info(class_id);
    if (info.ownership != Ownership::nearest || !world.random.chance(0.15)) return;
    const FieldId position{class_id, *info.position};
    Vec3 at = std::get<Vec3>(client.confirmed_value(id, position).value());
    if (!info.ownerless_writes || client.net_owner(id).value()) {
        if (client.set_value(id, position, at)) violate("call", peer.player, "could move", id);
        return;
    }
    if (info.rotation && world.random.chance(0.5)) {
        offer(world, peer, id, {class_id, *info.rotation},
              {random_values(info.fields[*info.rotation], world.random, world.model)});
    }
    if (is_carried(world, peer, id, position)) return;
    at.x += world.random.real(-0.2F, 0.2F);
    if (world.random.chance(0.05)) at.y += leap_height;
    offer(world, peer, id, position, single(at));
}

void drive(World& world, Peer& peer, EntityId id, FieldId field) {
    if (is_carried(world, peer, id, field)) return;
    const Tick phase = world.testbed.server.last_tick() + Tick{id.index} * 17;
    if (phase % 100 < 30) return;
    const Vec3 at = std::get<Vec3>(peer.client.get_value(id, field).value());
    const bool leaps = !has_leapt(at) && world.random.chance(0.002);
    if (leaps) world.cheats.emplace(peer.player, id);
    const float heading = static_cast<float>(phase) / 40;
    const float reach = 0.8F * owner_speed_max / static_cast<float>(peer.client.tick_rate());
    const Vec3 step = world.on_ground(std::cos(heading) * reach, std::sin(heading) * reach,
                                      leaps ? leap_height : 0);
    propose(world, peer, id, field, single(Vec3{at.x + step.x, at.y + step.y, at.z + step.z}));
}

void simulate_owned(World& world, Peer& peer, EntityId id) {
    const ClassId class_id = peer.client.class_of(id).value();
    const ClassInfo& info = peer.client.schema().info(class_id);
    for (const FieldId field : fields_of(peer.client, id)) {
        const FieldInfo& declared = info.fields[field.index];
        if (declared.options.authority != Authority::client_owned) continue;
        if (field.index == info.position) {
            drive(world, peer, id, field);
        } else if (declared.type != FieldType::collection && world.random.chance(0.04)) {
            propose(world, peer, id, field, {random_values(declared, world.random, world.model)});
        }
    }
}

void check_cooldown(World& world, EntityId id, Entity& entity, const FieldRule& rule) {
    const std::chrono::milliseconds cooldown(rule.info->options.cooldown_ms);
    if (cooldown.count() == 0) return;
    const Time now = world.testbed.now();
    if (now < std::exchange(entity.cool_at[rule.index], now + cooldown)) {
        violate("cooldown", "the server let", rule.info->name, "of", id, "change too soon");
    }
}

void take(EntityId id, Entity& entity, const FieldRule& rule, const Content& held) {
    entity.written[rule.index] = entity.state.fields[rule.index] = held;
    if (rule.is_position && has_leapt(std::get<Vec3>(held.parts[0]))) {
        violate("speed", "the server let", id, "leap to", describe(held));
    }
}

void absorb_offers(World& world, EntityId id, Entity& entity) {
    std::map<FieldIndex, Content> changes;
    for (const FieldRule& rule : world.model.rules_of(entity.class_id)) {
        const FieldId field{entity.class_id, rule.index};
        if (!rule.takes_offers || rule.follows_parent(entity.state) ||
            holds(world.testbed.server, id, field, entity.written[rule.index])) {
            continue;
        }
        take(id, entity, rule, changes[rule.index] = read(world.testbed.server, id, field));
    }
    if (changes.empty()) return;
    for (auto& [player, offers] : entity.epoch.offers) {
        const auto was_offered = [&](const auto& change) {
            return std::ranges::count(offers[change.first], change.second) > 0;
        };
        if (world.model.saw(world.model.last_tick(), player, id) &&
            std::ranges::all_of(changes, was_offered)) {
            ++world.tally["ownerless writes taken"];
            return;
        }
    }
    violate("authority", "the ownerless", id, "took", describe(changes.begin()->second),
            "which no one client that streams it offered in this epoch");
}

void absorb_field(World& world, EntityId id, Entity& entity, const FieldRule& rule) {
    const FieldId field{entity.class_id, rule.index};
    if (holds(world.testbed.server, id, field, entity.written[rule.index])) return;
    const Content held = read(world.testbed.server, id, field);
    auto& writes = entity.epoch.writes[rule.index];
    const auto taken = std::ranges::find(writes, held);
    if (taken == writes.end()) {
        violate("authority", rule.info->name, "of", id, "became", describe(held),
                "which is no newer write of its owner", entity.state.owner);
    }
    writes.erase(writes.begin(), taken);
    ++world.tally["owners' writes taken"];
    check_cooldown(world, id, entity, rule);
    take(id, entity, rule, held);
}

class OwnerWrites final : public Feature {
public:
    void absorb(World& world) override {
        for (auto& [id, entity] : world.model.entities) {
            if (world.testbed.server.exists(id)) absorb_writes(world, id, entity);
        }
    }

    void act(World& world) override {
        for (Peer& peer : world.testbed.peers) {
            if (!world.is_lively(peer)) continue;
            for (const EntityId id : peer.client.entities()) {
                if (peer.client.owns(id)) {
                    simulate_owned(world, peer, id);
                } else if (world.makes_offers(peer)) {
                    meddle(world, peer, id);
                }
            }
        }
    }

    std::optional<std::string> unsettled(World& world) override {
        for (const auto& [id, entity] : world.model.entities) {
            for (const auto& [field, writes] : entity.epoch.writes) {
                if (writes.empty() || writes.back() == entity.state.fields[field]) continue;
                const ClassInfo& info = world.model.class_of(entity);
                return "the server lacks an owner's last write to " + info.name + "." +
                       info.fields[field].name;
            }
        }
        return std::nullopt;
    }
};

}  // namespace

void absorb_writes(World& world, EntityId id, Entity& entity) {
    if (!entity.state.owner) absorb_offers(world, id, entity);
    for (const FieldRule& rule : world.model.rules_of(entity.class_id)) {
        if (!rule.client_owned || rule.is_collection || rule.follows_parent(entity.state)) continue;
        absorb_field(world, id, entity, rule);
    }
}

std::unique_ptr<Feature> make_owner_writes() { return std::make_unique<OwnerWrites>(); }

}  // namespace ambit::simulation
