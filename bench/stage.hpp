// The server's side of a run: it turns a workload into calls on the public API.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "actor_class.hpp"
#include "ambit/server.hpp"
#include "shadow.hpp"
#include "traffic.hpp"
#include "uplink.hpp"
#include "workload.hpp"

namespace ambit::bench {

/// Some of the server's events.
struct EventCounts {
    std::uint64_t owner_changes = 0;
    std::uint64_t handovers = 0;  ///< The changes that are from one player to another.
    std::uint64_t meta_changes = 0;
};

/// A run is some ticks in which the clients join, then one tick for each of the workload's.
/// The stage takes all its own memory when it is made, so what the heap gains after that is the
/// server's.
class Stage {
public:
    Stage(ActorClass actor, Workload& workload);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ServerConfig server_config() const;
    void start_server(std::optional<Executor> executor);
    /// In place of `start_server`, for a host's server that all the players have joined. A tick is
    /// then `prepare_tick`, `write_changes` and the host's own.
    void take_over(Server& server);

    bool finished() const { return workload_ticks_ == shape_.ticks; }
    /// Whether the tick that was last prepared is past joining, and past the warm-up.
    bool playing() const { return workload_ticks_ > 0; }
    bool measuring() const { return workload_ticks_ > warm_up_ticks; }

    /// Makes up the next tick's motion. This is not the server's work.
    void prepare_tick();
    /// All the server's work: takes in the clients' bytes, writes the changes and ends the tick.
    Server::Output run_tick(const Uplink& uplink) {
        receive(uplink);
        return play();
    }
    /// The same in two parts.
    void receive(const Uplink& uplink);
    Server::Output play();
    void write_changes();

    Tick tick() const { return tick_; }
    Time now() const {
        return Time(static_cast<std::int64_t>(tick_ * 1'000'000 / shape_.form.ticks_per_second));
    }
    /// The connections so far, in the order of their players.
    std::span<const ConnectionId> connections() const { return connections_; }
    /// The entity that each body has, or last had.
    std::span<const EntityId> entities() const { return entities_; }
    const Server& server() const { return *server_; }
    /// Only in the traffic scenario.
    const TrafficWriter& traffic() const { return *traffic_; }
    /// Those of the measured ticks.
    const EventCounts& events() const { return events_; }

private:
    struct Write {
        std::uint32_t body = 0;
        Vec3 position{};
        float yaw = 0;
        std::uint8_t health = 0, state = 0;
        bool moved : 1 = false, turned : 1 = false, hurt : 1 = false, switched : 1 = false;
    };

    void admit_players();
    void embody_player(std::uint32_t index, EntityId player);
    void write_everything(std::uint32_t index);
    void write_rarer_fields(std::uint32_t index);
    void read_events();

    ActorClass actor_;
    Workload* workload_;
    WorkloadShape shape_;
    std::optional<Server> own_server_;
    Server* server_ = nullptr;
    Tick tick_ = 0;
    std::uint32_t workload_ticks_ = 0;
    std::uint32_t joined_ = 0;
    std::vector<ConnectionId> connections_;
    std::vector<EntityId> entities_;
    std::vector<Body> written_;
    std::vector<std::uint32_t> arrivals_, departures_;
    std::vector<Write> writes_;
    std::vector<std::uint32_t> rarer_writes_;  ///< The bodies whose rotation or count changed.
    std::optional<InventoryWriter> inventory_;
    std::optional<ShadowWriter> shadow_;
    std::optional<TrafficWriter> traffic_;
    EventCounts events_;
};

}  // namespace ambit::bench
