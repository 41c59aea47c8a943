// How a group of lanes is coded against its trend: the course, then a residual for each moving
// lane.
//
//   course    0 smooth, 10 noisy, 1100 rough
//   residual  the code's rank by nearness to the forecast. With q for `rank >> order`: as many
//   zeros
//             as q and a one, or from 3 on, three zeros and q - 3 in exponential Golomb; then the
//             low `order` bits. So it is a Rice code in which no miss is very costly.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "protocol/prediction.hpp"
#include "wire/bits.hpp"

namespace ambit::protocol {

struct Code {
    std::uint64_t bits = 0;
    unsigned length = 0;
};

inline constexpr std::array<Code, 3> course_codes{{{0b0, 1}, {0b10, 2}, {0b1100, 4}}};
inline constexpr Word unary_max = 3;

/// Numbers a lane's codes by how near they are to a forecast, which mostly lies between two.
class Ranking {
public:
    Ranking(Lanes newest, Lanes advance, Lanes spare_bits)
        : above_(newest + shifted_down(advance, advance_bits) + 1),
          below_first_(~advance >> (advance_bits - 1) & 1),
          spare_bits_(spare_bits) {}

    Lanes ranks(Lanes codes) const {
        const Lanes miss = (codes - above_) << spare_bits_;
        return (miss << 1 ^ negative_mask(miss)) >> spare_bits_ ^ below_first_;
    }
    Lanes codes(Lanes ranks) const {
        const Lanes zigzag = ranks ^ below_first_;
        return (above_ + (zigzag >> 1 ^ -(zigzag & 1))) << spare_bits_ >> spare_bits_;
    }

private:
    Lanes above_, below_first_, spare_bits_;
};

/// One group's code, on the course that makes it shortest.
class Residuals {
public:
    /// Up to this length, `whole` is the code.
    static constexpr unsigned whole_bits_max = 51;

    Residuals(const Predictor& predictor, const Trend& trend, const store::LaneGroup& group,
              Lanes now) {
        const auto forecasts = predictor.forecasts(trend, as_lanes(group.accelerates));
        std::array<Lanes, 3> ranks, lengths;
        // Each course's lengths have their own bits of a lane, so one sum gives all three totals.
        constexpr unsigned total_bits = 10;
        Lanes together{};
#pragma GCC unroll 3
        for (unsigned i = 0; i < forecasts.size(); ++i) {
            ranks[i] =
                Ranking(trend.newest, forecasts[i].advance, as_lanes(group.spare_bits)).ranks(now);
            lengths[i] = lengths_of(ranks[i], forecasts[i].order) & trend.moving;
            together |= lengths[i] << i * total_bits;
        }
        const Word totals = sum(together);
        const auto offer = [&](Word course) {
            const auto total =
                static_cast<Word>(totals >> course * total_bits & low_bits(total_bits));
            return (total + course_codes[course].length) << 2U | course;
        };
        const Word best = std::min({offer(0), offer(1), offer(2)});
        course_ = best % 4;
        length_ = best / 4;
        lengths_ = lengths[course_];
        orders_ = forecasts[course_].order;
        unary_ = least(ranks[course_] >> orders_, in_all_lanes(unary_max));
        tails_ = (ranks[course_] + ((1 - unary_) << orders_)) & trend.moving;
    }

    bool is_short() const { return length_ <= whole_bits_max; }
    Code whole() const {
        std::uint64_t bits = course_codes[course_].bits;
#pragma GCC unroll 4
        for (unsigned i = 0; i < store::LaneGroup::size_max; ++i)
            bits = bits << lengths_[i] | tails_[i];
        return {bits, length_};
    }

    void put(wire::BitWriter& out) const {
        if (is_short()) [[likely]]
            return out.put(whole().bits, length_);
        out.put(course_codes[course_].bits, course_codes[course_].length);
        for (unsigned i = 0; i < store::LaneGroup::size_max; ++i) {
            if (lengths_[i] == 0) continue;
            const unsigned width = wire::width(tails_[i]);
            out.put(0, unary_[i] + width - 1 - orders_[i]);
            out.put(tails_[i], width);
        }
    }

private:
    /// Exact for any that is short.
    static Lanes lengths_of(Lanes ranks, Lanes orders) {
        const Lanes high = least(ranks >> orders, in_all_lanes(1U << 30U));
        const Lanes unary = least(high, in_all_lanes(unary_max));
        return unary + 2 * highest_bit(high - unary + 1) + 1 + orders;
    }

    Word course_, length_;
    /// A residual is zeros and then its tail, which starts with a one.
    Lanes lengths_, orders_, unary_, tails_;
};

/// The code that `word` starts with. Its length may exceed the word's, and then its bits are wrong.
inline Code leading_residual(std::uint64_t word, unsigned order) {
    const auto zeros = static_cast<unsigned>(std::countl_zero(word));
    const unsigned unary = std::min(zeros, unary_max);
    const unsigned length = 2 * zeros - unary + 1 + order;
    return {(word >> (0 - length) % 64) + ((std::uint64_t{unary} - 1) << order), length};
}

inline Word get_residual(wire::BitReader& in, unsigned order) {
    const auto zeros = static_cast<unsigned>(std::countl_zero(in.peek()));
    const unsigned unary = std::min(zeros, unary_max);
    const unsigned width = zeros - unary + 1 + order;
    if (width > 32) return in.fail();
    in.skip(zeros);
    return static_cast<Word>(in.get(width)) + ((unary - 1) << order);
}

inline Course get_course(wire::BitReader& in) {
    const std::uint64_t word = in.peek();
    const unsigned ones = std::min(2U, static_cast<unsigned>(std::countl_one(word)));
    in.skip(1U << ones);
    if (word >> 60U > course_codes.back().bits) in.fail();
    return static_cast<Course>(ones);
}

/// All the moving lanes' ranks from one look at the bytes. Reads nothing if they are too long.
inline bool get_short_residuals(wire::BitReader& in, Lanes moving, Lanes orders, Lanes& ranks) {
    const std::uint64_t word = in.peek();
    unsigned used = 0;
    const auto next = [&](unsigned i) {
        const Code code = leading_residual(word << used % 64, orders[i]);
        used += code.length & moving[i];
        return static_cast<Word>(code.bits);
    };
    ranks = Lanes{next(0), next(1), next(2), next(3)};
    if (used > wire::step_bits_max) return false;
    in.skip(used);
    return true;
}

}  // namespace ambit::protocol
