// The player's own state, run ahead of the server's by the game's step function.
#pragma once

#include <optional>
#include <vector>

#include "ambit/inputs.hpp"
#include "client/controls.hpp"
#include "client/replica.hpp"
#include "client/smoothing.hpp"

namespace ambit::client {

class Prediction final : Step {
public:
    /// All must outlive this.
    Prediction(const Controls& controls, Replica& replica, const ClientConfig& config,
               ClientStats& stats, std::uint32_t tick_rate);

    /// Takes in the server's newest state, and gives the steps that are then due, one at a time.
    Step* next();
    void advance(Time now);

    /// Whether these two have the field of that entity.
    bool covers(const Entity& entity, const store::FieldLayout& field) const;
    Value newest(const store::FieldLayout& field) const;
    /// For a real-valued field.
    Value drawn(const store::FieldLayout& field) const;

private:
    /// What is being drawn: the way from the state after `tick` to the next.
    struct Stride {
        Tick tick = 0;
        std::vector<Word> from, to;
    };

    Result<Value> get_value(FieldId field) const override;
    Status set_value(FieldId field, const Value& value) override;

    const store::ClassLayout& layout() const { return controls_->made().layout(); }
    /// The state after that tick, from `confirmed_` to `simulated_`.
    const Word* state(Tick after) const;
    void reconcile(const Entity& self);
    bool agrees(const Entity& self, const Word* predicted) const;
    Step* begin(Tick of, StepKind why, const Word* codes, Time view);
    void finish_step();
    void show();
    double fraction_of(Tick stride_tick) const;

    const Controls* controls_;
    Replica* replica_;
    const ClientConfig* config_;
    ClientStats* stats_;
    std::uint32_t tick_rate_;

    Tick confirmed_ = 0, simulated_ = 0;
    /// The tick of the server's newest state, which may be older than any that is kept.
    Tick reconciled_ = 0;
    /// The newest tick that has had its `fresh` step.
    Tick freshest_ = 0;
    store::Standing standing_;
    Fifo<Word> states_;
    /// The row that the open step works on.
    std::vector<Word> row_;
    bool is_open_ = false;
    std::vector<Value> members_;

    /// The version of the controls that `shown_` is for; nothing after a correction.
    std::optional<std::uint64_t> previewed_;
    Stride shown_;
    bool jumped_ = true;
    Smoothing smoothing_;
    std::optional<Time> now_;
};

}  // namespace ambit::client
