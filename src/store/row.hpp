// Moves values into and out of one entity's row.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "store/layout.hpp"

namespace ambit::store {

struct Row {
    Word* words;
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

/// Stores the value both exactly and quantised.
Written write_value(const FieldLayout& field, Row row, const Value& value);
Error explain_refusal(const ClassLayout& layout, const FieldLayout& field, const Value& value);

/// Stores a small field from its words, which must be `legal`.
Written write_codes(const FieldLayout& field, Word* row, const Word* codes);
/// Whether a small field's words stand for a value: in range, and UTF-8 where that is due.
bool legal(const FieldLayout& field, const Word* codes);

/// Text as the `Value` of a string or bytes field.
Value text_value(const FieldLayout& field, std::string_view text);
bool legal_text(const FieldLayout& field, std::string_view text);

/// What was written.
Value read_exact(const FieldLayout& field, ConstRow row);
/// What the field's codes stand for. For a tracked field, the tracked words of a row are enough.
Value read_quantised(const FieldLayout& field, ConstRow row);

/// The codes of a scalar's or a vector's axes.
std::array<std::uint64_t, 3> axis_codes(const FieldLayout& field, const Word* codes);
/// The distance between two values of a vector field.
double distance_between(const FieldLayout& field, const Word* codes, const Word* other_codes);

/// "class.field", for messages.
std::string name_of(const ClassLayout& layout, const FieldLayout& field);
std::string name_of(EntityId entity);
/// For an entity of class `layout`, and a handle that is not one of its fields.
Error no_such_field(const ClassLayout& layout);
Error server_only(const ClassLayout& layout, const FieldLayout& field);

inline const FieldLayout* find_field(const ClassLayout& layout, FieldId id) {
    const bool found = id.class_id == layout.id && id.index < layout.fields.size();
    return found ? &layout.fields[id.index] : nullptr;
}

}  // namespace ambit::store
