#pragma once

#include <numbers>
#include <random>

#include "ambit/server.hpp"
#include "body.hpp"

namespace ambit::cli {

/// Puts entities of one class anywhere in a square around the spawn point.
class Scatter {
public:
    Scatter(const Body& body, float side) : body_(body), side_(side) {}

    void place(Server& server, EntityId entity) {
        std::uniform_real_distribution<float> offset(-side_ / 2, side_ / 2);
        Vec3 point = body_.convert(server.config().spawn);
        point.x += offset(random_);
        point.y += offset(random_);
        server.teleport(entity, body_.clamp(body_.convert(point))).check();
    }

    void turn(Server& server, EntityId entity) {
        const auto rotation = body_.rotation();
        if (!rotation) return;
        std::uniform_real_distribution<float> heading(0, 2 * std::numbers::pi_v<float>);
        server.set_value(entity, *rotation, body_.facing(heading(random_))).check();
    }

private:
    Body body_;
    float side_;
    std::mt19937 random_{std::random_device{}()};
};

}  // namespace ambit::cli
