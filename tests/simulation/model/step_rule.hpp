// The game's step function, for whatever input and predicted fields a seed has drawn.
#pragma once

#include <vector>

#include "ambit/inputs.hpp"
#include "simulation/model/model.hpp"

namespace ambit::simulation {

/// One tick's input, and what the step function makes of it.
class Move {
public:
    /// The values are quantised.
    Move(const Model& model, Tick tick, const StoredValues& input);

    /// With the initial input nothing moves, so that a run can come to rest.
    bool is_rest() const { return is_rest_; }
    /// Not quantised. It depends on no other field, so a client that lacks some predicts the rest.
    StoredValue after(const FieldRule& rule, const StoredValue& before) const;

private:
    const Model* model_;
    bool is_rest_;
    /// Changes with the tick and with every member.
    double seed_;
};

const ClassInfo& player_info(const Model& model);
std::vector<const FieldRule*> predicted_rules(const Model& model);
/// Quantised.
StoredValues initial_input(const Model& model);

/// Runs a real step of either end, which has that schema. Returns what it
/// wrote, which leaves out the position of a child.
std::map<FieldIndex, StoredValue> run_step(const Model& model, const Schema& schema, Step& step);

}  // namespace ambit::simulation
