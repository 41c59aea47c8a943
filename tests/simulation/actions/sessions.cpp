// Clients join, are kicked, lose their connections and come back. No other ending is allowed.
#include <set>

#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

class Sessions final : public Feature {
public:
    void absorb(World& world) override { world.follow_players(); }

    void act(World& world) override {
        test::Testbed& testbed = world.testbed;
        if (!testbed.peers.empty() && world.random.chance(0.06)) {
            end(world, world.random.pick(testbed.peers));
        }
        for (const Peer& peer : testbed.peers) {
            const bool is_new = world.is_playing(peer) && world.model.views.at(peer.player).empty();
            if (is_new && world.random.chance(0.8)) world.teleport(peer.player, world.any_place());
        }
        while (testbed.peers.size() < world.plan.clients && world.random.chance(0.6)) {
            const bool newer = world.random.chance(0.3);
            testbed.connect(newer ? world.plan.newer_schema : world.plan.schema);
            ++world.tally[newer ? "joins with a newer schema" : "joins"];
        }
    }

    void check(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            const Client& client = peer.client;
            const bool closed = client.state() == ClientState::closed;
            if (client.stats().decode_errors > 0) {
                violate("decoding", peer.player, client.close_reason().message);
            }
            if (closed != ended_.contains(peer.connection)) {
                violate("session", "of", peer.player,
                        closed ? "ended: " + client.close_reason().message : "did not end");
            }
            if (client.state() == ClientState::connected && client.player() != peer.player) {
                violate("session", "of", peer.player, "believes that it is", client.player());
            }
        }
    }

    std::optional<std::string> unsettled(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            if (peer.client.state() != ClientState::connected) return "a client is not connected";
        }
        return std::nullopt;
    }

private:
    void end(World& world, Peer& peer) {
        if (world.is_playing(peer) && world.random.chance(0.5)) {
            require_success(world.testbed.server.kick(peer.player, "by the simulation"));
            ++world.tally["kicks"];
        } else {
            world.testbed.drop(peer);
            ++world.tally["lost connections"];
        }
        ended_.insert(peer.connection);
        world.follow_players();
    }

    std::set<ConnectionId> ended_;
};

}  // namespace

std::unique_ptr<Feature> make_sessions() { return std::make_unique<Sessions>(); }

}  // namespace ambit::simulation
