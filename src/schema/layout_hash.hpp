// The `blake3-128/citadel.schema.v1` hash, over everything that the format can say. The rule is in
// docs/schema.md.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "ambit/schema.hpp"

namespace ambit::schema {

enum class TypeTag : std::uint16_t {
    boolean = 1,
    integer = 2,
    unsigned_integer = 3,
    scalar = 4,
    vector3 = 5,
    quaternion = 6,
    bytes = 7,
    enumeration = 8,
    collection = 9,
};

/// A field's bounds, folded into one number.
using BaseShape = std::uint64_t;

inline constexpr BaseShape no_bounds = 0;
BaseShape int_range_shape(std::int64_t min, std::int64_t max);
BaseShape scalar_range_shape(float min, float max, std::uint32_t values_per_unit);
BaseShape max_length_shape(std::uint32_t max_length);
BaseShape max_cardinality_shape(std::uint32_t max_items);
BaseShape base_shape(const Bounds& bounds);

std::uint64_t name_key(std::string_view name);
std::uint64_t bounds_shape(BaseShape base, std::string_view name);

struct FieldTuple {
    std::uint16_t field_id = 0;
    TypeTag type_tag = TypeTag::boolean;
    std::uint16_t codec_id = 0;
    Condition condition = Condition::none;
    Authority authority = Authority::server_only;
    std::uint64_t bounds_shape = 0;
};

/// The field ids must strictly increase.
Digest layout_hash(std::uint32_t layout_version, std::span<const FieldTuple> fields);

}  // namespace ambit::schema
