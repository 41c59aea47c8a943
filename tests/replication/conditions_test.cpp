// Who gets which field, and that a hidden one leaves no trace.
#include "replication/guild.hpp"

namespace ambit::test {
namespace {

using testing::ElementsAre;

class Conditions : public Guild {
protected:
    Conditions() {
        for (const auto field : fields()) server.set(dog, field, 7).check();
        server.set(dog, pet.diary, "dear diary").check();
        server.set(dog, pet.plan, "attack at dawn").check();
        server.add_item(dog, pet.stash, {1, 1, 1.0F}).value();
        settle();
    }

    std::vector<Field<std::int64_t>> fields() const {
        return {pet.gold, pet.noise, pet.birth, pet.aim, pet.ammo, pet.rank, pet.secret};
    }
    /// The names of the conditional fields that do not read as in a new entity.
    std::vector<std::string> seen_by(const Peer& peer) {
        settle();
        std::vector<std::string> names;
        for (const auto field : fields()) {
            if (peer.client.get(dog, field).value() != 0) names.push_back(schema.info(field).name);
        }
        for (const auto field : {pet.diary, pet.plan}) {
            if (!peer.client.get(dog, field)->empty()) names.push_back(schema.info(field).name);
        }
        if (!peer.client.items(dog, pet.stash)->empty()) names.emplace_back("stash");
        return names;
    }

