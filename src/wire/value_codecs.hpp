// Turns real values into integer codes and back. The order of every floating-point step is part of
// the format: see docs/schema.md.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "ambit/types.hpp"
#include "wire/bits.hpp"

namespace ambit::wire {

inline constexpr double full_turn = 2 * std::numbers::pi;
inline constexpr double sqrt_half = 0.7071067811865476;

inline double round_half_up(double value) { return std::floor(value + 0.5); }

class ScalarCodec {
public:
    ScalarCodec() = default;
    /// The parameters must be `legal`.
    ScalarCodec(float min, float max, std::uint32_t values_per_unit);
    static bool legal(float min, float max, std::uint32_t values_per_unit);

    /// The largest legal code.
    std::uint64_t steps() const { return steps_; }
    bool contains(float value) const { return value >= min_ && value <= max_; }
    float clamp(float value) const {
        return static_cast<float>(std::clamp<double>(value, min_, max_));
    }

    /// The value must be one that the codec `contains`.
    std::uint64_t encode(float value) const {
        // Never negative, so the cast rounds down; and never above `steps`, as rounding is
        // monotonic. NOLINTNEXTLINE(bugprone-incorrect-roundings)
        return static_cast<std::uint64_t>((value - min_) * values_per_unit_ + 0.5);
    }
    /// Before the final rounding to float.
    double decode_exactly(std::uint64_t code) const {
        return min_ + static_cast<double>(code) / values_per_unit_;
    }
    float decode(std::uint64_t code) const { return static_cast<float>(decode_exactly(code)); }

private:
    double min_ = 0, max_ = 0, values_per_unit_ = 1;
    std::uint64_t steps_ = 0;
};

/// A turn in 2^bits equal steps. Any finite angle encodes; codes decode into [0, 2π).
inline std::uint32_t encode_angle(float radians, unsigned bits) {
    const double turns = radians / full_turn;
    const std::uint32_t steps = 1U << bits;
    return static_cast<std::uint32_t>(round_half_up((turns - std::floor(turns)) * steps)) &
           (steps - 1);
}
float decode_angle(std::uint32_t code, unsigned bits);

/// The index of the largest component, then the codes of the other three.
using QuatCodes = std::array<std::uint32_t, 4>;

/// What is not a rotation encodes as the identity. Every code decodes.
QuatCodes encode_quat(Quat rotation, unsigned bits);
Quat decode_quat(const QuatCodes& codes, unsigned bits);

/// x, y, z and w.
using QuatParts = std::array<double, 4>;
/// `decode_quat` before it normalises, which changes little unless the codes are no encoder's.
inline QuatParts unpack_quat(const QuatCodes& codes, unsigned bits) {
    const double top = (1U << bits) - 1;
    const auto part = [&](std::size_t i) { return (codes[i] / top) * (2 * sqrt_half) - sqrt_half; };
    const double a = part(1), b = part(2), c = part(3);
    const QuatParts found{a, b, c, std::sqrt(std::max(0.0, 1 - ((a * a + b * b) + c * c)))};
    // A table, since a branch on which is largest could not be predicted.
    static constexpr std::array<std::array<std::uint8_t, 4>, 4> places{
        {{3, 0, 1, 2}, {0, 3, 1, 2}, {0, 1, 3, 2}, {0, 1, 2, 3}}};
    const auto& place = places[codes[0] & 3U];
    return {found[place[0]], found[place[1]], found[place[2]], found[place[3]]};
}

/// Finite, and long enough to have a direction.
bool is_rotation(Quat rotation);

}  // namespace ambit::wire
