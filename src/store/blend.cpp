#include "store/blend.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "store/row.hpp"

namespace ambit::store {
namespace {

constexpr double turn = 2 * std::numbers::pi;

/// sin(share * angle) / sin(angle), for the angle with this cosine.
double arc_weight(double share, double cosine) {
    constexpr double series_cosine_min = 0.95;
    if (cosine >= series_cosine_min && std::abs(share) <= 1) [[likely]] {
        // Its series about a cosine of 1, which within these bounds errs by less than 2e-7.
        const double square = share * share, fall = cosine - 1;
        const double third = 1 + (square - 9) * fall * (1.0 / 21);
        const double second = 1 + (square - 4) * fall * (1.0 / 10) * third;
        return share * (1 + (square - 1) * fall * (1.0 / 3) * second);
    }
    const double angle = std::acos(std::min(cosine, 1.0));
    return angle < 1e-4 ? share : std::sin(share * angle) / std::sin(angle);
}

Quat slerp(const wire::QuatParts& from, const wire::QuatParts& to, double amount) {
    const double dot = (from[0] * to[0] + from[1] * to[1]) + (from[2] * to[2] + from[3] * to[3]);
    const double a = arc_weight(1 - amount, std::abs(dot));
    // q and -q are the same rotation; the nearer one gives the short way round.
    const double b = std::copysign(1.0, dot) * arc_weight(amount, std::abs(dot));
    const double x = a * from[0] + b * to[0], y = a * from[1] + b * to[1];
    const double z = a * from[2] + b * to[2], w = a * from[3] + b * to[3];
    const double scale = 1 / std::sqrt((x * x + y * y) + (z * z + w * w));
    return {static_cast<float>(x * scale), static_cast<float>(y * scale),
            static_cast<float>(z * scale), static_cast<float>(w * scale)};
}

float blend_axis(const wire::ScalarCodec& codec, std::uint64_t from, std::uint64_t to,
                 double amount) {
    const double first = codec.decode_exactly(from);
    const auto value = static_cast<float>(first + (codec.decode_exactly(to) - first) * amount);
    return amount > 1 ? codec.clamp(value) : value;
}

float blend_angle(Word from, Word to, unsigned bits, double amount) {
    if (from == to) return wire::decode_angle(from, bits);
    const unsigned spare = 32 - bits;
    const std::int32_t short_way = static_cast<std::int32_t>((to - from) << spare) >> spare;
    const double turns = (from + short_way * amount) / (1U << bits);
    const auto angle = static_cast<float>((turns - std::floor(turns)) * turn);
    return angle < turn ? angle : 0.0F;
}

}  // namespace

template <>
Quat blend_as(const FieldLayout& field, const Word* from, const Word* to, double amount) {
    const auto codes_in = [first = field.first](const Word* row) {
        return wire::QuatCodes{row[first], row[first + 1], row[first + 2], row[first + 3]};
    };
    const wire::QuatCodes start = codes_in(from), end = codes_in(to);
    if (((start[0] ^ end[0]) | (start[1] ^ end[1]) | (start[2] ^ end[2]) | (start[3] ^ end[3])) ==
        0)
        return wire::decode_quat(start, field.bits);
    return slerp(wire::unpack_quat(start, field.bits), wire::unpack_quat(end, field.bits), amount);
}

template <>
Vec3 blend_as(const FieldLayout& field, const Word* from, const Word* to, double amount) {
    const auto start = axis_codes(field, from + field.first);
    const auto end = axis_codes(field, to + field.first);
    return {blend_axis(field.axes[0], start[0], end[0], amount),
            blend_axis(field.axes[1], start[1], end[1], amount),
            blend_axis(field.axes[2], start[2], end[2], amount)};
}

template <>
float blend_as(const FieldLayout& field, const Word* from, const Word* to, double amount) {
    from += field.first;
    to += field.first;
    if (field.type == FieldType::angle) return blend_angle(*from, *to, field.bits, amount);
    return blend_axis(field.axes[0], axis_codes(field, from)[0], axis_codes(field, to)[0], amount);
}

Value blend(const FieldLayout& field, const Word* from, const Word* to, double amount) {
    if (field.type == FieldType::vector3) return blend_as<Vec3>(field, from, to, amount);
    if (field.type == FieldType::quaternion) return blend_as<Quat>(field, from, to, amount);
    return blend_as<float>(field, from, to, amount);
}

}  // namespace ambit::store
