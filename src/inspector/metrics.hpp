// The text of /metrics, in Prometheus's exposition format.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "inspector/inspection.hpp"

namespace ambit::inspector {

class Metrics {
public:
    void add_tick(Time duration);
    /// No label holds anything that a client chose.
    std::string text(const Inspection& inspection) const;

private:
    static constexpr std::array<Time, 11> bounds{
        Time(250),    Time(500),    Time(1'000),  Time(2'000),   Time(4'000),    Time(8'000),
        Time(16'000), Time(33'000), Time(66'000), Time(250'000), Time(1'000'000)};

    /// By the first bound that a tick is within, and then those beyond all.
    std::array<std::uint64_t, bounds.size() + 1> ticks_{};
    Time tick_time_{};
};

}  // namespace ambit::inspector
