// Who is let in, who is turned away and why, and how a session ends.
#include "replication/scene.hpp"

namespace ambit::test {
namespace {

using testing::HasSubstr;

template <class Edit>
Schema edited(const Schema& schema, Edit edit) {
    std::vector<ClassInfo> classes(schema.classes().begin(), schema.classes().end());
    edit(classes);
    return Schema::create(std::move(classes)).value();
}

void expect_update_needed(Scene& scene, const Schema& schema, const char* cause) {
    const auto refusal = scene.refusal_of(schema);
    ASSERT_TRUE(refusal);
    EXPECT_EQ(refusal->code, Errc::update_needed);
    EXPECT_THAT(refusal->message, HasSubstr(cause));
    EXPECT_EQ(scene.count(ServerEvent::Kind::player_connect), 0U);
    EXPECT_EQ(scene.count(ServerEvent::Kind::connect_denied), 1U);
}

TEST(Handshake, GivesAPlayerAtTheSpawnPoint) {
    Scene scene({.tick_rate = 20, .spawn = {1, 2, 3}});
    const Peer& peer = scene.connect(scene.schema);
    scene.settle();
    std::vector<Event> kinds(peer.events.size());
    std::ranges::transform(peer.events, kinds.begin(), &ClientEvent::kind);
    EXPECT_EQ(kinds, (std::vector{Event::connected, Event::base_object_create, Event::stream_in,
                                  Event::world_object_stream_in}));
    EXPECT_EQ(peer.count(Event::stream_in, peer.player), 1U);
    EXPECT_EQ(peer.client.get(peer.player, scene.player.pos).value(), (Vec3{1, 2, 3}));
    EXPECT_EQ(peer.client.tick_rate(), 20U);
    EXPECT_TRUE(peer.client.owns(peer.client.player()));
    EXPECT_EQ(scene.count(ServerEvent::Kind::player_connect), 1U);
}

TEST(Handshake, RefusesAnotherProtocolVersion) {
    Scene scene;
    Peer& peer = scene.connect(scene.schema);
    peer.up.tap = [](Packet& hello) {
        // The version follows a varint length and a kind byte.
        const auto last_length_byte =
            std::ranges::find_if(hello.bytes, [](std::uint8_t byte) { return byte < 0x80; });
        ++last_length_byte[2];
        return true;
    };
    scene.settle();
    EXPECT_EQ(peer.client.close_reason().code, Errc::update_needed);
    EXPECT_THAT(peer.client.close_reason().message, HasSubstr("protocol"));
}

TEST(Handshake, RefusesAnotherLayoutAndNamesTheClass) {
    Scene scene;
    const auto widen = [&](auto& classes) {
        classes[scene.crate.id.index].fields[scene.crate.health.index].int_max = 101;
    };
    expect_update_needed(scene, edited(scene.schema, widen), "crate");
}

TEST(Handshake, RefusesADifferenceThatOnlyTheDigestShows) {
    Scene scene;
    const Schema other = edited(scene.schema, [&](auto& classes) {
        classes[scene.crate.id.index].fields[scene.crate.label.index].type = FieldType::bytes;
    });
    ASSERT_EQ(other.schema_hash(scene.crate.id), scene.schema.schema_hash(scene.crate.id));
    expect_update_needed(scene, other, "crate");
}

TEST(Handshake, RefusesAClientThatLacksAClass) {
    Scene scene;
    expect_update_needed(scene, edited(scene.schema, [](auto& all) { all.pop_back(); }), "notice");
}

TEST(Handshake, AdmitsAClientWithMoreClassesInAnotherOrder) {
    Scene scene;
    const Schema newer = edited(scene.schema, [](auto& classes) {
        classes.push_back(classes.back());
        classes.back().name = "rumour";
        std::ranges::reverse(classes);
    });
    const Peer& peer = scene.connect(newer);
    const EntityId box = scene.spawn_crate({4, 5, 6});
    scene.settle();
    EXPECT_EQ(peer.client.class_of(box).value(), newer.find_class("crate").value());
    EXPECT_EQ(peer.client.get(box, newer.field<Vec3>("crate", "pos").value()).value().y, 5);
}

TEST(Handshake, SurvivesBeingCutIntoSingleBytes) {
    Scene scene;
    Peer& peer = scene.connect(scene.schema);
    peer.up.tap = [&](const Packet& packet) {
        if (packet.channel == Channel::datagram) return true;
        for (const std::uint8_t& byte : packet.bytes) {
            scene.server.receive(peer.connection, packet.channel, {&byte, 1}, scene.now());
        }
        return false;
    };
    peer.down.tap = [&](const Packet& packet) {
        if (packet.channel == Channel::datagram) return true;
        for (const std::uint8_t byte : packet.bytes) scene.deliver(peer, {packet.channel, {byte}});
        return false;
    };
    scene.settle();
    EXPECT_TRUE(peer.client.contains(peer.player));
}

TEST(Handshake, HasTenSeconds) {
    Scene scene;
    Peer& peer = scene.connect(scene.schema);
    peer.up.blackout_until = std::chrono::seconds(60);
    scene.step(295);
    EXPECT_EQ(peer.client.state(), ClientState::connecting);
    scene.step(10);
    EXPECT_EQ(peer.client.close_reason().code, Errc::timed_out);
}

TEST(Session, EndsWhenAcksStop) {
    Scene scene({.client_timeout_ms = 2000});
    Peer& peer = scene.join();
    scene.step(100);
    peer.up.weather.loss = 1;
    scene.step(55);
    EXPECT_TRUE(scene.server.exists(peer.player));
    scene.step(10);
    EXPECT_FALSE(scene.server.exists(peer.player));
    EXPECT_EQ(peer.client.close_reason().code, Errc::timed_out);
}

TEST(Session, AKickTellsTheClientWhyAndOthersSeeItGo) {
    Scene scene;
    const Peer& kicked = scene.join();
    const Peer& witness = scene.join();
    scene.server.kick(kicked.player, "be nice").check();
    scene.settle();
    EXPECT_EQ(kicked.client.close_reason().code, Errc::kicked);
    EXPECT_THAT(kicked.client.close_reason().message, HasSubstr("be nice"));
    EXPECT_EQ(scene.count(ServerEvent::Kind::player_disconnect), 1U);
    EXPECT_EQ(stream_out_reason(witness, kicked.player), StreamOutReason::destroyed);
}

TEST(Session, AReconnectAtTheSameSpotStartsAfresh) {
    Scene scene;
    const EntityId kept = scene.spawn_crate({1, 0, 0});
    const EntityId gone = scene.spawn_crate({2, 0, 0});
    Peer& before = scene.join();
    scene.settle();
    scene.drop(before);
    scene.server.destroy(gone).check();
    const Peer& after = scene.join();
    scene.settle();
    EXPECT_NE(after.player, before.player);
    EXPECT_NE(after.connection, before.connection);
    EXPECT_TRUE(before.client.entities().empty());
    EXPECT_THAT(after.client.entities(), testing::UnorderedElementsAre(after.player, kept));
}

TEST(FullServer, RefusesAClientUntilAPlayerSlotIsFree) {
    Scene scene({.max_players = 1});
    Peer& first = scene.join();
    EXPECT_EQ(scene.refusal_of(scene.schema).value().code, Errc::full);
    EXPECT_EQ(first.client.newest_tick(), scene.server.last_tick());
    scene.drop(first);
    EXPECT_FALSE(scene.refusal_of(scene.schema));
}

TEST(FullServer, RefusesEntitiesAndClientsUntilAnIdIsFree) {
    Scene scene({.max_entities = 2});
    const Peer& first = scene.join();
    const EntityId last = scene.spawn_crate({});
    EXPECT_EQ(failure(scene.server.spawn(scene.crate.id)), Errc::full);
    EXPECT_EQ(scene.refusal_of(scene.schema).value().code, Errc::full);
    EXPECT_TRUE(first.client.contains(last));
    scene.server.destroy(last).check();
    scene.step();
    EXPECT_FALSE(scene.refusal_of(scene.schema));
}

TEST(FullServer, BoundsTheUnfinishedHandshakes) {
    Scene scene;
    for (int i = 0; i < 4096; ++i) ASSERT_TRUE(scene.server.connect(scene.now()));
    EXPECT_EQ(failure(scene.server.connect(scene.now())), Errc::full);
    scene.step(305);
    EXPECT_FALSE(scene.refusal_of(scene.schema));
}

}  // namespace
}  // namespace ambit::test
