// How a group of lanes is coded against its trend: the course, then a residual for each moving
// lane.
//
//   course    0 smooth, 10 noisy, 1100 rough
//   residual  the code's rank by nearness to the forecast. With q for `rank >> order`: q zeros
//             and a one, or from 3 on, three zeros and q - 3 in exponential Golomb; then the low
//             `order` bits. So it is a Rice code in which no miss is very costly.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "protocol/prediction.hpp"
#include "wire/bits.hpp"

namespace ambit::protocol {

struct Code {
    std::uint64_t bits = 0;
    unsigned length = 0;
};

inline constexpr std::array<Code, courses> course_codes{{{0b0, 1}, {0b10, 2}, {0b1100, 4}}};
inline constexpr Word unary_max = 3;

/// Numbers a lane's codes by how near they are to a forecast, which mostly lies between two.
template <class V>
class Ranking {
public:
    Ranking(V newest, V advance, V spare_bits)
        : above_(newest + shifted_down(advance, advance_bits) + 1),
          below_first_(~advance >> (advance_bits - 1) & 1),
          spare_bits_(spare_bits) {}

    V ranks(V codes) const {
        const V miss = (codes - above_) << spare_bits_;
        return (miss << 1 ^ negative_mask(miss)) >> spare_bits_ ^ below_first_;
    }
    V codes(V ranks) const {
        const V zigzag = ranks ^ below_first_;
        return (above_ + (zigzag >> 1 ^ -(zigzag & 1))) << spare_bits_ >> spare_bits_;
    }

private:
    V above_, below_first_, spare_bits_;
};

/// Some lanes' residuals on one course. Each is zeros and then its *tail*, which starts with a one.
template <class V>
struct Residuals {
    V ranks, orders;
    /// 0 for a lane that is not moving. Exact up to 50.
    V lengths;

    V unary() const { return least(ranks >> orders, unary_max); }
    V tails() const { return (ranks + ((1 - unary()) << orders)) & unequal(lengths, V{}); }
};

template <class V>
[[gnu::always_inline]] inline std::array<Residuals<V>, courses> residuals_by_course(
    const auto& predictor, const Trend<V>& trend, V spare_bits, V accelerates, V now) {
    const auto forecasts = predictor.forecasts(trend, accelerates);
    const auto on = [&](const Forecast<V>& forecast) -> Residuals<V> {
        const V ranks = Ranking(trend.newest, forecast.advance, spare_bits).ranks(now);
        const V high = least(ranks >> forecast.order, 1U << 30U);
        const V unary = least(high, unary_max);
        const V lengths = unary + 2 * highest_bit(high - unary + 1) + 1 + forecast.order;
        return {ranks, forecast.order, lengths & trend.moving};
    };
    return {on(forecasts[0]), on(forecasts[1]), on(forecasts[2])};
}

/// Four times the length of the shortest course, plus its number, for one group or for several.
template <class V>
V shortest_course(const std::array<V, courses>& residual_bits) {
    const auto offer = [&](Word course) -> V {
        return (residual_bits[course] + course_codes[course].length) * 4 + course;
    };
    return least(least(offer(0), offer(1)), offer(2));
}

[[gnu::always_inline]] inline void put_residuals(wire::BitWriter& out, const Predictor& predictor,
                                                 const store::LaneGroup& group,
                                                 const Trend<Lanes>& trend, Lanes now) {
    const auto all = residuals_by_course(predictor, trend, as_lanes(group.spare_bits),
                                         as_lanes(group.accelerates), now);
    // Each course has ten bits of a lane, so one sum gives all three totals.
    const Word totals = sum(all[0].lengths | all[1].lengths << 10 | all[2].lengths << 20);
    const Word shortest =
        shortest_course<Word>({totals % 1024, (totals >> 10U) % 1024, totals >> 20U});
    const Residuals<Lanes>& residuals = all[shortest % 4];
    const Lanes tails = residuals.tails();
    Code code = course_codes[shortest % 4];
    if (shortest / 4 <= 50) [[likely]] {
#pragma GCC unroll 4
        for (unsigned i = 0; i < store::LaneGroup::size_max; ++i)
            code.bits = code.bits << residuals.lengths[i] | tails[i];
        return out.put(code.bits, shortest / 4);
    }
    out.put(code.bits, code.length);
    for (unsigned i = 0; i < group.size; ++i) {
        if (residuals.lengths[i] == 0) continue;
        const unsigned width = wire::width(tails[i]);
        out.put(0, residuals.unary()[i] + width - 1 - residuals.orders[i]);
        out.put(tails[i], width);
    }
}

/// For a reader that does not ask which lane its bits belong to.
struct NoCharge {
    void operator()(std::size_t /*lane*/, std::size_t /*start*/) const {}
};

/// The residual that `word` starts with.
struct LeadingResidual {
    LeadingResidual(std::uint64_t word, unsigned code_order)
        : zeros(static_cast<unsigned>(std::countl_zero(word | 1U))), order(code_order) {}

    /// The lesser of the two, in a form that GCC does not make a branch of.
    unsigned unary() const {
        return zeros - ((zeros - unary_max) & (((zeros - unary_max) >> 31U) - 1));
    }
    unsigned tail_bits() const { return zeros - unary() + 1 + order; }
    Word rank(std::uint64_t tail) const {
        return static_cast<Word>(tail) + ((unary() - 1) << order);
    }

    unsigned zeros, order;
};

/// Lane by lane, whatever their lengths.
template <class Charge>
[[gnu::noinline]] Lanes get_long_ranks(wire::BitReader& in, const store::LaneGroup& group,
                                       Lanes moving, Lanes orders, Charge charge) {
    Lanes ranks{};
    for (unsigned i = 0; i < group.size; ++i) {
        if (moving[i] == 0) continue;
        const std::size_t start = in.bits();
        const LeadingResidual residual(in.peek(), orders[i]);
        if (residual.tail_bits() > 32) return Lanes{} + in.fail();
        in.skip(residual.zeros);
        ranks[i] = residual.rank(in.get(residual.tail_bits()));
        charge(group.first + i, start);
    }
    return ranks;
}

/// Gives the codes of the moving lanes. `word` is what `in.peek()` gives, and starts with a course.
template <class Charge>
[[gnu::always_inline]] inline Lanes get_residuals(wire::BitReader& in, std::uint64_t word,
                                                  const Predictor& predictor,
                                                  const store::LaneGroup& group,
                                                  const Trend<Lanes>& trend, Charge charge) {
    const auto course = static_cast<std::size_t>((word >> 63U) + ((word & word << 1U) >> 63U));
    const auto forecasts = predictor.forecasts(trend, as_lanes(group.accelerates));
    const auto& [advance, orders] = forecasts[course];

    // Most groups lie within the word, and are read without a branch.
    unsigned used = course_codes[course].length;
    const auto next = [&, &lane_orders = orders](unsigned lane) {
        const std::uint64_t rest = word << used % 64;
        const LeadingResidual residual(rest, lane_orders[lane]);
        const unsigned length = residual.zeros + residual.tail_bits();
        used += length & trend.moving[lane];
        return residual.rank(rest >> (0 - length) % 64);
    };
    Lanes ranks{next(0), next(1), next(2), next(3)};
    if (std::is_same_v<Charge, NoCharge> && used <= wire::step_bits_max) [[likely]] {
        in.skip(used);
    } else {
        in.skip(course_codes[course].length);
        ranks = get_long_ranks(in, group, trend.moving, orders, charge);
    }
    return Ranking(trend.newest, advance, as_lanes(group.spare_bits)).codes(ranks);
}

}  // namespace ambit::protocol
