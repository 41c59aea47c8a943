// A small game that uses the whole property layer.
#pragma once

#include "replication/scene.hpp"

namespace ambit::test {

using Loot = Record<std::int64_t, std::int64_t, float>;
using Text = std::string_view;

struct GuildGame {
    /// The same fields for a player and for a pet, which a player can be given.
    struct Member {
        ClassId id;
        Field<Vec3> pos;
        Field<std::int64_t> gold, noise, birth, aim, ammo, rank, secret, mood, emote;
        Field<float> hunger, lean;
        Field<Text> diary, plan;
        Field<EntityId> target;
        Field<Record<Text, EntityId, float>> weapon;
        Field<Collection<Loot>> bag, wishes, stash;
        Field<Collection<Text>> letters;
    };

    static GuildGame declare();

    Schema schema;
    Member player, pet;
};

class Guild : public testing::Test, public GuildGame, public Testbed {
public:
    Guild() : GuildGame(declare()), Testbed(schema, {}) {}
    void TestBody() override {}

    Peer& join();
    EntityId spawn_pet(const Peer* owner = nullptr, MatchId match = {});
    void settle() { step(12); }
    /// The codes of the refusals so far.
    std::vector<Errc> refusals() const;
};

}  // namespace ambit::test
