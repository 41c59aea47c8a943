// usage: ambit-bench-sockets arena|crowd websocket|quic SHRINK
// Times Ambit's host with a real client for each player, on loopback, and prints JSON. The host has
// this thread to itself and starts no other, so the thread's user and system time is all of its.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "clocks.hpp"
#include "quic/players.hpp"
#include "replay_file.hpp"
#include "replica_check.hpp"
#include "scenario.hpp"
#include "stage.hpp"

namespace ambit::bench {
namespace {

/// The clients share the machine, and the host pauses while one of them is further behind. It goes
/// on after a while, since what that client lacks may have to be sent again.
constexpr Tick lag_max = 2;
constexpr int pause_ticks_max = 10;
constexpr double joining_ms_max = 60'000;

/// What the host's thread shares with the clients'.
struct Truth {
    ActorClass actor;
    WorkloadShape shape;
    std::vector<std::vector<Body>> bodies_by_tick{};
    /// The server's number for the workload's first tick. `entities` is set before it.
    std::atomic<Tick> first_tick = 0;
    std::vector<EntityId> entities{};
    /// Each client's newest tick; 0 until it has one.
    std::vector<std::atomic<Tick>> ticks_held = std::vector<std::atomic<Tick>>(shape.players);
};

/// A client that must get a frame for each measured tick, and whose replica may be checked.
class Witness final : public Bot {
public:
    Witness(std::unique_ptr<Bot> player, Truth& truth, std::uint32_t index)
        : player_(std::move(player)),
          truth_(&truth),
          index_(index),
          checked_(std::ranges::binary_search(checked_players(truth.shape), index)) {}

    bool has_joined() const override { return player_->has_joined(); }
    std::uint64_t frames() const override { return player_->frames(); }

    void step() override {
        const std::uint64_t frames_before = frames();
        const Tick before = client().newest_tick();
        player_->step();
        const Tick newest = client().newest_tick();
        if (newest <= before) return;
        const Tick first = truth_->first_tick;
        if (first != 0 && newest >= first + warm_up_ticks) {
            if (frames() - frames_before != newest - before) {
                findings_.mismatch(fmt::format("a client missed a frame before tick {}", newest));
            }
            if (checked_) check_replica(first, newest);
        }
        truth_->ticks_held[index_] = newest;
    }

    /// Once the last tick has arrived, the replica must be complete as well as correct.
    Findings verdict() const {
        Findings findings = findings_;
        if (client().newest_tick() != truth_->first_tick + truth_->shape.ticks - 1) {
            findings.mismatch("a client never got the last tick");
        }
        if (check_) check_->check(client(), Demand::current, findings);
        return findings;
    }

private:
    const Client& client() const { return dynamic_cast<const Player&>(*player_).client(); }

    void check_replica(Tick first, Tick newest) {
        const std::vector<EntityId>& entities = truth_->entities;
        if (!check_) {
            const auto observer = std::ranges::find(entities, client().player()) - entities.begin();
            check_.emplace(truth_->actor, nullptr, static_cast<std::uint32_t>(observer));
        }
        for (; first + recorded_ <= newest; ++recorded_) {
            check_->record(first + recorded_, truth_->bodies_by_tick.at(recorded_), entities,
                           truth_->shape);
        }
        check_->check(client(), Demand::correct, findings_);
    }

    std::unique_ptr<Bot> player_;
    Truth* truth_;
    std::uint32_t index_;
    bool checked_;
    std::optional<ReplicaCheck> check_;
    Tick recorded_ = 0;
    Findings findings_;
};

std::vector<std::vector<Body>> every_tick_of(Workload& workload) {
    std::vector<std::vector<Body>> ticks(workload.shape().ticks);
    for (std::vector<Body>& bodies : ticks) {
        workload.advance();
        bodies.assign(workload.bodies().begin(), workload.bodies().end());
    }
    return ticks;
}

class HostedRun {
public:
    HostedRun(const Scenario& scenario, Transport transport)
        : workload_(generate(scenario, seed)),
          truth_{ActorClass::declare(), workload_->shape(),
                 every_tick_of(*generate(scenario, seed))},
          stage_(truth_.actor, *workload_),
          host_(ServerHost::listen(truth_.actor.schema, config(), {.port = 0}).value()),
          swarm_(scenario.players, witnesses(transport)) {}

