// A collection's payload is three lists, and every number in them is a varint:
//
//   | count | index, generation ... |                  removed
//   | count | index, generation, key, value ... |      added
//   | count | index, generation, key, value ... |      changed
#pragma once

#include <cstdint>
#include <span>

#include "bunch/field_coder.hpp"

namespace ambit::bunch {

inline constexpr unsigned removal_bits_min = 16, entry_bits_min = 24;

inline void write_item_id(ItemId id, BodyWriter& out) {
    out.put_varint(id.index);
    out.put_varint(id.generation);
}

inline ItemId read_item_id(BodyReader& in) { return {in.get_varint_u32(), in.get_varint_u32()}; }

/// It sorts `ids`.
bool has_duplicate(std::span<ItemId> ids);

Fault check_collection(const FieldCoder& coder, const CollectionDelta& delta);
/// The delta must have passed `check_collection`.
void write_collection(const FieldCoder& coder, const CollectionDelta& delta, BodyWriter& out);
void read_collection(const FieldCoder& coder, BodyReader& in, CollectionDelta& out);

}  // namespace ambit::bunch
