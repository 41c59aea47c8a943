// Bounds how far real entities have come since some earlier moment, so that a view can tell what
// cannot have reached it without looking. A short step adds to an odometer that all share; anything
// else, such as a birth, a teleport or a change of reach, is a jump and is listed.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/headroom.hpp"
#include "store/store.hpp"
#include "world/ground_plane.hpp"

namespace ambit::world {

class Travel {
public:
    /// With more jumps than this in a tick, searching afresh is quicker than going through them.
    static constexpr std::size_t listed_max = 512;

    explicit Travel(std::uint64_t step_max) : step_max_squared_(step_max * step_max) {}

    void note_step(store::EntityIndex entity, Point from, Point to) {
        const std::uint64_t squared = distance_squared(from, to);
        grow_to(stepped_in_, std::size_t{entity} + 1);
        // The odometer allows each entity one step a tick. A wrapped stamp only costs a jump.
        if (squared > step_max_squared_ || stepped_in_[entity] == stamp_) return note_jump(entity);
        stepped_in_[entity] = stamp_;
        longest_squared_ = std::max(longest_squared_, squared);
    }
    void note_jump(store::EntityIndex entity) {
        if (jumps_ - first_listed_ < listed_max) listed_[jumps_ - first_listed_] = entity;
        ++jumps_;
    }
    /// Adds the tick's longest step to the odometer.
    void commit() {
        odometer_ = odometer_at_most();
        longest_squared_ = 0;
        ++stamp_;
    }
    void end_tick() { first_listed_ = jumps_; }

    /// Between two moments, no entity's steps add up to more than `odometer_at_most` at the later
    /// less `odometer_at_least` at the earlier.
    std::uint64_t odometer_at_least() const { return odometer_; }
    std::uint64_t odometer_at_most() const {
        if (longest_squared_ == 0) return odometer_;
        return odometer_ + 1 +
               static_cast<std::uint64_t>(std::sqrt(static_cast<double>(longest_squared_)));
    }

    /// How many there have ever been.
    std::uint64_t jumps() const { return jumps_; }
    /// Who made those after the first `count`, unless some are not listed. It is followed by 8 more
    /// valid indices, for SIMD.
    std::optional<std::span<const store::EntityIndex>> jumpers_since(std::uint64_t count) const {
        if (count == jumps_) return std::span(listed_).first(0);
        if (count < first_listed_ || jumps_ - first_listed_ > listed_max) return std::nullopt;
        return std::span(listed_).subspan(count - first_listed_, jumps_ - count);
    }

private:
    std::uint64_t step_max_squared_;
    std::uint64_t odometer_ = 0, longest_squared_ = 0;
    std::uint64_t jumps_ = 0, first_listed_ = 0;
    std::uint8_t stamp_ = 1;
    /// By entity: the stamp of the tick of its last step.
    std::vector<std::uint8_t> stepped_in_;
    std::array<store::EntityIndex, listed_max + 8> listed_{};
};

}  // namespace ambit::world
