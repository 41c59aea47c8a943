// The server steps each player once a tick, with the input that its client made for that tick or
// else with a stand-in. Once the network has healed, none is missing.
#include <algorithm>
#include <ranges>

#include "simulation/feature.hpp"
#include "simulation/model/step_rule.hpp"

namespace ambit::simulation {
namespace {

/// What the server has handed over for one player.
struct Handed {
    StoredValues last_input;
    Time last_view{};
    std::uint64_t taken = 0, missing = 0, missing_in_a_row = 0;
};

void check_stand_in(World& world, const Step& step, Handed& handed) {
    const bool is_brief = 4 * handed.missing_in_a_row < world.model.config.tick_rate;
    ++handed.missing;
    ++handed.missing_in_a_row;
    const StoredValues initial = initial_input(world.model);
    if (handed.last_input != initial)
        ++world.tally[is_brief ? "inputs repeated" : "inputs given up"];
    if (!is_brief) handed.last_input = initial;
    if (store_all(step.inputs) != handed.last_input ||
        step.view_time != world.model.within_rewind(step.view_time)) {
        violate("inputs", step.player, "has the stand-in", describe({store_all(step.inputs)}),
                "and not", describe({handed.last_input}), "or a view out of reach");
    }
}

void check_input(World& world, const Step& step, Handed& handed) {
    ++handed.taken;
    handed.missing_in_a_row = 0;
    handed.last_input = store_all(step.inputs);
    const std::map<Tick, MadeInput>& made = world.model.entities.at(step.player).inputs;
    // A client shows no step, and sets nothing, until its player has streamed in.
    MadeInput due{initial_input(world.model), step.view_time};
    if (!made.empty() && step.tick >= made.begin()->first) {
        if (!made.contains(step.tick)) violate("inputs", step.player, "made none for", step.tick);
        due = made.at(step.tick);
        ++world.tally["inputs taken"];
    }
    const Time view = world.model.within_rewind(std::max(due.view, handed.last_view));
    if (handed.last_input != due.values || step.view_time != view) {
        violate("inputs", step.player, "is given", describe({handed.last_input}), "seen at",
                step.view_time.count(), "us, and not", describe({due.values}), "at", view.count());
    }
    handed.last_view = view;
}

void move_player(World& world, Step& step) {
    Model& model = world.model;
    const Move move(model, step.tick, store_all(step.inputs));
    const auto written = run_step(model, model.schema, step);
    Entity& player = model.entities.at(step.player);
    for (const FieldRule* rule : predicted_rules(model)) {
        const bool is_moved = !move.is_rest() && !rule->follows_parent(player.state);
        if (is_moved != written.contains(rule->index))
            violate("step", "of", step.player, "is wrong about writing", rule->info->name);
        if (!is_moved) continue;
        const Content& before = player.state.fields[rule->index];
        model.write(step.player, rule->index, single(move.after(*rule, before.parts[0])));
        // A step's writes are rounded at once.
        player.written[rule->index] = player.state.fields[rule->index];
    }
}

class Steps final : public Feature {
public:
    void step_players(World& world) override {
        const Model& model = world.model;
        View stepped;
        while (Step* step = world.testbed.server.next_step()) {
            if (step->tick != model.next_tick() || step->kind != StepKind::fresh)
                violate("step", "of", step->player, "is for tick", step->tick);
            Handed& handed =
                handed_.try_emplace(step->player, Handed{initial_input(model)}).first->second;
            (step->missing ? check_stand_in : check_input)(world, *step, handed);
            const TrafficStats stats = world.testbed.server.stats(step->player).value();
            if (stats.inputs_taken != handed.taken || stats.inputs_missing != handed.missing)
                violate("step", "counts of", step->player, "are wrong");
            move_player(world, *step);
            stepped.push_back(step->player);
        }
        std::ranges::sort(stepped);
        if (player_info(model).has_input()
                ? !std::ranges::equal(stepped, std::views::keys(model.views))
                : !stepped.empty())
            violate("step", "came", stepped.size(), "times for", model.views.size(), "players");
    }

    std::optional<std::string> unsettled(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            const auto handed = handed_.find(peer.player);
            if (handed != handed_.end() && handed->second.missing_in_a_row > 0)
                return "a client's inputs are still missing";
        }
        return std::nullopt;
    }

private:
    std::map<EntityId, Handed> handed_;
};

}  // namespace

std::unique_ptr<Feature> make_steps() { return std::make_unique<Steps>(); }

}  // namespace ambit::simulation
