#pragma once

#include <cstdint>

#include "ambit/schema.hpp"
#include "wire/value_codecs.hpp"

namespace ambit::schema {

/// The bits that a legal field's absolute code takes; 0 for strings and bytes, which have none.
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
        case FieldType::bytes:
        case FieldType::string: break;
    }
    return 0;
}

}  // namespace ambit::schema
