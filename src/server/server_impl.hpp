#pragma once

#include <vector>

#include "ambit/server.hpp"
#include "server/realm.hpp"
#include "server/sessions.hpp"
#include "server/stream_dialect.hpp"
#include "server/workspace.hpp"
#include "store/field_errors.hpp"

namespace ambit {

struct Server::Impl {
    /// A field of a live entity.
    struct Target {
        const store::ClassLayout* layout;
        const store::FieldLayout* field;
    };
    struct Turn {
        std::uint64_t rank;
        server::Session* session;
        server::Dialect* dialect;
    };

    Impl(Schema schema, ServerConfig config, ClassId player_class);

    Result<Target> find(EntityId entity, FieldId field, store::Wanted wanted) const;
    Result<server::Session*> find_session(EntityId player) const;
    Result<ItemId> edit(EntityId entity, FieldId field, store::ItemChange change, Values values);
    /// Call after the game has written the field: if its owner may write it too, the game wins.
    void overrule(EntityId entity, const store::FieldLayout& field);
    /// A player's stream is recomputed at once, and owners lose what they can no longer see.
    void move(EntityId entity, MatchId match, Dimension dimension);

    void advance_clock(Time now) { realm.now = std::max(realm.now, now); }
    void collect_changes(Server& server);
    /// Sessions near each other read the same entities, so they take their turns together.
    void order_turns();
    void take_turns(const server::TickContext& context, std::uint32_t worker);

    server::Realm realm;
    server::StreamDialect::Scratch receiving;
    server::Sessions sessions;
    interest::Grid grid;
    interest::Rules rules;
    std::uint32_t search_interval;

    /// Those that can run side by side, and those that cannot.
    std::vector<Turn> turns, lone_turns;
    std::uint64_t turns_roster = 0;
    Executor executor;
    /// One for each of the executor's workers.
    std::vector<server::Workspace> workspaces;
    std::vector<Outgoing> messages;

    std::vector<ServerEvent> failures;
    /// Where a record or an item is encoded before it is stored, since its values may be views of
    /// what it replaces.
    store::ItemEdit staged;
};

namespace server {

Error no_such_entity(EntityId entity);

}  // namespace server

}  // namespace ambit
