// Which tick a client makes input for now. It runs ahead of the server by a *lead*: just enough
// that each input is there before its tick, even when the datagram with its first copy is lost.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "ambit/types.hpp"
#include "base/fifo.hpp"

namespace ambit::client {

class InputClock {
public:
    explicit InputClock(std::uint32_t tick_rate) : tick_rate_(tick_rate) {}

    /// It starts with the first call. `newest_frame` must not be 0.
    void advance(Time now, Tick newest_frame);
    /// Input n is due once this is n. It never goes back, and is beyond the newest frame.
    double ticks() const { return elapsed_ + lead_; }
    /// Whether the server has yet said how early inputs come.
    bool is_tuned() const { return needs_[0].has_value(); }

    /// Call for each tick in turn, as its input is made.
    void note_made(Tick tick);
    /// When the server ran `tick`, the newest input that it had was for `newest`.
    void note_report(Tick tick, Tick newest);

private:
    void note_need(Tick tick, double need);

    std::uint32_t tick_rate_;
    std::optional<Time> now_;
    /// In ticks.
    double elapsed_ = 0, lead_ = 0, wanted_lead_ = 0;

    /// The lead at which each input was made, from `first_made_` on.
    Fifo<double> leads_;
    Tick first_made_ = 0;

    /// The most lead that any tick needed, in the present span of time and in the one before.
    std::array<std::optional<double>, 2> needs_;
    Tick span_end_ = 0;
    Tick newest_reported_ = 0, reported_at_ = 0;
    /// Reports in a row that needed far less.
    std::uint32_t far_ahead_ = 0;
};

}  // namespace ambit::client
