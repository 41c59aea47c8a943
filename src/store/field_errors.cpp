#include "store/field_errors.hpp"

#include <array>
#include <cmath>
#include <cstdio>

#include "schema/value_shape.hpp"

namespace ambit::store {
namespace {

std::string number(double value) {
    std::array<char, 32> text{};
    (void)std::snprintf(text.data(), text.size(), "%.9g", value);
    return text.data();
}

std::string outside(const std::string& value, const std::string& min, const std::string& max) {
    return value + " is outside " + min + " to " + max;
}

std::string why_out_of_range(const FieldInfo& info, const Value& value) {
    if (const auto* whole = std::get_if<std::int64_t>(&value)) {
        return outside(std::to_string(*whole), std::to_string(info.int_min),
                       std::to_string(info.int_max));
    }
    if (const auto* real = std::get_if<float>(&value)) {
        return std::isfinite(*real) ? outside(number(*real), number(info.min.x), number(info.max.x))
                                    : number(*real) + " is not a finite number";
    }
    if (const auto* vector = std::get_if<Vec3>(&value)) {
        const auto spell = [](Vec3 v) {
            return "(" + number(v.x) + ", " + number(v.y) + ", " + number(v.z) + ")";
        };
        return outside(spell(*vector), spell(info.min), spell(info.max));
    }
    if (std::holds_alternative<EntityId>(value)) return "no entity has such an id";
    return "the quaternion is zero or not finite";
}

}  // namespace

std::string name_of(const ClassLayout& layout, const FieldLayout& field) {
    return layout.info->name + "." + field.info->name;
}

std::string name_of(EntityId entity) { return "entity " + std::to_string(entity.number()); }

Error explain_refusal(const std::string& name, const FieldLayout& field, const Value& value) {
    if (!schema::holds_type(value, field.type)) {
        return {Errc::wrong_type,
                name + ": the value is not of type " + std::string(ambit::name_of(field.type))};
    }
    if (!field.is_text())
        return {Errc::out_of_range, name + ": " + why_out_of_range(*field.info, value)};
    const auto* text = std::get_if<std::string_view>(&value);
    const std::size_t size = text != nullptr ? text->size() : std::get<Bytes>(value).size();
    if (size <= field.max_length) return {Errc::bad_text, name + ": the text is not UTF-8"};
    return {Errc::out_of_range, name + ": " + std::to_string(size) + " bytes is more than " +
                                    std::to_string(field.max_length)};
}

Error explain_no_field(const ClassLayout& layout, FieldId id) {
    if (id.class_id != layout.id || id.index >= layout.fields.size()) {
        return {Errc::unknown_field, "the field is not one of class " + layout.info->name};
    }
    const FieldLayout& field = layout.fields[id.index];
    return {Errc::wrong_type, name_of(layout, field) + " is of type " +
                                  std::string(ambit::name_of(field.type)) +
                                  ", which this call is not for"};
}

Error server_only(const ClassLayout& layout, const FieldLayout& field) {
    return {Errc::server_only, "only the server may write " + name_of(layout, field)};
}

Error follows_parent(const ClassLayout& layout, const FieldLayout& position) {
    return {Errc::not_allowed,
            name_of(layout, position) + " follows what the entity sits in or is attached to"};
}

Result<const FieldLayout*> find_predicted(const ClassLayout& layout, FieldId id) {
    const FieldLayout* field = find_field(layout, id, Wanted::any);
    if (field == nullptr) return explain_no_field(layout, id);
    if (field->predicted) return field;
    return Error{Errc::not_allowed,
                 name_of(layout, *field) + " needs predicted = true for a step to write it"};
}

Error step_is_over() { return {Errc::not_allowed, "the step is over, or its player has left"}; }

Error no_such_item(const ClassLayout& layout, const FieldLayout& field, ItemId id) {
    return {Errc::unknown_item, name_of(layout, field) + " has no item " +
                                    std::to_string(id.index) + "#" + std::to_string(id.generation)};
}

Error too_many_items(const ClassLayout& layout, const FieldLayout& field) {
    return {Errc::full, name_of(layout, field) + " holds at most " +
                            std::to_string(field.info->max_items) + " items"};
}

}  // namespace ambit::store
