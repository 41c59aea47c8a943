// A server's world.
#include "capi/columns.hpp"
#include "capi/server_object.hpp"

namespace ambit::capi {
namespace {

/// Runs `use(scope)`, which gives a status.
template <class Use>
ambit_status with_scope(const ambit_scope* given, Use use) {
    if (given == nullptr) return use(Scope());
    Scope scope{.dimension = given->dimension};
    const ambit_status status = from_c_each(given->match, scope.match, given->types, scope.types);
    return status == AMBIT_OK ? use(scope) : status;
}

Result<Shape> shape_of(ambit_shape kind, std::span<const float> n) {
    const auto exactly = [&](std::size_t count, auto make) -> Result<Shape> {
        if (n.size() == count) return Shape(make());
        return Error{Errc::bad_argument, "this shape takes " + std::to_string(count) + " numbers"};
    };
    const auto space = [&](std::size_t at) { return Vec3{n[at], n[at + 1], n[at + 2]}; };
    const auto ground = [&](std::size_t at) { return Vec2{n[at], n[at + 1]}; };
    switch (kind) {
        case AMBIT_SPHERE: return exactly(4, [&] { return shape::Sphere{space(0), n[3]}; });
        case AMBIT_CYLINDER:
            return exactly(5, [&] { return shape::Cylinder{space(0), n[3], n[4]}; });
        case AMBIT_CIRCLE: return exactly(3, [&] { return shape::Circle{ground(0), n[2]}; });
        case AMBIT_RECTANGLE:
            return exactly(4, [&] { return shape::Rectangle{ground(0), ground(2)}; });
        case AMBIT_CUBOID: return exactly(6, [&] { return shape::Cuboid{space(0), space(3)}; });
        case AMBIT_POLYGON: break;
        default: return Error{Errc::bad_argument, std::to_string(kind) + " is no ambit_shape"};
    }
    if (n.size() < 2 || n.size() % 2 != 0)
        return Error{Errc::bad_argument, "a polygon takes two heights, and two numbers a point"};
    shape::Polygon polygon{n[0], n[1], {}};
    for (std::size_t at = 2; at < n.size(); at += 2) polygon.points.push_back(ground(at));
    return Shape(std::move(polygon));
}

std::optional<float> unless_zero(float distance) {
    return distance == 0 ? std::nullopt : std::optional(distance);
}

}  // namespace
}  // namespace ambit::capi

using namespace ambit;
using namespace ambit::capi;

// ---- Entities ----

ambit_status ambit_server_spawn(ambit_server* server, ambit_class class_id, ambit_match match,
                                ambit_entity* entity) {
    return give(entity, server, &Server::spawn, class_id, match);
}

ambit_status ambit_server_destroy_entity(ambit_server* server, ambit_entity entity) {
    return run(server, &Server::destroy, entity);
}

ambit_status ambit_server_exists(ambit_server* server, ambit_entity entity, bool* exists) {
    return give(exists, server, &Server::exists, entity);
}

ambit_status ambit_server_entity(ambit_server* server, ambit_entity entity,
                                 ambit_entity_info* info) {
    const auto describe = [](const Server& self, EntityId id) {
        const Result<MatchId> match = self.match_of(id);
        return match ? describe_entity(self, id, *match) : match.error();
    };
    return give(info, server, describe, entity);
}

ambit_status ambit_server_entity_count(ambit_server* server, size_t* count) {
    return give(count, server, &Server::entity_count);
}

ambit_status ambit_server_teleport(ambit_server* server, ambit_entity entity, ambit_vec3 position) {
    return run(server, &Server::teleport, entity, position);
}

// ---- Fields ----

ambit_status ambit_server_get(ambit_server* server, ambit_entity entity, ambit_field field,
                              ambit_value* value) {
    return give(value, server, &Server::get_value, entity, field);
}

ambit_status ambit_server_set(ambit_server* server, ambit_entity entity, ambit_field field,
                              const ambit_value* value) {
    return run(server, &Server::set_value, entity, field, value);
}

