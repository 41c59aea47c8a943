#pragma once

#include <optional>

#include "ambit/schema.hpp"
#include "ambit/server_config.hpp"

namespace ambit::cli {

/// How to place and turn the entities of any class that has a position. The commands think with x
/// and y on the ground and z up, whatever the server's up axis.
class Body {
public:
    static Result<Body> of(const Schema& schema, std::string_view class_name, UpAxis up);
    /// The same for the schema's first class of vehicles, which must have seats.
    static Result<Body> of_vehicles(const Schema& schema, UpAxis up);

    ClassId class_id() const { return position_.class_id; }
    Field<Vec3> position() const { return position_; }
    std::optional<FieldId> rotation() const { return rotation_; }

    /// From the commands' axes to the server's, or back.
    Vec3 convert(Vec3 point) const;
    /// The nearest legal position to a point on the server's axes.
    Vec3 clamp(Vec3 point) const;
    /// The value of `rotation` for a heading, in radians from the first ground axis to the second.
    Value facing(float heading) const;
    /// The other way round.
    float heading(const Value& rotation) const;

private:
    Body() = default;

    Field<Vec3> position_;
    std::optional<FieldId> rotation_;
    bool turns_by_angle_ = false;
    Vec3 min_, max_;
    UpAxis up_ = UpAxis::z;
};

}  // namespace ambit::cli
