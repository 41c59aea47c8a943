// Finds the field that a call names, and words the ways in which reading or writing it can fail.
#pragma once

#include <string>

#include "store/layout.hpp"

namespace ambit::store {

/// What a call can work on.
enum class Wanted : std::uint8_t { any, value, values, collection };

/// Null if the class has no such field, or it is not of the wanted kind.
inline const FieldLayout* find_field(const ClassLayout& layout, FieldId id, Wanted wanted) {
    if (id.class_id != layout.id || id.index >= layout.fields.size()) return nullptr;
    const FieldLayout& field = layout.fields[id.index];
    if (wanted == Wanted::any) return &field;
    const bool suits = field.is_collection() == (wanted == Wanted::collection) &&
                       (field.type != FieldType::record || wanted == Wanted::values);
    return suits ? &field : nullptr;
}

/// One that a `Step` may write.
Result<const FieldLayout*> find_predicted(const ClassLayout& layout, FieldId id);

/// "class.field".
std::string name_of(const ClassLayout& layout, const FieldLayout& field);
std::string name_of(EntityId entity);

/// Why `find_field` gave null.
Error explain_no_field(const ClassLayout& layout, FieldId id);
/// Why `write_value` refused.
Error explain_refusal(const std::string& name, const FieldLayout& field, const Value& value);
Error server_only(const ClassLayout& layout, const FieldLayout& field);
Error follows_parent(const ClassLayout& layout, const FieldLayout& position);
Error step_is_over();
Error no_such_item(const ClassLayout& layout, const FieldLayout& field, ItemId id);
Error too_many_items(const ClassLayout& layout, const FieldLayout& field);

}  // namespace ambit::store
