// Clients join, are kicked, lose their connections and come back. No other ending is allowed.
#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

class Sessions final : public Feature {
public:
    void absorb(World& world) override { world.follow_players(); }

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
        }
    }

    std::optional<std::string> unsettled(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            if (peer.client.state() != ClientState::connected) return "a client is not connected";
        }
        return std::nullopt;
    }

private:
    static void join(World& world) {
        if (world.random.chance(0.25)) {
            world.testbed.connect(world.plan.newer_schema);
            ++world.tally["joins with a newer schema"];
        } else if (world.random.chance(0.4)) {
            world.testbed.connect(world.random.pick(world.plan.older_schemas));
            ++world.tally["joins with older layouts"];
        } else {
            world.testbed.connect(world.plan.schema);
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
};

}  // namespace

std::unique_ptr<Feature> make_sessions() { return std::make_unique<Sessions>(); }

}  // namespace ambit::simulation
