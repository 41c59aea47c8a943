// What the soak's three processes share: the server, the healthy bots and the rogues.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>

#include "ambit/ambit.hpp"

namespace ambit::soak {

using namespace std::chrono_literals;

inline constexpr double loss = 0.2;

/// Every field of a walker follows from its id and the tick, so a bot can check all that it gets.
struct Classes {
    Classes();
    static Vec3 place_at(EntityId walker, Tick tick);
    static std::int64_t beat_at(EntityId walker, Tick tick);
    static std::string story_at(EntityId walker, Tick tick);

    ClassId walker;
    Field<Vec3> player_pos, pos;
    Field<std::int64_t> beat;
    Field<std::string_view> story;
    /// Last, since declaring it sets the others.
    Schema schema;
};

enum class Phase : std::uint8_t { joining, storm, calm, over };

/// It lies in memory that the processes share.
struct Board {
    /// Prints the cause, and fails the soak.
    void fault(const std::string& cause);

    std::atomic<Phase> phase = Phase::joining;
    std::atomic<std::uint64_t> faults = 0;
    std::uint64_t values_checked = 0, events_echoed = 0, joins = 0, resumes = 0;
    std::uint64_t frames = 0, ticks = 0, rogues_dropped = 0;
    /// The bytes that each process has allocated and not freed.
    std::atomic<std::int64_t> server_heap = 0, bots_heap = 0;
    /// The 99th percentile of the time between a bot's frames.
    Time frame_gap{};
};

/// Has the kernel drop this share of what reaches a socket.
void lose_packets(int socket, double share);

/// These three return when the phase is `over`. It is the bots that move it on.
void serve(ServerHost& host, const Classes& classes, Board& board);
void run_bots(const ConnectConfig& server, const Classes& classes, std::size_t count, Time duration,
              Board& board);
void run_rogues(const ServerHost& host, const Classes& classes, Board& board);

}  // namespace ambit::soak
