#include "bodies.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "actor_class.hpp"
#include "random.hpp"

namespace ambit::bench {
namespace {

constexpr std::uint32_t observers = 16;
constexpr std::uint32_t box_count = 250;
constexpr std::uint32_t measured_ticks = 300;
constexpr int steps_per_tick = 4;
constexpr double step_seconds = 1.0 / (tick_rate * steps_per_tick);

constexpr double pit_side_m = 20;
constexpr double gravity = 9.81;
constexpr double restitution = 0.5, friction = 0.5;
/// On average a box is thrown up after lying on the floor for this long.
constexpr double rest_seconds = 0.5;

struct Vector {
    double x = 0, y = 0, z = 0;

    Vector operator+(Vector v) const { return {x + v.x, y + v.y, z + v.z}; }
    Vector operator-(Vector v) const { return {x - v.x, y - v.y, z - v.z}; }
    Vector operator*(Vector v) const { return {x * v.x, y * v.y, z * v.z}; }
    Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
};

double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
double length(Vector v) { return std::sqrt(dot(v, v)); }
Vector cross(Vector a, Vector b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// A unit quaternion.
struct Attitude {
    Vector axis{};
    double w = 1;

    Attitude inverse() const { return {axis * -1, w}; }
    Vector turned(Vector v) const { return v + cross(axis, cross(axis, v) + v * w) * 2; }
    /// By a small angle about each axis of the world.
    void turn(Vector angles) {
        const Vector half = angles * 0.5;
        *this = {axis + half * w + cross(half, axis), w - dot(half, axis)};
        const double scale = 1 / std::sqrt(dot(axis, axis) + w * w);
        *this = {axis * scale, w * scale};
    }
};

/// Its mass is 1. Its sides differ, so it wobbles as it spins.
struct Box {
    Vector half_size, inverse_inertia;
    Vector position, velocity{};
    Attitude attitude{};
    Vector angular_momentum{};

    /// Boxes meet each other as balls of this size.
    double radius() const { return (half_size.x + half_size.y + half_size.z) * 0.4; }
    Vector spin_from(Vector momentum) const {
        return attitude.turned(attitude.inverse().turned(momentum) * inverse_inertia);
    }
};

/// One side of a collision. The pit's has no box.
struct Contact {
    Box* box = nullptr;
    Vector arm{};

    Vector velocity() const {
        if (box == nullptr) return {};
        return box->velocity + cross(box->spin_from(box->angular_momentum), arm);
    }
    /// The speed that the point gains along `direction` from a unit impulse.
    double give(Vector direction) const {
        if (box == nullptr) return 0;
        return 1 + dot(cross(box->spin_from(cross(arm, direction)), arm), direction);
    }
    void push(Vector impulse) const {
        if (box == nullptr) return;
        box->velocity = box->velocity + impulse;
        box->angular_momentum = box->angular_momentum + cross(arm, impulse);
    }
};

/// `normal` points from `b` to `a`.
void collide(const Contact& a, const Contact& b, Vector normal) {
    const Vector approach = a.velocity() - b.velocity();
    const double closing = -dot(approach, normal);
    if (closing <= 0) return;
    const double bounce = (1 + restitution) * closing / (a.give(normal) + b.give(normal));
    Vector impulse = normal * bounce;
    const Vector slide = approach + normal * closing;
    if (const double speed = length(slide); speed > 0) {
        const Vector along = slide * (1 / speed);
        impulse =
            impulse - along * std::min(friction * bounce, speed / (a.give(along) + b.give(along)));
    }
    a.push(impulse);
    b.push(impulse * -1);
}

/// Keeps the box where `dot(point, normal) >= level`, and says whether it touched.
bool meet_plane(Box& box, Vector normal, double level) {
    const Vector local = box.attitude.inverse().turned(normal);
    const Vector away{local.x > 0 ? -1.0 : 1.0, local.y > 0 ? -1.0 : 1.0, local.z > 0 ? -1.0 : 1.0};
    const Vector corner = box.attitude.turned(box.half_size * away);
    const double depth = level - dot(box.position + corner, normal);
    if (depth <= 0) return false;
    box.position = box.position + normal * depth;
    collide({&box, corner}, {}, normal);
    return true;
}

void meet(Box& a, Box& b) {
    const Vector apart = a.position - b.position;
    const double reach = a.radius() + b.radius();
    if (dot(apart, apart) >= reach * reach || dot(apart, apart) == 0) return;
    const Vector normal = apart * (1 / length(apart));
    const Vector shove = normal * ((reach - length(apart)) / 2);
    a.position = a.position + shove;
    b.position = b.position - shove;
    collide({&a, normal * -a.radius()}, {&b, normal * b.radius()}, normal);
}

class Pit final : public Workload {
public:
    explicit Pit(std::uint64_t seed) : random_(seed), bodies_(observers, Body{.alive = true}) {
        bodies_.resize(observers + box_count);
        for (std::uint32_t i = 0; i < box_count; ++i) {
            const Vector half = draw({0.2, 0.2, 0.2}, {0.6, 0.6, 0.6});
            const Vector square = half * half;
            Box box{
                half,
                {3 / (square.y + square.z), 3 / (square.x + square.z), 3 / (square.x + square.y)},
                draw({1, 1, 1}, {pit_side_m - 1, pit_side_m - 1, 8})};
            box.attitude.turn(draw({-4, -4, -4}, {4, 4, 4}));
            toss(box);
            boxes_.push_back(box);
        }
    }

    WorkloadShape shape() const override {
        return {.players = observers,
                .ticks = warm_up_ticks + measured_ticks,
                .visible_max = observers + box_count,
                .form = {.tumbles = true}};
    }
    std::span<const Body> bodies() const override { return bodies_; }

    void advance() override {
        for (int i = 0; i < steps_per_tick; ++i) step();
        for (std::uint32_t i = 0; i < box_count; ++i) bodies_[observers + i] = body_of(boxes_[i]);
    }

private:
    static Body body_of(const Box& box) {
        const auto cm = [](double m) { return static_cast<std::int32_t>(std::lround(m * 100)); };
        const auto& [axis, w] = box.attitude;
        const Quat exact{static_cast<float>(axis.x), static_cast<float>(axis.y),
                         static_cast<float>(axis.z), static_cast<float>(w)};
        return {.x_cm = cm(box.position.x),
                .y_cm = cm(box.position.y),
                .z_cm = cm(box.position.z),
                .alive = true,
                .rotation = quantised(exact)};
    }

    Vector draw(Vector low, Vector high) {
        return low + (high - low) * Vector{random_.unit(), random_.unit(), random_.unit()};
    }

    /// A blow from below, off the centre.
    void toss(Box& box) {
        const Vector arm = box.attitude.turned(box.half_size * draw({-1, -1, -1}, {1, 1, 1}) * 0.3);
        Contact{&box, arm}.push(draw({-3, -3, 4}, {3, 3, 10}));
    }

    void step() {
        for (Box& box : boxes_) {
            box.velocity.z -= gravity * step_seconds;
            box.position = box.position + box.velocity * step_seconds;
            box.attitude.turn(box.spin_from(box.angular_momentum) * step_seconds);
            for (const Vector inward : {Vector{1, 0, 0}, Vector{0, 1, 0}}) {
                meet_plane(box, inward, 0);
                meet_plane(box, inward * -1, -pit_side_m);
            }
            if (meet_plane(box, {0, 0, 1}, 0) && random_.unit() < step_seconds / rest_seconds)
                toss(box);
        }
        for (std::size_t i = 0; i < boxes_.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) meet(boxes_[i], boxes_[j]);
        }
    }

    Random random_;
    std::vector<Box> boxes_;
    std::vector<Body> bodies_;
};

}  // namespace

std::unique_ptr<Workload> generate_bodies(std::uint64_t seed) {
    return std::make_unique<Pit>(seed);
}

}  // namespace ambit::bench
