#pragma once

#include <string>
#include <utility>
#include <vector>

#include "ownership/owners.hpp"
#include "server/event_queue.hpp"
#include "world/world.hpp"

namespace ambit::server {

/// The state that both the game and its clients act on.
struct Realm {
    Realm(Schema classes, ServerConfig settings, ClassId players)
        : schema(std::move(classes)),
          config(std::move(settings)),
          player_class(players),
          layouts(store::lay_out(schema)),
          world(layouts, config),
          owners(world) {}
    Realm(const Realm&) = delete;
    Realm& operator=(const Realm&) = delete;

    Result<EntityId> spawn(ClassId class_id) {
        if (world.store().indices_taken() < config.max_entities) return world.spawn(class_id);
        return Error{Errc::full, "every entity id is taken: maxEntities is " +
                                     std::to_string(config.max_entities)};
    }

    Schema schema;
    ServerConfig config;
    ClassId player_class;
    std::vector<store::ClassLayout> layouts;
    world::World world;
    ownership::Owners owners;
    EventQueue events;
    Tick last_tick = 0;
    /// The latest time that the server has been told.
    Time now{};
};

}  // namespace ambit::server
