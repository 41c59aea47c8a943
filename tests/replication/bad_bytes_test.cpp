// Garbage, cut and altered bytes end in a named close or in nothing, and harm no other client.
#include "replication/scene.hpp"

namespace ambit::test {
namespace {

using testing::AnyOf;

enum class Damage : std::uint8_t { noise, cut, flipped_bit, extra_bytes };

void inflict(Damage damage, std::vector<std::uint8_t>& bytes, Random& random) {
    const auto any_byte = [&] { return static_cast<std::uint8_t>(random.bits()); };
    switch (damage) {
        case Damage::noise:
            bytes.resize(random.below(1300));
            std::ranges::generate(bytes, any_byte);
            break;
        case Damage::cut: bytes.resize(random.below(bytes.size())); break;
        case Damage::flipped_bit: random.pick(bytes) ^= 1U << random.below(8); break;
        case Damage::extra_bytes:
            std::generate_n(std::back_inserter(bytes), 1 + random.below(20), any_byte);
            break;
    }
    // So that a sanitizer sees any read past the end.
    bytes.shrink_to_fit();
}

void write_something(Scene& scene, Peer& victim, std::vector<EntityId>& boxes, Random& random) {
    const std::string text(random.below(30), 't');
    EntityId& box = random.pick(boxes);
    if (random.chance(0.2)) {
        scene.server.destroy(std::exchange(box, scene.spawn_crate({}))).check();
    }
    scene.server.set(box, random.one_of({scene.crate.story, scene.crate.label}), text).check();
    for (const EntityId each : boxes) scene.move(each, {random.real(0, 9), 0, 0});
    if (!victim.client.owns(victim.client.player())) return;
    // Damage may have left the client with a player that is none.
    std::ignore = victim.client.set(victim.client.player(), scene.player.note, text);
    std::ignore = victim.client.set(victim.client.player(), scene.player.yaw, random.real(0, 6));
}

void read_everything(const Client& client) {
    for (const EntityId entity : client.entities()) {
        const ClassId class_id = client.class_of(entity).value();
        for (std::size_t i = 0; i < client.schema().info(class_id).fields.size(); ++i) {
            EXPECT_TRUE(
                client.interpolated_value(entity, {class_id, static_cast<std::uint16_t>(i)}));
        }
    }
}

/// Damages one channel in one direction of a busy session, and says whether that closed it.
bool closes_after_damage(Pipe Peer::* pipe, Channel channel, Damage damage, std::uint64_t seed) {
    Scene scene({}, seed);
    Random random(seed);
    const Peer& bystander = scene.join();
    Peer& victim = scene.connect(scene.schema);
    (victim.*pipe).tap = [&](Packet& packet) {
        if (packet.channel == channel && random.chance(0.2)) inflict(damage, packet.bytes, random);
        return true;
    };
    std::vector<EntityId> boxes(8);
    for (EntityId& box : boxes) box = scene.spawn_crate({});
    for (int i = 0; i < 60; ++i) {
        write_something(scene, victim, boxes, random);
        scene.step();
        read_everything(victim.client);
    }
    scene.settle();
    EXPECT_EQ(bystander.client.tick_of(boxes[0]).value(), scene.server.last_tick());
    if (victim.client.state() != ClientState::closed) return false;
    EXPECT_THAT(victim.client.close_reason().code, AnyOf(Errc::malformed, Errc::update_needed));
    EXPECT_FALSE(victim.client.close_reason().message.empty());
    EXPECT_TRUE(victim.client.entities().empty());
    return true;
}

void expect_named_closes(Pipe Peer::* pipe, Channel channel) {
    for (const Damage damage :
         {Damage::noise, Damage::cut, Damage::flipped_bit, Damage::extra_bytes}) {
        int closes = 0;
        for (std::uint64_t seed = 1; seed <= 50; ++seed) {
            SCOPED_TRACE(testing::Message()
                         << "damage " << static_cast<int>(damage) << ", seed " << seed);
            closes += closes_after_damage(pipe, channel, damage, seed) ? 1 : 0;
        }
        EXPECT_GT(closes, 0) << "damage " << static_cast<int>(damage);
    }
}

TEST(BadBytes, InDatagramsToTheServer) { expect_named_closes(&Peer::up, Channel::datagram); }
TEST(BadBytes, InTheStreamToTheServer) { expect_named_closes(&Peer::up, Channel::reliable); }
TEST(BadBytes, InDatagramsToTheClient) { expect_named_closes(&Peer::down, Channel::datagram); }
TEST(BadBytes, InTheStreamToTheClient) { expect_named_closes(&Peer::down, Channel::reliable); }

TEST(BadBytes, NothingOfACutDatagramIsApplied) {
    Scene scene;
    Peer& peer = scene.join();
    std::vector<EntityId> boxes(20);
    for (EntityId& box : boxes) box = scene.spawn_crate({});
    scene.settle();
    peer.events.clear();
    for (const EntityId box : boxes) scene.move(box, {50, 60, 70});
    peer.down.tap = [](Packet& packet) {
        packet.bytes.resize(packet.bytes.size() * 3 / 4);
        return true;
    };
    scene.step();
    EXPECT_EQ(peer.client.close_reason().code, Errc::malformed);
    EXPECT_EQ(peer.client.stats().decode_errors, 1U);
    EXPECT_EQ(std::ranges::count(peer.events, Event::field_change, &ClientEvent::kind), 0);
}

TEST(BadBytes, ForAStaleConnectionAreIgnored) {
    Scene scene;
    Peer& gone = scene.join();
    scene.drop(gone);
    scene.step();
    const Peer& heir = scene.join();
    const std::vector<std::uint8_t> junk(100, 0xff);
    for (const ConnectionId stale : {gone.connection, ConnectionId{}, ConnectionId{900, 1}}) {
        scene.server.receive(stale, Channel::reliable, junk, scene.now());
        scene.server.set_link(stale, {.window_bytes = 0});
        scene.server.disconnect(stale, {});
    }
    scene.settle();
    EXPECT_EQ(heir.client.newest_tick(), scene.server.last_tick());
}

}  // namespace
}  // namespace ambit::test
