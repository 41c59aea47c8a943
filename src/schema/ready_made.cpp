#include "schema/ready_made.hpp"

#include <limits>

#include "ambit/schema_builder.hpp"

namespace ambit::schema {
namespace {

/// In metres a second. `SchemaBuilder` gives the same as its defaults.
constexpr float on_foot_speed = 15, driven_speed = 150;

FieldInfo cube(const char* name, float reach, std::uint32_t values_per_unit) {
    return codec::vector3(name, {-reach, -reach, -reach}, {reach, reach, reach}, values_per_unit)
        .info;
}

}  // namespace

FieldInfo usual_position() { return cube("pos", 100'000, 100); }

ClassInfo ready_made_class(EntityType type) {
    ClassInfo info{.position = 0, .rotation = 1, .type = type};
    info.fields = {usual_position(), codec::quaternion("rot").info};
    if (type == EntityType::virtual_entity) return info;

    const bool walks = type == EntityType::player || type == EntityType::ped;
    for (FieldInfo& field : info.fields) field.options.authority = Authority::client_owned;
    info.fields.front().options.max_speed = walks ? on_foot_speed : driven_speed;
    info.fields.push_back(
        codec::unsigned_integer("model", std::numeric_limits<std::uint32_t>::max()).info);

    if (type == EntityType::vehicle) {
        info.fields.push_back(cube("velocity", 512, 16));
        info.fields.back().options.authority = Authority::client_owned;
        info.ownership = Ownership::nearest;
        info.seats = seats_max;
    } else if (type == EntityType::ped) {
        info.ownership = Ownership::nearest;
        info.ownerless_writes = false;
    } else if (type == EntityType::object) {
        info.ownership = Ownership::manual;
    }
    return info;
}

}  // namespace ambit::schema
