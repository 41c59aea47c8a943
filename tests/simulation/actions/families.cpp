// Entities take seats, change and leave them, and are attached to one another in trees.
#include <algorithm>

#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

/// Well within the limit on a tree's depth.
constexpr std::size_t family_size_most = 8;

/// Whether the model's side allows the link. A binding would go on writing a child's position.
bool can_link(const World& world, const Entity& child, EntityId parent_id) {
    const Model& model = world.model;
    const Snapshot& parent = model.entities.at(parent_id).state;
    return model.class_of(child).position && !child.group && !child.is_bound &&
           child.state.match == parent.match && child.state.dimension == parent.dimension;
}

/// Whether the link would make a loop, which the server must refuse, or too large a family.
template <class Link>
bool is_impossible(World& world, EntityId child, EntityId parent, Link link) {
    const std::vector<EntityId> tree = world.model.tree_of(child);
    if (std::ranges::count(tree, parent) > 0) {
        if (link()) violate("family", child, "became its own ancestor through", parent);
        return true;
    }
    return tree.size() + world.model.tree_of(world.model.root_of(parent)).size() > family_size_most;
}

void seat_someone(World& world) {
    Model& model = world.model;
    const bool wants_occupant = world.random.chance(0.25);
    const EntityId vehicle = world.any_entity([&](const Entity& entity) {
        return model.class_of(entity).seats > 0 && !(wants_occupant && entity.children.empty());
    });
    if (!vehicle) return;
    const bool wants_player = world.random.chance(0.75);
    const EntityId id = world.any_entity([&](const Entity& entity) {
        return can_link(world, entity, vehicle) &&
               (wants_occupant ? entity.state.parent == vehicle : entity.is_player == wants_player);
    });
    const Seat seats = model.class_of(model.entities.at(vehicle)).seats;
    const auto seat =
        static_cast<Seat>(world.random.chance(0.4) ? 1 : world.random.between(1, seats));
    const auto link = [&] { return world.testbed.server.set_into_vehicle(id, vehicle, seat); };
    const EntityId sitter = model.occupant(vehicle, seat);
    if (!id || sitter == id || is_impossible(world, id, vehicle, link)) return;
    if (sitter) return require_failure(link(), Errc::full, "taking another's seat");
    require_success(link());
    model.link(id, vehicle, seat, {});
    if (seat == driver_seat && model.entities.at(vehicle).state.owner == id)
        ++world.tally["drivers"];
}

void attach_something(World& world) {
    Model& model = world.model;
    const EntityId parent = world.any_seen([&](const Entity& entity) {
        const ClassInfo& info = model.class_of(entity);
        return info.position && !entity.group && !info.name.starts_with("marker");
    });
    if (!parent) return;
    const EntityId id =
        world.any_entity([&](const Entity& entity) { return can_link(world, entity, parent); });
    const Vec3 offset{world.random.real(-9, 9), world.random.real(-9, 9), world.random.real(-9, 9)};
    const auto link = [&] { return world.testbed.server.attach(id, parent, offset); };
    if (is_impossible(world, id ? id : parent, parent, link)) return;
    require_success(link());
    model.link(id, parent, on_foot, offset);
    if (model.root_of(id) != parent) ++world.tally["grandchildren"];
}

class Families final : public Feature {
public:
    void act(World& world) override {
        if (world.random.chance(0.6)) seat_someone(world);
        if (world.random.chance(0.25)) attach_something(world);
        if (!world.random.chance(0.2)) return;
        const EntityId child = world.any_entity(
            [](const Entity& entity) { return static_cast<bool>(entity.state.parent); });
        if (child) world.detach(child);
    }
};

}  // namespace

std::unique_ptr<Feature> make_families() { return std::make_unique<Families>(); }

}  // namespace ambit::simulation