ambit_status ambit_server_get_values(ambit_server* server, ambit_entity entity, ambit_field field,
                                     ambit_values* values) {
    return give(values, server, &Server::get_values, entity, field);
}

ambit_status ambit_server_set_values(ambit_server* server, ambit_entity entity, ambit_field field,
                                     ambit_values values) {
    return run(server, &Server::set_values, entity, field, values);
}

ambit_status ambit_server_read_column(ambit_server* server, ambit_ids entities, ambit_field field,
                                      ambit_column column, ambit_status* results) {
    const auto read = [](const Server& self, ambit_ids ids, FieldId of, ambit_column into,
                         ambit_status* statuses) {
        return read_column(self.schema(), ids, of, into, statuses,
                           [&](EntityId id) { return self.get_value(id, of); });
    };
    return run(server, read, entities, field, column, results);
}

ambit_status ambit_server_write_column(ambit_server* server, ambit_ids entities, ambit_field field,
                                       ambit_column column, ambit_status* results) {
    return run(server, write_column<Server>, entities, field, column, results);
}

ambit_status ambit_server_write(ambit_server* server, const ambit_write* writes, size_t count,
                                ambit_status* results) {
    return run(server, write_each<Server>, writes, count, results);
}

// ---- Collections ----

ambit_status ambit_server_items(ambit_server* server, ambit_entity entity, ambit_field field,
                                ambit_ids* items) {
    return give(items, server, &Server::items, entity, field);
}

ambit_status ambit_server_item(ambit_server* server, ambit_entity entity, ambit_field field,
                               ambit_item item, ambit_values* values) {
    return give(values, server, &Server::item_values, entity, field, item);
}

ambit_status ambit_server_add_item(ambit_server* server, ambit_entity entity, ambit_field field,
                                   ambit_values values, ambit_item* item) {
    return give(item, server, &Server::add_item_values, entity, field, values);
}

ambit_status ambit_server_set_item(ambit_server* server, ambit_entity entity, ambit_field field,
                                   ambit_item item, ambit_values values) {
    return run(server, &Server::set_item_values, entity, field, item, values);
}

ambit_status ambit_server_remove_item(ambit_server* server, ambit_entity entity, ambit_field field,
                                      ambit_item item) {
    return run(server, &Server::remove_item, entity, field, item);
}

// ---- Conditions ----

ambit_status ambit_server_set_autonomous(ambit_server* server, ambit_entity entity,
                                         bool autonomous) {
    return run(server, &Server::set_autonomous, entity, autonomous);
}

ambit_status ambit_server_set_visible(ambit_server* server, ambit_entity entity, ambit_field field,
                                      bool visible) {
    return run(server, &Server::set_visible, entity, field, visible);
}

ambit_status ambit_server_set_visible_to(ambit_server* server, ambit_entity entity,
                                         ambit_field field, ambit_entity player,
                                         ambit_visibility visibility) {
    if (visibility > AMBIT_AS_FOR_EVERYONE) return fail_enumerator(visibility, "ambit_visibility");
    std::optional<bool> visible;
    if (visibility != AMBIT_AS_FOR_EVERYONE) visible = visibility == AMBIT_SHOWN;
    return run(server, &Server::set_visible_to, entity, field, player, visible);
}

// ---- Matches ----

ambit_status ambit_server_create_match(ambit_server* server, ambit_match* match) {
    return ambit_server_open_match(server, {}, {}, match);
}

ambit_status ambit_server_open_match(ambit_server* server, ambit_text name, ambit_bytes settings,
                                     ambit_match* match) {
    MatchOptions options;
    if (const ambit_status status = from_c(name, options.name)) return status;
    if (const ambit_status status =
            settings.size == 0 ? AMBIT_OK : from_c(settings, options.settings))
        return status;
    return give(match, server, &Server::create_match, options);
}

ambit_status ambit_server_find_match(ambit_server* server, ambit_text name, ambit_match* match) {
    return give(match, server, &Server::find_match, name);
}

