#include "mover.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "route.hpp"

namespace ambit::cli {
namespace {

constexpr float full_turn = 2 * std::numbers::pi_v<float>;
/// Half of what is allowed, so that uneven delivery never looks like speeding.
constexpr float share_of_max_speed = 0.5F;

bool owner_writes(const Schema& schema, FieldId field) {
    return schema.info(field).options.authority == Authority::client_owned;
}

float allowed_speed(const Schema& schema, FieldId position) {
    if (!owner_writes(schema, position)) return 0;
    return share_of_max_speed * schema.info(position).options.max_speed.value_or(0);
}

}  // namespace

Mover::Mover(const Schema& schema, const Body& body, float speed)
    : body_(body), top_speed_(std::min(speed, allowed_speed(schema, body.position()))) {
    if (body.rotation() && owner_writes(schema, *body.rotation())) rotation_ = body.rotation();
    const auto velocity = schema.field<Vec3>(schema.info(body.class_id()).name, "velocity");
    if (velocity && *velocity != body.position() && owner_writes(schema, *velocity)) {
        velocity_ = *velocity;
    }
}

void Mover::take(const Client& client, EntityId entity) {
    entity_ = entity;
    position_.reset();
    const auto position = client.get(entity, body_.position());
    if (!position) return;
    position_ = body_.convert(*position);
    if (rotation_) heading_ = body_.heading(client.get_value(entity, *rotation_).value());
}

void Mover::advance(Client& client, float turn, float speed, float seconds) {
    if (!position_ || !client.owns(entity_)) return;
    heading_ = std::remainder(heading_ + turn, full_turn);
    const Vec3 velocity{std::cos(heading_) * speed, std::sin(heading_) * speed, 0};
    if (speed > 0) {
        const Vec3 next =
            body_.clamp(body_.convert({position_->x + (velocity.x * seconds),
                                       position_->y + (velocity.y * seconds), position_->z}));
        // This fails for an entity that the server has seated or attached.
        if (!client.set(entity_, body_.position(), next)) return take(client, entity_);
        position_ = body_.convert(next);
    }
    // Neither is needed to get there, and a game's velocity may have a narrower range.
    if (rotation_) (void)client.set_value(entity_, *rotation_, body_.facing(heading_));
    if (velocity_) (void)client.set(entity_, *velocity_, body_.convert(velocity));
}

float Mover::distance_to(Vec3 point) const { return ground_distance(*position_, point); }

float Mover::turn_to(Vec3 point) const {
    const float bearing = std::atan2(point.y - position_->y, point.x - position_->x);
    return std::remainder(bearing - heading_, full_turn);
}

}  // namespace ambit::cli
