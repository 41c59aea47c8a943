#include "wire/value_codecs.hpp"

namespace ambit::wire {
namespace {

using Components = std::array<double, 4>;

double count_steps(double min, double max, double values_per_unit) {
    return std::max(1.0, round_half_up((max - min) * values_per_unit));
}

Components widen(Quat q) { return {q.x, q.y, q.z, q.w}; }

double norm(const Components& c) {
    return std::sqrt(((c[0] * c[0] + c[1] * c[1]) + c[2] * c[2]) + c[3] * c[3]);
}

}  // namespace

ScalarCodec::ScalarCodec(float min, float max, std::uint32_t values_per_unit)
    : min_(min),
      max_(max),
      values_per_unit_(values_per_unit),
      steps_(static_cast<std::uint64_t>(count_steps(min, max, values_per_unit))) {}

bool ScalarCodec::legal(float min, float max, std::uint32_t values_per_unit) {
    return std::isfinite(min) && std::isfinite(max) && min < max && values_per_unit >= 1 &&
           count_steps(min, max, values_per_unit) < 0x1p64;
}

float decode_angle(std::uint32_t code, unsigned bits) {
    return static_cast<float>(code * full_turn / (1U << bits));
}

bool is_rotation(Quat rotation) {
    const double length = norm(widen(rotation));
    return std::isfinite(length) && length >= 1e-6;
}

QuatCodes encode_quat(Quat rotation, unsigned bits) {
    Components c = widen(is_rotation(rotation) ? rotation : Quat{});
    const double length = norm(c);
    std::uint32_t largest = 0;
    for (std::uint32_t i = 0; i < 4; ++i) {
        c[i] /= length;
        if (std::abs(c[i]) > std::abs(c[largest])) largest = i;
    }
    const double sign = c[largest] < 0 ? -1 : 1;
    const double top = (1U << bits) - 1;
    QuatCodes codes{largest};
    for (std::uint32_t i = 0, next = 1; i < 4; ++i) {
        if (i == largest) continue;
        const double code = round_half_up(((sign * c[i] + sqrt_half) / (2 * sqrt_half)) * top);
        codes[next++] = static_cast<std::uint32_t>(std::clamp(code, 0.0, top));
    }
    return codes;
}

Quat decode_quat(const QuatCodes& codes, unsigned bits) {
    const Components c = unpack_quat(codes, bits);
    const double length = norm(c);
    return {static_cast<float>(c[0] / length), static_cast<float>(c[1] / length),
            static_cast<float>(c[2] / length), static_cast<float>(c[3] / length)};
}

}  // namespace ambit::wire
