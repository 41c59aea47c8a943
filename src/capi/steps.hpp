// The open step of a client or a server.
#pragma once

#include <vector>

#include "ambit/c/play.h"
#include "ambit/inputs.hpp"
#include "capi/outputs.hpp"

namespace ambit::capi {

class OpenStep {
public:
    /// Takes what `next_step` gave.
    ambit_step replace(Step* next) {
        step_ = next;
        if (next == nullptr) return {};
        inputs_.clear();
        for (const Value& value : next->inputs) inputs_.push_back(c_value(value));
        return {.player = c_id(next->player),
                .tick = next->tick,
                .view_time = next->view_time.count(),
                .seconds = next->seconds,
                .kind = static_cast<ambit_step_kind>(next->kind),
                .missing = next->missing,
                .inputs = {inputs_.data(), inputs_.size()}};
    }

    Result<Value> get(FieldId field) const {
        return step_ != nullptr ? step_->get_value(field) : none();
    }
    Status set(FieldId field, const Value& value) {
        return step_ != nullptr ? step_->set_value(field, value) : none();
    }

private:
    static_assert(AMBIT_STEP_PREVIEW == static_cast<int>(StepKind::preview));
    static Error none() { return {Errc::not_allowed, "no step is open"}; }

    /// It is its core's own, and refuses calls once it is over.
    Step* step_ = nullptr;
    std::vector<ambit_value> inputs_;
};

}  // namespace ambit::capi