ambit_status ambit_server_match_info(ambit_server* server, ambit_match match,
                                     ambit_match_info* info) {
    const auto describe = [](ServerObject& self, MatchId id) -> Result<ambit_match_info> {
        Result<MatchInfo> found = self.server->match_info(id);
        if (!found) return found.error();
        const MatchInfo& kept = self.match = std::move(*found);
        return ambit_match_info{c_text(kept.name), c_bytes(kept.settings.msgpack()), kept.is_here};
    };
    return give(info, server, describe, match);
}

ambit_status ambit_server_matches(ambit_server* server, ambit_ids* matches) {
    return give(matches, server, &Server::matches);
}

ambit_status ambit_server_destroy_match(ambit_server* server, ambit_match match) {
    return run(server, &Server::destroy_match, match);
}

ambit_status ambit_server_join_match(ambit_server* server, ambit_entity player, ambit_match match) {
    return run(server, &Server::join_match, player, match);
}

ambit_status ambit_server_match_entities(ambit_server* server, ambit_match match,
                                         ambit_ids* entities) {
    return give(entities, server, &Server::match_entities, match);
}

// ---- Who sees what ----

ambit_status ambit_server_set_dimension(ambit_server* server, ambit_entity entity,
                                        int32_t dimension) {
    return run(server, &Server::set_dimension, entity, dimension);
}

ambit_status ambit_server_set_streaming_distance(ambit_server* server, ambit_entity entity,
                                                 float distance) {
    return run(server, &Server::set_streaming_distance, entity, unless_zero(distance));
}

ambit_status ambit_server_set_always_relevant(ambit_server* server, ambit_entity entity,
                                              bool always) {
    return run(server, &Server::set_always_relevant, entity, always);
}

ambit_status ambit_server_set_streamed(ambit_server* server, ambit_entity entity, bool streamed) {
    return run(server, &Server::set_streamed, entity, streamed);
}

ambit_status ambit_server_set_viewpoints(ambit_server* server, ambit_entity player,
                                         const ambit_viewpoint* viewpoints, size_t count) {
    std::span<const ambit_viewpoint> given;
    if (const ambit_status status = from_c(viewpoints, count, given)) return status;
    std::vector<Viewpoint> converted;
    for (const ambit_viewpoint& viewpoint : given) {
        EntityId entity;
        Vec3 point;
        if (const auto status = from_c_each(viewpoint.entity, entity, viewpoint.point, point))
            return status;
        converted.push_back(entity ? Viewpoint(entity) : Viewpoint(point));
    }
    return run(server, &Server::set_viewpoints, player, converted);
}

ambit_status ambit_server_is_streamed(ambit_server* server, ambit_entity player,
                                      ambit_entity entity, bool* streamed) {
    return give(streamed, server, &Server::is_streamed, player, entity);
}

ambit_status ambit_server_streamed_entities(ambit_server* server, ambit_entity player,
                                            ambit_ids* entities) {
    return give(entities, server, &Server::streamed_entities, player);
}

// ---- Owners, seats and attachments ----

ambit_status ambit_server_set_net_owner(ambit_server* server, ambit_entity entity,
                                        ambit_entity player, bool pin) {
    return run(server, &Server::set_net_owner, entity, player, pin);
}

ambit_status ambit_server_reset_net_owner(ambit_server* server, ambit_entity entity,
                                          bool disable_migration) {
    return run(server, &Server::reset_net_owner, entity, disable_migration);
}

ambit_status ambit_server_set_net_ownership_disabled(ambit_server* server, ambit_entity player,
                                                     bool disabled) {
    return run(server, &Server::set_net_ownership_disabled, player, disabled);
}

ambit_status ambit_server_set_into_vehicle(ambit_server* server, ambit_entity occupant,
                                           ambit_entity vehicle, uint32_t seat) {
    return run(server, &Server::set_into_vehicle, occupant, vehicle, seat);
}

ambit_status ambit_server_attach(ambit_server* server, ambit_entity child, ambit_entity parent,
                                 ambit_vec3 offset) {
    return run(server, &Server::attach, child, parent, offset);
}

ambit_status ambit_server_detach(ambit_server* server, ambit_entity child) {
    return run(server, &Server::detach, child);
}

