#include "simulation/simulation.hpp"

#include <vector>

#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

/// What is in flight when the storm ends may take three seconds to land.
constexpr Tick settling_seconds_max = 10;
constexpr Tick quiet_ticks = 10;

std::vector<std::unique_ptr<Feature>> all_features() {
    std::vector<std::unique_ptr<Feature>> features;
    // The owners' uploads are explained before the model forgets those who sent them. Settings
    // change when no view will be recomputed before the tick, and the secrets are written last.
    for (const auto make : {make_gateway_clients,
                            make_vetoes,
                            make_owner_writes,
                            make_owner_edits,
                            make_refusal_check,
                            make_metadata,
                            make_sessions,
                            make_population,
                            make_virtual_entities,
                            make_matches,
                            make_motion,
                            make_field_writes,
                            make_collections,
                            make_references,
                            make_families,
                            make_visibility,
                            make_switches,
                            make_hand_overs,
                            make_bindings,
                            make_saving,
                            make_queries,
                            make_storms,
                            make_budgets,
                            make_reconfiguration,
                            make_steps,
                            make_predictions,
                            make_rewinds,
                            make_server_check,
                            make_server_event_check,
                            make_replica_check,
                            make_event_check,
                            make_lifecycle_check,
                            make_metadata_check,
                            make_messages,
                            make_colshapes,
                            make_secrets}) {
        features.push_back(make());
    }
    return features;
}

class Run {
public:
    Run(World& world, const Sabotage& sabotage) : world_(&world), sabotage_(&sabotage) {}

    void storm(std::vector<std::vector<test::Packet>>& watched_frames) {
        for (Tick i = 0; i < world_->plan.stormy_ticks; ++i) {
            step(true);
            if (!world_->twin || world_->testbed.peers.empty()) continue;
            watched_frames.push_back(world_->testbed.peers.front().last_frame);
        }
    }

    void settle() {
        each(&Feature::heal);
        const Tick ticks_max = settling_seconds_max * world_->plan.config.tick_rate;
        for (Tick ticks = 0, quiet = 0; quiet < quiet_ticks; ++ticks) {
            step(false);
            const auto trouble = unsettled();
            quiet = trouble ? 0 : quiet + 1;
            if (trouble && ticks > ticks_max) violate("settling", *trouble);
        }
    }

private:
    void each(void (Feature::*phase)(World&)) {
        for (const auto& feature : features_) (*feature.*phase)(*world_);
    }

    void step(bool stormy) {
        test::Testbed& testbed = world_->testbed;
        world_->is_absorbing = true;
        testbed.feed_server();
        each(&Feature::absorb);
        world_->is_absorbing = false;
        each(&Feature::step_players);
        if (stormy) each(&Feature::act);
        if (sabotage_->before_tick) sabotage_->before_tick(*world_);
        testbed.tick_server();
        if (sabotage_->after_tick) sabotage_->after_tick(*world_);
        each(&Feature::seal);
        world_->end_tick();
        testbed.run_clients();
        each(&Feature::check);
        testbed.events.clear();
        for (Peer& peer : testbed.peers) peer.events.clear();
        testbed.peers.remove_if(
            [](const Peer& peer) { return peer.client.state() == ClientState::closed; });
    }

    std::optional<std::string> unsettled() {
        for (const auto& feature : features_) {
            if (auto trouble = feature->unsettled(*world_)) return trouble;
        }
        return std::nullopt;
    }

    World* world_;
    const Sabotage* sabotage_;
    std::vector<std::unique_ptr<Feature>> features_ = all_features();
};

}  // namespace

Outcome simulate(std::uint64_t seed, const Sabotage& sabotage, std::optional<Twin> twin) {
    test::Random random(seed);
    Plan plan = draw_plan(random, has_inputs(seed));
    if (sabotage.alter_plan) sabotage.alter_plan(plan);
    ServerConfig server_config = plan.config;
    if (sabotage.alter_config) sabotage.alter_config(server_config);
    World world(plan, server_config, random.bits());
    world.twin = twin;
    Outcome outcome;
    try {
        Run run(world, sabotage);
        run.storm(outcome.watched_frames);
        run.settle();
    } catch (const Violation& violation) {
        outcome.violation = std::string(violation.what()) + " (seed " + std::to_string(seed) +
                            ", tick " + std::to_string(world.testbed.server.last_tick()) + ")";
    }
    outcome.tally = std::move(world.tally);
    return outcome;
}

}  // namespace ambit::simulation
