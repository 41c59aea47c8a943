#pragma once

#include <cstdint>

#include "ambit/schema.hpp"
#include "wire/value_codecs.hpp"

namespace ambit::schema {

/// A reference in the stream: an index and a generation.
inline constexpr unsigned reference_bits = 64;

inline bool is_text(FieldType type) {
    return type == FieldType::string || type == FieldType::bytes;
}

/// The bits that a legal field's absolute code takes; 0 for text, records and collections, which
/// have none.
inline unsigned code_width(const FieldInfo& field) {
    const auto axis = [&](float min, float max) {
        return wire::width(wire::ScalarCodec(min, max, field.values_per_unit).steps());
    };
    switch (field.type) {
        case FieldType::boolean: return 1;
        case FieldType::integer:
        case FieldType::unsigned_integer:
        case FieldType::enumeration:
            return wire::width(static_cast<std::uint64_t>(field.int_max) -
                               static_cast<std::uint64_t>(field.int_min));
        case FieldType::scalar: return axis(field.min.x, field.max.x);
        case FieldType::vector3:
            return axis(field.min.x, field.max.x) + axis(field.min.y, field.max.y) +
                   axis(field.min.z, field.max.z);
        case FieldType::quaternion: return 2 + 3 * field.bits;
        case FieldType::angle: return field.bits;
        case FieldType::reference: return reference_bits;
        case FieldType::bytes:
        case FieldType::string:
        case FieldType::record:
        case FieldType::collection: break;
    }
    return 0;
}

/// The most bits that a legal value or record takes, with text as a varint length and its bytes.
inline std::size_t longest_bits(const FieldInfo& codec, unsigned bits_per_reference) {
    const auto of_value = [&](const FieldInfo& value) -> std::size_t {
        if (value.type == FieldType::reference) return bits_per_reference;
        if (!is_text(value.type)) return code_width(value);
        const std::size_t length_bytes = (wire::width(value.max_length) + 6) / 7;
        return 8 * (length_bytes + value.max_length);
    };
    if (codec.type != FieldType::record) return of_value(codec);
    std::size_t bits = 0;
    for (const FieldInfo& member : codec.members) bits += of_value(member);
    return bits;
}

}  // namespace ambit::schema
