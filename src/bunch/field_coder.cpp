#include "bunch/field_coder.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace ambit::bunch {
namespace {

Kind value_kind_of(const WireCodec& codec) {
    return codec.kind == Kind::collection ? codec.item_kind : codec.kind;
}

std::uint64_t distance(std::int64_t from, std::int64_t to) {
    return static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from);
}

void write_axis(const wire::ScalarCodec& axis, float value, BodyWriter& out) {
    out.put(axis.encode(axis.clamp(value)), wire::width(axis.steps()));
}

}  // namespace

std::string_view flaw_of(const WireCodec& codec) {
    constexpr std::string_view bad_range =
        "a range needs finite ends with min below max, values_per_unit of 1 or more, and fewer "
        "than 2^64 steps";
    const auto legal = [&](float Vec3::* axis) {
        return wire::ScalarCodec::legal(codec.min.*axis, codec.max.*axis, codec.values_per_unit);
    };
    switch (value_kind_of(codec)) {
        case Kind::boolean:
        case Kind::bytes: return "";
        case Kind::integer: return codec.int_min <= codec.int_max ? "" : "min is above max";
        case Kind::scalar: return legal(&Vec3::x) ? "" : bad_range;
        case Kind::vector3:
            return legal(&Vec3::x) && legal(&Vec3::y) && legal(&Vec3::z) ? "" : bad_range;
        case Kind::quaternion:
            if (codec.bits == 9 || codec.bits == 10 || codec.bits == 15) return "";
            return "a quaternion's bits must be 9, 10 or 15";
        case Kind::collection: return "a collection's item cannot be a collection";
    }
    return "there is no such kind of codec";
}

Error field_error(std::size_t field, std::string_view flaw, Errc code) {
    return {code, "field " + std::to_string(field) + ": " + std::string(flaw)};
}

Status check_field_count(std::size_t count) {
    if (count <= wire_fields_max) return {};
    return Error{Errc::bad_schema, "a wire schema has at most " + std::to_string(wire_fields_max) +
                                       " fields, not " + std::to_string(count)};
}

FieldCoder::FieldCoder(const WireCodec& codec)
    : kind(codec.kind),
      value_kind(value_kind_of(codec)),
      int_min(codec.int_min),
      int_max(codec.int_max),
      quaternion_bits(codec.bits),
      length_cap(std::min(codec.max_length, value_bytes_max)),
      list_cap(std::min(codec.max_items, entries_max)) {
    if (value_kind == Kind::scalar || value_kind == Kind::vector3) {
        axes[0] = {codec.min.x, codec.max.x, codec.values_per_unit};
    }
    if (value_kind == Kind::vector3) {
        axes[1] = {codec.min.y, codec.max.y, codec.values_per_unit};
        axes[2] = {codec.min.z, codec.max.z, codec.values_per_unit};
    }
}

Fault FieldCoder::check(float value) {
    return std::isnan(value) ? Fault::not_a_number : Fault::none;
}

Fault FieldCoder::check(Vec3 value) {
    const bool has_nan = std::isnan(value.x) || std::isnan(value.y) || std::isnan(value.z);
    return has_nan ? Fault::not_a_number : Fault::none;
}

Fault FieldCoder::check(const Buffer& value) const {
    return value.size() > length_cap ? Fault::over_cap : Fault::none;
}

Fault FieldCoder::check_item(const Item& item) const {
    if (item.index() != static_cast<std::size_t>(value_kind)) return Fault::wrong_kind;
    return std::visit([&](const auto& value) { return this->check(value); }, item);
}

void FieldCoder::write_item(const Item& item, BodyWriter& out) const {
    std::visit([&](const auto& value) { this->write(value, out); }, item);
}

void FieldCoder::write(std::int64_t value, BodyWriter& out) const {
    out.put(distance(int_min, std::clamp(value, int_min, int_max)),
            wire::width(distance(int_min, int_max)));
}

void FieldCoder::write(float value, BodyWriter& out) const { write_axis(axes[0], value, out); }

void FieldCoder::write(Vec3 value, BodyWriter& out) const {
    write_axis(axes[0], value.x, out);
    write_axis(axes[1], value.y, out);
    write_axis(axes[2], value.z, out);
}

void FieldCoder::write(Quat value, BodyWriter& out) const {
    const wire::QuatCodes codes = wire::encode_quat(value, quaternion_bits);
    out.put(codes[0], 2);
    for (std::size_t i = 1; i < codes.size(); ++i) out.put(codes[i], quaternion_bits);
}

std::int64_t FieldCoder::read_integer(BodyReader& in) const {
    const std::uint64_t code = in.get_code(distance(int_min, int_max));
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(int_min) + code);
}

float FieldCoder::read_axis(std::size_t axis, BodyReader& in) const {
    return axes[axis].decode(in.get_code(axes[axis].steps()));
}

Quat FieldCoder::read_quaternion(BodyReader& in) const {
    wire::QuatCodes codes{};
    for (std::size_t i = 0; i < codes.size(); ++i) {
        codes[i] = static_cast<std::uint32_t>(in.get(i == 0 ? 2 : quaternion_bits));
    }
    return wire::decode_quat(codes, quaternion_bits);
}

}  // namespace ambit::bunch
