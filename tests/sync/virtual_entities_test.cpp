// Synced data at a position: who streams it, what a client remembers of it, and what it costs.
#include <algorithm>
#include <limits>

#include "ambit/schema_builder.hpp"
#include "support/heap.hpp"
#include "sync/town.hpp"

#if defined(__SANITIZE_ADDRESS__)
#define AMBIT_HAS_OWN_ALLOCATOR
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define AMBIT_HAS_OWN_ALLOCATOR
#endif
#endif

namespace ambit::test {
namespace {

/// Nothing under AddressSanitizer, whose allocator the C library does not see.
std::optional<std::size_t> heap_bytes() {
#ifdef AMBIT_HAS_OWN_ALLOCATOR
    return std::nullopt;
#else
    return static_cast<std::size_t>(heap_in_use());
#endif
}

class VirtualEntities : public testing::Test, public Town {
protected:
    VirtualEntities() { start_afresh(); }

    EntityId create(Vec3 place, const VirtualEntityOptions& options = {}) {
        return server.create_virtual_entity(group, place, options).value();
    }
    /// Members of a new group, a quarter of a metre apart along x, from `start` on.
    Ids line_up(Group settings, int count, Vec3 start = {}) {
        group = server.create_group(settings).value();
        Ids members;
        for (int i = 0; i < count; ++i) {
            members.push_back(create({start.x + static_cast<float>(i) / 4, start.y, 0}));
        }
        return members;
    }
    /// A thousand to a row, 16 m apart, beginning at the origin.
    static Vec3 on_lattice(int number) {
        const int row_number = number / 1000;
        return {static_cast<float>(number % 1000) * 16, static_cast<float>(row_number) * 16, 0};
    }

