#include "client/watch.hpp"

#include <algorithm>

#include "store/row.hpp"

namespace ambit::client {

Watch::Watch(const store::ClassLayout& layout) : layout_(&layout) {
    list_watched();
    const store::FieldLayout* position = layout.position();
    if (position == nullptr || position->storage != store::Storage::tracked) return;
    position_first_ = position->first;
    position_end_ = position_first_ + position->words;
}

void Watch::mute(std::uint16_t field, bool muted) {
    if (muted_[field] == muted) return;
    muted_[field] = muted;
    list_watched();
}

void Watch::list_watched() {
    watched_.clear();
    // A row has its tracked fields first.
    for (const store::Storage storage : {store::Storage::tracked, store::Storage::plain}) {
        for (const store::FieldLayout& field : layout_->fields) {
            if (field.storage != storage || muted_[field.index]) continue;
            for (std::uint16_t i = 0; i < field.words; ++i)
                watched_.push_back({static_cast<std::uint16_t>(field.first + i), field.index});
        }
    }
}

void Watch::limit_speed(double units_per_tick) {
    units_per_tick_ = units_per_tick;
    // Where an axis takes two words, their differences are not steps.
    constexpr std::size_t axes = 3;
    if (position_end_ - position_first_ != axes) return;
    const double steps = units_per_tick * layout_->position()->info->values_per_unit;
    surely_slow_steps_ = steps >= 1 ? static_cast<std::int64_t>(std::min(steps, 0x1p40)) : 0;
}

bool Watch::is_too_far(const Word* before, const Word* after, Tick ticks) const {
    return distance_between(*layout_->position(), before + position_first_,
                            after + position_first_) > units_per_tick_ * static_cast<double>(ticks);
}

}  // namespace ambit::client
