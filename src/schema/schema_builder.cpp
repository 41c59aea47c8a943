#include "ambit/schema_builder.hpp"

#include "schema/ready_made.hpp"

namespace ambit {
namespace {

/// Another class's field becomes an index that no class has, for `build` to report.
std::uint16_t index_within(ClassId class_id, FieldId field) {
    return field.class_id == class_id ? field.index : std::uint16_t{fields_max};
}

ClassInfo ready_made(EntityType type, std::string name, std::optional<float> max_speed) {
    ClassInfo info = schema::ready_made_class(type);
    info.name = std::move(name);
    info.fields.front().options.max_speed = max_speed;
    return info;
}

ReadyMade with_handles(const ClassBuilder& added) {
    return {added, {{added.id(), 0}}, {{added.id(), 1}}};
}

ReadyMadeModel with_model(const ClassBuilder& added) {
    return {with_handles(added), {{added.id(), 2}}};
}

}  // namespace

namespace codec {

Codec<bool> boolean(std::string name) {
    return {{.name = std::move(name), .type = FieldType::boolean}};
}

Codec<std::int64_t> integer(std::string name, std::int64_t min, std::int64_t max) {
    return {{.name = std::move(name), .type = FieldType::integer, .int_min = min, .int_max = max}};
}

Codec<std::int64_t> unsigned_integer(std::string name, std::int64_t max) {
    return {{.name = std::move(name), .type = FieldType::unsigned_integer, .int_max = max}};
}

Codec<float> scalar(std::string name, float min, float max, std::uint32_t values_per_unit) {
    return {{.name = std::move(name),
             .type = FieldType::scalar,
             .min = {.x = min},
             .max = {.x = max},
             .values_per_unit = values_per_unit}};
}

Codec<Vec3> vector3(std::string name, Vec3 min, Vec3 max, std::uint32_t values_per_unit) {
    return {{.name = std::move(name),
             .type = FieldType::vector3,
             .min = min,
             .max = max,
             .values_per_unit = values_per_unit}};
}

Codec<Quat> quaternion(std::string name, std::uint32_t bits) {
    return {{.name = std::move(name), .type = FieldType::quaternion, .bits = bits}};
}

Codec<float> angle(std::string name, std::uint32_t bits) {
    return {{.name = std::move(name), .type = FieldType::angle, .bits = bits}};
}

Codec<Bytes> bytes(std::string name, std::uint32_t max_length) {
    return {{.name = std::move(name), .type = FieldType::bytes, .max_length = max_length}};
}

Codec<std::string_view> string(std::string name, std::uint32_t max_length) {
    return {{.name = std::move(name), .type = FieldType::string, .max_length = max_length}};
}

Codec<EntityId> reference(std::string name) {
    return {{.name = std::move(name), .type = FieldType::reference}};
}

Codec<std::int64_t> enumeration(std::string name, std::vector<std::string> enumerators) {
    const std::int64_t last = std::int64_t{std::ssize(enumerators)} - 1;
    return {{.name = std::move(name),
             .type = FieldType::enumeration,
             .int_max = last,
             .enumerators = std::move(enumerators)}};
}

}  // namespace codec

ClassBuilder& ClassBuilder::layout_version(std::uint32_t version) {
    info_->layout_version = version;
    return *this;
}

ClassBuilder& ClassBuilder::min_layout_version(std::uint32_t version) {
    info_->min_layout_version = version;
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

ClassBuilder& ClassBuilder::ownerless_writes(bool allowed) {
    info_->ownerless_writes = allowed;
    return *this;
}

ClassBuilder& ClassBuilder::type(EntityType type) {
    info_->type = type;
    return *this;
}

ClassBuilder& ClassBuilder::hitbox(const Hitbox& hitbox) {
    info_->hitbox = hitbox;
    return *this;
}

ClassBuilder& ClassBuilder::seats(Seat count) {
    info_->seats = count;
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
    return add(codec::boolean(std::move(name)), options);
}

Field<std::int64_t> ClassBuilder::integer(std::string name, std::int64_t min, std::int64_t max,
                                          FieldOptions options) {
    return add(codec::integer(std::move(name), min, max), options);
}

Field<std::int64_t> ClassBuilder::unsigned_integer(std::string name, std::int64_t max,
                                                   FieldOptions options) {
    return add(codec::unsigned_integer(std::move(name), max), options);
}

Field<float> ClassBuilder::scalar(std::string name, float min, float max,
                                  std::uint32_t values_per_unit, FieldOptions options) {
    return add(codec::scalar(std::move(name), min, max, values_per_unit), options);
}

Field<Vec3> ClassBuilder::vector3(std::string name, Vec3 min, Vec3 max,
                                  std::uint32_t values_per_unit, FieldOptions options) {
    return add(codec::vector3(std::move(name), min, max, values_per_unit), options);
}

Field<Quat> ClassBuilder::quaternion(std::string name, std::uint32_t bits, FieldOptions options) {
    return add(codec::quaternion(std::move(name), bits), options);
}

Field<float> ClassBuilder::angle(std::string name, std::uint32_t bits, FieldOptions options) {
    return add(codec::angle(std::move(name), bits), options);
}

Field<Bytes> ClassBuilder::bytes(std::string name, std::uint32_t max_length, FieldOptions options) {
    return add(codec::bytes(std::move(name), max_length), options);
}

Field<std::string_view> ClassBuilder::string(std::string name, std::uint32_t max_length,
                                             FieldOptions options) {
    return add(codec::string(std::move(name), max_length), options);
}

Field<EntityId> ClassBuilder::reference(std::string name, FieldOptions options) {
    return add(codec::reference(std::move(name)), options);
}

FieldId ClassBuilder::add(FieldInfo field) {
    info_->fields.push_back(std::move(field));
    return {id_, static_cast<std::uint16_t>(info_->fields.size() - 1)};
}

FieldId ClassBuilder::add_enumeration(std::string name, std::vector<std::string> enumerators,
                                      FieldOptions options) {
    return add(codec::enumeration(std::move(name), std::move(enumerators)), options);
}

ClassBuilder SchemaBuilder::add_class(std::string name) {
    classes_.push_back({.name = std::move(name)});
    return {classes_.back(), ClassId{static_cast<std::uint16_t>(classes_.size() - 1)}};
}

ReadyMadeModel SchemaBuilder::add_player(std::string name, float max_speed) {
    const ClassBuilder added = add_class({});
    classes_.back() = ready_made(EntityType::player, std::move(name), max_speed);
    return with_model(added);
}

ReadyMadeVehicle SchemaBuilder::add_vehicle(std::string name, float max_speed) {
    const ClassBuilder added = add_class({});
    classes_.back() = ready_made(EntityType::vehicle, std::move(name), max_speed);
    return {with_model(added), {{added.id(), 3}}};
}

ReadyMadeModel SchemaBuilder::add_ped(std::string name, float max_speed) {
    const ClassBuilder added = add_class({});
    classes_.back() = ready_made(EntityType::ped, std::move(name), max_speed);
    return with_model(added);
}

ReadyMadeModel SchemaBuilder::add_object(std::string name, float max_speed) {
    const ClassBuilder added = add_class({});
    classes_.back() = ready_made(EntityType::object, std::move(name), max_speed);
    return with_model(added);
}

ReadyMade SchemaBuilder::add_virtual_entity(std::string name) {
    const ClassBuilder added = add_class({});
    classes_.back() = ready_made(EntityType::virtual_entity, std::move(name), std::nullopt);
    return with_handles(added);
}

Result<Schema> SchemaBuilder::build() const {
    return Schema::create({classes_.begin(), classes_.end()});
}

}  // namespace ambit
