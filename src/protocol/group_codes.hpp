// One group of lanes in a delta.
//
//   surprises  only if something that was still has moved, or a quaternion's largest component is
//              not the one expected: 1101; for a quaternion, which it is; then for each still lane
//              a bit, and if set its step
//   residuals  of the moving lanes: see `residuals.hpp`
#pragma once

#include <type_traits>

#include "protocol/residuals.hpp"
#include "protocol/spin.hpp"

namespace ambit::protocol {

inline constexpr Code surprise_code{0b1101, 4};

struct GroupBaselines {
    GroupBaselines(const store::LaneGroup& group, const BaselineRows& rows)
        : newest(load(group, rows[0])),
          middle(load(group, rows[1])),
          oldest(load(group, rows[2])) {}

    bool is_still() const { return !any((newest ^ middle) | (middle ^ oldest)); }
    Trend trend(const Predictor& predictor, const store::LaneGroup& group) const {
        return predictor.trend(newest, middle, oldest, as_lanes(group.spare_bits));
    }
    Spin spin(const Predictor& predictor, const store::LaneGroup& group) const {
        return {predictor, newest, middle, oldest, 32 - group.spare_bits[0]};
    }

    Lanes newest, middle, oldest;
};

inline std::int32_t wrapped_step(Word from, Word to, unsigned spare_bits) {
    return static_cast<std::int32_t>((to - from) << spare_bits) >> spare_bits;
}

/// A change of unknown size, and never of none: its width in a Rice code, its sign, and its bits
/// below the highest.
inline void put_step(wire::BitWriter& out, Word from, Word to, unsigned spare_bits) {
    const std::int64_t step = wrapped_step(from, to, spare_bits);
    const auto size = static_cast<std::uint64_t>(step < 0 ? -step : step);
    const unsigned rest = wire::width(size) - 1;
    out.put_rice(rest, 1);
    out.put(step < 0 ? size : size & low_bits(rest), rest + 1);
}

inline Word get_step(wire::BitReader& in, Word from, unsigned spare_bits) {
    const std::uint64_t rest = in.get_rice(1);
    if (rest >= 32 - spare_bits) return in.fail();
    const bool negative = in.get_bit();
    const auto size = static_cast<Word>(in.get(static_cast<unsigned>(rest)) | 1U << rest);
    return (negative ? from - size : from + size) << spare_bits >> spare_bits;
}

/// Outside a quaternion, the number of no lane.
inline constexpr Word none_left_out = store::LaneGroup::size_max;

[[gnu::always_inline]] inline void put_lanes(wire::BitWriter& out, const Predictor& predictor,
                                             const store::LaneGroup& group, const Trend& trend,
                                             Lanes now, Word left_out, bool unexpected) {
    const Residuals residuals(predictor, trend, group, now);
    if (unexpected || any((now ^ trend.newest) & ~trend.moving)) [[unlikely]] {
        out.put(surprise_code.bits, surprise_code.length);
        if (group.is_quaternion) out.put(left_out, 2);
        for (unsigned i = 0; i < group.size; ++i) {
            if (trend.moving[i] != 0 || i == left_out) continue;
            out.put_bit(now[i] != trend.newest[i]);
            if (now[i] != trend.newest[i])
                put_step(out, trend.newest[i], now[i], group.spare_bits[i]);
        }
    }
    residuals.put(out);
}

inline void put_group(wire::BitWriter& out, const Predictor& predictor,
                      const store::LaneGroup& group, const GroupBaselines& past, Lanes now) {
    if (!group.is_quaternion) {
        return put_lanes(out, predictor, group, past.trend(predictor, group), now, none_left_out,
                         false);
    }
    const Spin spin = past.spin(predictor, group);
    put_lanes(out, predictor, group, spin.trend(now[0]), spread_components(now), now[0],
              now[0] != spin.largest());
}

/// For a reader that does not ask which lane its bits belong to.
struct NoCharge {
    void operator()(std::size_t /*lane*/, std::size_t /*start*/) const {}
};

template <class Charge>
[[gnu::always_inline]] inline Lanes get_lanes(wire::BitReader& in, const Predictor& predictor,
                                              const store::LaneGroup& group, const Trend& trend,
                                              Word left_out, bool surprised, Charge charge) {
    Lanes still = trend.newest;
    for (unsigned i = 0; surprised && i < group.size; ++i) {
        if (trend.moving[i] != 0 || i == left_out || !in.get_bit()) continue;
        const std::size_t start = in.bits();
        still[i] = get_step(in, still[i], group.spare_bits[i]);
        charge(group.first + i, start);
    }
    const auto forecasts = predictor.forecasts(trend, as_lanes(group.accelerates));
    const Forecast& forecast = forecasts[static_cast<std::size_t>(get_course(in))];
    Lanes ranks{};
    if (!std::is_same_v<Charge, NoCharge> ||
        !get_short_residuals(in, trend.moving, forecast.order, ranks)) [[unlikely]] {
        for (unsigned i = 0; i < group.size; ++i) {
            if (trend.moving[i] == 0) continue;
            const std::size_t start = in.bits();
            ranks[i] = get_residual(in, forecast.order[i]);
            charge(group.first + i, start);
        }
    }
    const Ranking ranking(trend.newest, forecast.advance, as_lanes(group.spare_bits));
    return trend.moving != 0 ? ranking.codes(ranks) : still;
}

/// It calls `charge` after each lane's bits, with the lane and where they started.
template <class Charge>
Lanes get_group(wire::BitReader& in, const Predictor& predictor, const store::LaneGroup& group,
                const GroupBaselines& past, Charge charge) {
    const bool surprised = in.peek() >> (64 - surprise_code.length) == surprise_code.bits;
    if (surprised) in.skip(surprise_code.length);
    if (!group.is_quaternion) {
        return get_lanes(in, predictor, group, past.trend(predictor, group), none_left_out,
                         surprised, charge);
    }
    const Spin spin = past.spin(predictor, group);
    const Word largest = surprised ? static_cast<Word>(in.get(2)) : spin.largest();
    return gather_components(
        get_lanes(in, predictor, group, spin.trend(largest), largest, surprised, charge), largest);
}

}  // namespace ambit::protocol
