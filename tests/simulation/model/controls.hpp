// Which input each tick should get from what a game sets.
#pragma once

#include <optional>
#include <utility>

#include "simulation/model/stored_value.hpp"

namespace ambit::simulation {

class Controls {
public:
    explicit Controls(const StoredValues& initial)
        : standing_(initial), next_(initial), last_(initial) {}

    /// The values are quantised. `view` is what the game is drawing.
    void set(const std::map<std::size_t, StoredValue>& values, Time view) {
        const bool was_fixed = pressed_at_.has_value();
        for (const auto& [index, value] : values) {
            if (is_on(value) && !is_on(standing_[index])) {
                next_[index] = true;
                pressed_at_ = pressed_at_.value_or(view);
            }
            standing_[index] = value;
        }
        if (!was_fixed) next_ = standing_;
    }

    const StoredValues& next() const { return next_; }
    /// The view of the press that has fixed `next`, if one has.
    std::optional<Time> pressed_at() const { return pressed_at_; }
    void take_next() {
        last_ = std::exchange(next_, standing_);
        pressed_at_.reset();
    }

    /// For a tick that the client has leapt over: the last input, less what has been let go.
    StoredValues filler() const {
        StoredValues values = last_;
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (is_on(values[i])) values[i] = standing_[i];
        }
        return values;
    }

private:
    static bool is_on(const StoredValue& value) { return value == StoredValue(true); }

    StoredValues standing_, next_, last_;
    std::optional<Time> pressed_at_;
};

}  // namespace ambit::simulation
