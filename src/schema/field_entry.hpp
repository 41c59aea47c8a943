// Ambit's types in the vocabulary of the schema hash and the bunch format, which have no strings,
// angles, references, records or per-axis ranges. Everything here needs a legal declaration.
#pragma once

#include <cstdint>

#include "ambit/schema.hpp"
#include "schema/layout_hash.hpp"

namespace ambit::schema {

struct BunchType {
    TypeTag tag = TypeTag::boolean;
    std::uint16_t codec_id = 0;
    Bounds bounds{};
};

/// For a field, a member or an item. It ignores the options, so the bounds are the true ones.
BunchType bunch_type(const FieldInfo& codec);

/// The longest that a record's members can be when written back to back with their bunch codecs
/// and padded to a whole byte.
std::uint32_t record_bytes_max(const FieldInfo& record);

/// The field as the hash sees it, with `codec_id` and `hash_bounds` applied.
FieldEntry field_entry(const FieldInfo& field, std::uint16_t field_id);

}  // namespace ambit::schema
