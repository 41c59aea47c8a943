// The real server and clients beside the model. Each change is made to both.
#pragma once

#include <map>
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

/// How often each thing of note happened, to show that a run tried what it claims to.
using Tally = std::map<std::string_view, std::uint64_t>;

class World {
public:
    World(const Plan& world_plan, const ServerConfig& server_config, std::uint64_t seed);

    EntityId spawn(ClassId class_id);
    void destroy(EntityId id);
    void write(EntityId id, std::uint16_t field, const StoredValue& value);
    void teleport(EntityId id, Vec3 position);
    void set_owner(EntityId id, EntityId player);
    void set_dimension(EntityId id, Dimension dimension);
    /// Tells the model of players who have joined or left.
    void follow_players();

    /// Null if there is none.
    EntityId any_entity();
    EntityId any_player();
    Vec3 any_place();
    /// Turns ground coordinates and a height into a vector, by the up axis.
    Vec3 on_ground(float across, float along, float height = 0) const;
    /// Null for an entity of a class with no position.
    const Vec3* position_of(EntityId id) const;
    bool is_playing(const Peer& peer) const { return model.views.contains(peer.player); }
    void require_view_of(EntityId player) const;

    Plan plan;
    test::Random random;
    test::Testbed testbed;
    Model model;
    Tally tally;
};

}  // namespace ambit::simulation
