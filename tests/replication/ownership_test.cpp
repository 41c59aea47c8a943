// Only an entity's owner writes to it, only within its epoch, and only so fast.
#include "replication/scene.hpp"

namespace ambit::test {
namespace {

class Owning : public testing::Test, public Scene {
protected:
    Owning() {
        settle();
        owner.events.clear();
    }
    float cart_x(const Peer& peer) const { return peer.client.get(wagon, cart.pos).value().x; }
    void drive(Peer& peer, float x) { peer.client.set(wagon, cart.pos, Vec3{x, 0, 0}).check(); }

    Peer& owner = join();
    Peer& other = join();
    EntityId wagon = spawn_cart({}, owner);
};

TEST_F(Owning, AWriteShowsAtOnceAndReachesOthersDespiteLoss) {
    const std::string note(2000, 'n');
    owner.up.weather.loss = 1;
    drive(owner, 0.5F);
    owner.client.set(wagon, cart.note, note).check();
    step(5);
    EXPECT_EQ(cart_x(owner), 0.5F);
    EXPECT_EQ(owner.client.confirmed(wagon, cart.pos).value().x, 0);
    owner.up.weather.loss = 0;
    settle();
    EXPECT_EQ(cart_x(other), 0.5F);
    EXPECT_EQ(other.client.get(wagon, cart.note).value(), note);
    EXPECT_EQ(other.client.net_owner(wagon).value(), owner.player);
}

TEST_F(Owning, AClientIsToldWhatItMayNotWrite) {
    EXPECT_EQ(failure(other.client.set(wagon, cart.yaw, 1)), Errc::not_owner);
    EXPECT_EQ(failure(other.client.set(owner.player, player.yaw, 1)), Errc::not_owner);
    EXPECT_EQ(failure(owner.client.set(wagon, cart.health, 1)), Errc::server_only);
    EXPECT_EQ(failure(owner.client.set(wagon, cart.pos, Vec3{2e5, 0, 0})), Errc::out_of_range);
    EXPECT_EQ(failure(owner.client.set(wagon, cart.note, "\xff")), Errc::bad_text);
}

TEST_F(Owning, OnlyAManualClassCanBeGivenAndOnlyToAPlayer) {
    EXPECT_EQ(failure(server.set_net_owner(spawn_crate({}), owner.player)), Errc::not_allowed);
    EXPECT_EQ(failure(server.set_net_owner(other.player, owner.player)), Errc::not_allowed);
    EXPECT_FALSE(server.set_net_owner(wagon, spawn_crate({})));
    EXPECT_EQ(server.net_owner(wagon).value(), owner.player);
}

TEST_F(Owning, TheOldOwnersLateUpdatesAreDropped) {
    owner.up.weather.delay = milliseconds(150);
    drive(owner, 0.5F);
    step();
    server.set_net_owner(wagon, other.player).check();
    settle();
    EXPECT_EQ(server.get(wagon, cart.pos).value().x, 0);
    EXPECT_EQ(cart_x(owner), 0);
    EXPECT_GT(server.stats().updates_stale, 0U);
    EXPECT_EQ(owner.count(Event::owner_change, wagon), 1U);
    EXPECT_EQ(other.count(Event::owner_change, wagon), 1U);
    EXPECT_TRUE(other.client.owns(wagon));
}

TEST_F(Owning, AnOwnerWhoGetsItBackStartsFromTheServersState) {
    owner.down.weather.loss = owner.up.weather.loss = 1;
    drive(owner, 0.5F);
    server.set_net_owner(wagon, other.player).check();
    settle();
    drive(other, -0.5F);
    settle();
    server.set_net_owner(wagon, owner.player).check();
    owner.set_weather({});
    settle();
    EXPECT_EQ(server.get(wagon, cart.pos).value().x, -0.5F);
    EXPECT_EQ(cart_x(owner), -0.5F);
}

TEST_F(Owning, AServerWriteOverrulesUpdatesInFlight) {
    owner.up.weather.delay = milliseconds(150);
    drive(owner, 0.5F);
    step();
    move(wagon, {200, 0, 0});
    settle();
    EXPECT_EQ(cart_x(owner), 200);
    EXPECT_EQ(owner.count(Event::corrected, wagon), 1U);
    drive(owner, 200.5F);
    settle();
    EXPECT_EQ(cart_x(other), 200.5F);
    EXPECT_EQ(server.stats().updates_refused, 0U);
}

TEST_F(Owning, AServerWriteToItsOwnFieldLeavesTheOwnerAlone) {
    owner.up.weather.delay = milliseconds(150);
    drive(owner, 0.5F);
    step();
    server.set(wagon, cart.health, 9).check();
    settle();
    EXPECT_EQ(cart_x(other), 0.5F);
    EXPECT_EQ(owner.count(Event::corrected, wagon), 0U);
}

TEST_F(Owning, ALeapIsRefusedWholeReportedAndCorrected) {
    drive(owner, 5000);
    owner.client.set(wagon, cart.yaw, 1).check();
    settle();
    ASSERT_EQ(count(ServerEvent::Kind::update_refused), 1U);
    EXPECT_EQ(events.back().reason.code, Errc::too_fast);
    EXPECT_EQ(events.back().player, owner.player);
    EXPECT_EQ(events.back().entity, wagon);
    EXPECT_EQ(server.stats(owner.player).value().updates_refused, 1U);
    EXPECT_EQ(owner.count(Event::corrected, wagon), 1U);
    EXPECT_EQ(cart_x(owner), 0);
    EXPECT_EQ(other.count(Event::field_change, wagon), 0U);
}

TEST_F(Owning, ASteadyCheatGainsNoMoreThanASecondOrTwo) {
    for (int i = 0; i < 600; ++i) {
        drive(owner, cart_x(owner) + 1.5F * speed_max / 30);
        step();
    }
    EXPECT_LE(server.get(wagon, cart.pos).value().x, speed_max * 22);
    EXPECT_GT(server.stats().updates_refused, 0U);
}

TEST_F(Owning, FullSpeedThroughLossJitterAndABlackoutIsNeverRefused) {
    owner.set_weather({0.3, 0.2, milliseconds(100), milliseconds(200)});
    for (int i = 1; i <= 600; ++i) {
        if (i == 200) owner.up.blackout_until = now() + std::chrono::seconds(5);
        drive(owner, static_cast<float>(i) * speed_max / 30);
        step();
    }
    step(60);
    EXPECT_EQ(server.stats().updates_refused, 0U);
    EXPECT_EQ(server.get(wagon, cart.pos).value().x, speed_max * 20);
}

TEST_F(Owning, AnOwnerOfTwoHundredMovingEntitiesIsNeverRefused) {
    std::vector<EntityId> fleet(200);
    for (EntityId& entity : fleet) entity = spawn_cart({}, owner);
    settle();
    for (int i = 1; i <= 150; ++i) {
        const Vec3 place{static_cast<float>(i) / 2, static_cast<float>(i) / 4, 0};
        for (const EntityId entity : fleet) {
            owner.client.set(entity, cart.pos, place).check();
            owner.client.set(entity, cart.yaw, place.x).check();
        }
        step();
        for (const EntityId entity : fleet) {
            ASSERT_GE(other.client.get(entity, cart.pos).value().x, place.x - 1) << i;
        }
    }
    EXPECT_EQ(server.stats().updates_refused, 0U);
}

TEST_F(Owning, ADisconnectGivesEverythingUp) {
    drop(owner);
    EXPECT_EQ(server.net_owner(wagon).value(), EntityId{});
    settle();
    EXPECT_EQ(other.client.net_owner(wagon).value(), EntityId{});
}

}  // namespace
}  // namespace ambit::test
