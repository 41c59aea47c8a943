#include <gtest/gtest.h>

#include <numbers>

#include "gateway/rig.hpp"
#include "support/random.hpp"

namespace ambit::test {
namespace {

using Changes = std::vector<Change>;

class Proposals : public testing::Test, public Rig {
protected:
    Proposals() { step(30); }

    /// Steps once, and expects the sender to get just this, in a full bunch.
    void expect_correction(const Changes& changes) {
        step();
        ASSERT_EQ(sender.bunches.size(), 1U);
        EXPECT_TRUE(sender.bunches[0].header.is_full);
        EXPECT_EQ(sender.bunches[0].changes, changes);
    }
    void expect_refusal(Errc code, std::string_view cause = "") {
        const std::vector<Error> reasons = refusals();
        ASSERT_EQ(reasons.size(), 1U);
        EXPECT_EQ(reasons[0].code, code) << reasons[0].message;
        EXPECT_NE(reasons[0].message.find(cause), std::string::npos) << reasons[0].message;
    }

    Guest& sender = join();
    Guest& watcher = join();
};

TEST_F(Proposals, ReachTheServerAndOthersButAreNotEchoed) {
    const Changes changes{
        {pos.index, Vec3{1, 2, 3}},
        {yaw.index, 64},
        {name.index, buffer_of("Ada")},
        {motto.index, Buffer(500, 'x')},
        {target.index, std::int64_t{watcher.id}},
        {bag.index, CollectionDelta{.added = {{{4, 9}, 3, slot(2, "rope", watcher.id)}}}}};
    propose(sender, changes);
    EXPECT_EQ(server.get(sender.player, pos).value(), (Vec3{1, 2, 3}));
    EXPECT_FLOAT_EQ(server.get(sender.player, yaw).value(), std::numbers::pi_v<float> / 2);
    EXPECT_EQ(server.get(sender.player, name).value(), "Ada");
    EXPECT_EQ(server.get(sender.player, target).value(), watcher.player);
    EXPECT_EQ(server.item(sender.player, bag, {4, 9}).value(), Slot(2, "rope", watcher.player));

    step();
    EXPECT_EQ(sender.bytes, 0U);
    ASSERT_EQ(watcher.bunches.size(), 1U);
    EXPECT_EQ(watcher.bunches[0].changes, changes);
}

TEST_F(Proposals, NeedABindingAndRisingTokens) {
    send_bunch(sender, draft(sender, sender.id, false, {{mood.index, 1}}));
    expect_refusal(Errc::not_allowed, "full");
    expect_correction({{mood.index, 0}});

    const Buffer overtaken = draft(sender, sender.id, false, {{mood.index, 2}});
    propose(sender, {});
    send_bunch(sender, overtaken);
    EXPECT_EQ(server.stats().updates_stale, 1U);
    EXPECT_EQ(server.get(sender.player, mood).value(), 0);

    const Buffer next = draft(sender, sender.id, false, {{mood.index, 3}});
    propose(sender, {{health.index, 1}});
    send_bunch(sender, next);
    EXPECT_EQ(server.get(sender.player, mood).value(), 3);
}

TEST_F(Proposals, AreRefusedWholeAndCorrected) {
    propose(sender, {{name.index, buffer_of("Ada")}, {health.index, 100}});
    expect_refusal(Errc::server_only, "player.health");
    expect_correction({{name.index, Buffer{}}, {health.index, 0}});

    propose(sender, {{pos.index, Vec3{1500, 0, 0}}});
    expect_refusal(Errc::too_fast);
    expect_correction({{pos.index, Vec3{}}});

    propose(sender, {{name.index, Buffer{0xff}}});
    expect_refusal(Errc::bad_text, "player.name");
    expect_correction({{name.index, Buffer{}}});

    propose(sender, {{target.index, 999}});
    expect_refusal(Errc::unknown_entity, "999");
    expect_correction({{target.index, 0}});

    send_bunch(sender, draft(sender, watcher.id, true, {{mood.index, 1}}));
    expect_refusal(Errc::not_owner);
    expect_correction({{mood.index, 0}});
    EXPECT_EQ(watcher.bytes, 0U);
}

TEST_F(Proposals, CannotSpawn) {
    for (const std::uint32_t id : {0U, 999U}) {
        send_bunch(sender, draft(sender, id, true, {}));
        expect_refusal(Errc::unknown_entity);
    }
    send(sender, frame_of(bunch::kind_rep_schema, Buffer{0}));
    step();
    EXPECT_EQ(server.entity_count(), 2U);
    EXPECT_FALSE(sender.closed);
}

TEST_F(Proposals, ThatAreMismatchedTruncatedOrOversizedChangeNothing) {
    const Buffer good = draft(sender, sender.id, true, {{name.index, buffer_of("Ada")}});
    Buffer other_hash = good, padded = good;
    other_hash[10] ^= 1U;
    padded.push_back(0);
    send_bunch(sender, other_hash);
    expect_refusal(Errc::update_needed, "schema_mismatch");
    send_bunch(sender, padded);
    expect_refusal(Errc::malformed, "padding");
    for (std::size_t size = 0; size < good.size(); ++size) {
        send_bunch(sender, Bytes(good).first(size));
        expect_refusal(Errc::malformed, "truncated");
    }
    propose(sender, {{motto.index, Buffer(65'536, 'x')}});
    expect_refusal(Errc::out_of_range, "over_cap");

    std::vector codecs(sender.schemas[0].codecs().begin(), sender.schemas[0].codecs().end());
    codecs[mood.index].int_max = 7;
    sender.schemas[0] = bunch::WireSchema::create(schema.schema_hash(player), 3, codecs).value();
    propose(sender, {{name.index, buffer_of("Ada")}, {mood.index, 7}});
    expect_refusal(Errc::out_of_range, "player.mood");

    step();
    EXPECT_EQ(watcher.bytes, 0U);
    EXPECT_EQ(server.stats().updates_accepted, 0U);
    send_bunch(sender, good);
    EXPECT_EQ(server.get(sender.player, name).value(), "Ada");
}

TEST_F(Proposals, ThatAreDamagedAtRandomReachOthersOnlyIfAccepted) {
    Random random(1);
    for (std::uint32_t round = 0; round < 1500; ++round) {
        Buffer body =
            draft(sender, sender.id, true,
                  {{name.index, buffer_of("Ada")},
                   {motto.index, buffer_of("hello")},
                   {target.index, std::int64_t{watcher.id}},
                   {bag.index, CollectionDelta{.added = {{{round, 1}, 1, slot(1, "gem")}}}}});
        // The header is spared, since one very high token would make the rest stale.
        constexpr std::size_t header_bytes_max = 27;
        body[header_bytes_max + random.below(body.size() - header_bytes_max)] ^= 1U
                                                                                 << random.below(8);
        send_bunch(sender, body);
        step();
        ASSERT_EQ(refusals().empty(), watcher.bytes > 0) << round;
        if (const auto ids = *server.items(sender.player, bag); !ids.empty()) {
            sender.objects[sender.id][bag.index] = watcher.value(sender.id, bag);
            server.remove_item(sender.player, bag, ids[0]).check();
            step();
        }
    }
    EXPECT_GT(server.stats().updates_accepted, 100U);
    EXPECT_GT(server.stats().updates_refused, 100U);
}

TEST_F(Proposals, LoseOnlyTheirVetoedFields) {
    server.set_veto_hook([&](const ProposedChange& change) { return change.field != name; });
    propose(sender, {{name.index, buffer_of("Rude")}, {mood.index, 4}});
    expect_refusal(Errc::vetoed);
    expect_correction({{name.index, Buffer{}}});
    EXPECT_EQ(watcher.bunches.at(0).changes, (Changes{{mood.index, 4}}));
}

TEST_F(Proposals, SurviveAHookThatDestroysTheObjectAndKicksTheSender) {
    const EntityId box = spawn_crate();
    server.set_net_owner(box, sender.player).check();
    step();
    server.set_veto_hook([&](const ProposedChange& change) {
        return server.destroy(box) && server.kick(change.player, "enough");
    });
    send_bunch(sender, draft(sender, id_of(sender, box), true, {{paint.index, 1}}, crate));
    step();
    EXPECT_EQ(sender.closed.value().code, Errc::kicked);
    EXPECT_EQ(server.entity_count(), 1U);
}

TEST_F(Proposals, ThatAreAlwaysRefusedHoldUpNoOtherField) {
    // Room for a correction or a delta, but not both.
    server.set_budget(sender.player, 30 * 40).check();
    server.set(sender.player, health, 50).check();
    for (int tick = 0; tick < 2; ++tick) {
        propose(sender, {{gold.index, 1}});
        step();
        EXPECT_EQ(sender.bunches.size(), 1U);
    }
    EXPECT_EQ(sender.value(sender.id, health), Payload(50));
}

TEST_F(Proposals, GiveWayToTheServer) {
    propose(sender, {{name.index, buffer_of("Ada")},
                     {motto.index, buffer_of("hi")},
                     {bag.index, CollectionDelta{.added = {{{0, 1}, 1, slot(1, "gem")}}}},
                     {mood.index, 4}});
    sender.objects[sender.id][bag.index] = CollectionDelta{.added = {{{0, 1}, 1, slot(1, "gem")}}};
    server.set(sender.player, name, "").check();
    server.set(sender.player, motto, "").check();
    server.remove_item(sender.player, bag, {0, 1}).check();
    step();
    EXPECT_EQ(sender.bunches.at(0).changes, (Changes{{name.index, Buffer{}},
                                                     {motto.index, Buffer{}},
                                                     {bag.index, CollectionDelta{{{0, 1}}}}}));
    EXPECT_EQ(watcher.bunches.at(0).changes, (Changes{{mood.index, 4}}));
}

TEST_F(Proposals, ThatCrossTheServersValueAreSentBackUnlessWrittenAgain) {
    const auto bytes_over_four_seconds = [&](bool keep_writing) {
        server.set(sender.player, mood, 1).check();
        step();
        std::size_t bytes = 0;
        for (int tick = 0; tick < 120; ++tick) {
            if (tick == 0 || keep_writing) propose(sender, {{mood.index, 2}});
            step();
            bytes += sender.bytes;
        }
        return bytes;
    };
    EXPECT_GT(bytes_over_four_seconds(false), 0U);
    EXPECT_EQ(sender.value(sender.id, mood), Payload(2));
    EXPECT_EQ(bytes_over_four_seconds(true), 0U);
}

TEST_F(Proposals, AreReplayedOnTheLiveItems) {
    const Buffer gem = slot(1, "gem");
    const CollectionDelta held{.added = {{{0, 1}, 5, gem}}};
    propose(sender, {{bag.index, held}});
    CollectionDelta too_many;
    for (std::uint32_t i = 1; i <= 6; ++i) too_many.added.push_back({{i, 1}, 1, gem});
    const std::vector<std::pair<Errc, CollectionDelta>> misses{
        {Errc::unknown_item, {.removed = {{0, 2}}}},
        {Errc::unknown_item, {.changed = {{{1, 1}, 9, gem}}}},
        {Errc::out_of_range, {.added = {{{1, 1}, 0, gem}}}},
        {Errc::out_of_range, {.added = {{{0, 2}, 1, gem}}}},
        {Errc::out_of_range, {.changed = {{{0, 1}, 5, gem}}}},
        {Errc::malformed, {.added = {{{1, 1}, 1, Buffer{1}}}}},
        {Errc::full, too_many}};
    for (const auto& [code, lists] : misses) {
        propose(sender, {{bag.index, lists}});
        expect_refusal(code);
        expect_correction({{bag.index, held}});
    }
    propose(sender, {{bag.index, CollectionDelta{{{0, 1}}, {{{0, 2}, 1, gem}}}}});
    EXPECT_TRUE(server.item(sender.player, bag, {0, 2}));
}

TEST_F(Proposals, MayGiveItemsAnyIndices) {
    const Buffer gem = slot(1, "gem");
    const ItemId far{0xffff'fff0, 1}, skipped{20, 1}, first{0, 1}, past_it{21, 1};
    for (const ItemId id : {skipped, far, first, past_it})
        propose(sender, {{bag.index, CollectionDelta{.added = {{id, 1, gem}}}}});
    propose(sender, {{bag.index, CollectionDelta{.changed = {{skipped, 2, slot(2, "gem")}}}}});
    const auto held = server.item(sender.player, bag, skipped).value();
    EXPECT_NE(held, server.item(sender.player, bag, far).value());

    propose(sender, {{bag.index, CollectionDelta{.removed = {first, past_it}}}});
    server.remove_item(sender.player, bag, skipped).check();
    EXPECT_FALSE(server.item(sender.player, bag, skipped));
    EXPECT_TRUE(server.item(sender.player, bag, far));
    EXPECT_EQ(server.add_item(sender.player, bag, held).value().index, 0U);
    EXPECT_EQ(server.stats().updates_refused, 0U);
}

TEST_F(Proposals, AreRateLimitedButNotForAnOwnerOf200) {
    std::vector<EntityId> boxes;
    for (int i = 0; i < 200; ++i) {
        server.set_net_owner(boxes.emplace_back(spawn_crate()), sender.player).check();
    }
    step(3);
    std::vector<std::uint32_t> ids;
    ids.reserve(boxes.size());
    for (const EntityId box : boxes) ids.push_back(id_of(sender, box));
    for (std::int64_t tick = 1; tick <= 45; ++tick) {
        for (const std::uint32_t id : ids) {
            send_bunch(sender, draft(sender, id, tick == 1, {{paint.index, tick}}, crate));
        }
        step();
    }
    EXPECT_TRUE(refusals().empty());
    EXPECT_EQ(watcher.value(ids.back(), paint), Payload(45));

    for (std::int64_t i = 0; i < 5000; ++i) propose(watcher, {{mood.index, i % 2}});
    EXPECT_EQ(refusals().at(0).code, Errc::rate_limited);

    Guest& trespasser = join();
    const Buffer trespass = draft(trespasser, sender.id, true, {{mood.index, 1}});
    for (int i = 0; i < 2000; ++i) send_bunch(trespasser, trespass);
    EXPECT_EQ(refusals().back().code, Errc::rate_limited);
}

TEST_F(Proposals, FromAnOlderLayoutTurnThatClassToIt) {
    const EntityId box = spawn_crate();
    Guest& old = connect(2, 1);
    send(old, frame_of(bunch::kind_auth));
    step();
    EXPECT_TRUE(old.objects.empty());

    server.set(old.player, mood, 3).check();
    propose(old, {{name.index, buffer_of("Old")}});
    step();
    EXPECT_EQ(old.objects.size(), 3U);
    EXPECT_EQ(watcher.value(old.id, name), Payload(buffer_of("Old")));
    EXPECT_EQ(watcher.value(old.id, mood), Payload(3));

    send_bunch(old, draft(old, old.id, false, {{yaw.index, 9}}));
    send_bunch(old, draft(old, id_of(watcher, box), true, {}, crate));
    propose(sender, {{yaw.index, 7}, {mood.index, 1}});
    step();
    EXPECT_TRUE(refusals().empty());
    EXPECT_EQ(watcher.value(old.id, yaw), Payload(9));
    EXPECT_EQ(old.value(sender.id, yaw), Payload(7));
    EXPECT_NE(id_of(old, box), 0U);

    propose(sender, {{mood.index, 2}});
    step();
    EXPECT_EQ(old.bytes, 0U);

    old.schemas[0] = bunch::WireSchema::create(old.schemas[0].hash(), 1, {}).value();
    propose(old, {});
    expect_refusal(Errc::update_needed, "layout version 1");
}

TEST_F(Proposals, CrossToAndFromAStreamClient) {
    Client client(schema);
    const ConnectionId connection = server.connect(now).value();
    other_connections = [&](const Outgoing& message) {
        client.receive(message.channel, message.bytes, now);
    };
    const auto run = [&](int ticks) {
        for (; ticks > 0; --ticks) {
            for (const Outgoing& message : client.update(now)) {
                server.receive(connection, message.channel, message.bytes, now);
            }
            step();
        }
    };
    run(5);
    const std::uint32_t streamer = sender.objects.rbegin()->first;
    for (int stride = 1; stride <= 10; ++stride) {
        const Vec3 east{static_cast<float>(stride), 0, 0}, north{0, east.x, 0};
        propose(sender, {{pos.index, east}});
        client.set(client.player(), pos, north).check();
        run(3);
        EXPECT_EQ(client.get(sender.player, pos).value(), east);
        EXPECT_EQ(sender.value(streamer, pos), Payload(north));
    }
}

}  // namespace
}  // namespace ambit::test
