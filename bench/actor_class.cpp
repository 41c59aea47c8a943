#include "actor_class.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "ambit/schema_builder.hpp"
#include "wire/value_codecs.hpp"

namespace ambit::bench {

ActorClass ActorClass::declare(const WorkloadShape& shape) {
    std::vector<std::string> states(16);
    for (std::size_t i = 0; i < states.size(); ++i) states[i] = fmt::format("state_{}", i);

    SchemaBuilder builder;
    ClassBuilder actor = builder.add_class(std::string(class_name));
    const Form& form = shape.form;
    constexpr float reach = 100'000;
    const auto position =
        actor.vector3("pos", {-reach, -reach, -reach}, {reach, reach, reach}, form.steps_per_metre);
    const auto yaw = form.tumbles ? Field<float>{} : actor.angle("yaw", form.angle_bits);
    const auto rotation = form.tumbles ? actor.quaternion("rot", rotation_bits) : Field<Quat>{};
    const auto count =
        form.counts ? actor.unsigned_integer("count", 0xffff'ffff) : Field<std::int64_t>{};
    const auto health = actor.integer("health", 0, 100);
    const auto state = actor.enumeration("state", std::move(states));
    const auto model = actor.unsigned_integer("model", 65'535);
    const auto name = actor.string("name", 12);
    actor.use_as_position(position).use_as_rotation(form.tumbles ? FieldId(rotation)
                                                                 : FieldId(yaw));
    const auto inventory = shape.variant == Variant::inventory
                               ? std::make_shared<Inventory>(actor, shape.players)
                               : nullptr;
    const auto traffic =
        shape.variant == Variant::traffic ? std::make_shared<Traffic>(builder, shape) : nullptr;
    if (shape.variant == Variant::distant) builder.add_virtual_entity();
    return {builder.build().value(),
            actor.id(),
            position,
            yaw,
            health,
            state,
            model,
            name,
            inventory,
            traffic,
            form,
            rotation,
            count};
}

Vec3 position_of(const Body& body, const Form& form) {
    const auto metres = [&](double steps) {
        return static_cast<float>(steps / form.steps_per_metre);
    };
    return {metres(body.x_cm), metres(body.y_cm), metres(body.z_cm)};
}

float yaw_of(const Body& body, const Form& form) {
    return static_cast<float>(body.yaw * (2 * std::numbers::pi) / (1U << form.angle_bits));
}

Body body_at(Vec3 position, const Form& form) {
    const auto cm = [&](double metres) {
        return static_cast<std::int32_t>(std::lround(metres * form.steps_per_metre));
    };
    return {.x_cm = cm(position.x), .y_cm = cm(position.y), .z_cm = cm(position.z), .alive = true};
}

Quat quantised(Quat rotation) {
    return wire::decode_quat(wire::encode_quat(rotation, rotation_bits), rotation_bits);
}

ActorName::ActorName(std::uint32_t body) {
    fmt::format_to_n(letters_.data(), letters_.size(), "ent_{:08}", body);
}

}  // namespace ambit::bench
