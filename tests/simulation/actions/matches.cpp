// Matches are made, joined, left and destroyed with everything in them. The model's views and
// owners already keep to matches, so the usual checks show that nothing crosses.
#include <algorithm>
#include <set>

#include "simulation/actions/hand_overs.hpp"
#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

constexpr std::size_t matches_most = 4;

View members_of(const World& world, MatchId match) {
    View members;
    for (const auto& [id, entity] : world.model.entities) {
        if (entity.state.match == match) members.push_back(id);
    }
    return members;
}

/// Whether it has a player among its ancestors.
bool is_carried(const Model& model, EntityId id) {
    const EntityId parent = model.entities.at(id).state.parent;
    return parent && (model.views.contains(parent) || is_carried(model, parent));
}

/// Moves the players in the order of their events, since each one's view is recomputed at once.
void follow_moves(World& world, std::set<EntityId> players, MatchId match) {
    while (const auto event = world.testbed.server.next_event()) {
        world.testbed.events.push_back(*event);
        if (event->kind != ServerEvent::Kind::match_change) continue;
        if (event->match != match || players.erase(event->player) == 0) {
            violate("matches", "a wrong event about", event->player);
        }
        world.model.move(event->player, match,
                         world.model.entities.at(event->player).state.dimension);
        world.require_view_of(event->player);
    }
    if (!players.empty()) violate("matches", "no event told of the move of", *players.begin());
}

void move_player(World& world, EntityId player, MatchId match) {
    if (world.model.entities.at(player).state.match == match) return;
    const bool owns_more = std::ranges::any_of(world.model.entities, [&](const auto& other) {
        return other.second.state.owner == player && other.first != player;
    });
    if (owns_more) ++world.tally["owners leaving a match"];
    Server& server = world.testbed.server;
    require_success(match == MatchId{} ? server.leave_match(player)
                                       : server.join_match(player, match));
    std::set<EntityId> players;
    for (const EntityId id : world.model.tree_of(player)) {
        if (world.model.views.contains(id)) players.insert(id);
    }
    // The events of those that it carries may come before its own.
    world.model.move(player, match, world.model.entities.at(player).state.dimension);
    follow_moves(world, players, match);
    // Chance alone would seldom find a player and something to own in one small match.
    for (const EntityId id : members_of(world, match)) {
        if (match != MatchId{} && can_hand_over(world, id, player) && world.random.chance(0.4)) {
            world.set_owner(id, player);
        }
    }
}

class Matches final : public Feature {
public:
    void act(World& world) override {
        if (world.model.matches.size() < matches_most && world.random.chance(0.03)) create(world);
        if (const EntityId player = world.any_player(); player && world.random.chance(0.12)) {
            move_player(world, player, world.any_match());
        }
        if (world.random.chance(0.03)) destroy(world, world.any_match());
    }

    void check(World& world) override {
        const Server& server = world.testbed.server;
        for (const MatchId match : ever_made_) {
            auto members = server.match_entities(match);
            if (static_cast<bool>(members) != world.model.matches.contains(match)) {
                violate("matches", "the server is wrong about whether", match.number, "exists");
            }
            if (!members) continue;
            std::ranges::sort(*members);
            if (*members != members_of(world, match)) {
                violate("matches", "the server lists the wrong entities for", match.number);
            }
        }
    }

private:
    void create(World& world) {
        const MatchId match = world.testbed.server.create_match().value();
        if (!ever_made_.insert(match).second) violate("id", "of a match was given out twice");
        world.model.matches.insert(match);
        // With no position and in the global dimension, only the match keeps it from anyone.
        const EntityId notice = world.spawn(world.plan.schema.find_class("notice").value(), match);
        world.set_dimension(notice, global_dimension);
    }

    static void destroy(World& world, MatchId match) {
        if (match == MatchId{}) return;
        Model& model = world.model;
        std::set<EntityId> players;
        View doomed;
        for (const EntityId id : members_of(world, match)) {
            const Entity& entity = model.entities.at(id);
            // Whether one player still carries another depends on which of them leaves first.
            if (entity.is_player && is_carried(model, id)) world.detach(id);
        }
        for (const EntityId id : members_of(world, match)) {
            if (model.views.contains(id)) {
                players.insert(id);
            } else if (!is_carried(model, id)) {
                doomed.push_back(id);
            }
        }
        require_success(world.testbed.server.destroy_match(match));
        for (const EntityId id : doomed) {
            if (model.entities.at(id).state.owner)
                ++world.tally["owned entities ending with a match"];
            model.in_no_set_order.insert(id);
            model.remove(id);
        }
        world.model.matches.erase(match);
        follow_moves(world, players, {});
    }

    std::set<MatchId> ever_made_{MatchId{}};
};

}  // namespace

std::unique_ptr<Feature> make_matches() { return std::make_unique<Matches>(); }

}  // namespace ambit::simulation
