// A small shooter on the testbed. Its clients draw two frames for each of the server's ticks.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <map>

#include "ambit/schema_builder.hpp"
#include "support/failure.hpp"
#include "support/printing.hpp"
#include "support/testbed.hpp"

namespace ambit::test {

using namespace std::chrono_literals;

/// 150 ms there and back, and 5% lost each way.
inline constexpr Weather poor_link{.loss = 0.05, .delay = 72ms, .jitter = 6ms};

struct DuelClasses {
    explicit DuelClasses(const Hitbox& target_box);

    SchemaBuilder builder;
    ClassBuilder player = builder.add_class("player");
    Field<Vec3> pos = player.position({.predicted = true});
    Field<Vec3> velocity =
        player.vector3("velocity", {-50, -50, -50}, {50, 50, 50}, 16,
                       {.condition = Condition::autonomous_only, .predicted = true});
    Field<float> yaw = player.angle("yaw", 8, {.predicted = true});
    Field<Quat> lean = player.quaternion("lean", 9, {.predicted = true});
    Field<std::int64_t> shots = player.unsigned_integer("shots", 1'000'000, {.predicted = true});
    Field<float> speed = player.scalar("speed", 0, 20, 10);
    Field<bool> footsteps = player.boolean("footsteps", {.condition = Condition::simulated_only});

    InputField<Vec3> move = player.input(codec::vector3("move", {-1, -1, -1}, {1, 1, 1}, 50));
    InputField<Vec3> aim =
        player.input(codec::vector3("aim", {-999, -999, -9}, {999, 999, 9}, 200));
    InputField<bool> fire = player.input(codec::boolean("fire"));
    InputField<std::int64_t> count = player.input(codec::unsigned_integer("count", 1'000'000));

    ClassBuilder target = builder.add_class("target");
    Field<Vec3> target_pos = target.position({.condition = Condition::custom});
    Field<float> target_yaw = target.angle("yaw", 16);
};

class Duel : public DuelClasses {
public:
    static constexpr float player_radius = 0.5F;

    /// A copy of what the server handed over.
    struct Handed {
        Tick tick;
        bool missing;
        std::int64_t count;
        bool fire;
        Time view_time;
    };

    explicit Duel(std::uint64_t seed = 1, const ServerConfig& config = {},
                  const Hitbox& target_box = {.radius = 1});

    /// Returns once its lead has settled.
    Peer& join(const Weather& weather = {});
    /// A target that everybody may see.
    EntityId place_target(Vec3 at);
    /// The game's step function. It accelerates, so any error in the state carries on.
    void walk(Step& step) const;
    void predict(Peer& peer) const;
    void run(int ticks);

    Vec3 drawn(const Peer& peer, EntityId entity) const;
    Vec3 true_position(const Peer& peer) const { return *server.get(peer.player, pos); }

    Testbed bed;
    Server& server = bed.server;
    std::map<EntityId, std::vector<Handed>> handed;
    /// The game's own part of each frame, which may set the input; and of each of the server's
    /// steps.
    std::function<void(Peer&)> on_frame;
    std::function<void(Step&)> on_step;
};

inline float length(Vec3 a, Vec3 b = {}) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

}  // namespace ambit::test