    void run() {
        admit_players();
        const Server& server = host_.server();
        std::vector<double> cpu_ms, period_ms;
        std::uint64_t bytes = 0;
        while (!stage_.finished()) {
            stage_.prepare_tick();
            const TrafficStats before = server.stats();
            const double start_wall_ms = wall_ms(), start_cpu_ms = thread_cpu_ms();
            stage_.write_changes();
            if (truth_.first_tick == 0) publish_entities();
            end_tick();
            if (!stage_.measuring()) continue;
            cpu_ms.push_back(thread_cpu_ms() - start_cpu_ms);
            period_ms.push_back(wall_ms() - start_wall_ms);
            bytes += server.stats().bytes_sent - before.bytes_sent;
            if (server.stats().records_deferred != before.records_deferred) {
                throw std::runtime_error("an update was held back");
            }
        }
        check_clients();
        fmt::print(
            R"({{"tick_ms_median": {}, "bytes_per_client_tick": {}, "period_ms_median": {}}})"
            "\n",
            median(cpu_ms),
            static_cast<double>(bytes) / static_cast<double>(cpu_ms.size()) / swarm_.size(),
            median(period_ms));
    }

private:
    /// That of ambit-bench.
    static constexpr std::uint64_t seed = 1;

    ServerConfig config() const {
        ServerConfig config = stage_.server_config();
        config.players_per_address = truth_.shape.players;
        return config;
    }

    Swarm::Factory witnesses(Transport transport) {
        return [this, make_player = players_of(host_, transport)](std::uint32_t index) {
            return std::make_unique<Witness>(make_player(index), truth_, index);
        };
    }

    void admit_players() {
        const double deadline_ms = wall_ms() + joining_ms_max;
        while (swarm_.joined() < swarm_.size()) {
            if (wall_ms() > deadline_ms) throw std::runtime_error("not all the clients could join");
            end_tick();
        }
        stage_.take_over(host_.server());
    }

    void publish_entities() {
        truth_.entities.assign(stage_.entities().begin(), stage_.entities().end());
        truth_.first_tick = host_.server().last_tick() + 1;
    }

    /// Sends the frames, and takes in the acks until the next tick is due.
    void end_tick() {
        host_.tick();
        while (host_.server().next_event()) continue;
        wait_for_clients(lag_max, pause_ticks_max);
    }

    void wait_for_clients(Tick lag, int ticks_max) {
        const auto is_behind = [lag, last = host_.server().last_tick()](Tick held) {
            return held != 0 && held + lag < last;
        };
        host_.wait_for_tick();
        while (ticks_max-- > 0 && std::ranges::any_of(truth_.ticks_held, is_behind)) {
            host_.wait_for_tick();
        }
    }

    void check_clients() {
        wait_for_clients(0, 5 * tick_rate);
        swarm_.stop();
        for (std::uint32_t i = 0; i < swarm_.size(); ++i) {
            const Findings findings = dynamic_cast<const Witness&>(swarm_.bot(i)).verdict();
            if (findings.mismatches > 0) throw std::runtime_error(findings.first_mismatch);
        }
    }

    std::unique_ptr<Workload> workload_;
    Truth truth_;
    Stage stage_;
    ServerHost host_;
    Swarm swarm_;
};

void measure_with_sockets(const std::vector<std::string>& arguments) {
    const bool named =
        arguments.size() == 3 && (arguments[0] == "arena" || arguments[0] == "crowd");
    const Scenario* scenario = named ? find_scenario(arguments[0]) : nullptr;
    const int shrink = scenario != nullptr ? std::stoi(arguments[2]) : 0;
    if (shrink < 1 || (arguments[1] != "websocket" && arguments[1] != "quic")) {
        throw std::runtime_error("usage: ambit-bench-sockets arena|crowd websocket|quic SHRINK");
    }
    const Transport transport = arguments[1] == "quic" ? Transport::quic : Transport::web_socket;
    HostedRun(shrunk(*scenario, static_cast<std::uint32_t>(shrink)), transport).run();
}

}  // namespace
}  // namespace ambit::bench

int main(int argc, char** argv) {
    try {
        ambit::bench::measure_with_sockets({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "ambit-bench-sockets: %s\n", error.what());
        return 1;
    }
}
