// Values and records: the three layers of change detection, and objects' lifetimes.
#include <cmath>
#include <memory>

#include "binding/bound_world.hpp"

namespace {

struct Point {
    double x = 0, y = 0, z = 0;
};

}  // namespace

template <>
struct ambit::Convert<Point> {
    static Vec3 to_value(const Point& p) { return {float(p.x), float(p.y), float(p.z)}; }
    static Point to_member(Vec3 v) { return {v.x, v.y, v.z}; }
};

namespace ambit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

enum class Stance : std::uint8_t { standing, prone };

struct Gun {
    bool zoomed = false;
    int ammo = 0;
    std::string label;
};

struct Ped {
    Point aim;
    Quat tilt;
    EntityId target;
    struct {
        float hunger = 0;
        std::uint64_t debt = 0;
    } needs;
    Stance stance = Stance::standing;
    std::int16_t lean = 0;
    std::string name;
    std::vector<std::uint8_t> badge;
    Gun gun;
    int score = 0;
    Replicated<int> health = 100;
    Replicated<std::string> motto;
};

struct PedFields : PedClass {
    ClassBuilder& c = ped_class;
    Field<Vec3> aim = c.vector3("aim", {-9, -9, -9}, {9, 9, 9}, 1, client_owned);
    Field<Quat> tilt = c.quaternion("tilt");
    Field<EntityId> target = c.reference("target");
    Field<float> hunger = c.scalar("hunger", 0, 1, 4);
    Field<std::int64_t> debt = c.integer("debt", -9, 9);
    Field<Stance> stance = c.enumeration<Stance>("stance", {"standing", "prone"});
    Field<std::int64_t> lean = c.integer("lean", -300, 300, client_owned);
    Field<std::string_view> name = c.string("name", 8);
    Field<Bytes> badge = c.bytes("badge", 8);
    Field<Record<bool, std::int64_t, std::string_view>> gun =
        c.add(codec::record("gun", codec::boolean("zoomed"), codec::unsigned_integer("ammo", 30),
                            codec::string("label", 8)),
              client_owned);
    Field<std::int64_t> score = c.unsigned_integer("score", 99, {.push_based = true});
    Field<std::int64_t> health = c.unsigned_integer("health", 100, {.push_based = true});
    Field<std::string_view> motto = c.string("motto", 20, client_owned);
};

struct Members : BoundWorld<PedFields> {
    Members() { peds.attach(server, entity, ped).check(); }

    Binding<Ped> bind(BindingOptions options = {}) {
        return Binding<Ped>::create(
                   server,
                   {{health, &Ped::health},
                    {aim, &Ped::aim},
                    {tilt, &Ped::tilt},
                    {target, &Ped::target},
                    {hunger, [](Ped& p) -> auto& { return p.needs.hunger; }},
                    {debt, [](Ped& p) -> auto& { return p.needs.debt; }},
                    {stance, &Ped::stance},
                    {lean, &Ped::lean},
                    {name, &Ped::name},
                    {badge, &Ped::badge},
                    {gun, &Ped::gun, as_record(&Gun::zoomed, &Gun::ammo, &Gun::label)},
                    {score, &Ped::score},
                    {motto, &Ped::motto}},
                   options)
            .value();
    }

    std::string refusal_of(const std::vector<Member<Ped>>& members) {
        auto binding = Binding<Ped>::create(server, members);
        if (!binding) return binding.error().message;
        Ped other;
        const Status attached = binding->attach(server, entity, other);
        binding->detach(entity);
        return attached ? "attached" : attached.error().message;
    }

    Ped ped;
    Binding<Ped> peds = bind();
};

TEST_F(Members, AttachingWritesTheObjectAtOnce) {
    EXPECT_EQ(server.get(entity, health).value(), 100);
    EXPECT_EQ(peds.find(entity), &ped);
}

