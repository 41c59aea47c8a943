// Inputs reach the game once each, in order and in time.
#include <algorithm>

#include "prediction/duel.hpp"

namespace ambit::test {
namespace {

using testing::HasSubstr;

std::size_t missing_in(const std::vector<Duel::Handed>& handed) {
    return static_cast<std::size_t>(std::ranges::count(handed, true, &Duel::Handed::missing));
}

/// The client's mean `inputs_buffered` over the next ticks.
double mean_buffered(Duel& duel, const Peer& peer, int ticks) {
    double total = 0;
    for (int tick = 0; tick < ticks; ++tick) {
        duel.run(1);
        total += peer.client.stats().inputs_buffered;
    }
    return total / ticks;
}

TEST(Inputs, EachIsHandedOverOnceForItsOwnTick) {
    for (const double loss : {0.05, 0.4}) {
        Duel duel;
        Peer& ann = duel.join({.loss = loss, .duplication = 0.2, .delay = 60ms, .jitter = 30ms});
        std::map<Tick, std::int64_t> made;
        std::int64_t frames = 0;
        duel.handed.clear();
        for (int tick = 0; tick < 2000; ++tick) {
            ann.client.set_input({{duel.count, ++frames}}).check();
            duel.bed.feed_server();
            while (Step* step = duel.server.next_step())
                duel.handed[ann.player].push_back(
                    {step->tick, step->missing, step->input(duel.count), false, {}});
            duel.bed.tick_server();
            duel.bed.run_clients();
            while (Step* step = ann.client.next_step()) {
                if (step->kind != StepKind::fresh) continue;
                EXPECT_TRUE(made.emplace(step->tick, step->input(duel.count)).second);
            }
        }
        const auto& handed = duel.handed[ann.player];
        ASSERT_EQ(handed.size(), 2000U);
        for (std::size_t i = 30; i < handed.size(); ++i) {
            ASSERT_EQ(handed[i].tick, handed[0].tick + i);
            ASSERT_TRUE(handed[i].missing || handed[i].count == made.at(handed[i].tick));
        }
        EXPECT_LE(missing_in(handed), loss < 0.1 ? 2U : 40U) << "at a loss of " << loss;
    }
}

TEST(Inputs, AMissingOneIsSaidToBeAndStandsInOnlyBriefly) {
    Duel duel;
    Peer& ann = duel.join();
    ann.client.set_input({{duel.count, 7}}).check();
    duel.run(10);
    ann.up.blackout_until = duel.bed.now() + 1s;
    duel.handed.clear();
    const std::uint64_t before = duel.server.stats(ann.player)->inputs_missing;
    duel.run(45);

    std::string story;
    for (const Duel::Handed& one : duel.handed[ann.player]) {
        const char mark = one.missing ? (one.count == 7 ? 'r' : '0') : (one.count == 7 ? '7' : '?');
        if (story.empty() || story.back() != mark || mark == 'r') story += mark;
    }
    EXPECT_EQ(story, "7rrrrrrrr07");
    EXPECT_EQ(duel.server.stats(ann.player)->inputs_missing - before,
              missing_in(duel.handed[ann.player]));
    EXPECT_LE(mean_buffered(duel, ann, 30), 5) << "a blackout is no reason to lead by a second";
}

TEST(Inputs, TheLeadFollowsTheLinkAndKeepsTheBufferShort) {
    Duel duel;
    Peer& ann = duel.join({.delay = 20ms});
    const auto settles_to = [&](const Weather& weather, int ticks) {
        ann.set_weather(weather);
        duel.run(ticks);
        duel.handed.clear();
        const double buffered = mean_buffered(duel, ann, 300);
        EXPECT_EQ(missing_in(duel.handed[ann.player]), 0U);
        return buffered;
    };
    EXPECT_NEAR(settles_to({.delay = 20ms}, 0), 1, 0.3);
    EXPECT_NEAR(settles_to({.delay = 400ms}, 90), 1.5, 0.5);
    EXPECT_NEAR(settles_to({.delay = 10ms}, 300), 1, 0.3);
    EXPECT_NEAR(settles_to(poor_link, 300), 3, 1);
}

TEST(Inputs, GoInOnePacketATick) {
    Duel duel;
    Peer& ann = duel.join(poor_link);
    std::size_t packets = 0, bytes = 0;
    ann.up.tap = [&](Packet& packet) {
        ++packets;
        bytes += packet.bytes.size();
        return true;
    };
    ann.client.set_input({{duel.move, Vec3{1, 0, 0}}}).check();
    duel.run(600);
    EXPECT_NEAR(static_cast<double>(packets), 600, 6);
    EXPECT_LT(bytes / packets, 30U);
}

TEST(Inputs, AFastClockGainsNoSpeed) {
    Duel duel;
    Peer& honest = duel.join();
    Peer& cheat = duel.join();
    std::list<Peer> apart;
    apart.splice(apart.end(), duel.bed.peers, std::next(duel.bed.peers.begin()));
    Time fast = duel.bed.now();
    for (Peer* peer : {&honest, &cheat})
        peer->client.set_input({{duel.move, Vec3{1, 0, 0}}}).check();
    for (int tick = 0; tick < 300; ++tick) {
        for (int extra = 0; extra < 5; ++extra)
            duel.bed.run_client(cheat, fast += duel.bed.duration_of(1));
        for (const Packet& sent : cheat.up.take_due(Time::max()))
            duel.server.receive(cheat.connection, sent.channel, sent.bytes, duel.bed.now());
        duel.run(1);
        for (const auto& [connection, packet] : duel.bed.other_messages)
            cheat.down.send(packet, fast);
    }
    EXPECT_GT(duel.true_position(cheat).x, 30);
    EXPECT_LE(duel.true_position(cheat).x, duel.true_position(honest).x + 1);
}

TEST(Inputs, APressBetweenTwoTicksIsKeptWithItsOwnAimAndView) {
    Duel duel;
    Peer& ann = duel.join();
    duel.handed.clear();
    const Time aimed_at = ann.client.render_time();
    ann.client.set_input({{duel.fire, true}, {duel.count, 1}}).check();
    ann.client.set_input({{duel.fire, false}, {duel.count, 2}}).check();
    duel.run(10);

    const auto& handed = duel.handed[ann.player];
    ASSERT_EQ(std::ranges::count(handed, true, &Duel::Handed::fire), 1);
    const auto shot = std::ranges::find(handed, true, &Duel::Handed::fire);
    EXPECT_EQ(shot->count, 1);
    EXPECT_LT(std::chrono::abs(shot->view_time - aimed_at), 100us);
    EXPECT_EQ(std::next(shot)->count, 2);
}

TEST(Inputs, ATapOnEveryTickIsNeverLost) {
    Duel duel;
    Peer& ann = duel.join();
    for (int tap = 0; tap < 5; ++tap) {
        for (const bool down : {true, false}) ann.client.set_input({{duel.fire, down}}).check();
        duel.run(1);
    }
    duel.run(10);
    EXPECT_EQ(*duel.server.get(ann.player, duel.shots), 5);
}

TEST(Inputs, ALongFrameNeitherLosesNorRepeatsATap) {
    for (const bool is_sent_before : {false, true}) {
        Duel duel;
        Peer& ann = duel.join({.delay = 150ms});
        for (const bool down : {true, false}) ann.client.set_input({{duel.fire, down}}).check();
        while (is_sent_before && *ann.client.get(ann.player, duel.shots) == 0) duel.run(1);
        duel.bed.run_client(ann, duel.bed.now() + duel.bed.duration_of(8));
        duel.predict(ann);
        EXPECT_EQ(*ann.client.get(ann.player, duel.shots), 1) << is_sent_before;
        duel.run(30);
        EXPECT_EQ(*duel.server.get(ann.player, duel.shots), 1) << is_sent_before;
    }
}

TEST(Inputs, ComeInTimeAgainAfterTheClientsClockHasStoodStill) {
    Duel duel;
    Peer& ann = duel.join();
    ann.up.weather.delay = 4s + 50ms;  // Its packets are stamped by the stopped clock.
    const Time stopped_at = duel.bed.now(), pause = 4s;
    for (int tick = 0; tick < 240; ++tick) {
        duel.bed.feed_server();
        duel.bed.tick_server();
        if (duel.bed.now() < stopped_at + pause) continue;
        for (const Packet& packet : ann.down.take_due(duel.bed.now())) ann.down.send(packet, {});
        for (const Time within : {5ms, 15ms, 25ms})
            duel.bed.run_client(ann, duel.bed.now() - pause + within);
    }
    const TrafficStats stats = *duel.server.stats(ann.player);
    EXPECT_LT(stats.inputs_missing, 120U + 20U);
}

TEST(Inputs, ABadValueSetsNothing) {
    Duel duel;
    Client unconnected(duel.server.schema());
    EXPECT_EQ(failure(unconnected.set_input({{duel.fire, true}})), Errc::not_allowed);
    EXPECT_EQ(unconnected.next_step(), nullptr);

    Peer& ann = duel.join();
    const Status refused = ann.client.set_input({{duel.count, 5}, {duel.move, Vec3{2, 0, 0}}});
    EXPECT_THAT(refused.error().message, HasSubstr("input.move"));
    EXPECT_EQ(failure(ann.client.set_input({{9, true}})), Errc::unknown_field);
    EXPECT_EQ(failure(ann.client.set_input({{duel.count.index, 1.5F}})), Errc::wrong_type);
    duel.run(10);
    EXPECT_EQ(duel.handed[ann.player].back().count, 0);
}

TEST(Inputs, DamagedDatagramsNeverGiveAnIllegalValue) {
    for (std::uint64_t seed = 1; seed <= 150; ++seed) {
        Duel duel(seed);
        Peer& ann = duel.join();
        Random random(seed);
        ann.client.set_input({{duel.move, Vec3{1, 1, 1}}, {duel.count, 999'999}}).check();
        ann.up.tap = [&](Packet& packet) {
            // The inputs start after the ack.
            packet.bytes[8 + random.below(packet.bytes.size() - 8)] ^= 1U << random.below(8);
            return true;
        };
        duel.on_step = [&](Step& step) {
            EXPECT_LE(step.input(duel.count), 1'000'000);
            EXPECT_LE(step.view_time, duel.bed.duration_of(step.tick));
        };
        duel.run(10);
    }
}

TEST(Steps, TurnsGoRoundAndSurviveAKick) {
    Duel duel;
    const std::array players{duel.join().player, duel.join().player, duel.join().player};
    std::vector<EntityId> firsts;
    for (int tick = 0; tick < 3; ++tick) {
        firsts.push_back(duel.server.next_step()->player);
        duel.bed.step();
    }
    EXPECT_THAT(firsts, testing::UnorderedElementsAreArray(players));

    Step* step = duel.server.next_step();
    EXPECT_EQ(failure(step->set(duel.speed, 1)), Errc::not_allowed);
    EXPECT_EQ(failure(step->set(duel.shots, -1)), Errc::out_of_range);
    for (const EntityId player : players) duel.server.kick(player, "").check();
    EXPECT_EQ(failure(step->set(duel.shots, 1)), Errc::not_allowed);
    EXPECT_EQ(duel.server.next_step(), nullptr);
}

TEST(InputSchema, IsCheckedAndMustMatch) {
    const auto refusal = [](const std::function<void(ClassBuilder&)>& declare) {
        SchemaBuilder builder;
        ClassBuilder player = builder.add_class("player");
        declare(player);
        const auto schema = builder.build();
        return schema ? "accepted" : schema.error().message;
    };
    const auto with_input = [&](const FieldOptions& options) {
        return refusal([&](ClassBuilder& player) {
            player.input(codec::boolean("jump"));
            player.boolean("airborne", options);
        });
    };
    EXPECT_EQ(with_input({.predicted = true}), "accepted");
    EXPECT_THAT(with_input({.authority = Authority::client_owned, .predicted = true}),
                HasSubstr("client-owned"));
    EXPECT_THAT(with_input({.condition = Condition::skip_owner, .predicted = true}),
                HasSubstr("the owner must get"));
    EXPECT_THAT(refusal([](auto& c) { c.boolean("x", {.predicted = true}); }),
                HasSubstr("with an input"));
    EXPECT_THAT(refusal([](auto& c) { c.input(codec::string("chat", 8)); }),
                HasSubstr("cannot hold a string"));
    EXPECT_THAT(refusal([](auto& c) {
                    for (const char* name : {"a", "b", "c", "d", "e", "f"})
                        c.input(codec::quaternion(name, 15));
                }),
                HasSubstr("282 bits; the limit is 256"));
    EXPECT_THAT(refusal([](auto& c) { c.hitbox({.radius = 1}); }), HasSubstr("needs a position"));
    EXPECT_THAT(refusal([](auto& c) {
                    c.position();
                    c.hitbox({.shape = Hitbox::Shape::capsule, .radius = 1, .height = 1});
                }),
                HasSubstr("twice its radius"));

    Duel duel;
    const Schema copy = Schema::from_descriptor(duel.server.schema().descriptor()).value();
    EXPECT_EQ(copy.input<bool>("player", "fire")->index, duel.fire.index);
    EXPECT_EQ(failure(copy.input<float>("player", "fire")), Errc::wrong_type);
    EXPECT_EQ(copy.classes()[0].hitbox->height, 2);
    const Peer& same = duel.bed.connect(copy);
    duel.player.input(codec::boolean("crouch"));
    const Peer& newer = duel.bed.connect(duel.builder.build().value());
    duel.run(5);
    EXPECT_EQ(same.client.state(), ClientState::connected);
    EXPECT_EQ(newer.client.close_reason().code, Errc::update_needed);
}

}  // namespace
}  // namespace ambit::test
