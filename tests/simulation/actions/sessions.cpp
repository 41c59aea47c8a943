// Clients join, wait in the queue, are declined or kicked, lose their connections and come back. No
// other ending is allowed.
#include <algorithm>
#include <map>

#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

/// One connection's way through the queue.
struct Application {
    std::string payload;
    std::optional<Time> asked_at{};
    bool is_neglected = false;  ///< Until it times out.
    bool is_accepted = false;
    std::optional<Errc> denial{};
};

class Sessions final : public Feature {
public:
    void absorb(World& world) override {
        world.follow_players();
        for (const ServerEvent& event : world.testbed.events) {
            if (event.kind == ServerEvent::Kind::connection_request) note_request(world, event);
        }
        for (Peer& peer : world.testbed.peers) {
            if (is_waiting(world, peer)) decide(world, peer);
        }
    }

    void seal(World& world) override {
        for (const ServerEvent& event : world.testbed.events) {
            if (event.kind != ServerEvent::Kind::connect_denied) continue;
            if (world.ended.contains(event.connection)) continue;
            Application& application = applications_.at(event.connection);
            if (event.reason.code != Errc::timed_out || overtime(world, application) < Time(0)) {
                violate("queue", "a connection was denied:", event.reason.message);
            }
            application.denial = Errc::timed_out;
            world.ended.insert(event.connection);
            ++world.tally["time-outs in the queue"];
        }
    }

    void heal(World& /*world*/) override { calm_ = true; }

    void act(World& world) override {
        test::Testbed& testbed = world.testbed;
        if (!testbed.peers.empty() && world.random.chance(0.04)) {
            end(world, world.random.pick(testbed.peers));
        }
        for (const Peer& peer : testbed.peers) {
            const bool is_new = world.is_playing(peer) && world.model.views.at(peer.player).empty();
            if (is_new && world.random.chance(0.8)) world.teleport(peer.player, world.any_place());
        }
        while (testbed.peers.size() < world.plan.clients && world.random.chance(0.6)) {
            join(world);
        }
    }

    void check(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            const Client& client = peer.client;
            const bool closed = client.state() == ClientState::closed;
            if (client.stats().decode_errors > 0) {
                violate("decoding", peer.player, client.close_reason().message);
            }
            if (closed != world.ended.contains(peer.connection)) {
                violate("session", "of", peer.player,
                        closed ? "ended: " + client.close_reason().message : "did not end");
            }
            if (client.state() == ClientState::connected && client.player() != peer.player) {
                violate("session", "of", peer.player, "believes that it is", client.player());
            }
            check_application(world, peer);
        }
    }

    std::optional<std::string> unsettled(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            if (peer.client.state() != ClientState::connected) return "a client is not connected";
        }
        return std::nullopt;
    }

private:
    void join(World& world) {
        const Schema* schema = &world.plan.schema;
        if (world.random.chance(0.25)) {
            schema = &world.plan.newer_schema;
            ++world.tally["joins with a newer schema"];
        } else if (world.random.chance(0.4)) {
            schema = &world.random.pick(world.plan.older_schemas);
            ++world.tally["joins with older layouts"];
        }
        const std::string payload = "ticket " + std::to_string(applications_.size());
        applications_[world.testbed.connect(*schema, {.payload = payload}).connection] = {payload};
    }

    void note_request(World& world, const ServerEvent& request) {
        Application& application = applications_.at(request.connection);
        const Bytes payload = request.value ? request.value->as_bytes().value_or(Bytes()) : Bytes();
        if (!world.plan.config.connection_queue || application.asked_at ||
            std::string(payload.begin(), payload.end()) != application.payload) {
            violate("queue", "a wrong request came for", application.payload);
        }
        application.asked_at = world.testbed.now();
        application.is_neglected = world.random.chance(0.06);
    }

    bool is_waiting(const World& world, const Peer& peer) const {
        const Application& application = applications_.at(peer.connection);
        return application.asked_at && !application.is_accepted &&
               !world.ended.contains(peer.connection);
    }

    /// How long ago its time in the queue ran out.
    static Time overtime(const World& world, const Application& application) {
        const Time now = world.testbed.now();
        return now - application.asked_at.value_or(now) -
               std::chrono::milliseconds(world.plan.config.connection_queue_timeout_ms);
    }

    void decide(World& world, Peer& peer) {
        Server& server = world.testbed.server;
        Application& application = applications_.at(peer.connection);
        const bool is_urgent = calm_ || world.is_watched(peer);
        if (!is_urgent && (application.is_neglected || world.random.chance(0.7))) return;
        if (!is_urgent && world.random.chance(0.08)) {
            require_success(server.decline(peer.connection, "not today"));
            application.denial = Errc::declined;
            world.ended.insert(peer.connection);
            ++world.tally["connections declined"];
        } else {
            peer.player = server.accept(peer.connection).value();
            application.is_accepted = true;
            world.follow_player(peer.connection, peer.player);
            ++world.tally["connections accepted"];
        }
        require_failure(server.accept(peer.connection), Errc::unknown_id, "a second decision");
    }

    void check_application(const World& world, const Peer& peer) const {
        const Application& application = applications_.at(peer.connection);
        if (world.plan.config.connection_queue && peer.player && !application.is_accepted) {
            violate("queue", peer.player, "was never accepted");
        }
        if (application.denial && peer.client.close_reason().code != application.denial) {
            violate("queue", "a client was not told of", *application.denial);
        }
        if (is_waiting(world, peer) &&
            overtime(world, application) > world.testbed.duration_of(2)) {
            violate("queue", application.payload, "waits beyond the time-out");
        }
    }

    static void end(World& world, Peer& peer) {
        if (world.is_watched(peer) || world.ended.contains(peer.connection)) return;
        if (world.is_playing(peer) && world.random.chance(0.5)) {
            world.kick(peer);
            ++world.tally["kicks"];
        } else {
            world.testbed.drop(peer);
            world.ended.insert(peer.connection);
            ++world.tally["lost connections"];
        }
        world.follow_players();
    }

    std::map<ConnectionId, Application> applications_;
    bool calm_ = false;
};

}  // namespace

std::unique_ptr<Feature> make_sessions() { return std::make_unique<Sessions>(); }

}  // namespace ambit::simulation
