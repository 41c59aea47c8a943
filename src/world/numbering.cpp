#include "world/numbering.hpp"

#include <algorithm>
#include <functional>

#include "base/headroom.hpp"

namespace ambit::world {

void Numbering::enter(store::EntityIndex entity, Space space, Tick now) {
    grow_to(rolls_, std::size_t{space} + 1);
    grow_to(numbers_, std::size_t{entity} + 1);
    Roll& roll = rolls_[space];
    for (; !roll.resting.empty() && roll.resting.front().until <= now; roll.resting.pop()) {
        roll.free.push_back(roll.resting.front().number);
        std::ranges::push_heap(roll.free, std::greater());
    }
    ++roll.population;
    if (roll.free.empty()) {
        numbers_[entity] = roll.limit++;
        return;
    }
    std::ranges::pop_heap(roll.free, std::greater());
    numbers_[entity] = roll.free.back();
    roll.free.pop_back();
}

void Numbering::leave(store::EntityIndex entity, Space space, Tick now) {
    Roll& roll = rolls_[space];
    if (--roll.population == 0) {
        roll = {};
        return;
    }
    roll.resting.push({now + rest_, numbers_[entity]});
}

}  // namespace ambit::world
