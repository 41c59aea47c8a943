#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "interest/faces.hpp"
#include "ownership/owners.hpp"
#include "server/event_queue.hpp"
#include "world/world.hpp"

namespace ambit::server {

using store::EntityIndex;

/// The state that both the game and its clients act on.
struct Realm {
    /// A client's accepted write, which the change sources have yet to hear of.
    struct ClientWrite {
        EntityId entity;
        FieldId field;
        std::vector<ItemId> items;
    };

    Realm(Schema classes, ServerConfig settings, ClassId players);
    Realm(const Realm&) = delete;
    Realm& operator=(const Realm&) = delete;

    Result<EntityId> spawn(ClassId class_id, MatchId match);
    void destroy(EntityIndex entity);

    /// Calls `visit` with each change source that is still alive. It may add more.
    template <class Visit>
    void each_source(Visit visit) {
        for (std::size_t i = 0; i < sources.size(); ++i) {  // NOLINT(modernize-loop-convert)
            if (const auto source = sources[i].lock()) visit(*source);
        }
    }

    Schema schema;
    ServerConfig config;
    ClassId player_class;
    /// By `interest::LayoutIndex`.
    std::vector<store::ClassLayout> layouts;
    world::World world;
    interest::Faces faces;
    ownership::Owners owners;
    EventQueue events;
    /// The veto hook, or null.
    std::shared_ptr<std::function<bool(const ProposedChange&)>> allow;
    std::vector<std::weak_ptr<ChangeSource>> sources;
    std::vector<ClientWrite> client_writes;
    Tick last_tick = 0;
    /// The latest time that the server has been told.
    Time now{};
};

}  // namespace ambit::server
