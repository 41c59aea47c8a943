#include "server/realm.hpp"

#include <string>
#include <utility>

namespace ambit::server {
namespace {

using Kind = ServerEvent::Kind;

std::vector<store::ClassLayout> with_older_layouts(const Schema& schema) {
    std::vector<store::ClassLayout> layouts = store::lay_out(schema);
    for (ClassId id; id.index < schema.classes().size(); ++id.index) {
        const ClassInfo& info = schema.info(id);
        std::uint32_t newest = info.min_layout_version.value_or(info.layout_version);
        // Each version that added fields ends an older layout.
        for (std::size_t count = 0; count < info.fields.size(); ++count) {
            if (info.fields[count].options.since_version <= newest) continue;
            newest = info.fields[count].options.since_version;
            layouts.emplace_back(schema, id, count);
        }
    }
    return layouts;
}

}  // namespace

Realm::Realm(Schema classes, ServerConfig settings, ClassId players)
    : schema(std::move(classes)),
      config(std::move(settings)),
      player_class(players),
      layouts(with_older_layouts(schema)),
      population(schema.classes().size()),
      world(std::span(layouts).first(schema.classes().size()), config),
      grid(world.matches(), world.plane().length(config.streaming_distance)),
      faces(layouts, world),
      owners(world, faces,
             [this](EntityIndex entity, EntityId owner, EntityId old_owner) {
                 events.push({.kind = Kind::owner_change,
                              .player = owner,
                              .entity = world.store().id_of(entity),
                              .old_owner = old_owner});
             }),
      colshapes(world, grid,
                [this](ColshapeId colshape, EntityIndex entity, bool entered) {
                    events.push({.kind = entered ? Kind::colshape_enter : Kind::colshape_leave,
                                 .entity = world.store().id_of(entity),
                                 .colshape = colshape});
                }),
      metadata(world) {}

Result<EntityId> Realm::spawn(ClassId class_id, MatchId match, std::optional<world::Bucket> group) {
    if (world.store().indices_taken() >= config.max_entities) {
        return Error{Errc::full, "every entity id is taken: maxEntities is " +
                                     std::to_string(config.max_entities)};
    }
    const EntityType type =
        class_id == player_class ? EntityType::player : schema.info(class_id).entity_type();
    ++population[class_id.index];
    return world.spawn(class_id, match, group.value_or(static_cast<world::Bucket>(type)));
}

Error Realm::no_such_match(MatchId match) const {
    return {Errc::unknown_match,
            "match " + std::to_string(match.number) +
                (match_list.all().contains(match)
                     ? " is not running on this server; fill a match where and when it starts"
                     : " does not exist")};
}

void Realm::isolate(EntityIndex entity, bool is_player) {
    // Its driver would otherwise gain it as the others get out.
    if (world.traits()[entity].linked) owners.pin(entity);
    while (world.traits()[entity].linked && !world.families().children(entity).empty())
        link(world.families().children(entity).front(), {});
    if (world.traits()[entity].linked) relink(entity, {});
    colshapes.forget(entity, is_player);
    owners.forget(entity);
}

void Realm::destroy(EntityIndex entity) {
    isolate(entity, false);
    metadata.forget(entity);
    faces.forget(entity);
    --population[world.store().layout_of(entity).id.index];
    world.destroy(entity);
    each_source([id = world.store().id_of(entity)](ChangeSource& source) { source.destroyed(id); });
}

void Realm::settle() {
    const auto moved = world.settle();
    grid.update(world, moved);
    colshapes.note_moved(moved);
}

void Realm::link(EntityIndex child, const world::Link& link) {
    const world::Link old = world.families().link_of(child);
    if (old.parent == 0 && link.parent == 0) return;
    report_seats(child, old, link);
    relink(child, link);
}

void Realm::report_seats(EntityIndex occupant, const world::Link& old, const world::Link& link) {
    const auto report = [&](Kind kind, const world::Link& about, Seat old_seat) {
        events.push({.kind = kind,
                     .player = world.store().id_of(occupant),
                     .entity = world.store().id_of(about.parent),
                     .seat = about.seat,
                     .old_seat = old_seat});
    };
    if (old.parent == link.parent && old.seat != on_foot && link.seat != on_foot) {
        if (old.seat != link.seat) report(Kind::changed_seat, link, old.seat);
        return;
    }
    if (old.seat != on_foot) report(Kind::left_vehicle, old, on_foot);
    if (link.seat != on_foot) report(Kind::entered_vehicle, link, on_foot);
}

void Realm::relink(EntityIndex child, const world::Link& link) {
    const EntityIndex old_parent = world.families().link_of(child).parent;
    // It is left where its parent is now, and not where that was at the last tick.
    if (old_parent != 0 && link.parent == 0) settle();
    world.set_link(child, link);
    review_owners(child);
    for (const EntityIndex parent : {old_parent, link.parent}) {
        if (parent != 0) owners.review(parent, now);
    }
}

void Realm::review_owners(EntityIndex top) {
    world.families().each_from(top, [&](EntityIndex member) { owners.review(member, now); });
}

bool Realm::put_meta(EntityId entity, Meta kind, std::string_view key, const Data* value,
                     EntityId asker) {
    auto change = metadata.put(entity.index, kind, key, value);
    if (!change) return false;
    events.push({.kind = Kind::meta_change,
                 .player = asker,
                 .entity = entity,
                 .meta = kind,
                 .name = std::move(change->key),
                 .value = std::move(change->value),
                 .old_value = std::move(change->old_value)});
    return true;
}

}  // namespace ambit::server
