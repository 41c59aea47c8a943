// The probe that times each tick's phases, and has its bytes counted.
#pragma once

#include <functional>
#include <vector>

#include "inspector/traffic_meter.hpp"
#include "server/sessions.hpp"

namespace ambit::inspector {

class TickMeter final : public server::Probe {
public:
    /// The first two must outlive this. The executor's threads read the clock too.
    TickMeter(const server::Realm& realm, const server::Sessions& sessions,
              std::function<Time()> clock);

    /// Of the last tick, without the host's phases.
    const PhaseTimes& phases() const { return phases_; }
    /// Since the last call.
    Traffic take_traffic();

    void begin_tick() override;
    void end_stage(server::TickStage stage) override;
    void begin_turns(std::uint32_t workers) override;
    void begin_turn(const server::Session& session) override;
    void begin_look(const server::Session& session) override;
    void end_look(const server::Session& session) override;
    void end_turn(const server::Session& session, const server::Workspace& workspace,
                  std::uint32_t worker) override;

private:
    /// Only the thread that takes the connection's turn touches it.
    struct Watch {
        ConnectionId connection;
        Time turn_began{}, look_began{}, look_ended{};
        TrafficMeter::Backlog backlog{};
    };
    struct alignas(64) Worker {
        TrafficMeter traffic;
        /// Of this tick.
        Time looking{}, writing{}, metering{};
    };

    Time lap();
    void share_out_turns(Time wall_time);

    const server::Realm* realm_;
    const server::Sessions* sessions_;
    std::function<Time()> clock_;
    Time lap_began_{};
    PhaseTimes phases_;
    /// By the connection's index.
    std::vector<Watch> watches_;
    std::vector<Worker> workers_;
    /// One frame in this many is read.
    std::uint64_t stride_ = 1;
    std::uint64_t records_sent_;
};

}  // namespace ambit::inspector
