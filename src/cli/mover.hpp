#pragma once

#include <optional>

#include "ambit/client.hpp"
#include "body.hpp"

namespace ambit::cli {

/// Moves one entity that a bot owns over the ground, on the commands' axes. It keeps its own
/// position, since a slow step may be less than the field can hold.
class Mover {
public:
    /// `speed` is lowered to what the class allows, which is 0 if only the server may move it.
    Mover(const Schema& schema, const Body& body, float speed);

    /// Starts again from what the replica has of this entity.
    void take(const Client& client, EntityId entity);
    /// Turns, and then goes straight on. It does nothing while the client may not write.
    void advance(Client& client, float turn, float speed, float seconds);

    const Body& body() const { return body_; }
    float top_speed() const { return top_speed_; }
    /// Nothing until an entity that is streamed has been taken.
    const std::optional<Vec3>& position() const { return position_; }
    /// These two need a position. The turn is the shorter one, in radians.
    float distance_to(Vec3 point) const;
    float turn_to(Vec3 point) const;

private:
    Body body_;
    float top_speed_;
    /// Each only if the owner may write it.
    std::optional<FieldId> rotation_;
    std::optional<Field<Vec3>> velocity_;

    EntityId entity_;
    std::optional<Vec3> position_;
    float heading_ = 0;
};

}  // namespace ambit::cli
