#include "ambit/schema.hpp"

#include <algorithm>
#include <utility>

#include "schema/layouts.hpp"
#include "schema/validation.hpp"

namespace ambit {
namespace {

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

}  // namespace

struct Schema::Tables {
    std::vector<ClassInfo> classes;
    std::vector<schema::Layouts> layouts;
};

Schema::Schema(std::shared_ptr<const Tables> tables) : tables_(std::move(tables)) {}

Result<Schema> Schema::create(std::vector<ClassInfo> classes) {
    if (auto fault = schema::find_fault(classes))
        return Error{Errc::bad_schema, std::move(fault->message)};

    auto tables = std::make_shared<Tables>();
    tables->classes = std::move(classes);
    for (const ClassInfo& info : tables->classes) tables->layouts.emplace_back(info);
    return Schema(std::move(tables));
}

std::span<const ClassInfo> Schema::classes() const { return tables_->classes; }

const Digest& Schema::schema_hash(ClassId id) const {
    return tables_->layouts[id.index].current().schema_hash;
}

const Digest& Schema::codec_digest(ClassId id) const {
    return tables_->layouts[id.index].current().codec_digest;
}

std::span<const FieldEntry> Schema::field_table(ClassId id) const {
    return tables_->layouts[id.index].field_table();
}

std::optional<Layout> Schema::layout(ClassId id, std::uint32_t version) const {
    return tables_->layouts[id.index].find(version);
}

Result<ClassId> Schema::find_class(std::string_view name) const {
    const auto& all = tables_->classes;
    const auto found = std::ranges::find(all, name, &ClassInfo::name);
    if (found == all.end())
        return Error{Errc::unknown_class, "there is no class " + schema::quoted_name(name)};
    return ClassId{static_cast<std::uint16_t>(found - all.begin())};
}

Result<FieldId> Schema::find_field(std::string_view class_name, std::string_view name) const {
    const auto class_id = find_class(class_name);
    if (!class_id) return class_id.error();
    const auto& fields = info(*class_id).fields;
    const auto found = std::ranges::find(fields, name, &FieldInfo::name);
    if (found == fields.end())
        return Error{Errc::unknown_field, "class " + schema::quoted_name(class_name) +
                                              " has no field " + schema::quoted_name(name)};
    return FieldId{*class_id, static_cast<std::uint16_t>(found - fields.begin())};
}

Result<FieldId> Schema::find_field_holding(std::string_view class_name, std::string_view name,
                                           const Shape& shape) const {
    auto id = find_field(class_name, name);
    if (!id) return id;
    const FieldInfo& field = info(*id);
    const bool collection = field.type == FieldType::collection;
    const FieldInfo& codec = collection ? field.members.front() : field;
    const bool record = codec.type == FieldType::record;
    const auto parts = record ? std::span(codec.members) : std::span(&codec, 1);
    if (shape.collection == collection && shape.record == record &&
        std::ranges::equal(shape.samples, parts, holds_type, {}, &FieldInfo::type))
        return id;

    std::string cpp_type = listed(shape.samples, cpp_type_of);
    if (shape.record) cpp_type = "Record<" + cpp_type + ">";
    if (shape.collection) cpp_type = "Collection<" + cpp_type + ">";
    return Error{Errc::wrong_type, "class " + schema::quoted_name(class_name) + ", field " +
                                       schema::quoted_name(name) + ": its type is " +
                                       type_of(field) + ", which is not read as " + cpp_type};
}

std::string_view name_of(FieldType type) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"bool", "int", "uint", "enum", "scalar", "vector3", "quaternion", "bytes", "string",
         "angle", "reference", "record", "collection"});
    static_assert(names.size() == static_cast<std::size_t>(FieldType::collection) + 1);
    const auto index = static_cast<std::size_t>(type);
    return index < names.size() ? names[index] : "unknown";
}

}  // namespace ambit
