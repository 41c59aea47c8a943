#pragma once

#include <vector>

#include "ambit/server.hpp"
#include "ownership/migration.hpp"
#include "server/realm.hpp"
#include "server/sessions.hpp"
#include "server/stepper.hpp"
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
    /// One that can be sent events.
    Result<server::Session*> find_listener(EntityId player) const;
    Result<const store::Dictionary*> find_keys(EntityId entity, Meta kind) const;
    Result<const store::Dictionary*> find_global_keys(Meta kind) const;
    std::vector<EntityId> ids_of(std::span<const store::EntityIndex> entities) const;
    /// Whether it is a player, or is below one.
    bool goes_with_player(EntityId entity) const;
    Status check_ownable(EntityId entity) const;
    /// Whether an entity of the class could be put there.
    Status check_position(const store::ClassLayout& layout, Vec3 position);
    Status reply(protocol::Note note);
    Result<ItemId> edit(EntityId entity, FieldId field, store::ItemChange change, Values values);
    /// Call after the game has written the field: if its owner may write it too, the game wins.
    void overrule(EntityId entity, const store::FieldLayout& field);
    /// With all that is below it. Players' streams are recomputed at once, and owners lose what
    /// they can no longer see.
    void move(EntityId entity, MatchId match, Dimension dimension);
    /// These two take a listed match. `going` may be null, or hears of each entity before its end.
    void start_match(MatchId match, const Error& reason);
    void stop_match(MatchId match, const Error& reason, const std::function<void(EntityId)>& going);

    void advance_clock(Time now) { realm.now = std::max(realm.now, now); }
    /// Derives the rules and intervals from the realm's config.
    void apply_config();
    void collect_changes(Server& server);
    void run_passes(Tick tick);
    /// Sessions near each other read the same entities, so they take their turns together.
    void order_turns();
    void end_stage(server::TickStage stage) const {
        if (probe != nullptr) probe->end_stage(stage);
    }
    template <class Work>
    void on_all_workers(const Work& work);
    void commit();
    void take_turn(const Turn& turn, const server::TickContext& context, std::uint32_t worker);
    static void finish_turn(const Turn& turn, const server::TickContext& context,
                            server::Workspace& workspace);
    void take_turns(const server::TickContext& context, std::uint32_t worker);

    server::Realm realm;
    server::StreamDialect::Scratch receiving;
    server::Sessions sessions;
    server::Stepper stepper{realm, sessions};
    interest::Rules rules;
    /// In ticks.
    std::uint32_t search_interval = 1, migration_interval = 1, colshape_interval = 1;
    ownership::Migration migration;
    bool any_class_migrates;
    std::vector<ownership::Owner*> owners;

    /// Those that can run side by side, and those that cannot.
    std::vector<Turn> turns, lone_turns;
    std::uint64_t turns_roster = 0;
    Executor executor;
    /// One for each of the executor's workers.
    std::vector<server::Workspace> workspaces;
    server::DeltaSheets sheets;
    std::vector<Outgoing> messages;
    server::TickTimes times;
    /// Null unless an `Inspection` is measuring.
    server::Probe* probe = nullptr;

    std::vector<ServerEvent> failures;
    /// Where a record or an item is encoded before it is stored, since its values may be views of
    /// what it replaces.
    store::ItemEdit staged;
};

namespace server {

Error no_such_entity(EntityId entity);
/// For a value that another server may read.
Data without_entities(const Data& value);
/// A virtual entity's is clamped, and so only has to be a number.
Status check_distance(std::optional<float> distance, bool is_virtual);

}  // namespace server

}  // namespace ambit
