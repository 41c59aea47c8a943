#include "client/hand_overs.hpp"

#include "store/blend.hpp"

namespace ambit::client {
namespace {

constexpr Time easing_time = std::chrono::milliseconds(200);

}  // namespace

void HandOvers::begin(const Entity& entity, const Uploader& uploader, const Clock& clock) {
    // The next owner starts a round trip later, from where this one was a round trip before.
    HandOver hand_over{entity.row, clock.time_of(entity.tick + 2) + 2 * clock.round_trip()};
    uploader.copy_last_writes(entity, hand_over.row.data());
    under_way_.insert_or_assign(entity.id, std::move(hand_over));
}

Value HandOvers::ease(const Entity& entity, const store::FieldLayout& field, const Value& value,
                      const Clock& clock) const {
    const auto found = under_way_.find(entity.id);
    if (found == under_way_.end() || !field.client_owned ||
        found->second.row.size() != entity.row.size())
        return value;
    const auto& [row, held_until] = found->second;
    const double eased =
        std::chrono::duration<double>(clock.render_time() - held_until) / easing_time;
    if (eased >= 1 || is_jump(entity.layout->standing(row.data()), entity.standing())) return value;
    std::vector<Word> target = entity.layout->initial_row;
    write_value(field, {target.data(), nullptr}, value);
    return blend(field, row.data(), target.data(), std::max(eased, 0.0));
}

void HandOvers::end_finished(const Clock& clock) {
    std::erase_if(under_way_, [&](const auto& one) {
        return clock.render_time() >= one.second.held_until + easing_time;
    });
}

}  // namespace ambit::client
