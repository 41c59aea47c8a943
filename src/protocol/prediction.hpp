// What the baselines predict. Both ends run this same integer arithmetic, so they always agree.
// Motion too large for it wraps, which costs bits and nothing else.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>

#include "protocol/baselines.hpp"
#include "protocol/lanes.hpp"

namespace ambit::protocol {

/// An *advance* is how far a lane goes from the newest baseline, in sixteenths of a code.
inline constexpr unsigned advance_bits = 4;
/// The fraction of a *weight*.
inline constexpr unsigned weight_bits = 15;

/// `steps * weight` as an advance, in two parts so that no product needs more than 32 bits.
template <class V>
V weighted(V steps, auto weight) {
    constexpr unsigned shift = weight_bits - advance_bits;
    constexpr Word low_part = low_bits(shift);
    return shifted_down(steps, shift) * weight + shifted_down((steps & low_part) * weight, shift);
}

/// The tracked words at each baseline, newest first.
using BaselineRows = std::array<const Word*, 3>;

/// What the baselines show of some lanes.
template <class V>
struct Trend {
    V newest;
    /// A mask of the lanes that are not the same in all three.
    V moving;
    /// The advances at the pace since the middle baseline, and at the pace since the oldest.
    V recent, average;
};

/// The ways in which a group may go on. A record names the one that takes the fewest bits.
enum class Course : std::uint8_t {
    smooth,  ///< Along the curve through the baselines.
    noisy,   ///< At the average pace, since the bend is noise.
    rough,   ///< Along the curve, but with a wide miss.
};
inline constexpr std::size_t courses = 3;

template <class V>
struct Forecast {
    V advance;
    /// Of the code for each lane's residual.
    V order;
};

/// `W` is a word, or a column for eight records that each have their own baselines.
template <class W>
class BasicPredictor {
public:
    BasicPredictor(W age, W first_gap, W second_gap)
        : recent_weight_(ratio(age, first_gap)),
          average_weight_(ratio(age, first_gap + second_gap)),
          bend_gain_(ratio(age + first_gap, second_gap) >> (weight_bits - gain_bits)),
          rounding_(greatest(recent_weight_ - average_weight_, average_weight_) >> to_advance),
          noise_((1U << advance_bits) + (average_weight_ >> to_advance)),
          curve_noise_(noise_ + (noise_ * bend_gain_ >> gain_bits)),
          least_miss_(noise_ * 7 / 16) {}
    explicit BasicPredictor(const Baselines& baselines)
        : BasicPredictor(static_cast<Word>(baselines.age), baselines.first_gap,
                         baselines.second_gap) {}

    /// The age over the time since the middle baseline, and over that since the oldest.
    W recent_weight() const { return recent_weight_; }
    W average_weight() const { return average_weight_; }

    template <class V>
    Trend<V> trend(V newest, V middle, V oldest, V spare_bits) const {
        const V step = wrapped_difference(newest, middle, spare_bits);
        const V earlier = wrapped_difference(middle, oldest, spare_bits);
        return {newest, unequal(step | earlier, V{}), weighted(step, recent_weight_),
                weighted(step + earlier, average_weight_)};
    }

    /// By `Course`. Outside the mask `accelerates`, a pace changes in steps and the curve is the
    /// recent pace. Inside, it is the parabola.
    template <class V>
    std::array<Forecast<V>, courses> forecasts(const Trend<V>& trend, V accelerates) const {
        const V bend = trend.recent - trend.average;
        const V size = least(magnitude(bend), bend_max);
        // A bend that rounding alone could cause is averaged away, and a slight one partly so.
        const V excess = size - least(size, rounding_);
        const V sign = negative_mask(bend);
        const V believed = (least(size, excess + (excess >> 2)) ^ sign) - sign;
        const V onward = shifted_down(believed * bend_gain_, gain_bits) & accelerates;
        // What has stopped does not turn back.
        const V stopped = unequal(excess, V{}) & ~unequal(trend.recent, V{});
        const V curve = (trend.average + believed + onward) & ~stopped;

        const V close = order_for(least(excess >> 1, curve_noise_) + least_miss_);
        const V wide = order_for(size + noise_);
        return {{{curve, close}, {trend.average, wide}, {curve, greatest(wide, close + 4)}}};
    }

private:
    static constexpr unsigned gain_bits = 8, extra_bits = 9,
                              to_advance = weight_bits - advance_bits;
    static constexpr Word bend_max = 1U << 23U;

    /// As a weight, without dividing; 0 if `ticks` is.
    static Word ratio(Word count, Word ticks) {
        static constexpr auto inverses = [] {
            std::array<Word, store::history_depth> table{};
            for (Word i = 1; i < table.size(); ++i)
                table[i] = (1U << (weight_bits + extra_bits)) / i + 1;
            return table;
        }();
        assert(ticks < inverses.size());
        return count * inverses[ticks] >> extra_bits;
    }
    static Column ratio(Column count, Column ticks) {
        // No quotient here is near enough to a whole number to be rounded up to it.
        using Floats [[gnu::vector_size(sizeof(Column))]] = float;
        const Floats exact = float{1U << (weight_bits + extra_bits)} /
                             __builtin_convertvector(as_signed(greatest(ticks, 1U)), Floats);
        const Column inverses =
            std::bit_cast<Column>(__builtin_convertvector(exact, decltype(as_signed(ticks)))) + 1;
        return (count * inverses >> extra_bits) & unequal(ticks, Column{});
    }

    /// The bits in the whole part of an advance.
    template <class V>
    static V order_for(V miss) {
        return highest_bit(miss | 1U << (advance_bits - 1)) - (advance_bits - 1);
    }

    W recent_weight_, average_weight_;
    /// The parabola lies this many bends beyond the recent pace.
    W bend_gain_;
    // Advances: the largest bend that is put down to rounding; how far rounding can throw a line
    // and a parabola; and how far it usually throws a line.
    W rounding_, noise_, curve_noise_, least_miss_;
};
using Predictor = BasicPredictor<Word>;

}  // namespace ambit::protocol
