#include "ambit/schema.hpp"

#include <algorithm>
#include <utility>

#include "schema/digests.hpp"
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
    }
    return false;
}

std::string cpp_type_of(const Value& value) {
    static constexpr std::array<const char*, std::variant_size_v<Value>> names{
        "bool", "int64_t", "float", "Vec3", "Quat", "string_view", "Bytes"};
    return names[value.index()];
}

}  // namespace

struct Schema::Tables {
    std::vector<ClassInfo> classes;
    std::vector<Digest> schema_hashes;
    std::vector<Digest> codec_digests;
};

Schema::Schema(std::shared_ptr<const Tables> tables) : tables_(std::move(tables)) {}

Result<Schema> Schema::create(std::vector<ClassInfo> classes) {
    if (auto fault = schema::find_fault(classes))
        return Error{Errc::bad_schema, std::move(fault->message)};

    auto tables = std::make_shared<Tables>();
    tables->classes = std::move(classes);
    for (const ClassInfo& info : tables->classes) {
        tables->schema_hashes.push_back(schema::schema_hash_of(info));
        tables->codec_digests.push_back(schema::codec_digest_of(info));
    }
    return Schema(std::move(tables));
}

std::span<const ClassInfo> Schema::classes() const { return tables_->classes; }

const Digest& Schema::schema_hash(ClassId id) const { return tables_->schema_hashes[id.index]; }

const Digest& Schema::codec_digest(ClassId id) const { return tables_->codec_digests[id.index]; }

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
                                           const Value& sample) const {
    auto id = find_field(class_name, name);
    if (!id || holds_type(sample, info(*id).type)) return id;
    return Error{Errc::wrong_type, "class " + schema::quoted_name(class_name) + ", field " +
                                       schema::quoted_name(name) + ": its type is " +
                                       std::string(name_of(info(*id).type)) +
                                       ", which is not read as " + cpp_type_of(sample)};
}

std::string_view name_of(FieldType type) {
    static constexpr auto names =
        std::to_array<std::string_view>({"bool", "int", "uint", "enum", "scalar", "vector3",
                                         "quaternion", "bytes", "string", "angle"});
    static_assert(names.size() == static_cast<std::size_t>(FieldType::angle) + 1);
    const auto index = static_cast<std::size_t>(type);
    return index < names.size() ? names[index] : "unknown";
}

}  // namespace ambit
