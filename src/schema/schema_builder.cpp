#include "ambit/schema_builder.hpp"

#include "schema/usual_position.hpp"

namespace ambit {
namespace {

/// Another class's field becomes an index that no class has, for `build` to report.
std::uint16_t index_within(ClassId class_id, FieldId field) {
    return field.class_id == class_id ? field.index : std::uint16_t{fields_max};
}

}  // namespace

ClassBuilder& ClassBuilder::layout_version(std::uint32_t version) {
    info_->layout_version = version;
    return *this;
}

ClassBuilder& ClassBuilder::ownership(Ownership ownership) {
    info_->ownership = ownership;
    return *this;
}

ClassBuilder& ClassBuilder::priority(float priority) {
    info_->priority = priority;
    return *this;
}

Field<Vec3> ClassBuilder::position(FieldOptions options) {
    FieldInfo info = schema::usual_position();
    info.options = options;
    const Field<Vec3> field{add(std::move(info))};
    use_as_position(field);
    return field;
}

ClassBuilder& ClassBuilder::use_as_position(Field<Vec3> field) {
    info_->position = index_within(id_, field);
    return *this;
}

ClassBuilder& ClassBuilder::use_as_rotation(FieldId field) {
    info_->rotation = index_within(id_, field);
    return *this;
}

Field<bool> ClassBuilder::boolean(std::string name, FieldOptions options) {
    return {add({.name = std::move(name), .type = FieldType::boolean, .options = options})};
}

Field<std::int64_t> ClassBuilder::integer(std::string name, std::int64_t min, std::int64_t max,
                                          FieldOptions options) {
    return {add({.name = std::move(name),
                 .type = FieldType::integer,
                 .options = options,
                 .int_min = min,
                 .int_max = max})};
}

Field<std::int64_t> ClassBuilder::unsigned_integer(std::string name, std::int64_t max,
                                                   FieldOptions options) {
    return {add({.name = std::move(name),
                 .type = FieldType::unsigned_integer,
                 .options = options,
                 .int_max = max})};
}

Field<float> ClassBuilder::scalar(std::string name, float min, float max,
                                  std::uint32_t values_per_unit, FieldOptions options) {
    return {add({.name = std::move(name),
                 .type = FieldType::scalar,
                 .options = options,
                 .min = {.x = min},
                 .max = {.x = max},
                 .values_per_unit = values_per_unit})};
}

Field<Vec3> ClassBuilder::vector3(std::string name, Vec3 min, Vec3 max,
                                  std::uint32_t values_per_unit, FieldOptions options) {
    return {add({.name = std::move(name),
                 .type = FieldType::vector3,
                 .options = options,
                 .min = min,
                 .max = max,
                 .values_per_unit = values_per_unit})};
}

Field<Quat> ClassBuilder::quaternion(std::string name, std::uint32_t bits, FieldOptions options) {
    return {add({.name = std::move(name),
                 .type = FieldType::quaternion,
                 .options = options,
                 .bits = bits})};
}

Field<float> ClassBuilder::angle(std::string name, std::uint32_t bits, FieldOptions options) {
    return {
        add({.name = std::move(name), .type = FieldType::angle, .options = options, .bits = bits})};
}

Field<Bytes> ClassBuilder::bytes(std::string name, std::uint32_t max_length, FieldOptions options) {
    return {add({.name = std::move(name),
                 .type = FieldType::bytes,
                 .options = options,
                 .max_length = max_length})};
}

Field<std::string_view> ClassBuilder::string(std::string name, std::uint32_t max_length,
                                             FieldOptions options) {
    return {add({.name = std::move(name),
                 .type = FieldType::string,
                 .options = options,
                 .max_length = max_length})};
}

FieldId ClassBuilder::add(FieldInfo field) {
    info_->fields.push_back(std::move(field));
    return {id_, static_cast<std::uint16_t>(info_->fields.size() - 1)};
}

FieldId ClassBuilder::add_enumeration(std::string name, std::vector<std::string> enumerators,
                                      FieldOptions options) {
    const std::int64_t last = std::int64_t{std::ssize(enumerators)} - 1;
    return add({.name = std::move(name),
                .type = FieldType::enumeration,
                .options = options,
                .int_max = last,
                .enumerators = std::move(enumerators)});
}

ClassBuilder SchemaBuilder::add_class(std::string name) {
    classes_.push_back({.name = std::move(name)});
    return {classes_.back(), ClassId{static_cast<std::uint16_t>(classes_.size() - 1)}};
}

Result<Schema> SchemaBuilder::build() const {
    return Schema::create({classes_.begin(), classes_.end()});
}

}  // namespace ambit
