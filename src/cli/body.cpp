#include "body.hpp"

#include <algorithm>
#include <cmath>

namespace ambit::cli {

Result<Body> Body::of(const Schema& schema, std::string_view class_name, UpAxis up) {
    const auto id = schema.find_class(class_name);
    if (!id) return id.error();
    const ClassInfo& info = schema.info(*id);
    if (!info.position) return Error{Errc::bad_config, "class " + info.name + " has no position"};

    Body body;
    body.position_ = {{*id, *info.position}};
    body.min_ = info.fields[*info.position].min;
    body.max_ = info.fields[*info.position].max;
    body.up_ = up;
    if (info.rotation) {
        body.rotation_ = FieldId{*id, *info.rotation};
        body.turns_by_angle_ = info.fields[*info.rotation].type == FieldType::angle;
    }
    return body;
}

Result<Body> Body::of_vehicles(const Schema& schema, UpAxis up) {
    const auto classes = schema.classes();
    const auto found = std::ranges::find(classes, EntityType::vehicle, &ClassInfo::entity_type);
    if (found == classes.end()) {
        return Error{Errc::bad_config, "the schema has no class of type vehicle"};
    }
    if (found->seats == 0) return Error{Errc::bad_config, "class " + found->name + " has no seats"};
    return of(schema, found->name, up);
}

Vec3 Body::convert(Vec3 point) const {
    return up_ == UpAxis::z ? point : Vec3{point.x, point.z, point.y};
}

Vec3 Body::clamp(Vec3 point) const {
    return {std::clamp(point.x, min_.x, max_.x), std::clamp(point.y, min_.y, max_.y),
            std::clamp(point.z, min_.z, max_.z)};
}

Value Body::facing(float heading) const {
    if (turns_by_angle_) return up_ == UpAxis::z ? heading : -heading;
    const float sine = std::sin(heading / 2);
    const float cosine = std::cos(heading / 2);
    return up_ == UpAxis::z ? Quat{0, 0, sine, cosine} : Quat{0, -sine, 0, cosine};
}

float Body::heading(const Value& rotation) const {
    if (turns_by_angle_) return std::get<float>(rotation);
    const Quat turn = std::get<Quat>(rotation);
    return 2 * std::atan2(up_ == UpAxis::z ? turn.z : -turn.y, turn.w);
}

}  // namespace ambit::cli
