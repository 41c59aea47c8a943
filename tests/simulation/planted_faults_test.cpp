// A checker that never objects proves nothing, so these runs are rigged to go wrong.
#include <gmock/gmock.h>

#include "simulation/simulation.hpp"

namespace ambit::simulation {
namespace {

using test::Packet;
using testing::AnyOf;
using testing::StartsWith;

constexpr std::uint64_t seed = 4;

std::string objection_to(std::function<void(World&)> before_tick) {
    return simulate(seed, {.before_tick = std::move(before_tick)}).violation;
}

/// Once play is under way, does `mischief` to every client on every tick.
std::string objection_to_meddling(const std::function<void(World&, Peer&)>& mischief) {
    return objection_to([&](World& world) {
        if (world.testbed.server.last_tick() < 40) return;
        for (Peer& peer : world.testbed.peers) {
            if (peer.client.state() == ClientState::connected) mischief(world, peer);
        }
    });
}

TEST(PlantedFault, AcksForDatagramsThatTheClientNeverGot) {
    // Each twin hears everything, and acknowledges in the name of a client that does not.
    std::map<ConnectionId, Client> twins;
    const std::string objection = objection_to([&](World& world) {
        test::Testbed& testbed = world.testbed;
        for (Peer& peer : testbed.peers) {
            Client& twin = twins.try_emplace(peer.connection, peer.client.schema()).first->second;
            peer.up.tap = [](const Packet& packet) { return packet.channel == Channel::reliable; };
            peer.down.tap = [&](const Packet& packet) {
                twin.receive(packet.channel, packet.bytes, testbed.now());
                return true;
            };
            for (const Outgoing& ack : twin.update(testbed.now())) {
                if (ack.channel == Channel::reliable) continue;
                testbed.server.receive(peer.connection, ack.channel, ack.bytes, testbed.now());
            }
        }
    });
    EXPECT_THAT(objection,
                AnyOf(StartsWith("replica:"), StartsWith("secrecy:"), StartsWith("decoding:")));
}

TEST(PlantedFault, AFlippedBitInADatagram) {
    const std::string objection = objection_to_meddling([](World& /*world*/, Peer& peer) {
        peer.down.tap = [](Packet& packet) {
            if (packet.channel == Channel::datagram && packet.bytes.size() > 40) {
                packet.bytes[packet.bytes.size() / 2] ^= 4U;
            }
            return true;
        };
    });
    EXPECT_THAT(objection,
                AnyOf(StartsWith("replica:"), StartsWith("secrecy:"), StartsWith("decoding:")));
}

TEST(PlantedFault, AServerThatSeesALittleFarther) {
    const auto lengthen = [](ServerConfig& config) { config.streaming_distance *= 1.01F; };
    EXPECT_THAT(simulate(seed, {.alter_config = lengthen}).violation, StartsWith("view:"));
}

TEST(PlantedFault, AWriteThatTheModelDoesNotKnow) {
    const std::string objection = objection_to([](World& world) {
        const auto yaw = world.plan.schema.field<float>("walker", "yaw").value();
        for (const auto& [id, entity] : world.model.entities) {
            if (entity.class_id == yaw.class_id) world.testbed.server.set(id, yaw, 1.25F).check();
        }
    });
    EXPECT_THAT(objection, StartsWith("server:"));
}

TEST(PlantedFault, AStreamedValueThatIsNotTheWrittenOne) {
    const std::string objection = objection_to([](World& world) {
        const auto yaw = world.plan.schema.field<float>("walker", "yaw").value();
        for (auto& [id, entity] : world.model.entities) {
            if (entity.class_id != yaw.class_id) continue;
            world.testbed.server.set(id, yaw, 1.25F).check();
            entity.written[yaw.index] = 1.25F;
        }
    });
    EXPECT_THAT(objection, StartsWith("replica:"));
}

TEST(PlantedFault, AnUploadThatNoOwnerWasSeenToWrite) {
    const std::string objection = objection_to_meddling([](World& /*world*/, Peer& peer) {
        const auto yaw = peer.client.schema().field<float>("player", "yaw").value();
        if (peer.client.owns(peer.player)) peer.client.set(peer.player, yaw, 1.25F).check();
    });
    EXPECT_THAT(objection, StartsWith("authority:"));
}

TEST(PlantedFault, ABudgetRaisedInSecret) {
    const std::string objection = objection_to_meddling([](World& world, const Peer& peer) {
        if (world.is_playing(peer)) world.testbed.server.set_budget(peer.player, 1U << 20U).check();
    });
    EXPECT_THAT(objection, StartsWith("budget:"));
}

TEST(PlantedFault, EventsThatGoAstray) {
    const std::string objection = objection_to_meddling([](World& world, Peer& peer) {
        world.testbed.run_client(peer, world.testbed.now());
        peer.events.clear();
    });
    EXPECT_THAT(objection, StartsWith("events:"));
}

TEST(PlantedFault, ALinkThatNeverHeals) {
    const std::string objection = objection_to([](World& world) {
        if (world.testbed.server.last_tick() < world.plan.stormy_ticks) return;
        world.testbed.peers.front().down.weather.loss = 1;
    });
    EXPECT_THAT(objection, StartsWith("settling:"));
}

}  // namespace
}  // namespace ambit::simulation
