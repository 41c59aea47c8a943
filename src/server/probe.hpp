// How a tick is watched from outside. With no probe, a tick pays a few branches for each session.
#pragma once

#include <cstdint>

namespace ambit::server {

struct Session;
struct Workspace;

/// In the order in which they run.
enum class TickStage : std::uint8_t { sources, grid, migration, colshapes, commit, turns, output };

/// It must change nothing in the server.
class Probe {
public:
    virtual ~Probe() = default;

    virtual void begin_tick() = 0;
    virtual void end_stage(TickStage stage) = 0;
    /// No session begins or ends between this and the end of the turns.
    virtual void begin_turns(std::uint32_t workers) = 0;

    /// These four are called for each session in this order, on the thread that takes its turn.
    virtual void begin_turn(const Session& session) = 0;
    virtual void begin_look(const Session& session) = 0;
    virtual void end_look(const Session& session) = 0;
    /// The workspace still holds all that the turn wrote.
    virtual void end_turn(const Session& session, const Workspace& workspace,
                          std::uint32_t worker) = 0;
};

}  // namespace ambit::server