TEST_F(Members, PlainMembersOfEveryKindReachTheClient) {
    ped.aim = {1, 2, 3};
    ped.tilt = {1, 0, 0, 0};
    ped.target = peer.player;
    ped.needs = {0.75F, 7};
    ped.stance = Stance::prone;
    ped.lean = -200;
    ped.name = "Ada";
    ped.badge = {1, 2};
    ped.gun = {true, 12, "old"};
    EXPECT_THAT(failures(), IsEmpty());
    EXPECT_EQ(client.get(entity, aim).value(), (Vec3{1, 2, 3}));
    EXPECT_NEAR(client.get(entity, tilt).value().x, 1, 0.01);
    EXPECT_EQ(client.get(entity, target).value(), peer.player);
    EXPECT_EQ(client.get(entity, hunger).value(), 0.75F);
    EXPECT_EQ(client.get(entity, debt).value(), 7);
    EXPECT_EQ(client.get(entity, stance).value(), Stance::prone);
    EXPECT_EQ(client.get(entity, lean).value(), -200);
    EXPECT_EQ(client.get(entity, name).value(), "Ada");
    EXPECT_THAT(client.get(entity, badge).value(), ElementsAre(1, 2));
    EXPECT_EQ(client.get(entity, gun).value(), std::tuple(true, 12, "old"));

    ped.name[2] = 'e';
    ped.gun.label = "new";
    bed.step(5);
    EXPECT_EQ(client.get(entity, name).value(), "Ade");
    EXPECT_EQ(std::get<2>(client.get(entity, gun).value()), "new");
}

TEST_F(Members, OnlyChangedMembersAreWritten) {
    server.set(entity, debt, 5).check();
    ped.needs.hunger = 1;
    bed.step();
    EXPECT_EQ(server.get(entity, hunger).value(), 1);
    EXPECT_EQ(server.get(entity, debt).value(), 5);
}

TEST_F(Members, EveryWriteToAReplicatedMemberMarksIt) {
    ped.health = 50;
    bed.step();
    EXPECT_EQ(server.get(entity, health).value(), 50);
    ped.health -= 8;
    ped.motto.modify([](std::string& text) { text += "onward"; });
    bed.step();
    EXPECT_EQ(server.get(entity, health).value(), 42);
    EXPECT_EQ(server.get(entity, motto).value(), "onward");
}

TEST_F(Members, APushFieldIsNotComparedUntilItIsMarked) {
    peds = bind({.audit = false});
    peds.attach(server, entity, ped).check();
    ped.score = 3;
    bed.step();
    EXPECT_EQ(server.get(entity, score).value(), 0);
    peds.mark_dirty(entity, score).check();
    bed.step();
    EXPECT_EQ(server.get(entity, score).value(), 3);
    EXPECT_EQ(peds.mark_dirty(peer.player, score).error().code, Errc::unknown_entity);
    EXPECT_EQ(peds.mark_dirty(entity, FieldId{ped_class.id(), 999}).error().code,
              Errc::unknown_field);
}

TEST_F(Members, TheAuditNamesAnUnmarkedChange) {
    ped.score = 3;
    EXPECT_DEATH(bed.step(), "class \"ped\", field \"score\" of entity " +
                                 std::to_string(entity.index) + " .*without being marked");
}

TEST_F(Members, ARefusedValueIsReportedOnce) {
    ped.needs.hunger = 0.5F;
    bed.step();
    ped.needs = {std::nanf(""), UINT64_MAX};
    ped.name = "far too long";
    ped.health = 101;
    EXPECT_THAT(failures(), testing::UnorderedElementsAre(HasSubstr("hunger"), HasSubstr("debt"),
                                                          HasSubstr("name"), HasSubstr("health")));
    EXPECT_EQ(server.get(entity, hunger).value(), 0.5F);
    ped.health = 101;
    ped.needs.hunger = 0.25F;
    EXPECT_THAT(failures(), IsEmpty());
    EXPECT_EQ(server.get(entity, hunger).value(), 0.25F);
}

TEST_F(Members, AnOwnersWritesAreCopiedBackAndNeverOverruled) {
    peer.set_weather({.delay = bed.duration_of(3)});
    for (int step = 1; step <= 20; ++step) {
        client.set(entity, lean, step).check();
        client.set(entity, aim, Vec3{1, 1, float(step % 9)}).check();
        client.set(entity, motto, std::to_string(step)).check();
        client.set(entity, gun, {true, step, "mine"}).check();
        bed.step();
    }
    bed.step(20);
    EXPECT_EQ(ped.lean, 20);
    EXPECT_EQ(ped.aim.z, 2);
    EXPECT_EQ(ped.motto.get(), "20");
    EXPECT_EQ(ped.gun.ammo, 20);
    EXPECT_EQ(ped.gun.label, "mine");
    EXPECT_EQ(server.stats().updates_stale, 0U);
}

