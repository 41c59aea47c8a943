// What the benchmark replicates: a world in whole centimetres, and what changes in it each tick.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "ambit/types.hpp"

namespace ambit::bench {

inline constexpr std::uint32_t tick_rate = 30;
inline constexpr std::uint32_t warm_up_ticks = 60;
inline constexpr std::uint32_t measured_ticks_min = 150;
inline constexpr std::uint32_t yaw_bits = 10;
inline constexpr std::uint32_t rotation_bits = 10;
inline constexpr std::int64_t usual_range_cm = 30'000;

/// How a workload's class and clock may differ from the usual. A body's "centimetres" are then the
/// steps of its position.
struct Form {
    std::uint32_t steps_per_metre = 100;
    std::uint32_t angle_bits = yaw_bits;
    std::uint32_t ticks_per_second = tick_rate;
    bool tumbles = false;  ///< The ready-made quaternion takes the place of the yaw.
    bool counts = false;   ///< There is a 32-bit int as well.
};

/// One entity's true state, already quantised.
struct Body {
    std::int32_t x_cm = 0, y_cm = 0, z_cm = 0;
    std::uint16_t yaw = 0, model = 0;
    std::uint8_t health = 0, state = 0;
    bool alive = false;
    /// Only in a form that has them.
    Quat rotation{};
    std::uint32_t count = 0;
    bool operator==(const Body&) const = default;
};

/// In square centimetres, on the ground plane.
inline std::int64_t distance_squared(const Body& a, const Body& b) {
    const std::int64_t dx = a.x_cm - b.x_cm;
    const std::int64_t dy = a.y_cm - b.y_cm;
    return dx * dx + dy * dy;
}

/// The range rule, which has the limit inside.
inline bool within(const Body& a, const Body& b, std::int64_t range_cm) {
    return distance_squared(a, b) <= range_cm * range_cm;
}

enum class Variant : std::uint8_t {
    plain,
    inventory,  ///< The class has 58 more fields; see `Inventory`.
    shadow,     ///< The changes are found by the shadow diff.
    traffic,    ///< With vehicles, virtual entities and metadata; see `Traffic`.
    distant,    ///< With virtual entities that nobody comes near.
};

/// What holds each client back. 0 is nothing.
struct Limits {
    std::uint32_t cap = 0;  ///< It streams only this many bodies, the nearest.
    std::uint32_t bytes_per_second = 0;

    bool any() const { return cap != 0 || bytes_per_second != 0; }
};

struct WorkloadShape {
    std::uint32_t players = 0;  ///< The first bodies; they are the observers.
    std::uint32_t ticks = 0;    ///< Warm-up included.
    std::int64_t range_cm = usual_range_cm;
    std::uint32_t visible_max = 0;  ///< No observer sees more bodies at once.
    Variant variant = Variant::plain;
    /// What some variants add to the bodies, the square that it goes with, and what places it.
    std::uint32_t vehicles = 0, virtuals = 0, side_m = 0;
    std::uint64_t seed = 0;
    Limits limits{};
    Form form{};
};

class Workload {
public:
    virtual ~Workload() = default;
    virtual WorkloadShape shape() const = 0;
    /// The same number of bodies on every tick; those that are not alive are not in the world.
    virtual std::span<const Body> bodies() const = 0;
    /// Moves the world on by one tick, without allocating.
    virtual void advance() = 0;
};

/// Makes the same workload afresh for each pass.
using WorkloadFactory = std::function<std::unique_ptr<Workload>()>;

}  // namespace ambit::bench
