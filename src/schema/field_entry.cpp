#include "schema/field_entry.hpp"

#include <limits>

#include "schema/code_width.hpp"

namespace ambit::schema {
namespace {

// Ints and bytes have no codec id of their own, and by custom borrow the scalar's.
constexpr std::uint16_t collection_id = 0, bool_id = 1, scalar_id = 2, vector3_id = 3;

std::uint16_t quaternion_id(std::uint32_t bits) {
    if (bits == 9) return 4;
    return bits == 10 ? 5 : 6;
}

bool same_on_every_axis(Vec3 v) { return v.x == v.y && v.x == v.z; }

Bounds int_range(std::int64_t min, std::int64_t max) {
    return {.kind = Bounds::Kind::int_range, .int_min = min, .int_max = max};
}

Bounds scalar_range(const FieldInfo& codec) {
    return {.kind = Bounds::Kind::scalar_range,
            .min = codec.min.x,
            .max = codec.max.x,
            .values_per_unit = codec.values_per_unit};
}

BunchType as_uint(std::uint32_t max) {
    return {TypeTag::unsigned_integer, scalar_id, int_range(0, max)};
}

BunchType as_bytes(std::uint32_t max_length) {
    return {TypeTag::bytes, scalar_id, {.kind = Bounds::Kind::max_length, .limit = max_length}};
}

}  // namespace

BunchType bunch_type(const FieldInfo& codec) {
    const Bounds ints = int_range(codec.int_min, codec.int_max);
    switch (codec.type) {
        case FieldType::boolean: break;
        case FieldType::integer: return {TypeTag::integer, scalar_id, ints};
        case FieldType::unsigned_integer: return {TypeTag::unsigned_integer, scalar_id, ints};
        case FieldType::enumeration: return {TypeTag::enumeration, scalar_id, ints};
        case FieldType::scalar: return {TypeTag::scalar, scalar_id, scalar_range(codec)};
        case FieldType::vector3: {
            const bool one_range = same_on_every_axis(codec.min) && same_on_every_axis(codec.max);
            return {TypeTag::vector3, vector3_id, one_range ? scalar_range(codec) : Bounds{}};
        }
        case FieldType::quaternion: return {TypeTag::quaternion, quaternion_id(codec.bits)};
        case FieldType::bytes:
        case FieldType::string: return as_bytes(codec.max_length);
        case FieldType::angle: return as_uint((1U << codec.bits) - 1);
        case FieldType::reference: return as_uint(std::numeric_limits<std::uint32_t>::max());
        case FieldType::record: return as_bytes(record_bytes_max(codec));
        case FieldType::collection:
            return {TypeTag::collection,
                    collection_id,
                    {.kind = Bounds::Kind::max_items, .limit = codec.max_items}};
    }
    return {TypeTag::boolean, bool_id};
}

std::uint32_t record_bytes_max(const FieldInfo& record) {
    constexpr unsigned object_id_bits = 32;
    return static_cast<std::uint32_t>(wire::bytes_for(longest_bits(record, object_id_bits)));
}

FieldEntry field_entry(const FieldInfo& field, std::uint16_t field_id) {
    const BunchType type = bunch_type(field);
    const FieldOptions& options = field.options;
    return {.field_id = field_id,
            .type_tag = static_cast<std::uint16_t>(type.tag),
            .codec_id = options.codec_id.value_or(type.codec_id),
            .condition = options.condition,
            .authority = options.authority,
            .bounds = options.hash_bounds ? type.bounds : Bounds{},
            .push_based = options.push_based};
}

}  // namespace ambit::schema
