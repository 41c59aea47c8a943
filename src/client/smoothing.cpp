#include "client/smoothing.hpp"

#include <cmath>
#include <numbers>

namespace ambit::client {
namespace {

constexpr float full_turn = 2 * std::numbers::pi_v<float>;
/// Far below any field's precision. Dropping it lets what is at rest be drawn exactly.
constexpr float faded_out = 1e-5F;

std::array<float, 4> parts_of(const Value& value) {
    if (const auto* v = std::get_if<Vec3>(&value)) return {v->x, v->y, v->z, 0};
    if (const auto* q = std::get_if<Quat>(&value)) return {q->x, q->y, q->z, q->w};
    return {std::get<float>(value), 0, 0, 0};
}

Quat product(Quat a, Quat b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/// A rotation's offset is the vector part of a quaternion whose w is not negative.
Quat rotation_of(const std::array<float, 4>& offset) {
    const auto [x, y, z, unused] = offset;
    return {x, y, z, std::sqrt(std::max(0.0F, 1 - x * x - y * y - z * z))};
}

}  // namespace

void Smoothing::absorb(const store::FieldLayout& field, const Value& before, const Value& after) {
    Parts& offset = offsets_[field.index];
    const Parts old = parts_of(before), fresh = parts_of(after);
    if (old == fresh) return;
    if (field.type == FieldType::quaternion) {
        const Quat undo{-fresh[0], -fresh[1], -fresh[2], fresh[3]};
        const Quat turn = product(product(rotation_of(offset), std::get<Quat>(before)), undo);
        const float sign = turn.w < 0 ? -1 : 1;
        offset = {sign * turn.x, sign * turn.y, sign * turn.z, 0};
        return;
    }
    for (std::size_t i = 0; i < offset.size(); ++i) offset[i] += old[i] - fresh[i];
    if (field.type == FieldType::angle) offset[0] -= std::round(offset[0] / full_turn) * full_turn;
}

Value Smoothing::apply(const store::FieldLayout& field, const Value& value) const {
    const Parts& offset = offsets_[field.index];
    if (offset == Parts{}) return value;
    const Parts parts = parts_of(value);
    const auto axis = [&](std::size_t i) { return field.axes[i].clamp(parts[i] + offset[i]); };
    switch (field.type) {
        case FieldType::quaternion: return product(rotation_of(offset), std::get<Quat>(value));
        case FieldType::vector3: return Vec3{axis(0), axis(1), axis(2)};
        case FieldType::scalar: return axis(0);
        default: break;
    }
    const float angle = parts[0] + offset[0];
    const float wrapped = angle - std::floor(angle / full_turn) * full_turn;
    return wrapped < full_turn ? wrapped : 0.0F;
}

void Smoothing::fade(double share) {
    for (Parts& offset : offsets_) {
        for (float& part : offset)
            part = std::abs(part) < faded_out ? 0 : static_cast<float>(part * share);
    }
}

}  // namespace ambit::client
