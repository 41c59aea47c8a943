#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "colshapes/colshapes.hpp"
#include "interest/faces.hpp"
#include "ownership/owners.hpp"
#include "rewind/sweeps.hpp"
#include "server/event_queue.hpp"
#include "server/match_list.hpp"
#include "server/metadata.hpp"
#include "world/world.hpp"

namespace ambit::server {

class Neighbours;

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

    /// `group` is the bucket of a virtual entity's.
    Result<EntityId> spawn(ClassId class_id, MatchId match,
                           std::optional<world::Bucket> group = std::nullopt);
    /// Ends an entity's links, its stay in colshapes and its tenure, ahead of its end.
    void isolate(EntityIndex entity, bool is_player);
    void destroy(EntityIndex entity);
    /// Brings children, places and the grid up to date.
    void settle();

    /// Gives the child another seat or parent, or none, with all that follows from that.
    void link(EntityIndex child, const world::Link& link);
    /// Reviews the owners of the entity and all below it.
    void review_owners(EntityIndex top);
    /// As `Metadata::put`, with its event. `entity` is null for a global key.
    bool put_meta(EntityId entity, Meta kind, std::string_view key, const Data* value,
                  EntityId asker = {});

    /// For a match that is not running here.
    Error no_such_match(MatchId match) const;

    /// The nearest time to which queries can now go back.
    Time rewindable(Time claimed) const;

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
    /// Live entities, by class.
    std::vector<std::size_t> population;
    world::World world;
    interest::Grid grid;
    interest::Faces faces;
    ownership::Owners owners;
    colshapes::Colshapes colshapes;
    Metadata metadata;
    rewind::Sweeps sweeps;
    EventQueue events;
    /// The veto hook, or null.
    std::shared_ptr<std::function<bool(const ProposedChange&)>> allow;
    std::function<void(EntityId)> leave_hook, removal_hook;
    MatchList match_list;
    /// Null on a server that is alone.
    Neighbours* neighbours = nullptr;
    /// Those that they have been promised room for.
    std::size_t expected_players = 0;
    Authenticator authenticate;
    /// Without one, nobody resumes.
    std::optional<Digest> secret;
    std::vector<std::weak_ptr<ChangeSource>> sources;
    std::vector<ClientWrite> client_writes;
    Tick last_tick = 0;
    /// The latest time that the server has been told.
    Time now{};

private:
    void report_seats(EntityIndex occupant, const world::Link& old, const world::Link& link);
    void relink(EntityIndex child, const world::Link& link);
};

}  // namespace ambit::server
