// Clients set their inputs at random and take their steps. What they predict must be the replay of
// their unconfirmed inputs on the state last confirmed, and is corrected only if that was wrong.
#include <algorithm>

#include "simulation/actions/random_value.hpp"
#include "simulation/feature.hpp"
#include "simulation/model/controls.hpp"
#include "simulation/model/quantise.hpp"
#include "simulation/model/step_rule.hpp"
#include "simulation/reading.hpp"

namespace ambit::simulation {
namespace {

/// Of the inputs that one update makes, only so many of the newest get what the game has set.
constexpr Tick timely_inputs_max = 3;

/// The fields that a client predicts.
using Forecast = std::map<FieldIndex, Content>;

struct Pilot {
    Controls controls;
    /// It has not been seen to use what the game sets.
    bool is_joining = true;
    Tick confirmed = 0;
    std::uint64_t corrections = 0;
    /// After each tick from `confirmed` on.
    std::map<Tick, Forecast> forecasts{};
};

void set_input(Peer& peer, Pilot& pilot, const FieldInfo& input,
               const std::map<std::size_t, StoredValue>& changes) {
    std::vector<InputValue> given;
    std::map<std::size_t, StoredValue> quantised;
    for (const auto& [index, value] : changes) {
        given.emplace_back(static_cast<std::uint16_t>(index), view(value));
        quantised[index] = quantise(input.members[index], StoredValues{value})[0];
    }
    require_success(peer.client.set_input(given));
    pilot.controls.set(quantised, peer.client.render_time());
}

/// Whether it has the next input, and not the initial one that a joining client sends.
bool has_next(const World& world, const Peer& peer, Pilot& pilot, const StoredValues& values) {
    const bool is_initial = values == initial_input(world.model);
    if (pilot.is_joining && is_initial) return false;
    pilot.is_joining = false;
    if (values == pilot.controls.next()) return true;
    violate("controls", peer.player, "makes", describe({values}), "and not",
            describe({pilot.controls.next()}));
}

void check_made(World& world, const Peer& peer, Pilot& pilot, const MadeInput& made, bool is_late) {
    if (is_late) {
        if (made.values != pilot.controls.filler())
            violate("controls", peer.player, "fills a leap with", describe({made.values}));
        ++world.tally["inputs leapt over"];
    } else if (has_next(world, peer, pilot, made.values)) {
        const Time seen = std::max(Time{}, pilot.controls.pressed_at().value_or(made.view));
        if (std::chrono::abs(made.view - seen) > world.model.end_of(1) / 256)
            violate("controls", "a press of", peer.player, "has lost its view");
        if (pilot.controls.pressed_at()) ++world.tally["presses"];
        pilot.controls.take_next();
    }
}

void take_steps(World& world, Peer& peer, Pilot& pilot) {
    std::map<Tick, MadeInput>& made = world.model.entities.at(peer.player).inputs;
    const Tick freshest = made.empty() ? 0 : made.rbegin()->first;
    std::optional<StoredValues> previewed;
    while (Step* step = peer.client.next_step()) {
        const MadeInput input{store_all(step->inputs), step->view_time};
        if (step->kind == StepKind::preview) {
            previewed = input.values;
        } else if (step->kind == StepKind::replay) {
            if (!made.contains(step->tick) || made.at(step->tick) != input)
                violate("prediction", peer.player, "replays another input for", step->tick);
            ++world.tally["inputs replayed"];
        } else if (step->tick <= freshest || !made.emplace(step->tick, input).second) {
            violate("prediction", peer.player, "has a fresh step out of turn, for", step->tick);
        }
        run_step(world.model, peer.client.schema(), *step);
    }
    for (auto fresh = made.upper_bound(freshest); fresh != made.end(); ++fresh) {
        const Tick timely_max = pilot.controls.pressed_at() ? 1 : timely_inputs_max;
        const bool is_late = fresh->first <= peer.client.newest_tick() ||
                             fresh->first + timely_max <= made.rbegin()->first;
        check_made(world, peer, pilot, fresh->second, is_late);
    }
    if (previewed) has_next(world, peer, pilot, *previewed);
}

Forecast confirmed_state(const Model& model, const Peer& peer, Tick tick) {
    const Snapshot& then = *model.snapshot_at(tick, peer.player);
    const std::size_t known = std::ranges::size(fields_of(peer.client, peer.player));
    Forecast state;
    for (const FieldRule* rule : predicted_rules(model)) {
        if (rule->index < known && !rule->follows_parent(then))
            state[rule->index] = rule->content_for(peer.player, then);
    }
    return state;
}

void check_correction(World& world, Peer& peer, Pilot& pilot, Tick tick, const Forecast& truth) {
    const auto forecast = pilot.forecasts.find(tick);
    const bool is_judged = tick > pilot.confirmed && forecast != pilot.forecasts.end();
    const bool was_wrong =
        is_judged && std::ranges::any_of(forecast->second, [&](const auto& field) {
            return truth.contains(field.first) && truth.at(field.first) != field.second;
        });
    const std::size_t events_before = peer.count(ClientEvent::Kind::corrected, peer.player);
    while (auto event = peer.client.next_event()) peer.events.push_back(std::move(*event));
    const std::size_t due = was_wrong ? 1 : 0;
    pilot.corrections += due;
    if (peer.client.stats().corrections != pilot.corrections ||
        peer.count(ClientEvent::Kind::corrected, peer.player) != events_before + due) {
        violate("correction", "of", peer.player, "for tick", tick,
                was_wrong ? "did not come" : "came though it was right");
    }
    if (is_judged) ++world.tally[was_wrong ? "wrong predictions" : "right predictions"];
}

void check_prediction(World& world, Peer& peer, Pilot& pilot) {
    const Model& model = world.model;
    const Tick confirmed = peer.client.tick_of(peer.player).value();
    Forecast state = confirmed_state(model, peer, confirmed);
    check_correction(world, peer, pilot, confirmed, state);
    pilot.confirmed = confirmed;
    pilot.forecasts.clear();
    const Entity& player = model.entities.at(peer.player);
    const std::vector<FieldRule>& rules = model.rules_of(player.class_id);
    for (auto made = player.inputs.upper_bound(confirmed); made != player.inputs.end(); ++made) {
        const Move move(model, made->first, made->second.values);
        for (auto& [field, content] : state) {
            if (move.is_rest()) break;
            const FieldRule& rule = rules[field];
            content = quantise(*rule.info, single(move.after(rule, content.parts[0])));
        }
        pilot.forecasts[made->first] = state;
    }
    const ClassId class_id = peer.client.class_of(peer.player).value();
    for (const auto& [field, content] : state) {
        const Content held = read(peer.client, peer.player, {class_id, field});
        if (held == content) continue;
        violate("prediction", peer.player, "has", describe(held), "in", rules[field].info->name,
                "and not", describe(content), "from tick", confirmed);
    }
    if (!state.contains(*model.class_of(player).position)) ++world.tally["passengers predicting"];
}

class Predictions final : public Feature {
public:
    void act(World& world) override {
        const FieldInfo& input = player_info(world.model).input;
        each_pilot(world, [&](Peer& peer, Pilot& pilot) {
            while (world.random.chance(0.2)) {
                const StoredValues values = random_values(input, world.random, world.model);
                std::map<std::size_t, StoredValue> changes;
                for (std::size_t i = 0; i < values.size(); ++i) {
                    if (world.random.chance(0.6)) changes[i] = values[i];
                }
                set_input(peer, pilot, input, changes);
            }
        });
    }

