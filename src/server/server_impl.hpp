#pragma once

#include <vector>

#include "ambit/server.hpp"
#include "server/realm.hpp"
#include "server/sessions.hpp"
#include "server/workspace.hpp"

namespace ambit {

struct Server::Impl {
    Impl(Schema schema, ServerConfig config, ClassId player_class);

    /// Brings one player's stream up to date between ticks.
    void recompute(server::Session& session);
    /// Sessions near each other read the same entities, so they take their turns together.
    void order_turns();
    void take_turns(const server::TickContext& context, std::uint32_t worker);
    void advance_clock(Time now) { realm.now = std::max(realm.now, now); }

    server::Realm realm;
    server::Sessions sessions;
    interest::Grid grid;
    interest::Rules rules;
    std::uint32_t search_interval;
    bool has_large_fields;

    struct Turn {
        std::uint64_t rank;
        server::Session* session;
    };
    std::vector<Turn> turns;
    std::uint64_t turns_roster = 0;

    Executor executor;
    /// One for each of the executor's workers.
    std::vector<server::Workspace> workspaces;
    std::vector<Outgoing> messages;
};

}  // namespace ambit
