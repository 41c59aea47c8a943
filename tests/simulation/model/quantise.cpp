#include "simulation/model/quantise.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace ambit::simulation {
namespace {

double nearest(double value) { return std::floor(value + 0.5); }

float quantise_real(double value, double min, double per_unit) {
    return static_cast<float>(min + nearest((value - min) * per_unit) / per_unit);
}

float quantise_angle(double radians, int bits) {
    const double steps = std::ldexp(1, bits);
    const double turns = radians / (2 * std::numbers::pi);
    const double step = std::fmod(nearest((turns - std::floor(turns)) * steps), steps);
    return static_cast<float>(step * 2 * std::numbers::pi / steps);
}

void normalise(std::array<double, 4>& parts) {
    double squares = 0;
    for (const double part : parts) squares += part * part;
    for (double& part : parts) part /= std::sqrt(squares);
}

Quat quantise_rotation(Quat rotation, int bits) {
    constexpr double half = 0.7071067811865476;
    const double top = std::ldexp(1, bits) - 1;
    std::array<double, 4> parts{rotation.x, rotation.y, rotation.z, rotation.w};
    normalise(parts);
    double& dropped = *std::ranges::max_element(parts, {}, [](double x) { return std::abs(x); });
    const double sign = std::copysign(1, dropped);
    double squares = 0;
    for (double& part : parts) {
        if (&part == &dropped) continue;
        const double code = std::clamp(nearest((sign * part + half) / (2 * half) * top), 0.0, top);
        part = code / top * (2 * half) - half;
        squares += part * part;
    }
    dropped = std::sqrt(std::max(0.0, 1 - squares));
    normalise(parts);
    return {static_cast<float>(parts[0]), static_cast<float>(parts[1]),
            static_cast<float>(parts[2]), static_cast<float>(parts[3])};
}

StoredValue quantise_value(const FieldInfo& field, const StoredValue& value) {
    const double per_unit = field.values_per_unit;
    const int bits = static_cast<int>(field.bits);
    switch (field.type) {
        case FieldType::scalar: return quantise_real(std::get<float>(value), field.min.x, per_unit);
        case FieldType::angle: return quantise_angle(std::get<float>(value), bits);
        case FieldType::quaternion: return quantise_rotation(std::get<Quat>(value), bits);
        case FieldType::vector3: {
            const Vec3 v = std::get<Vec3>(value);
            return Vec3{quantise_real(v.x, field.min.x, per_unit),
                        quantise_real(v.y, field.min.y, per_unit),
                        quantise_real(v.z, field.min.z, per_unit)};
        }
        default: return value;
    }
}

StoredValue initial_value(const FieldInfo& field) {
    const Vec3 origin{std::clamp(0.F, field.min.x, field.max.x),
                      std::clamp(0.F, field.min.y, field.max.y),
                      std::clamp(0.F, field.min.z, field.max.z)};
    switch (field.type) {
        case FieldType::boolean: return false;
        case FieldType::scalar: return origin.x;
        case FieldType::angle: return 0.F;
        case FieldType::vector3: return origin;
        case FieldType::quaternion: return Quat{};
        case FieldType::string: return std::string();
        case FieldType::bytes: return Blob();
        case FieldType::reference: return EntityId{};
        default: return std::clamp<std::int64_t>(0, field.int_min, field.int_max);
    }
}

}  // namespace

std::span<const FieldInfo> parts_of(const FieldInfo& field) {
    const FieldInfo& held = field.type == FieldType::collection ? field.members.front() : field;
    return held.type == FieldType::record ? std::span(held.members) : std::span(&held, 1);
}

StoredValues quantise(const FieldInfo& field, const StoredValues& values) {
    StoredValues quantised;
    for (std::size_t i = 0; i < values.size(); ++i) {
        quantised.push_back(quantise_value(parts_of(field)[i], values[i]));
    }
    return quantised;
}

Content quantise(const FieldInfo& field, const Content& content) {
    Content quantised{quantise(field, content.parts)};
    for (const auto& [id, values] : content.items) quantised.items[id] = quantise(field, values);
    return quantised;
}

Content initial_content(const FieldInfo& field) {
    Content content;
    if (field.type == FieldType::collection) return content;
    for (const FieldInfo& part : parts_of(field)) content.parts.push_back(initial_value(part));
    return content;
}

}  // namespace ambit::simulation