    Peer& ann = join();
    Client& client = ann.client;
    GroupId group = server.create_group().value();
};

TEST_F(VirtualEntities, AClientReadsEveryMemberOfOneThatItStreams) {
    server.set_dimension(ann.player, 5).check();
    const EntityId chest = create(
        {10, 20, 3},
        {.streaming_distance = 50, .data = {{"gold", 50}}, .dimension = 5, .class_id = pickup.id});
    server.set(chest, pickup.rot, Quat{0, 0, 1, 0}).check();
    server.set(chest, amount, 7).check();
    settle();
    const VirtualEntityInfo info{group, 50, true};
    EXPECT_EQ(server.virtual_entity(chest).value(), info);
    EXPECT_EQ(client.virtual_entity(chest).value(), info);
    EXPECT_EQ(client.get(chest, pickup.pos).value(), (Vec3{10, 20, 3}));
    EXPECT_NEAR(client.get(chest, pickup.rot).value().z, 1, 0.01);
    EXPECT_EQ(client.get(chest, amount).value(), 7);
    EXPECT_EQ(client.dimension(chest).value(), 5);
    EXPECT_EQ(client.meta(chest, Meta::stream_synced, "gold").value(), Data(50));
    EXPECT_EQ(client.virtual_entities(), Ids{chest});
    EXPECT_EQ(client.streamed_virtual_entities(), Ids{chest});
    EXPECT_EQ(client.streamed_members(group), Ids{chest});
    EXPECT_EQ(raised(Raised::meta_change), Rows{});
    EXPECT_EQ(heard(ann, Heard::meta_change), Rows{});
}

TEST_F(VirtualEntities, RaiseTheirOwnEventsBesideTheGeneralOnesWithTypeNine) {
    const EntityId zone = create({1, 2, 0});
    settle();
    server.set(zone, marker.rot, Quat{0, 0, 1, 0}).check();
    settle();
    server.set(zone, marker.pos, Vec3{3, 4, 0}).check();
    settle();
    server.destroy(zone).check();
    settle();
    using enum ClientEvent::Kind;
    EXPECT_EQ(
        story_of(ann, zone),
        (std::vector{base_object_create, stream_in, world_object_stream_in, virtual_stream_in,
                     virtual_position_change, world_object_position_change, virtual_stream_out,
                     world_object_stream_out, stream_out, base_object_remove}));
    for (const ClientEvent& event : ann.events) EXPECT_EQ(static_cast<int>(event.type), 9);
    for (const Heard kind : {virtual_position_change, world_object_position_change}) {
        EXPECT_EQ(heard(ann, kind, &ClientEvent::old_position), Rows{row(Vec3{1, 2, 0})});
    }
    EXPECT_EQ(failure(client.virtual_entity(zone)), Errc::unknown_entity);
}

TEST_F(VirtualEntities, HaveNoOwnerOrHandleAndAreReadOnlyOnAClient) {
    const EntityId zone = create({});
    settle();
    EXPECT_FALSE(client.set(zone, marker.pos, Vec3{}));
    EXPECT_TRUE(all_are(
        Errc::not_allowed,
        {failure(client.attach_handle(zone, 1)), failure(server.set_net_owner(zone, ann.player)),
         failure(client.set_meta(zone, Meta::stream_synced, "client:key", 1)),
         failure(server.spawn(marker.id))}));
    EXPECT_FALSE(server.virtual_entity(ann.player));
    EXPECT_EQ(failure(client.virtual_entity(ann.player)), Errc::unknown_entity);
}

TEST_F(VirtualEntities, AreSeenFrom400MetresThoughACellIsNarrower) {
    teleport(ann.player, {299, 0, 0});
    const Ids inside{create({699, 0, 0}), create({-101, 0, 0}), create({59, -320, 800})};
    create({699.01F, 0, 0});
    create({0, 0, 0}, {.dimension = 1});
    create({0, 0, 0}, {.match = server.create_match().value()});
    settle();
    EXPECT_EQ(client.streamed_virtual_entities(), inside);
}

TEST_F(VirtualEntities, ARadiusOfItsOwnIsClampedToTheGroupsAndCanChange) {
    EXPECT_EQ(server.virtual_entity(create({}, {.streaming_distance = 0}))->streaming_distance, 1);
    const EntityId zone = create({30, 0, 0}, {.streaming_distance = 9000});
    const auto radius_after = [&](std::optional<float> radius) {
        server.set_streaming_distance(zone, radius).check();
        settle();
        return client.contains(zone) ? client.virtual_entity(zone)->streaming_distance : 0;
    };
    EXPECT_EQ(server.virtual_entity(zone)->streaming_distance, 400);
    EXPECT_EQ(radius_after(30), 30);
    EXPECT_EQ(radius_after(401), 400);
    EXPECT_EQ(radius_after(29.9F), 0);
    EXPECT_EQ(radius_after(std::nullopt), 400);
}

TEST_F(VirtualEntities, AGroupStreamsItsNearest128AndEachGroupAndPlayerHasItsOwnCount) {
    const Peer& bob = join({100, 0, 0});
    const Ids many = line_up({}, 160);
    const GroupId large = group;
    const Ids few = line_up({.max_entities_in_stream = 2}, 5, {200, 0, 0});
    start_afresh();
    EXPECT_EQ(client.streamed_members(large), Ids(many.begin(), many.begin() + 128));
    EXPECT_EQ(bob.client.streamed_members(large), Ids(many.begin() + 32, many.end()));
    EXPECT_EQ(client.streamed_members(group), (Ids{few[0], few[1]}));

    server.destroy(few[0]).check();
    teleport(few[4], {});
    settle();
    EXPECT_EQ(client.streamed_members(group), (Ids{few[1], few[4]}));
    EXPECT_EQ(heard(ann, Heard::virtual_stream_out, &ClientEvent::entity), Rows{row(few[0])});
}

TEST_F(VirtualEntities, AClientStreamsTheNearest1024WhateverTheCapOnOtherEntities) {
    reconfigure([](ServerConfig& config) { config.max_streamed_entities = 2; });
    const EntityId oak = spawn(tree, {299, 0, 0});
    Ids all;
    for (const float start : {0.0F, 100.0F, 200.0F}) {
        std::ranges::copy(line_up({.max_entities_in_stream = 512}, 400, {start, 0, 0}),
                          std::back_inserter(all));
    }
    step(30);
    all.resize(virtual_entities_streamed_max);
    EXPECT_EQ(client.streamed_virtual_entities(), all);
    EXPECT_TRUE(client.contains(oak));
}

TEST_F(VirtualEntities, OneThatHasADepartedPlayersIndexCountsAgainstItsCap) {
    reconfigure([](ServerConfig& config) { config.max_streaming_peds = 5; });
    Peer& bob = join(far_away);
    spawn(ped, far_away);
    settle();
    drop(bob);
    step(5);
    const Ids pair = line_up({.max_entities_in_stream = 1}, 2);
    ASSERT_EQ(pair[0].index, bob.player.index);
    step(5);
    EXPECT_EQ(client.streamed_virtual_entities(), Ids{pair[0]});
}

TEST_F(VirtualEntities, APlayerFromAnEmptyDimensionFindsThoseOfItsNewMatch) {
    const MatchId match = server.create_match().value();
    const EntityId beacon = create({}, {.dimension = global_dimension, .match = match});
    server.set_dimension(ann.player, 5).check();
    settle();
    server.join_match(ann.player, match).check();
    settle();
    EXPECT_EQ(client.streamed_virtual_entities(), Ids{beacon});
}

TEST_F(VirtualEntities, AHiddenOneStreamsOutSayingSoAndMakesRoom) {
    const Ids pair = line_up({.max_entities_in_stream = 1}, 2);
    settle();
    server.set_streamed(pair[0], false).check();
    settle();
    EXPECT_EQ(last(Raised::stream_out).entity, pair[0]);
    EXPECT_EQ(heard(ann, Heard::stream_out, &ClientEvent::reason),
              Rows{row(StreamOutReason::hidden)});
    EXPECT_FALSE(server.virtual_entity(pair[0])->visible);
    EXPECT_FALSE(client.virtual_entity(pair[0])->visible);
    EXPECT_EQ(client.streamed_virtual_entities(), Ids{pair[1]});
    server.set_streamed(pair[0], true).check();
    settle();
    EXPECT_TRUE(client.virtual_entity(pair[0])->visible);
    EXPECT_EQ(client.streamed_virtual_entities(), Ids{pair[0]});
}

TEST_F(VirtualEntities, OneThatHasLeftIsRememberedWithNoLiveState) {
    const EntityId zone = create({}, {.data = {{"gold", 1}}});
    settle();
    client.set_meta(zone, Meta::plain, "seen", true).check();
    teleport(ann.player, far_away);
    step(100);
    EXPECT_EQ(client.virtual_entities(), Ids{zone});
    EXPECT_EQ(client.streamed_members(group), Ids{});
    EXPECT_EQ(client.virtual_entity(zone).value(), (VirtualEntityInfo{group, 400, true}));
    EXPECT_EQ(client.class_of(zone).value(), marker.id);
    EXPECT_EQ(failure(client.get(zone, marker.pos)), Errc::unknown_entity);
    teleport(ann.player, {});
    settle();
    EXPECT_EQ(client.meta(zone, Meta::plain, "seen").value(), Data(true));
    EXPECT_EQ(ann.count(Heard::virtual_stream_in, zone), 2U);
    EXPECT_EQ(ann.count(Heard::base_object_create, zone), 1U);
    EXPECT_EQ(ann.count(Heard::base_object_remove, zone), 0U);
}

TEST_F(VirtualEntities, ARememberedOneIsForgottenWhenItIsDestroyedOrThePlayerChangesMatch) {
    const Ids zones = line_up({}, 2);
    settle();
    teleport(ann.player, far_away);
    const EntityId streamed = create(far_away);
    settle();
    server.destroy(zones[0]).check();
    create({});  // It may take the index over.
    step(50);
    EXPECT_EQ(client.virtual_entities(), (Ids{zones[1], streamed}));
    server.join_match(ann.player, server.create_match().value()).check();
    step(3);
    EXPECT_EQ(client.virtual_entities(), Ids{});
    for (const EntityId zone : {zones[0], zones[1], streamed}) {
        EXPECT_EQ(ann.count(Heard::base_object_remove, zone), 1U);
    }
}

TEST_F(VirtualEntities, AClientRemembersOnlyTheLastThousandOrSo) {
    std::vector<Ids> stops;
    for (int stop = 0; stop < 5; ++stop) {
        const Vec3 place{0, static_cast<float>(stop) * 1000, 0};
        stops.push_back(line_up({.max_entities_in_stream = 512}, 400, place));
        teleport(ann.player, place);
        settle();
    }
    teleport(ann.player, far_away);
    settle();
    EXPECT_LE(client.virtual_entities().size(), 1280U);
    EXPECT_TRUE(std::ranges::none_of(stops[0], [&](EntityId id) { return client.knows(id); }));
    EXPECT_TRUE(std::ranges::all_of(stops[3], [&](EntityId id) { return client.knows(id); }));
    EXPECT_EQ(heard(ann, Heard::base_object_remove).size() + client.virtual_entities().size(),
              2000U);
}

TEST_F(VirtualEntities, EveryClientKnowsEveryGroupUntilItIsDestroyedWithItsMembers) {
    const GroupId first = group;
    const Ids members = line_up({7, 25.5F}, 3);
    const Peer& late = join(far_away);
    settle();
    for (const Peer& peer : peers) {
        EXPECT_EQ(peer.client.groups(), (std::vector{first, group}));
        EXPECT_EQ(peer.client.group(first).value(), (Group{128, 400}));
        EXPECT_EQ(peer.client.group(group).value(), (Group{7, 25.5F}));
    }
    server.destroy_group(group).check();
    EXPECT_FALSE(server.exists(members[2]));
    settle();
    EXPECT_EQ(client.virtual_entities(), Ids{});
    EXPECT_EQ(late.client.groups(), std::vector{first});
    EXPECT_NE(server.create_group().value(), group);
    for (const GroupId gone : {group, GroupId{}}) {
        EXPECT_TRUE(all_are(
            Errc::unknown_id,
            {failure(server.group(gone)), failure(server.destroy_group(gone)),
             failure(server.create_virtual_entity(gone, {})), failure(client.group(gone))}));
    }
}

TEST_F(VirtualEntities, AMemberNeverArrivesBeforeItsGroupOrItsFirstData) {
    ann.set_weather(storm);
    for (int tick = 0; tick < 90; ++tick) {
        if (tick < 30) {
            group = server.create_group().value();
            create({});
            create({}, {.data = {{"gold", 1}}, .class_id = pickup.id});
        }
        step();
        for (const EntityId zone : client.streamed_virtual_entities()) {
            ASSERT_TRUE(client.group(client.virtual_entity(zone)->group));
            ASSERT_EQ(client.meta(zone, Meta::stream_synced, "gold")->has_value(),
                      client.class_of(zone).value() == pickup.id);
        }
    }
    EXPECT_EQ(client.streamed_virtual_entities().size(), 60U);
}

TEST_F(VirtualEntities, BadGroupsAndMembersAreRefusedAndNothingIsHalfMade) {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const auto creating = [&](Vec3 place, const VirtualEntityOptions& options) {
        return failure(server.create_virtual_entity(group, place, options));
    };
    EXPECT_TRUE(
        all_are(Errc::out_of_range,
                {failure(server.create_group({0, 400})), failure(server.create_group({513, 400})),
                 failure(server.create_group({1, 0.5F})), failure(server.create_group({1, 20'001})),
                 failure(server.create_group({1, nan})), creating({2e5, 0, 0}, {}),
                 creating({nan, 0, 0}, {}), creating({}, {.streaming_distance = nan}),
                 creating({}, {.data = {{"fine", 1}, {"", 2}}})}));
    EXPECT_EQ(creating({}, {.data = {{"key", "\xff"}}}), Errc::bad_text);
    EXPECT_EQ(creating({}, {.match = MatchId{99}}), Errc::unknown_match);
    EXPECT_EQ(creating({}, {.class_id = tree.id}), Errc::unknown_class);
    EXPECT_EQ(creating({}, {.class_id = ClassId{999}}), Errc::unknown_class);
    EXPECT_EQ(server.entity_count(), 1U);
}

TEST(VirtualEntityLimits, TheyNeedAClassAndRoom) {
    SchemaBuilder builder;
    builder.add_player();
    Server bare = Server::create(builder.build().value()).value();
    const GroupId first = bare.create_group().value();
    EXPECT_EQ(failure(bare.create_virtual_entity(first, {})), Errc::unknown_class);
    for (int groups = 1; groups < 65'536; ++groups) bare.create_group().value();
    EXPECT_EQ(failure(bare.create_group()), Errc::full);
    bare.destroy_group(first).check();
    EXPECT_TRUE(bare.create_group());

    Town town({.max_players = 1, .max_entities = 1});
    const GroupId group = town.server.create_group().value();
    EXPECT_TRUE(town.server.create_virtual_entity(group, {}));
    EXPECT_EQ(failure(town.server.create_virtual_entity(group, {})), Errc::full);
}

TEST(CellKey, FloorsSoThatAllCellsAreOneSize) {
    EXPECT_EQ(cell_key(0, 99.9).value(), "0:0");
    EXPECT_EQ(cell_key(250, -0.1).value(), "2:-1");
    EXPECT_EQ(cell_key(-100, -100.5).value(), "-1:-2");
    EXPECT_EQ(cell_key(-0.0, 7, 0.5).value(), "0:14");
    const double nan = std::numeric_limits<double>::quiet_NaN();
    EXPECT_TRUE(
        all_are(Errc::out_of_range,
                {failure(cell_key(0, 0, 0)), failure(cell_key(0, 0, -1)), failure(cell_key(nan, 0)),
                 failure(cell_key(0, 0, nan)), failure(cell_key(0, 0x1p63, 1))}));
}

TEST_F(VirtualEntities, AHundredThousandDestroyedAndMadeAgainStreamExactlyAndMemoryReturns) {
    const Vec3 eye{3000, 800, 0};
    teleport(ann.player, eye);
    Ids zones(100'000);
    const auto distance_squared = [&](EntityId zone) {
        const Vec3 place = place_of(zone);
        return (place.x - eye.x) * (place.x - eye.x) + (place.y - eye.y) * (place.y - eye.y);
    };
    std::vector<std::optional<std::size_t>> heap;
    for (int round = 0; round < 3; ++round) {
        for (int i = 0; i < 100'000; ++i) {
            // Each round fills other cells, so that empty ones would show if they were kept.
            Vec3 place = on_lattice(i);
            if (place.x > 4000) place.y += 5000 * static_cast<float>(round);
            zones[i] = create(place, {.data = {{"round", round}}});
        }
        start_afresh();
        {
            std::vector<std::pair<float, EntityId>> near;
            for (const EntityId zone : zones) {
                const float distance = distance_squared(zone);
                if (distance <= 400 * 400) near.emplace_back(distance, zone);
            }
            std::ranges::sort(near);
            Ids nearest(128);
            for (std::size_t i = 0; i < nearest.size(); ++i) nearest[i] = near.at(i).second;
            ASSERT_EQ(client.virtual_entities(), sorted(nearest));
        }
        for (const EntityId zone : zones) server.destroy(zone).check();
        start_afresh();
        ASSERT_EQ(client.known_entities(), Ids{ann.player});
        heap.push_back(heap_bytes());
    }
    // Tables keep their room for the next round, and reused cells grow a little. The smallest
    // allocation, if it leaked for each entity, would be over six times this.
    if (heap[0]) {
        EXPECT_LT(*heap[2], *heap[0] + 1'000'000);
    }
}

TEST_F(VirtualEntities, AtRestTakeUnder200BytesEach) {
    constexpr int count = optimised ? 1'000'000 : 125'000;
    const std::optional<std::size_t> before = heap_bytes();
    if (!before) GTEST_SKIP() << "this allocator cannot be measured";
    for (int i = 0; i < count; ++i) create(on_lattice(i));
    start_afresh();
    ASSERT_EQ(client.streamed_virtual_entities().size(), 128U);
    const std::size_t bytes_each = (*heap_bytes() - *before) / count;
    RecordProperty("bytes_each", static_cast<int>(bytes_each));
    EXPECT_LT(bytes_each, 200U);
}

}  // namespace
}  // namespace ambit::test
