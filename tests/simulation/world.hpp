// The real server and clients beside the model. Each change is made to both.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>

#include "simulation/model/model.hpp"
#include "simulation/plan.hpp"
#include "support/printing.hpp"
#include "support/testbed.hpp"

namespace ambit::simulation {

using test::Peer;

/// A broken invariant. It ends the run.
struct Violation : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// `rule` names the invariant, and starts the message.
template <class... Details>
[[noreturn]] void violate(std::string_view rule, const Details&... details) {
    std::ostringstream message;
    message << rule << ':';
    ((message << ' ' << details), ...);
    throw Violation(message.str());
}

void require_success(const Status& status);

/// Takes a `Status` or a `Result`.
template <class Outcome>
void require_failure(const Outcome& outcome, Errc code, std::string_view what) {
    if (outcome) violate("call", what, "did not fail with", code);
    if (outcome.error().code != code) {
        violate("call", what, "failed with", outcome.error().code, "and not", code);
    }
}

/// Makes a run one of several that differ only in what is hidden from the first client.
struct Twin {
    std::uint64_t secrets_seed = 0;
    /// For a planted fault: what passes for hidden, besides what is.
    std::optional<Condition> mistaken_for_hidden{};
};

class World {
public:
    World(const Plan& world_plan, const ServerConfig& server_config, std::uint64_t seed);

    EntityId spawn(ClassId class_id, MatchId match);
    /// Tells the model of an entity that the server has made.
    void adopt(EntityId id, ClassId class_id, MatchId match);
    void write_serial(EntityId id);
    void destroy(EntityId id);
    /// Not for a collection.
    void write(EntityId id, FieldIndex field, const Content& content);
    ItemId add_item(EntityId id, FieldIndex field, const StoredValues& values);
    /// Changes or removes an item.
    void edit(EntityId id, FieldIndex field, const Edit& edit);
    void teleport(EntityId id, Vec3 position);
    void set_owner(EntityId id, EntityId player, bool pin = false);
    void set_dimension(EntityId id, Dimension dimension);
    void detach(EntityId id);
    /// No value deletes the key.
    void set_meta(const MetaKey& key, const MetaValue& value);
    /// The model hears of it through `follow_players`.
    void kick(const Peer& peer);
    /// Tells the model of peers who have joined or left.
    void follow_players();
    void follow_player(ConnectionId connection, EntityId player);

    /// Follows the server through the tick that it has just ended.
    void end_tick();

    /// Null if there is none.
    EntityId any_entity();
    EntityId any_entity(const std::function<bool(const Entity&)>& suits);
    EntityId any_player();
    /// Of those in a player's view, so that somebody is there to see what happens to it.
    EntityId any_seen(const std::function<bool(const Entity&)>& suits);
    MatchId any_match();
    Vec3 any_place();
    /// On whole units, which every ground plane holds exactly.
    Vec3 any_round_place();
    /// Turns ground coordinates and a height into a vector, by the up axis.
    Vec3 on_ground(float across, float along, float height = 0) const;
    /// Null for an entity of a class with no position.
    const Vec3* position_of(EntityId id) const;
    bool is_playing(const Peer& peer) const { return model.views.contains(peer.player); }
    bool is_watched(const Peer& peer) const { return twin && &peer == &testbed.peers.front(); }
    /// In a twin run the others see the secrets, so they write nothing and have calm links.
    bool is_lively(const Peer& peer) const { return !twin || is_watched(peer); }
    /// Only some write to ownerless entities, so that the others' events can be checked in full.
    bool makes_offers(const Peer& peer) const {
        return is_lively(peer) && peer.connection.index % 3 == 0;
    }
    /// Comparing a collection costs the most, so an unchanged one takes its turn with the others.
    bool is_turn_of(EntityId id) const { return (model.next_tick() + id.index) % 8 == 0; }
    void require_view_of(EntityId player) const;

    Plan plan;
    std::optional<Twin> twin;
    test::Random random;
    test::Testbed testbed;
    Model model;
    Tally& tally = model.tally;
    /// While the server takes in the clients' bytes, the model's positions lag behind its own.
    bool is_absorbing = false;
    std::set<ConnectionId> ended;                    ///< On purpose.
    std::set<std::pair<EntityId, EntityId>> cheats;  ///< A player, and what it made leap.

private:
    void place_child(EntityId id);
};

/// The field that nothing but `World` writes, and the entity that its value stands for.
inline FieldIndex serial_field(const ClassInfo& info) {
    return static_cast<FieldIndex>(info.fields.size() - 1);
}
EntityId entity_with_serial(std::int64_t serial);

}  // namespace ambit::simulation
