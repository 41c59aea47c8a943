#include "actor_class.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "ambit/schema_builder.hpp"

namespace ambit::bench {

ActorClass ActorClass::declare(const WorkloadShape& shape) {
    std::vector<std::string> states(16);
    for (std::size_t i = 0; i < states.size(); ++i) states[i] = fmt::format("state_{}", i);

    SchemaBuilder builder;
    ClassBuilder actor = builder.add_class(std::string(class_name));
    const auto position = actor.position();
    const auto yaw = actor.angle("yaw", yaw_bits);
    const auto health = actor.integer("health", 0, 100);
    const auto state = actor.enumeration("state", std::move(states));
    const auto model = actor.unsigned_integer("model", 65'535);
    const auto name = actor.string("name", 12);
    actor.use_as_rotation(yaw);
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
            traffic};
}

Vec3 position_of(const Body& body) {
    const auto metres = [](std::int32_t cm) { return static_cast<float>(cm / 100.0); };
    return {metres(body.x_cm), metres(body.y_cm), metres(body.z_cm)};
}

float yaw_of(const Body& body) {
    return static_cast<float>(body.yaw * (2 * std::numbers::pi) / (1U << yaw_bits));
}

Body body_at(Vec3 position) {
    const auto cm = [](float metres) {
        return static_cast<std::int32_t>(std::lround(metres * 100.0));
    };
    return {.x_cm = cm(position.x), .y_cm = cm(position.y), .z_cm = cm(position.z), .alive = true};
}

ActorName::ActorName(std::uint32_t body) {
    fmt::format_to_n(letters_.data(), letters_.size(), "ent_{:08}", body);
}

}  // namespace ambit::bench
