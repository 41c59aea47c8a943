// How much one client may propose. Every rate grows with what the client owns and with the tick
// rate, so that an honest owner of any number of entities stays well below it.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "store/layout.hpp"

namespace ambit::server {

/// An amount of each thing that is limited, or that much a second.
struct Traffic {
    double updates = 0, bytes = 0, fields = 0, items = 0;
};

class Rates {
public:
    Rates(std::span<const store::ClassLayout> layouts, std::uint32_t tick_rate);
    Traffic for_owner_of(std::size_t entities) const;

private:
    Traffic per_entity_;
};

class Allowance {
public:
    /// Takes all of `cost` or none. `burst` is how much time's worth may be taken at once.
    Status take(const Traffic& cost, const Traffic& rates, Time burst, Time now);

private:
    /// Counted in seconds' worth, so that it stays fair when the rates change.
    std::array<double, 4> spent_{};
    Time spent_at_{};
};

}  // namespace ambit::server
