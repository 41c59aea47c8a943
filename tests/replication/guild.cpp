#include "replication/guild.hpp"

namespace ambit::test {
namespace {

GuildGame::Member declare_member(ClassBuilder member) {
    const auto when = [](Condition condition) { return FieldOptions{.condition = condition}; };
    constexpr FieldOptions by_owner{.authority = Authority::client_owned};
    const auto loot =
        codec::record("loot", codec::unsigned_integer("item", 100'000),
                      codec::integer("count", 1, 99), codec::scalar("durability", 0, 1, 100));
    return {
        .id = member.id(),
        .pos = member.position({.authority = Authority::client_owned, .max_speed = speed_max}),
        .gold = member.integer("gold", 0, 1'000'000, when(Condition::owner_only)),
        .noise = member.integer("noise", 0, 100, when(Condition::skip_owner)),
        .birth = member.integer("birth", 0, 1'000'000, when(Condition::initial_only)),
        .aim = member.integer("aim", 0, 100, when(Condition::simulated_only)),
        .ammo = member.integer("ammo", 0, 100, when(Condition::autonomous_only)),
        .rank = member.integer("rank", 0, 1000, when(Condition::custom)),
        .secret = member.integer("secret", 0, 1000, when(Condition::never)),
        .mood = member.integer("mood", 0, 100, by_owner),
        .emote = member.integer("emote", 0, 9,
                                {.authority = Authority::client_owned, .cooldown_ms = 1000}),
        .hunger = member.scalar("hunger", 0, 100, 100, when(Condition::owner_only)),
        .lean = member.scalar(
            "lean", -1, 1, 100,
            {.authority = Authority::client_owned, .condition = Condition::skip_owner}),
        .diary = member.string("diary", 5000, when(Condition::owner_only)),
        .plan = member.string("plan", 5000, when(Condition::custom)),
        .target = member.reference("target", by_owner),
        .weapon =
            member.add(codec::record("weapon", codec::string("name", 16), codec::reference("maker"),
                                     codec::scalar("heat", 0, 1, 10)),
                       by_owner),
        .bag = member.collection("bag", loot, 10'000),
        .wishes = member.collection("wishes", loot, 3, by_owner),
        .stash = member.collection("stash", loot, 50, when(Condition::owner_only)),
        .letters = member.collection("letters", codec::string("letter", 3000), 8),
    };
}

}  // namespace

GuildGame GuildGame::declare() {
    SchemaBuilder builder;
    const Member player = declare_member(builder.add_class("player"));
    const Member pet = declare_member(builder.add_class("pet").ownership(Ownership::manual));
    return {builder.build().value(), player, pet};
}

Peer& Guild::join() {
    Peer& peer = connect(schema);
    EXPECT_TRUE(step_until([&] { return peer.client.contains(peer.player); }, 30));
    return peer;
}

EntityId Guild::spawn_pet(const Peer* owner, MatchId match) {
    const EntityId entity = server.spawn(pet.id, match).value();
    if (owner != nullptr) server.set_net_owner(entity, owner->player).check();
    return entity;
}

std::vector<Errc> Guild::refusals() const {
    std::vector<Errc> codes;
    for (const ServerEvent& event : events) {
        if (event.kind == ServerEvent::Kind::update_refused) codes.push_back(event.reason.code);
    }
    return codes;
}

}  // namespace ambit::test