ambit_status ambit_server_occupant(ambit_server* server, ambit_entity vehicle, uint32_t seat,
                                   ambit_entity* occupant) {
    return give(occupant, server, &Server::occupant, vehicle, seat);
}

ambit_status ambit_server_children(ambit_server* server, ambit_entity parent, ambit_ids* children) {
    return give(children, server, &Server::children, parent);
}

// ---- Virtual entities ----

ambit_status ambit_server_create_group(ambit_server* server, const ambit_group_info* info,
                                       ambit_group* group) {
    return give(group, server, &Server::create_group,
                info == nullptr
                    ? Group()
                    : Group{info->max_entities_in_stream, info->max_streaming_distance});
}

ambit_status ambit_server_create_virtual_entity(ambit_server* server, ambit_group group,
                                                ambit_vec3 position,
                                                const ambit_virtual_options* options,
                                                ambit_entity* entity) {
    const ambit_virtual_options given = options == nullptr ? ambit_virtual_options() : *options;
    VirtualEntityOptions converted{.streaming_distance = unless_zero(given.streaming_distance),
                                   .dimension = given.dimension};
    ambit_status status = from_c_each(given.data, converted.data, given.match, converted.match);
    if (status == AMBIT_OK && given.has_class)
        status = from_c(given.class_id, converted.class_id.emplace());
    if (status != AMBIT_OK) return status;
    return give(entity, server, &Server::create_virtual_entity, group, position, converted);
}

ambit_status ambit_server_destroy_group(ambit_server* server, ambit_group group) {
    return run(server, &Server::destroy_group, group);
}

ambit_status ambit_server_group(ambit_server* server, ambit_group group, ambit_group_info* info) {
    return give(info, server, &Server::group, group);
}

ambit_status ambit_server_virtual_entity(ambit_server* server, ambit_entity entity,
                                         ambit_virtual_info* info) {
    return give(info, server, &Server::virtual_entity, entity);
}

// ---- Queries and colshapes ----

ambit_status ambit_server_entities_in_range(ambit_server* server, ambit_vec3 centre, float range,
                                            const ambit_scope* scope, ambit_ids* entities) {
    return with_scope(scope, [&](Scope where) {
        return give(entities, server, &Server::entities_in_range, centre, range, where);
    });
}

ambit_status ambit_server_closest_entities(ambit_server* server, ambit_vec3 centre, float range,
                                           size_t limit, const ambit_scope* scope,
                                           ambit_ids* entities) {
    return with_scope(scope, [&](Scope where) {
        return give(entities, server, &Server::closest_entities, centre, range, limit, where);
    });
}

ambit_status ambit_server_entities_in_dimension(ambit_server* server, const ambit_scope* scope,
                                                ambit_ids* entities) {
    return with_scope(scope, [&](Scope where) {
        return give(entities, server, &Server::entities_in_dimension, where);
    });
}

ambit_status ambit_server_create_colshape(ambit_server* server, ambit_shape shape,
                                          const float* numbers, size_t count,
                                          const ambit_scope* scope, ambit_colshape* colshape) {
    std::span<const float> given;
    if (const ambit_status status = from_c(numbers, count, given)) return status;
    const Result<Shape> volume = shape_of(shape, given);
    if (!volume) return fail(volume.error());
    return with_scope(scope, [&](Scope where) {
        return give(colshape, server, &Server::create_colshape, *volume, where);
    });
}

ambit_status ambit_server_destroy_colshape(ambit_server* server, ambit_colshape colshape) {
    return run(server, &Server::destroy_colshape, colshape);
}

ambit_status ambit_server_is_point_in(ambit_server* server, ambit_colshape colshape,
                                      ambit_vec3 point, bool* inside) {
    return give(inside, server, &Server::is_point_in, colshape, point);
}

ambit_status ambit_server_is_entity_in(ambit_server* server, ambit_colshape colshape,
                                       ambit_entity entity, bool* inside) {
    return give(inside, server, &Server::is_entity_in, colshape, entity);
}
