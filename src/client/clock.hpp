// The client's idea of the server's time, and of the moment to draw.
#pragma once

#include <array>
#include <cstddef>

#include "ambit/client.hpp"

namespace ambit::client {

class Clock {
public:
    Clock(const ClientConfig& config, std::uint32_t tick_rate);

    Time time_of(Tick tick) const { return Time(tick * 1'000'000 / tick_rate_); }
    Time tick_interval() const { return time_of(1); }
    double ticks_in(Time time) const {
        return static_cast<double>(time.count()) * tick_rate_ / 1e6;
    }

    /// The first datagram of a tick's frame has arrived.
    void note_frame(Tick tick, Time now);
    void note_round_trip(Time round_trip);
    void advance(Time now);

    Time server_time() const { return server_time_; }
    Time render_time() const { return render_time_; }
    Time round_trip() const { return round_trip_; }

private:
    /// The newest `size` samples of something.
    template <std::size_t size>
    class Window {
    public:
        void add(Time sample) { samples_[count_++ % size] = sample; }
        std::size_t count() const { return count_; }
        Time percentile(std::size_t percent) const;

    private:
        std::array<Time, size> samples_{};
        std::size_t count_ = 0;
    };

    std::uint32_t tick_rate_;
    Time delay_max_, overrun_max_;
    Tick newest_tick_ = 0;

    // Each of these is a local time less a server time.
    Window<16> arrivals_;  ///< When a tick's frame came.
    Window<128> waits_;    ///< When the frame after a tick came: drawing must not pass it sooner.
    Time arrival_offset_{}, wanted_offset_{}, render_offset_{};

    Time now_{}, server_time_{}, render_time_{}, round_trip_{};
    bool has_round_trip_ = false;
};

}  // namespace ambit::client
