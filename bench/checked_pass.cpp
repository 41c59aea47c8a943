#include "checked_pass.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "acknowledger.hpp"
#include "clocks.hpp"
#include "output_hash.hpp"
#include "random.hpp"
#include "update_counter.hpp"

namespace ambit::bench {
namespace {

constexpr std::uint32_t ack_delay_max = 8;
constexpr std::uint32_t checked_per_side = 4;

/// One observer for each part of a 4 by 4 split of the players, by x and then by y.
std::vector<std::uint32_t> spread_observers(const Workload& workload) {
    const auto bodies = workload.bodies();
    std::vector<std::uint32_t> players(workload.shape().players);
    for (std::uint32_t i = 0; i < players.size(); ++i) players[i] = i;
    std::ranges::sort(players, {}, [&](std::uint32_t i) { return std::pair(bodies[i].x_cm, i); });
    const std::size_t strip_size = players.size() / checked_per_side;
    std::vector<std::uint32_t> chosen;
    for (std::size_t column = 0; column < checked_per_side; ++column) {
        const auto strip = std::span(players).subspan(column * strip_size, strip_size);
        std::ranges::sort(strip, {}, [&](std::uint32_t i) { return std::pair(bodies[i].y_cm, i); });
        for (std::size_t row = 0; row < checked_per_side; ++row) {
            chosen.push_back(strip[(2 * row + 1) * strip_size / checked_per_side / 2]);
        }
    }
    return chosen;
}

class Audience {
public:
    Audience(Workload& workload, Network network, std::uint64_t seed, Decoding decoding)
        : workload_(&workload),
          network_(network),
          decoding_(decoding),
          random_(~seed),
          stage_(actor_, workload) {
        stage_.start_server(std::nullopt);
        std::vector<std::uint32_t> observers = spread_observers(workload);
        if (actor_.traffic) {
            truth_.emplace(*actor_.traffic, stage_.traffic());
            // The first player drives.
            if (std::ranges::count(observers, 0U) == 0) observers.push_back(0);
        }
        for (const std::uint32_t i : observers) {
            checks_.emplace_back(actor_, truth_ ? &*truth_ : nullptr, i);
        }
    }

    Result<CheckedPass> run() && {
        while (!stage_.finished()) {
            const std::vector<Body> before(workload_->bodies().begin(), workload_->bodies().end());
            stage_.prepare_tick();
            pass_.recording.uplinks.resize(stage_.tick() + in_own_ticks(ack_delay_max) + 1);
            const auto output = stage_.run_tick(pass_.recording.uplinks[stage_.tick() - 1]);
            if (!output.closings.empty()) return output.closings.front().reason;
            pass_.recording.output_hashes.push_back(hash_of(output));
            seat_newcomers();
            const double start_ms = thread_cpu_ms();
            deliver(output);
            if (const Status status = collect_replies(); !status) return status.error();
            if (stage_.measuring()) count(output, before, thread_cpu_ms() - start_ms);
            count_uploads();
            check_replicas();
        }
        pass_.events = stage_.events();
        if (workload_->shape().limits.cap != 0) scale_up_checked_counts();
        return std::move(pass_);
    }

private:
    struct Seat {
        Client client;
        std::uint32_t ack_delay = 0;
        std::optional<Motorist> motorist{};
        std::optional<Acknowledger> stand_in{};
    };

    /// A delay is the same time at any tick rate.
    std::uint32_t in_own_ticks(std::uint32_t usual_ticks) const {
        return usual_ticks * actor_.form.ticks_per_second / tick_rate;
    }

    bool lost(Channel channel) {
        return network_ == Network::mixed && channel == Channel::datagram && random_.unit() < 0.05;
    }

    void seat_newcomers() {
        for (const ConnectionId connection : stage_.connections().subspan(seats_.size())) {
            if (connection.index >= seat_of_.size()) seat_of_.resize(connection.index + 1);
            seat_of_[connection.index] = seats_.size();
            const int delay = network_ == Network::clean ? 3 : 1 + random_.below(ack_delay_max);
            seats_.push_back(
                {Client(actor_.schema), in_own_ticks(static_cast<std::uint32_t>(delay))});
            if (actor_.traffic) seats_.back().motorist.emplace(*actor_.traffic);
            if (decoding_ == Decoding::checked &&
                std::ranges::count(checks_, seats_.size() - 1, &ReplicaCheck::observer) == 0)
                seats_.back().stand_in.emplace();
        }
    }

