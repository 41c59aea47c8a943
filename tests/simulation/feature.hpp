// One part of the simulation: something that happens, something that must hold, or both.
// To add one, write a file in actions/ or checks/, and list it here and in `all_features`.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "simulation/world.hpp"

namespace ambit::simulation {

class Feature {
public:
    virtual ~Feature() = default;

    /// After the server has taken in the clients' bytes.
    virtual void absorb(World& /*world*/) {}
    /// After that, on every tick.
    virtual void step_players(World& /*world*/) {}
    /// Before the server's tick, until the network heals.
    virtual void act(World& /*world*/) {}
    /// After the server's tick, before the model's.
    virtual void seal(World& /*world*/) {}
    /// After the clients have run. Throws a `Violation`.
    virtual void check(World& /*world*/) {}
    /// Once, when the storm ends.
    virtual void heal(World& /*world*/) {}
    /// What has yet to come to rest after healing, if anything.
    virtual std::optional<std::string> unsettled(World& /*world*/) { return std::nullopt; }
};

std::unique_ptr<Feature> make_gateway_clients();
std::unique_ptr<Feature> make_vetoes();
std::unique_ptr<Feature> make_owner_writes();
std::unique_ptr<Feature> make_owner_edits();
std::unique_ptr<Feature> make_sessions();
std::unique_ptr<Feature> make_population();
std::unique_ptr<Feature> make_matches();
std::unique_ptr<Feature> make_motion();
std::unique_ptr<Feature> make_field_writes();
std::unique_ptr<Feature> make_collections();
std::unique_ptr<Feature> make_references();
std::unique_ptr<Feature> make_visibility();
std::unique_ptr<Feature> make_switches();
std::unique_ptr<Feature> make_hand_overs();
std::unique_ptr<Feature> make_families();
std::unique_ptr<Feature> make_virtual_entities();
std::unique_ptr<Feature> make_metadata();
std::unique_ptr<Feature> make_saving();
std::unique_ptr<Feature> make_messages();
std::unique_ptr<Feature> make_queries();
std::unique_ptr<Feature> make_colshapes();
std::unique_ptr<Feature> make_reconfiguration();
std::unique_ptr<Feature> make_bindings();
std::unique_ptr<Feature> make_storms();
std::unique_ptr<Feature> make_budgets();
std::unique_ptr<Feature> make_secrets();
std::unique_ptr<Feature> make_steps();
std::unique_ptr<Feature> make_predictions();
std::unique_ptr<Feature> make_rewinds();

std::unique_ptr<Feature> make_refusal_check();
std::unique_ptr<Feature> make_server_check();
std::unique_ptr<Feature> make_replica_check();
std::unique_ptr<Feature> make_event_check();
std::unique_ptr<Feature> make_server_event_check();
std::unique_ptr<Feature> make_lifecycle_check();
std::unique_ptr<Feature> make_metadata_check();

}  // namespace ambit::simulation
