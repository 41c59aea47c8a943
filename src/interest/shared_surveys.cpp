#include "interest/shared_surveys.hpp"

#include <algorithm>
#include <utility>

namespace ambit::interest {

void SharedSurveys::Summary::describe(const world::World& world, const Eye& eye,
                                      std::uint64_t live) {
    version = world.version();
    changed = has_news = boxed = 0;
    space = eye.space;
    // A box with the first eye in it is never empty.
    low = high = eye.at;
    reach = world::Place::everywhere;
    for (const std::uint32_t slot : SetBits(live)) {
        const world::Place& place = world.places()[entities[slot]];
        changed |= std::uint64_t{place.changed()} << slot;
        has_news |= std::uint64_t{place.has_news} << slot;
        if ((place.space != eye.space && place.space != eye.global) || place.reach() == 0) continue;
        boxed |= bit_of(slot);
        if (place.reach() == world::Place::everywhere) continue;
        low = {std::min(low.x, place.at.x), std::min(low.y, place.at.y)};
        high = {std::max(high.x, place.at.x), std::max(high.y, place.at.y)};
        reach = std::min(reach, place.reach());
    }
}

bool SharedSurveys::look_up(const world::World& world, const Eye& eye, std::size_t word,
                            std::uint64_t live, const Entities& entities, Survey& result) {
    Summary& summary = summaries_[word];
    if (summary.version != world.version() || summary.space != eye.space ||
        !are_equal(summary.entities, entities)) {
        const std::uint64_t glimpse =
            live + (std::uint64_t{entities[word_bits / 2]} << 32U | entities[0]) + eye.space;
        if (std::exchange(summary.last_glimpse, glimpse) != glimpse) return false;
        summary.last_glimpse = 0;
        summary.entities = entities;
        summary.describe(world, eye, live);
    }
    const auto span = [](std::int64_t at, std::int64_t low, std::int64_t high) {
        return static_cast<std::uint64_t>(std::max(at - low, high - at));
    };
    const std::uint64_t dx = span(eye.at.x, summary.low.x, summary.high.x);
    const std::uint64_t dy = span(eye.at.y, summary.low.y, summary.high.y);
    if (dx * dx + dy * dy > std::uint64_t{summary.reach} * summary.reach) return false;
    result.in_range = summary.boxed;
    result.changed = summary.changed;
    result.has_news = summary.has_news;
    return true;
}

}  // namespace ambit::interest
