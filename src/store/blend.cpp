#include "store/blend.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "store/row.hpp"

namespace ambit::store {
namespace {

constexpr double turn = 2 * std::numbers::pi;

Quat slerp(Quat from, Quat to, double amount) {
    const double dot = double{from.x} * to.x + double{from.y} * to.y + double{from.z} * to.z +
                       double{from.w} * to.w;
    const double angle = std::acos(std::min(std::abs(dot), 1.0));
    const bool tiny = angle < 1e-4;
    const double a = tiny ? 1 - amount : std::sin((1 - amount) * angle) / std::sin(angle);
    // q and -q are the same rotation; the nearer one gives the short way round.
    const double b =
        (dot < 0 ? -1 : 1) * (tiny ? amount : std::sin(amount * angle) / std::sin(angle));
    const double x = a * from.x + b * to.x;
    const double y = a * from.y + b * to.y;
    const double z = a * from.z + b * to.z;
    const double w = a * from.w + b * to.w;
    const double length = std::sqrt(x * x + y * y + z * z + w * w);
    return {static_cast<float>(x / length), static_cast<float>(y / length),
            static_cast<float>(z / length), static_cast<float>(w / length)};
}

}  // namespace

Value blend(const FieldLayout& field, const Word* from, const Word* to, double amount) {
    from += field.first;
    to += field.first;
    if (field.type == FieldType::quaternion) {
        return slerp(wire::decode_quat({from[0], from[1], from[2], from[3]}, field.bits),
                     wire::decode_quat({to[0], to[1], to[2], to[3]}, field.bits), amount);
    }
    if (field.type == FieldType::angle) {
        const double start = wire::decode_angle(*from, field.bits);
        const double angle =
            start + std::remainder(wire::decode_angle(*to, field.bits) - start, turn) * amount;
        const auto wrapped = static_cast<float>(angle - std::floor(angle / turn) * turn);
        return wrapped < turn ? wrapped : 0.0F;
    }
    const auto start = axis_codes(field, from);
    const auto end = axis_codes(field, to);
    const auto axis = [&](std::size_t i) {
        const wire::ScalarCodec& codec = field.axes[i];
        const double first = codec.decode_exactly(start[i]);
        const double value = first + (codec.decode_exactly(end[i]) - first) * amount;
        return amount > 1 ? codec.clamp(static_cast<float>(value)) : static_cast<float>(value);
    };
    if (field.type == FieldType::scalar) return axis(0);
    return Vec3{axis(0), axis(1), axis(2)};
}

}  // namespace ambit::store
