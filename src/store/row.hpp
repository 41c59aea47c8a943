// Moves values into and out of one entity's row.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "store/layout.hpp"

namespace ambit::store {

struct Row {
    Word* words;
    /// The long strings and bytes, by `FieldLayout::place`.
    std::string* large;
};

struct ConstRow {
    const Word* words;
    const std::string* large;
};

enum class Written : std::uint8_t {
    refused,    ///< Nothing was stored; `explain_refusal` says why.
    same_code,  ///< Clients would see no difference.
    new_code,
};

constexpr bool is_wide(std::uint64_t largest) { return largest >> 32U != 0; }

/// Stores the value both exactly and quantised. A record or a collection refuses any.
Written write_value(const FieldLayout& field, Row row, const Value& value);
/// Stores a value for each part of `target`, which is `field` or its item. After a failure some
/// parts may be stored, so the row should be a scratch one.
Status write_values(const ClassLayout& layout, const FieldLayout& field, const FieldLayout& target,
                    Row row, Values values);
/// Copies the field's codes, exact reals and text between two rows of the same layout.
Written copy_field(const FieldLayout& field, ConstRow from, Row to);
/// Sets the field's exact reals to what its codes stand for.
void derive_exact(const FieldLayout& field, Word* row);

/// Whether a field's codes and text stand for a value: in range, and UTF-8 where that is due.
bool legal(const FieldLayout& field, ConstRow row);
bool same_codes(const FieldLayout& field, ConstRow row, const FieldLayout& other_field,
                ConstRow other);

/// What was written. Like the next, it is not for a record or a collection.
Value read_exact(const FieldLayout& field, ConstRow row);
/// What the field's codes stand for. For a tracked field, the tracked words of a row are enough.
Value read_quantised(const FieldLayout& field, ConstRow row);
/// The same, but kept within the field's range, so that it can be written back.
Value read_rounded(const FieldLayout& field, ConstRow row);
/// One of those for each of the field's parts.
std::vector<Value> read_parts(const FieldLayout& field, ConstRow row,
                              Value (*read)(const FieldLayout&, ConstRow));

/// The codes of a scalar's or a vector's axes.
std::array<std::uint64_t, 3> axis_codes(const FieldLayout& field, const Word* codes);
/// The distance between two values of a vector field.
double distance_between(const FieldLayout& field, const Word* codes, const Word* other_codes);

}  // namespace ambit::store
