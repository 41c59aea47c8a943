#include "schema/value_shape.hpp"

#include <algorithm>

#include "schema/validation.hpp"

namespace ambit::schema {
namespace {

std::string cpp_type_of(const Value& value) {
    static constexpr std::array<const char*, std::variant_size_v<Value>> names{
        "bool", "int64_t", "float", "Vec3", "Quat", "string_view", "Bytes", "EntityId"};
    return names[value.index()];
}

template <class Range, class Spell>
std::string listed(const Range& range, const Spell& spell) {
    std::string list;
    for (const auto& each : range) list += (list.empty() ? "" : ", ") + spell(each);
    return list;
}

/// Such as "collection of record(uint, string)".
std::string type_of(const FieldInfo& field) {
    const std::string type(name_of(field.type));
    if (field.type == FieldType::collection) return type + " of " + type_of(field.members.front());
    return field.type == FieldType::record ? type + "(" + listed(field.members, type_of) + ")"
                                           : type;
}

const FieldInfo& value_codec(const FieldInfo& field) {
    return field.type == FieldType::collection ? field.members.front() : field;
}

}  // namespace

bool holds_type(const Value& value, FieldType type) {
    switch (type) {
        case FieldType::boolean: return std::holds_alternative<bool>(value);
        case FieldType::integer:
        case FieldType::unsigned_integer:
        case FieldType::enumeration: return std::holds_alternative<std::int64_t>(value);
        case FieldType::scalar:
        case FieldType::angle: return std::holds_alternative<float>(value);
        case FieldType::vector3: return std::holds_alternative<Vec3>(value);
        case FieldType::quaternion: return std::holds_alternative<Quat>(value);
        case FieldType::bytes: return std::holds_alternative<Bytes>(value);
        case FieldType::string: return std::holds_alternative<std::string_view>(value);
        case FieldType::reference: return std::holds_alternative<EntityId>(value);
        case FieldType::record:
        case FieldType::collection: break;
    }
    return false;
}

std::span<const FieldInfo> parts_of(const FieldInfo& field) {
    const FieldInfo& codec = value_codec(field);
    return codec.type == FieldType::record ? std::span(codec.members) : std::span(&codec, 1);
}

std::string place_of(const Schema& schema, FieldId field) {
    return "class " + quoted_name(schema.info(field.class_id).name) + ", field " +
           quoted_name(schema.info(field).name);
}

Status check_shape(const Schema& schema, FieldId id, bool collection, bool record, Values samples) {
    const FieldInfo& field = schema.info(id);
    if (collection == (field.type == FieldType::collection) &&
        record == (value_codec(field).type == FieldType::record) &&
        std::ranges::equal(samples, parts_of(field), holds_type, {}, &FieldInfo::type))
        return {};

    std::string cpp_type = listed(samples, cpp_type_of);
    if (record) cpp_type = "Record<" + cpp_type + ">";
    if (collection) cpp_type = "Collection<" + cpp_type + ">";
    return Error{Errc::wrong_type, place_of(schema, id) + ": its type is " + type_of(field) +
                                       ", which is not read as " + cpp_type};
}

}  // namespace ambit::schema
