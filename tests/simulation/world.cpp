#include "simulation/world.hpp"

#include <algorithm>

namespace ambit::simulation {

void require_success(const Status& status) {
    if (!status) violate("call", status.error().code, status.error().message);
}

World::World(const Plan& world_plan, const ServerConfig& server_config, std::uint64_t seed)
    : plan(world_plan),
      random(seed),
      testbed(plan.schema, server_config, random.bits()),
      model(plan.schema, plan.config) {}

EntityId World::spawn(ClassId class_id) {
    const EntityId id = testbed.server.spawn(class_id).value();
    if (model.entities.contains(id) ||
        model.snapshot_at(testbed.server.last_tick(), id) != nullptr) {
        violate("id", id, "was given out twice");
    }
    model.add(id, class_id);
    return id;
}

void World::destroy(EntityId id) {
    require_success(testbed.server.destroy(id));
    model.remove(id);
}

void World::write(EntityId id, std::uint16_t field, const StoredValue& value) {
    const FieldId field_id{model.entities.at(id).class_id, field};
    require_success(testbed.server.set_value(id, field_id, view(value)));
    model.write(id, field, value);
}

void World::teleport(EntityId id, Vec3 position) {
    const auto field = model.class_of(model.entities.at(id)).position;
    if (!field) return;
    require_success(testbed.server.teleport(id, position));
    model.write(id, *field, position);
}

void World::set_owner(EntityId id, EntityId player) {
    require_success(testbed.server.set_net_owner(id, player));
    model.set_owner(id, player);
}

void World::set_dimension(EntityId id, Dimension dimension) {
    if (model.entities.at(id).state.dimension == dimension) return;
    require_success(testbed.server.set_dimension(id, dimension));
    model.set_dimension(id, dimension);
    if (model.views.contains(id)) require_view_of(id);
}

void World::follow_players() {
    for (const Peer& peer : testbed.peers) {
        const bool connected = static_cast<bool>(testbed.server.player_of(peer.connection));
        if (connected && !is_playing(peer)) model.add_player(peer.player);
        if (!connected && is_playing(peer)) model.remove(peer.player);
    }
}

EntityId World::any_entity() {
    return model.entities.empty() ? EntityId{} : random.pick(model.entities).first;
}

EntityId World::any_player() {
    return model.views.empty() ? EntityId{} : random.pick(model.views).first;
}

Vec3 World::any_place() {
    const float across = random.real(-plan.half_side, plan.half_side);
    const float along = random.real(-plan.half_side, plan.half_side);
    return on_ground(across, along, random.real(-500, 500));
}

Vec3 World::on_ground(float across, float along, float height) const {
    if (plan.config.up_axis == UpAxis::z) return {across, along, height};
    return {across, height, along};
}

const Vec3* World::position_of(EntityId id) const {
    const Entity& entity = model.entities.at(id);
    const auto field = model.class_of(entity).position;
    return field ? &std::get<Vec3>(entity.written[*field]) : nullptr;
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
