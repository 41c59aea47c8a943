// The part of `Server` that deals in places: virtual entities, viewpoints, queries and colshapes.
#include <algorithm>
#include <cmath>

#include "interest/queries.hpp"
#include "server/server_impl.hpp"

namespace ambit {

using server::no_such_entity;

namespace {

Error no_such_group(GroupId group) {
    return {Errc::unknown_id, "group " + std::to_string(group.number) + " does not exist"};
}

Error no_such_colshape(ColshapeId colshape) {
    return {Errc::unknown_id, "colshape " + std::to_string(colshape.number) + " does not exist"};
}

Result<ClassId> virtual_class(const Schema& schema, std::optional<ClassId> wanted) {
    const auto classes = schema.classes();
    const std::size_t index =
        wanted ? wanted->index
               : static_cast<std::size_t>(std::ranges::find_if(classes, &ClassInfo::is_virtual) -
                                          classes.begin());
    if (index < classes.size() && classes[index].is_virtual())
        return ClassId{static_cast<std::uint16_t>(index)};
    if (wanted)
        return Error{Errc::unknown_class,
                     "class " + std::to_string(index) + " is not one of virtual entities"};
    return Error{
        Errc::unknown_class,
        R"(the schema has no class of virtual entities; add one with base = "virtualEntity")"};
}

Result<world::Point> locate(const world::World& world, Vec3 point) {
    if (const auto at = world.plane().locate(point)) return *at;
    return Error{Errc::out_of_range,
                 "the point is not finite, or is beyond the range of every class"};
}

struct Search {
    world::Point centre;
    std::uint32_t range;
};

Result<Search> prepare_search(server::Realm& realm, Vec3 centre, float range, const Scope& scope) {
    if (!realm.world.matches().contains(scope.match)) return realm.no_such_match(scope.match);
    if (std::isnan(range) || range < 0)
        return Error{Errc::out_of_range, "a range must be 0 or more"};
    const auto at = locate(realm.world, centre);
    if (!at) return at.error();
    realm.settle();
    return Search{
        *at, realm.world.plane().length(range == 0 ? std::numeric_limits<float>::max() : range)};
}

}  // namespace

Result<GroupId> Server::create_group(Group group) {
    if (group.max_entities_in_stream < 1 || group.max_entities_in_stream > server::group_cap_max)
        return Error{Errc::out_of_range, "a group's cap must be from 1 to 512"};
    if (!(group.max_streaming_distance >= 1 && group.max_streaming_distance <= distance_max))
        return Error{Errc::out_of_range, "a group's streaming distance must be from 1 to 20000"};
    world::Groups& groups = impl_->realm.world.groups();
    if (groups.count() == server::groups_max || groups.exhausted())
        return Error{Errc::full, "the server has as many groups as it can hold"};
    const GroupId id = groups.create(group);
    impl_->realm.metadata.post_group(id, group);
    return id;
}

Status Server::destroy_group(GroupId group) {
    server::Realm& realm = impl_->realm;
    world::World& world = realm.world;
    // A change source may make or destroy anything when it hears of a destruction.
    while (const auto bucket = world.groups().find(group)) {
        const std::vector<EntityId> members = impl_->ids_of(world.members_of(*bucket));
        if (members.empty()) {
            world.groups().destroy(*bucket);
            realm.grid.take_layer(*bucket);
            realm.metadata.post_group(group, std::nullopt);
            return {};
        }
        for (const EntityId member : members) {
            if (exists(member)) realm.destroy(member.index);
        }
    }
    return no_such_group(group);
}

Result<Group> Server::group(GroupId group) const {
    const world::Groups& groups = impl_->realm.world.groups();
    if (const auto bucket = groups.find(group)) return groups.at(*bucket).settings;
    return no_such_group(group);
}

Result<EntityId> Server::create_virtual_entity(GroupId group, Vec3 position,
                                               const VirtualEntityOptions& options) {
    server::Realm& realm = impl_->realm;
    const auto bucket = realm.world.groups().find(group);
    if (!bucket) return no_such_group(group);
    const auto class_id = virtual_class(schema(), options.class_id);
    if (!class_id) return class_id.error();
    if (!realm.world.matches().contains(options.match)) return realm.no_such_match(options.match);
    const store::ClassLayout& layout = realm.layouts[class_id->index];
    Status checked = impl_->check_position(layout, position);
    if (checked) checked = server::check_distance(options.streaming_distance, true);
    if (checked) checked = store::Dictionary().check(options.data);
    if (!checked) return checked.error();

    auto entity = realm.spawn(*class_id, options.match, bucket);
    if (!entity) return entity;
    realm.world.write(entity->index, *layout.position(), position);
    if (options.dimension != 0)
        realm.world.move_to(entity->index, options.match, options.dimension);
    realm.world.set_streaming_distance(entity->index, options.streaming_distance);
    for (const auto& [key, value] : options.data)
        realm.metadata.put(entity->index, Meta::stream_synced, key, &value);
    return entity;
}

Result<VirtualEntityInfo> Server::virtual_entity(EntityId entity) const {
    if (!exists(entity)) return no_such_entity(entity);
    const world::Traits traits = impl_->realm.world.traits()[entity.index];
    if (!traits.is_virtual())
        return Error{Errc::not_allowed, store::name_of(entity) + " is not virtual"};
    return VirtualEntityInfo{impl_->realm.world.groups().at(traits.bucket).id, traits.distance,
                             !traits.withheld};
}

Status Server::set_viewpoints(EntityId player, const std::vector<Viewpoint>& viewpoints) {
    const auto session = impl_->find_session(player);
    if (!session) return session.error();
    if (viewpoints.size() > viewpoints_max)
        return Error{Errc::out_of_range, "a client may have at most 8 viewpoints"};
    const world::World& world = impl_->realm.world;
    std::vector<interest::Lookout> lookouts;
    for (const Viewpoint& viewpoint : viewpoints) {
        if (const auto* followed = std::get_if<EntityId>(&viewpoint)) {
            if (!exists(*followed)) return no_such_entity(*followed);
            if (!world.store().layout_of(followed->index).info->position)
                return Error{Errc::not_allowed, store::name_of(*followed) + " has no position"};
            lookouts.push_back({*followed, {}});
        } else {
            const auto at = locate(world, std::get<Vec3>(viewpoint));
            if (!at) return at.error();
            lookouts.push_back({{}, *at});
        }
    }
    (*session)->owner.view.set_lookouts(std::move(lookouts));
    return {};
}

Result<std::vector<EntityId>> Server::entities_in_range(Vec3 centre, float range, Scope scope) {
    server::Realm& realm = impl_->realm;
    const auto search = prepare_search(realm, centre, range, scope);
    if (!search) return search.error();
    return impl_->ids_of(
        find_in_range(realm.world, realm.grid, search->centre, search->range, scope));
}

Result<std::vector<EntityId>> Server::closest_entities(Vec3 centre, float range, std::size_t limit,
                                                       Scope scope) {
    server::Realm& realm = impl_->realm;
    const auto search = prepare_search(realm, centre, range, scope);
    if (!search) return search.error();
    return impl_->ids_of(
        find_closest(realm.world, realm.grid, search->centre, search->range, limit, scope));
}

Result<std::vector<EntityId>> Server::entities_in_dimension(Scope scope) const {
    if (!impl_->realm.world.matches().contains(scope.match))
        return impl_->realm.no_such_match(scope.match);
    return impl_->ids_of(interest::find_in_dimension(impl_->realm.world, scope));
}

Result<ColshapeId> Server::create_colshape(const Shape& shape, Scope scope) {
    server::Realm& realm = impl_->realm;
    if (!realm.world.matches().contains(scope.match)) return realm.no_such_match(scope.match);
    auto volume = colshapes::Volume::of(shape, realm.world.plane());
    if (!volume) return volume.error();
    if (realm.colshapes.count() == server::colshapes_max)
        return Error{Errc::full, "the server has as many colshapes as it can hold"};
    return realm.colshapes.create(std::move(*volume), scope);
}

Status Server::destroy_colshape(ColshapeId colshape) {
    if (impl_->realm.colshapes.find(colshape) == nullptr) return no_such_colshape(colshape);
    impl_->realm.colshapes.destroy(colshape);
    return {};
}

Result<bool> Server::is_point_in(ColshapeId colshape, Vec3 point) const {
    const auto* found = impl_->realm.colshapes.find(colshape);
    if (found == nullptr) return no_such_colshape(colshape);
    return found->volume.contains(impl_->realm.world.plane().upright(point));
}

Result<bool> Server::is_entity_in(ColshapeId colshape, EntityId entity) const {
    const auto* found = impl_->realm.colshapes.find(colshape);
    if (found == nullptr) return no_such_colshape(colshape);
    if (!exists(entity)) return no_such_entity(entity);
    return found->inside.contains(entity.index);
}

}  // namespace ambit
