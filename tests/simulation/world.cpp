#include "simulation/world.hpp"

#include <algorithm>
#include <cmath>

#include "simulation/model/geometry.hpp"
#include "simulation/model/quantise.hpp"

namespace ambit::simulation {
namespace {

constexpr std::uint32_t serials_per_index = 4096;
/// Floats are this coarse at the edge of the world.
constexpr double placement_tolerance = 0.02;

/// From its root down, in double precision.
Triple due_position(const Model& model, EntityId id) {
    const Entity& entity = model.entities.at(id);
    const ClassInfo& info = model.class_of(entity);
    if (!entity.state.parent)
        return triple(std::get<Vec3>(entity.written[*info.position].parts[0]));
    const Entity& parent = model.entities.at(entity.state.parent);
    Triple due = triple(entity.offset);
    if (const auto rotation = model.class_of(parent).rotation) {
        due = turned(due, parent.written[*rotation].parts[0], model.config.up_axis);
    }
    const Triple base = due_position(model, entity.state.parent);
    const FieldInfo& position = info.fields[*info.position];
    for (std::size_t i = 0; i < due.size(); ++i) {
        due[i] = std::clamp(base[i] + due[i], triple(position.min)[i], triple(position.max)[i]);
    }
    return due;
}

}  // namespace

EntityId entity_with_serial(std::int64_t serial) {
    const auto number = static_cast<std::uint32_t>(serial);
    return {number / serials_per_index, number % serials_per_index};
}

void require_success(const Status& status) {
    if (!status) violate("call", status.error().code, status.error().message);
}

World::World(const Plan& world_plan, const ServerConfig& server_config, std::uint64_t seed)
    : plan(world_plan),
      random(seed),
      testbed(plan.schema, server_config, random.bits()),
      model(plan.schema, plan.config) {
    model.on_parting = [this](EntityId child) { place_child(child); };
}

EntityId World::spawn(ClassId class_id, MatchId match) {
    const EntityId id = testbed.server.spawn(class_id, match).value();
    adopt(id, class_id, match);
    write_serial(id);
    return id;
}

void World::adopt(EntityId id, ClassId class_id, MatchId match) {
    if (model.classes.contains(id)) violate("id", id, "was given out twice");
    model.add(id, class_id, match);
}

void World::write_serial(EntityId id) {
    write(id, serial_field(model.class_of(model.entities.at(id))),
          single(std::int64_t{id.index * serials_per_index + id.generation}));
}

void World::destroy(EntityId id) {
    require_success(testbed.server.destroy(id));
    model.remove(id);
}

void World::write(EntityId id, FieldIndex field, const Content& content) {
    const FieldId field_id{model.entities.at(id).class_id, field};
    require_success(testbed.server.set_values(id, field_id, view_all(content.parts)));
    model.write(id, field, content);
}

ItemId World::add_item(EntityId id, FieldIndex field, const StoredValues& values) {
    Entity& entity = model.entities.at(id);
    const auto item =
        testbed.server.add_item_values(id, {entity.class_id, field}, view_all(values));
    if (!item) require_success(item.error());
    if (entity.used_ids[field].contains(*item)) {
        violate("id", "of an item in field", field, "of", id, "was given out twice");
    }
    model.edit(id, field, {*item, values});
    return *item;
}

void World::edit(EntityId id, FieldIndex field, const Edit& edit) {
    const FieldId field_id{model.entities.at(id).class_id, field};
    Server& server = testbed.server;
    require_success(edit.values.empty()
                        ? server.remove_item(id, field_id, edit.id)
                        : server.set_item_values(id, field_id, edit.id, view_all(edit.values)));
    model.edit(id, field, edit);
}

void World::teleport(EntityId id, Vec3 position) {
    const auto field = model.class_of(model.entities.at(id)).position;
    if (!field || model.entities.at(id).is_bound) return;
    // A child is not left at its parent, as it otherwise would be.
    const auto place = std::exchange(model.on_parting, [](EntityId /*child*/) {});
    require_success(testbed.server.teleport(id, position));
    model.unlink(id);
    model.on_parting = place;
    model.write(id, *field, single(position));
    model.note_jump(id);
}

void World::set_owner(EntityId id, EntityId player, bool pin) {
    require_success(testbed.server.set_net_owner(id, player, pin));
    model.set_owner(id, player, pin);
    model.entities.at(id).migration_disabled = false;
}

void World::set_dimension(EntityId id, Dimension dimension) {
    if (model.entities.at(id).state.dimension == dimension) return;
    require_success(testbed.server.set_dimension(id, dimension));
    model.move(id, model.entities.at(id).state.match, dimension);
    for (const EntityId member : model.tree_of(id)) {
        if (model.views.contains(member)) require_view_of(member);
    }
}

void World::detach(EntityId id) {
    require_success(testbed.server.detach(id));
    model.unlink(id);
}

void World::set_meta(const MetaKey& key, const MetaValue& value) {
    Server& server = testbed.server;
    const auto& [entity, kind, name] = key;
    if (value) {
        require_success(entity ? server.set_meta(entity, kind, name, *value)
                               : server.set_meta(kind, name, *value));
    } else {
        const auto was_there =
            entity ? server.delete_meta(entity, kind, name) : server.delete_meta(kind, name);
        if (was_there.value() != model.metadata.get(key).has_value()) {
            violate("metadata", "the server is wrong about whether it had", key);
        }
    }
    model.set_meta(key, value);
}

void World::kick(const Peer& peer) {
    require_success(testbed.server.kick(peer.player, "by the simulation"));
    ended.insert(peer.connection);
}

void World::follow_players() {
    for (const Peer& peer : testbed.peers) follow_player(peer.connection, peer.player);
}

void World::follow_player(ConnectionId connection, EntityId player) {
    const bool connected = static_cast<bool>(testbed.server.player_of(connection));
    if (connected == model.views.contains(player)) return;
    if (!connected) return model.remove(player);
    model.add_player(player);
    write_serial(player);
}

void World::end_tick() {
    for (const auto& [id, entity] : model.entities) {
        if (entity.state.parent) place_child(id);
    }
    model.end_tick();
}

/// The last bits of the sum are the server's own affair, so the model takes them from it.
void World::place_child(EntityId id) {
    Entity& child = model.entities.at(id);
    const FieldId field{child.class_id, *model.class_of(child).position};
    const auto [x, y, z] = due_position(model, id);
    Vec3 placed{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
    if (const auto held = testbed.server.get_value(id, field)) placed = std::get<Vec3>(*held);
    if (!is_absorbing &&
        std::hypot(placed.x - x, placed.y - y, placed.z - z) > placement_tolerance) {
        violate("family", id, "is at", placed, "and not at", x, y, z);
    }
    child.written[field.index] = single(placed);
    child.state.fields[field.index] = quantise(plan.schema.info(field), single(placed));
}

EntityId World::any_entity(const std::function<bool(const Entity&)>& suits) {
    std::vector<EntityId> suitable;
    for (const auto& [id, entity] : model.entities) {
        if (suits(entity)) suitable.push_back(id);
    }
    return suitable.empty() ? EntityId{} : random.pick(suitable);
}

EntityId World::any_entity() {
    return model.entities.empty() ? EntityId{} : random.pick(model.entities).first;
}

EntityId World::any_player() {
    return model.views.empty() ? EntityId{} : random.pick(model.views).first;
}

EntityId World::any_seen(const std::function<bool(const Entity&)>& suits) {
    if (model.views.empty()) return {};
    View suitable =
        model.views.at(twin && !testbed.peers.empty() && is_playing(testbed.peers.front())
                           ? testbed.peers.front().player
                           : any_player());
    std::erase_if(suitable, [&](EntityId id) {
        return !model.entities.contains(id) || !suits(model.entities.at(id));
    });
    return suitable.empty() ? EntityId{} : random.pick(suitable);
}

MatchId World::any_match() { return random.chance(0.5) ? MatchId{} : random.pick(model.matches); }

Vec3 World::any_place() {
    const float across = random.real(-plan.half_side, plan.half_side);
    const float along = random.real(-plan.half_side, plan.half_side);
    return on_ground(across, along, random.real(-500, 500));
}

Vec3 World::any_round_place() {
    const Vec3 place = any_place();
    return {std::round(place.x), std::round(place.y), std::round(place.z)};
}

Vec3 World::on_ground(float across, float along, float height) const {
    if (plan.config.up_axis == UpAxis::z) return {across, along, height};
    return {across, height, along};
}

const Vec3* World::position_of(EntityId id) const {
    const Entity& entity = model.entities.at(id);
    const auto field = model.class_of(entity).position;
    return field ? &std::get<Vec3>(entity.written[*field].parts[0]) : nullptr;
}

void World::require_view_of(EntityId player) const {
    View streamed = testbed.server.streamed_entities(player).value();
    std::ranges::sort(streamed);
    View differences;
    std::ranges::set_symmetric_difference(streamed, model.views.at(player),
                                          std::back_inserter(differences));
    if (differences.empty()) return;
    const EntityId id = differences.front();
    const bool surplus = std::ranges::binary_search(streamed, id);
    violate("view", "the server", surplus ? "streams" : "does not stream", id, "to", player, "with",
            differences.size(), "differences in a view of", streamed.size());
}

}  // namespace ambit::simulation