    Peer& owner = join();
    Peer& other = join();
    EntityId dog = spawn_pet(&owner);
};

TEST_F(Conditions, EachFieldGoesToThoseItIsMeantFor) {
    EXPECT_THAT(seen_by(owner), ElementsAre("gold", "birth", "aim", "diary", "stash"));
    EXPECT_THAT(seen_by(other), ElementsAre("noise", "birth", "aim"));
}

TEST_F(Conditions, AnAutonomousOwnerTradesSimulatedFieldsForAutonomousOnes) {
    server.set_autonomous(dog, true).check();
    EXPECT_THAT(seen_by(owner), ElementsAre("gold", "birth", "ammo", "diary", "stash"));
    EXPECT_THAT(seen_by(other), ElementsAre("noise", "birth", "aim"));
    server.set_autonomous(dog, false).check();
    EXPECT_THAT(seen_by(owner), ElementsAre("gold", "birth", "aim", "diary", "stash"));
}

TEST_F(Conditions, AHandOverResetsWhatIsHiddenAndSendsWhatIsNot) {
    owner.events.clear();
    server.set_net_owner(dog, other.player).check();
    EXPECT_THAT(seen_by(owner), ElementsAre("noise", "birth", "aim"));
    EXPECT_THAT(seen_by(other), ElementsAre("gold", "birth", "aim", "diary", "stash"));
    EXPECT_EQ(owner.count(Event::item_remove, dog), 1U);
    EXPECT_EQ(owner.count(Event::stream_out, dog), 0U);
}

TEST_F(Conditions, CustomFieldsFollowTheObjectsSwitchAndThenTheReceivers) {
    const auto knows_plan = [&](const Peer& peer) {
        settle();
        const bool rank = peer.client.get(dog, pet.rank).value() == 7;
        EXPECT_EQ(peer.client.get(dog, pet.plan).value(), rank ? "attack at dawn" : "");
        return rank;
    };
    const auto set_for_other = [&](std::optional<bool> visible) {
        server.set_visible_to(dog, pet.rank, other.player, visible).check();
        server.set_visible_to(dog, pet.plan, other.player, visible).check();
    };
    set_for_other(true);
    EXPECT_TRUE(knows_plan(other));
    EXPECT_FALSE(knows_plan(owner));
    server.set_visible(dog, pet.rank, true).check();
    server.set_visible(dog, pet.plan, true).check();
    set_for_other(false);
    EXPECT_FALSE(knows_plan(other));
    EXPECT_TRUE(knows_plan(owner));
    set_for_other(std::nullopt);
    EXPECT_TRUE(knows_plan(other));
    EXPECT_EQ(failure(server.set_visible(dog, pet.gold, true)), Errc::not_allowed);
}

TEST_F(Conditions, AnExceptionDoesNotPassToThePlayerThatReusesTheIndex) {
    server.set_visible_to(dog, pet.rank, other.player, true).check();
    drop(other);
    settle();
    const Peer& newcomer = join();
    ASSERT_EQ(newcomer.player.index, other.player.index);
    EXPECT_THAT(seen_by(newcomer), ElementsAre("noise", "birth", "aim"));
}

TEST_F(Conditions, AnInitialOnlyFieldComesWithEveryKeyframeAndNeverBetween) {
    server.set(dog, pet.birth, 8).check();
    server.set(dog, pet.mood, 1).check();
    settle();
    EXPECT_EQ(other.client.get(dog, pet.birth).value(), 7);
    for (const Dimension dimension : {1, 0}) {
        server.set_dimension(other.player, dimension).check();
        settle();
    }
    EXPECT_EQ(other.client.get(dog, pet.birth).value(), 8);
}

TEST_F(Conditions, AnOwnersOwnSkippedFieldIsNotEchoedButIsOverruled) {
    owner.client.set(dog, pet.lean, 0.5F).check();
    settle();
    EXPECT_EQ(other.client.get(dog, pet.lean).value(), 0.5F);
    EXPECT_EQ(owner.client.confirmed(dog, pet.lean).value(), 0.0F);
    server.set(dog, pet.lean, -1).check();
    settle();
    EXPECT_EQ(owner.client.get(dog, pet.lean).value(), -1.0F);
}

// Everything that a bystander is sent while the secrets are written `writes` times a tick.
std::vector<Packet> overheard(int writes, std::int64_t value) {
    Guild guild;
    const Peer& owner = guild.join();
    Peer& bystander = guild.join();
    const EntityId dog = guild.spawn_pet(&owner);
    const EntityId resting = guild.spawn_pet();
    bystander.set_weather({.loss = 0.3, .delay = milliseconds(200)});
    std::vector<Packet> packets;
    for (int tick = 0; tick < 200; ++tick) {
        Server& server = guild.server;
        if (tick % 50 < 10) server.set(dog, guild.pet.noise, tick % 50).check();
        for (int i = 0; i < writes; ++i) {
            for (const EntityId entity : {dog, resting}) {
                for (const auto field :
                     {guild.pet.gold, guild.pet.rank, guild.pet.secret, guild.pet.ammo}) {
                    server.set(entity, field, (value + tick) % 100).check();
                }
                server.set(entity, guild.pet.hunger, tick % 77).check();
                server
                    .set(entity, guild.pet.diary,
                         std::string(static_cast<std::size_t>(value + tick), 'x'))
                    .check();
                if (tick < 40) server.add_item(entity, guild.pet.stash, {value, 1, 0.0F}).value();
            }
        }
        guild.step();
        packets.insert(packets.end(), bystander.last_frame.begin(), bystander.last_frame.end());
    }
    EXPECT_EQ(bystander.client.get(dog, guild.pet.noise).value(), 9);
    return packets;
}

TEST(HiddenValues, DoNotChangeASingleByteThatAClientIsSent) {
    const std::vector<Packet> untouched = overheard(0, 0);
    EXPECT_TRUE(overheard(1, 3) == untouched);
    EXPECT_TRUE(overheard(1, 900) == untouched);
}

TEST(HiddenValues, LeaveNoTraceWhenAFieldIsShownAgainBeforeItsResetWasSent) {
    const auto bytes_after = [](bool written_while_hidden) {
        Guild guild;
        Server& server = guild.server;
        const Peer& peer = guild.join();
        const EntityId dog = guild.spawn_pet();
        server.set(dog, guild.pet.plan, "A").check();
        server.set_visible(dog, guild.pet.plan, true).check();
        guild.settle();
        server.set_link(peer.connection, {.reliable_bytes = 0});
        server.set_visible(dog, guild.pet.plan, false).check();
        for (const char* plan : {"B", "A"}) {
            if (written_while_hidden) server.set(dog, guild.pet.plan, plan).check();
            guild.step();
        }
        server.set_visible(dog, guild.pet.plan, true).check();
        server.set_link(peer.connection, {});
        guild.step();
        return peer.last_frame;
    };
    EXPECT_TRUE(bytes_after(true) == bytes_after(false));
}

}  // namespace
}  // namespace ambit::test
