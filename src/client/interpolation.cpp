#include "client/interpolation.hpp"

#include <algorithm>

namespace ambit::client {

Stretch stretch_at(const Track& track, const Moment& moment) {
    const auto held = [&](std::size_t age) {
        return Stretch{track.values(age), track.values(age), 0};
    };
    // From the value before `age` to that one.
    const auto between = [&](std::size_t age, double tick) {
        const auto start = static_cast<double>(track.sample(age + 1).until);
        return Stretch{track.values(age + 1), track.values(age),
                       (tick - start) / (static_cast<double>(track.sample(age).from) - start)};
    };

    const std::size_t age = track.age_at(static_cast<Tick>(moment.tick));
    if (age == track.size()) return held(age - 1);
    const Track::Sample sample = track.sample(age);
    if (moment.tick <= static_cast<double>(sample.until)) return held(age);
    if (age > 0) return track.sample(age - 1).jumped ? held(age) : between(age - 1, moment.tick);

    const bool at_rest = std::max(sample.until, moment.current_until) > sample.from;
    const auto newest = static_cast<double>(sample.from);
    const double late = moment.tick - newest;
    const double ahead = std::min(late, 2 * moment.extrapolation_max - late);
    if (at_rest || sample.jumped || track.size() == 1 || ahead <= 0) return held(0);
    return between(0, newest + ahead);
}

}  // namespace ambit::client
