#include "update_counter.hpp"

#include <algorithm>
#include <vector>

namespace ambit::bench {

// Observers are sorted along x, so each body is tried against one strip of them.
PairCounts count_pairs(const WorkloadShape& shape, std::span<const Body> before,
                       std::span<const Body> after) {
    struct Observer {
        Body before, after;
    };
    std::vector<Observer> observers(shape.players);
    for (std::uint32_t i = 0; i < shape.players; ++i) observers[i] = {before[i], after[i]};
    const auto x_of = [](const Observer& observer) -> std::int64_t { return observer.after.x_cm; };
    std::ranges::sort(observers, {}, x_of);

    PairCounts counts;
    for (std::size_t i = 0; i < after.size(); ++i) {
        const Body& body = after[i];
        if (!body.alive) continue;
        const bool changed = body != before[i];
        auto observer = std::ranges::lower_bound(observers, body.x_cm - shape.range_cm, {}, x_of);
        for (; observer != observers.end() && x_of(*observer) <= body.x_cm + shape.range_cm;
             ++observer) {
            if (!within(observer->after, body, shape.range_cm)) continue;
            ++counts.visible;
            if (changed || !within(observer->before, before[i], shape.range_cm)) ++counts.updates;
        }
    }
    return counts;
}

}  // namespace ambit::bench
