// Clients that were built before a class gained fields.
#include "replication/scene.hpp"

namespace ambit::test {
namespace {

constexpr FieldOptions owner_writes{.authority = Authority::client_owned};

struct Version {
    explicit Version(std::uint32_t version, std::optional<std::uint32_t> oldest = std::nullopt)
        : schema(declare(version, oldest)) {}

    Schema declare(std::uint32_t version, std::optional<std::uint32_t> oldest) {
        SchemaBuilder builder;
        ClassBuilder player = builder.add_class("player");
        player.layout_version(version);
        if (oldest) player.min_layout_version(*oldest);
        pos = player.position({.authority = Authority::client_owned, .max_speed = unlimited_speed});
        mood = player.integer("mood", 0, 9, owner_writes);
        bio = player.string("bio", 500, owner_writes);
        if (version >= 2) stamina = player.scalar("stamina", 0, 100, 10, {.since_version = 2});
        if (version >= 3) player.string("essay", 500, {.since_version = 3});
        return builder.build().value();
    }

    Field<Vec3> pos;
    Field<std::int64_t> mood;
    Field<std::string_view> bio;
    Field<float> stamina;
    Schema schema;
};

TEST(OlderLayouts, AreRefusedUnlessTheClassAdmitsThem) {
    for (const auto oldest : {std::optional<std::uint32_t>(), std::optional(2U)}) {
        Testbed bed(Version(3, oldest).schema, {});
        const Peer& older = bed.connect(Version(1).schema);
        const Peer& newer = bed.connect(Version(4).schema);
        bed.step(5);
        for (const Peer* peer : {&older, &newer}) {
            EXPECT_EQ(peer->client.close_reason().code, Errc::update_needed);
            EXPECT_THAT(peer->client.close_reason().message, testing::HasSubstr("class player"));
        }
    }
}

TEST(OlderLayouts, BothSendAndReceive) {
    const Version now(3, 1);
    Testbed bed(now.schema, {});
    Peer& current = bed.connect(now.schema);
    bed.step(5);
    bed.server.set(current.player, now.stamina, 40).check();
    Peer& old = bed.connect(Version(1).schema);
    const Peer& middle = bed.connect(Version(2).schema);
    bed.step(5);
    bed.server.set(old.player, now.stamina, 70).check();

    for (int i = 1; i <= 20; ++i) {
        for (Peer* peer : {&old, &current}) {
            peer->client.set(peer->player, now.pos, Vec3{static_cast<float>(i), 0, 0}).check();
            peer->client.set(peer->player, now.mood, i % 10).check();
            peer->client.set(peer->player, now.bio, std::to_string(i)).check();
        }
        bed.step();
    }
    bed.step(5);
    for (const Peer& watcher : bed.peers) {
        for (const EntityId mover : {old.player, current.player}) {
            EXPECT_EQ(watcher.client.confirmed(mover, now.pos).value(), (Vec3{20, 0, 0}));
            EXPECT_EQ(watcher.client.confirmed(mover, now.bio).value(), "20");
        }
    }
    EXPECT_EQ(middle.client.get(old.player, now.stamina).value(), 70.0F);
    EXPECT_EQ(failure(old.client.get(current.player, now.stamina)), Errc::unknown_field);
}

}  // namespace
}  // namespace ambit::test