    void deliver(const Server::Output& output) {
        for (const Outgoing& message : output.messages) {
            if (message.channel == Channel::datagram && message.bytes.size() > datagram_bytes_max) {
                pass_.findings.mismatch(fmt::format("tick {}: a datagram of {} bytes",
                                                    stage_.tick(), message.bytes.size()));
            }
            if (lost(message.channel)) continue;
            Seat& seat = seats_[seat_of_[message.connection.index]];
            if (!seat.stand_in || seat.client.state() == ClientState::connecting) {
                seat.client.receive(message.channel, message.bytes, stage_.now());
            } else if (message.channel == Channel::datagram) {
                seat.stand_in->receive(message.bytes, stage_.now());
            }
        }
    }

    static void read_events(Seat& seat) {
        while (const auto event = seat.client.next_event()) {
            if (seat.motorist) seat.motorist->note(seat.client, *event);
        }
    }

    // With a delay of 3, the ack of tick t is taken in just before the frame of tick t + 4.
    Status collect_replies() {
        for (std::uint32_t i = 0; i < seats_.size(); ++i) {
            Client& client = seats_[i].client;
            if (const auto& motorist = seats_[i].motorist) {
                read_events(seats_[i]);
                if (Status driven = motorist->drive(client, stage_.tick()); !driven) return driven;
            }
            Uplink& uplink = pass_.recording.uplinks[stage_.tick() + seats_[i].ack_delay];
            if (seats_[i].stand_in && client.state() == ClientState::connected) {
                const Outgoing reply = seats_[i].stand_in->reply(stage_.now());
                if (!lost(reply.channel)) uplink.add(i, reply);
                continue;
            }
            for (const Outgoing& reply : client.update(stage_.now())) {
                if (!lost(reply.channel)) uplink.add(i, reply);
            }
            read_events(seats_[i]);
            if (client.state() == ClientState::closed) return client.close_reason();
        }
        return {};
    }

    void count(const Server::Output& output, std::span<const Body> before, double client_cpu_ms) {
        if (truth_) {
            for (const Seat& seat : seats_) pass_.visible += seat.client.entities().size();
        } else if (workload_->shape().limits.cap == 0) {
            const PairCounts pairs = count_pairs(workload_->shape(), before, workload_->bodies());
            pass_.visible += pairs.visible;
            pass_.updates += pairs.updates;
        }
        pass_.client_ticks += seats_.size();
        if (decoding_ == Decoding::all) pass_.client_cpu_ms += client_cpu_ms;
        for (const Outgoing& message : output.messages) pass_.bytes += message.bytes.size();
    }

    void scale_up_checked_counts() {
        const Findings& findings = pass_.findings;
        const auto scaled = [&](std::uint64_t count) {
            return count * pass_.client_ticks / findings.client_ticks;
        };
        pass_.visible = scaled(findings.visible);
        for (const Updates& third : findings.updates) pass_.updates += scaled(third.made);
    }

    void count_uploads() {
        const TrafficStats before = std::exchange(stats_, stage_.server().stats());
        if (stats_.updates_refused > before.updates_refused) {
            pass_.findings.mismatch(fmt::format("tick {}: an upload was refused", stage_.tick()));
        }
        if (!stage_.measuring()) return;
        pass_.uploads_accepted += stats_.updates_accepted - before.updates_accepted;
        pass_.uploads_stale += stats_.updates_stale - before.updates_stale;
    }

    void check_replicas() {
        std::vector<Body> bodies(workload_->bodies().begin(), workload_->bodies().end());
        if (truth_) {
            truth_->record(stage_.tick(), stage_.server(), stage_.entities(), pass_.findings);
            truth_->seat_drivers(bodies);
        }
        const WorkloadShape shape = workload_->shape();
        Demand demand = Demand::correct;
        if (stage_.measuring()) {
            const bool prompt = network_ == Network::clean && shape.limits.bytes_per_second == 0;
            demand = prompt ? Demand::current : Demand::measured;
        }
        for (ReplicaCheck& check : checks_) {
            check.record(stage_.tick(), bodies, stage_.entities(), shape);
            if (check.observer() >= seats_.size()) continue;
            check.check(seats_[check.observer()].client, demand, pass_.findings);
            if (stage_.playing() && shape.limits.any()) {
                check.check_stream(stage_.server(), stage_.entities()[check.observer()],
                                   pass_.findings);
            }
        }
    }

    Workload* workload_;
    Network network_;
    Decoding decoding_;
    Random random_;
    ActorClass actor_ = ActorClass::declare(workload_->shape());
    Stage stage_;
    std::vector<Seat> seats_;
    std::vector<std::size_t> seat_of_;  ///< By connection index.
    std::optional<TrafficTruth> truth_;
    std::vector<ReplicaCheck> checks_;
    TrafficStats stats_;
    CheckedPass pass_;
};

}  // namespace

Result<CheckedPass> run_checked_pass(Workload& workload, Network network, std::uint64_t seed,
                                     Decoding decoding) {
    return Audience(workload, network, seed, decoding).run();
}

}  // namespace ambit::bench