    void check(World& world) override {
        if (!player_info(world.model).has_input()) return;
        for (const Peer& peer : world.testbed.peers) {
            if (peer.client.contains(peer.player) && !pilots_.contains(peer.player))
                pilots_.emplace(peer.player, Pilot{Controls(initial_input(world.model))});
        }
        each_pilot(world, [&](Peer& peer, Pilot& pilot) {
            take_steps(world, peer, pilot);
            check_prediction(world, peer, pilot);
        });
    }

    void heal(World& world) override {
        const FieldInfo& input = player_info(world.model).input;
        std::map<std::size_t, StoredValue> let_go;
        for (StoredValue& value : initial_content(input).parts)
            let_go.emplace(let_go.size(), std::move(value));
        each_pilot(world, [&](Peer& peer, Pilot& pilot) { set_input(peer, pilot, input, let_go); });
    }

private:
    void each_pilot(World& world, const std::function<void(Peer&, Pilot&)>& visit) {
        for (Peer& peer : world.testbed.peers) {
            if (pilots_.contains(peer.player) && world.is_playing(peer) &&
                peer.client.contains(peer.player))
                visit(peer, pilots_.at(peer.player));
        }
    }

    /// By player, once that has streamed in.
    std::map<EntityId, Pilot> pilots_;
};

}  // namespace

std::unique_ptr<Feature> make_predictions() { return std::make_unique<Predictions>(); }

}  // namespace ambit::simulation
