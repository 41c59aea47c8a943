// One group of lanes in a delta.
//
//   surprises  only if something that was still has moved, or a quaternion's largest component is
//              not the one expected: 1101; for a quaternion, which it is; then for each still lane
//              a bit, and if set its step
//   residuals  of the moving lanes: see `residuals.hpp`
#pragma once

#include "protocol/residuals.hpp"
#include "protocol/spin.hpp"

namespace ambit::protocol {

inline constexpr Code surprise_code{0b1101, 4};

struct GroupBaselines {
    GroupBaselines(const store::LaneGroup& group, const BaselineRows& rows)
        : newest(load(group, rows[0])),
          middle(load(group, rows[1])),
          oldest(load(group, rows[2])) {}

    /// Not 0 in the lanes that are moving.
    Lanes motion() const { return (newest ^ middle) | (middle ^ oldest); }
    bool is_still() const { return !any(motion()); }
    Trend<Lanes> trend(const Predictor& predictor, const store::LaneGroup& group) const {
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

inline void put_surprises(wire::BitWriter& out, const store::LaneGroup& group, Lanes newest,
                          Lanes moving, Lanes now, Word left_out = none_left_out) {
    out.put(surprise_code.bits, surprise_code.length);
    if (group.is_quaternion) out.put(left_out, 2);
    for (unsigned i = 0; i < group.size; ++i) {
        if (moving[i] != 0 || i == left_out) continue;
        out.put_bit(now[i] != newest[i]);
        if (now[i] != newest[i]) put_step(out, newest[i], now[i], group.spare_bits[i]);
    }
}

inline void put_group(wire::BitWriter& out, const Predictor& predictor,
                      const store::LaneGroup& group, const GroupBaselines& past, Lanes now) {
    Trend<Lanes> trend;
    Word left_out = none_left_out;
    bool unexpected = false;
    if (group.is_quaternion) {
        const Spin spin = past.spin(predictor, group);
        left_out = now[0];
        unexpected = left_out != spin.largest();
        trend = spin.trend(left_out);
        now = spread_components(now);
    } else {
        trend = past.trend(predictor, group);
    }
    if (unexpected || any((now ^ trend.newest) & ~trend.moving)) [[unlikely]]
        put_surprises(out, group, trend.newest, trend.moving, now, left_out);
    put_residuals(out, predictor, group, trend, now);
}

inline bool starts_with_course(std::uint64_t word) {
    return word >> (64 - surprise_code.length) < surprise_code.bits;
}

/// A group of any kind. It calls `charge` after each lane's bits, with the lane and their start.
template <class Charge>
[[gnu::noinline]] Lanes get_any_group(wire::BitReader& in, const Predictor& predictor,
                                      const store::LaneGroup& group, const BaselineRows& rows,
                                      Charge charge) {
    const GroupBaselines past(group, rows);
    const bool surprised = !starts_with_course(in.peek());
    if (surprised && in.get(surprise_code.length) != surprise_code.bits) in.fail();
    Trend<Lanes> trend;
    Word left_out = none_left_out;
    if (group.is_quaternion) {
        const Spin spin = past.spin(predictor, group);
        left_out = surprised ? static_cast<Word>(in.get(2)) : spin.largest();
        trend = spin.trend(left_out);
    } else {
        trend = past.trend(predictor, group);
    }
    Lanes lanes = trend.newest;
    for (unsigned i = 0; surprised && i < group.size; ++i) {
        if (trend.moving[i] != 0 || i == left_out || !in.get_bit()) continue;
        const std::size_t start = in.bits();
        lanes[i] = get_step(in, lanes[i], group.spare_bits[i]);
        charge(group.first + i, start);
    }
    if (!starts_with_course(in.peek())) in.fail();
    const Lanes moved = get_residuals(in, in.peek(), predictor, group, trend, charge);
    lanes = trend.moving != 0 ? moved : lanes;
    return group.is_quaternion ? gather_components(lanes, left_out) : lanes;
}

/// The same, with a short cut for the usual group.
template <class Charge>
[[gnu::always_inline]] inline Lanes get_group(wire::BitReader& in, const Predictor& predictor,
                                              const store::LaneGroup& group,
                                              const BaselineRows& rows, Charge charge) {
    const std::uint64_t word = in.peek();
    if (group.is_quaternion || !starts_with_course(word))
        return get_any_group(in, predictor, group, rows, charge);
    const Trend<Lanes> trend = GroupBaselines(group, rows).trend(predictor, group);
    const Lanes moved = get_residuals(in, word, predictor, group, trend, charge);
    return trend.moving != 0 ? moved : trend.newest;
}

}  // namespace ambit::protocol