TEST_F(Members, TheGamesUnsentChangeOutlivesAnOwnersWrite) {
    client.set(entity, lean, 5).check();
    bed.step();
    ASSERT_EQ(server.stats().updates_accepted, 0U);
    ped.lean = -7;
    bed.step(10);
    EXPECT_EQ(server.stats().updates_accepted, 1U);
    EXPECT_EQ(ped.lean, -7);
    EXPECT_EQ(client.get(entity, lean).value(), -7);
}

TEST_F(Members, ACopyIsNotAttachedAndAssigningItBackMarks) {
    Ped copy = ped;
    copy.health = 1;
    bed.step();
    EXPECT_EQ(server.get(entity, health).value(), 100);
    ped = copy;
    bed.step();
    EXPECT_EQ(server.get(entity, health).value(), 1);
}

TEST_F(Members, AMovedObjectIsAttachedAgainWithoutLoss) {
    std::vector<Ped> crowd(1);
    peds.attach(server, entity, crowd[0]).check();
    crowd[0].motto = "pending";
    crowd.resize(100);
    EXPECT_EQ(peds.find(entity), nullptr);
    peds.attach(server, entity, crowd[0]).check();
    EXPECT_THAT(failures(), IsEmpty());
    EXPECT_EQ(server.get(entity, motto).value(), "pending");
}

TEST_F(Members, AnObjectDestroyedWhileAttachedIsReportedOnce) {
    auto doomed = std::make_unique<Ped>();
    peds.attach(server, entity, *doomed).check();
    doomed->health = 1;
    doomed.reset();
    EXPECT_THAT(failures(), ElementsAre(HasSubstr("was destroyed while attached")));
    EXPECT_EQ(server.get(entity, health).value(), 100);
}

TEST_F(Members, ADestroyedEntityDetachesAndItsSlotServesAnother) {
    ped.health = 9;
    server.destroy(entity).check();
    EXPECT_EQ(peds.find(entity), nullptr);
    const EntityId next = server.spawn(ped_class.id()).value();
    Ped successor;
    peds.attach(server, next, successor).check();
    ped.health = 8;
    successor.health = 7;
    EXPECT_THAT(failures(), IsEmpty());
    EXPECT_EQ(server.get(next, health).value(), 7);
    EXPECT_EQ(peds.find(entity), nullptr);
}

TEST_F(Members, ObjectsOutliveTheirBinding) {
    {
        const Binding<Ped> ended = std::move(peds);
    }
    ped.health = 1;
    ped.lean = 1;
    bed.step();
    EXPECT_EQ(server.get(entity, health).value(), 100);
    EXPECT_EQ(server.get(entity, lean).value(), 0);
}

TEST_F(Members, AttachingRefusesWhatCannotWork) {
    const EntityId other = server.spawn(ped_class.id()).value();
    EXPECT_THAT(peds.attach(server, other, ped).error().message, HasSubstr("already attached"));
    EXPECT_THAT(peds.attach(server, peer.player, ped).error().message,
                HasSubstr("is of class \"player\""));
    EXPECT_EQ(peds.attach(server, {}, ped).error().code, Errc::unknown_entity);
}

TEST_F(Members, ABadBindingIsRefusedByName) {
    static int elsewhere = 0;
    const Field<Vec3> pos = server.schema().field<Vec3>("player", "pos").value();
    EXPECT_THAT(refusal_of({}), HasSubstr("at least one member"));
    EXPECT_THAT(refusal_of({{score, &Ped::score}, {score, &Ped::lean}}),
                HasSubstr("\"score\": it is bound twice"));
    EXPECT_THAT(refusal_of({{score, &Ped::score}, {pos, &Ped::aim}}),
                HasSubstr("not of the same class"));
    EXPECT_THAT(refusal_of({{lean, &Ped::stance}}), HasSubstr("cannot hold -300"));
    EXPECT_THAT(refusal_of({{Field<std::int64_t>{FieldId(name)}, &Ped::score}}),
                HasSubstr("its type is string"));
    EXPECT_THAT(refusal_of({{Field<std::int64_t>{{ClassId{9}, 0}}, &Ped::score}}),
                HasSubstr("another schema"));
    EXPECT_THAT(refusal_of({{score, [](Ped&) -> int& { return elsewhere; }}}),
                HasSubstr("inside the object"));
    EXPECT_THAT(refusal_of({{score, &Ped::health}, {health, &Ped::health}}),
                HasSubstr("another field too"));
}

}  // namespace
}  // namespace ambit::test
