#include "server/realm.hpp"

#include <string>
#include <utility>

namespace ambit::server {
namespace {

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
      world(std::span(layouts).first(schema.classes().size()), config),
      faces(layouts, world),
      owners(world) {}

Result<EntityId> Realm::spawn(ClassId class_id, MatchId match) {
    if (world.store().indices_taken() < config.max_entities) return world.spawn(class_id, match);
    return Error{Errc::full,
                 "every entity id is taken: maxEntities is " + std::to_string(config.max_entities)};
}

void Realm::destroy(EntityIndex entity) {
    owners.assign(entity, nullptr, now);
    faces.forget(entity);
    world.destroy(entity);
    each_source([id = world.store().id_of(entity)](ChangeSource& source) { source.destroyed(id); });
}

}  // namespace ambit::server
