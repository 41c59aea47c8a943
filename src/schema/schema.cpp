#include "ambit/schema.hpp"

#include <algorithm>
#include <utility>

#include "schema/layouts.hpp"
#include "schema/validation.hpp"
#include "schema/value_shape.hpp"

namespace ambit {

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
    const Status fits =
        schema::check_shape(*this, *id, shape.collection, shape.record, shape.samples);
    if (!fits) return fits.error();
    return id;
}

Result<std::uint16_t> Schema::find_input(std::string_view class_name, std::string_view name,
                                         const Value& sample) const {
    const auto class_id = find_class(class_name);
    if (!class_id) return class_id.error();
    const auto& members = info(*class_id).input.members;
    const auto found = std::ranges::find(members, name, &FieldInfo::name);
    const std::string place = "the input of class " + schema::quoted_name(class_name);
    if (found == members.end())
        return Error{Errc::unknown_field, place + " has no member " + schema::quoted_name(name)};
    if (!schema::holds_type(sample, found->type)) {
        return Error{Errc::wrong_type, place + " has " + schema::quoted_name(name) + " as " +
                                           std::string(name_of(found->type))};
    }
    return static_cast<std::uint16_t>(found - members.begin());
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
