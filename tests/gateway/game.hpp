// The classes that the gateway's tests play with.
#pragma once

#include "ambit/schema_builder.hpp"

namespace ambit::test {

/// A count, a label and a player.
using Slot = Record<std::int64_t, std::string_view, EntityId>;

struct Game {
    static constexpr FieldOptions owned{.authority = Authority::client_owned};
    static constexpr ClassId player{0}, crate{1};
    static constexpr Vec3 low{-2000, -2000, -8}, high{2000, 2000, 8};

    Game() : schema(declare()) {}

    Field<Vec3> pos;
    Field<float> yaw;
    Field<std::string_view> name, motto;
    Field<std::int64_t> health, gold, mood;
    Field<EntityId> target;
    Field<Collection<Slot>> bag;

    Field<Vec3> place;
    Field<Quat> turn;
    Field<std::int64_t> serial, paint, wide, shine, proxy, pilot, trap;
    Field<std::string_view> note;
    Field<Collection<std::int64_t>> loot, ledger;
    Field<Slot> tag;
    Field<Bytes> blob;

    Schema schema;

private:
    Schema declare() {
        SchemaBuilder builder;
        const auto slot = [](const char* slot_name) {
            return codec::record(slot_name, codec::unsigned_integer("count", 99),
                                 codec::string("label", 8), codec::reference("maker"));
        };
        ClassBuilder p = builder.add_class("player");
        p.layout_version(3).min_layout_version(2);
        pos =
            p.vector3("pos", low, high, 4, {.authority = Authority::client_owned, .max_speed = 60});
        p.use_as_position(pos);
        yaw = p.angle("yaw", 8, owned);
        name = p.string("name", 16, owned);
        motto = p.string("motto", 100'000, owned);
        health = p.unsigned_integer("health", 100);
        gold = p.unsigned_integer("gold", 1000, {.condition = Condition::owner_only});
        target = p.reference("target", owned);
        bag = p.collection("bag", slot("slot"), 6, owned);
        mood = p.unsigned_integer("mood", 5,
                                  {.authority = Authority::client_owned, .since_version = 3});

        ClassBuilder c = builder.add_class("crate");
        c.ownership(Ownership::manual).layout_version(2).min_layout_version(1);
        place = c.vector3("place", low, high, 4);
        c.use_as_position(place);
        turn = c.quaternion("turn");
        serial = c.unsigned_integer("serial", 1'000'000, {.condition = Condition::initial_only});
        paint = c.unsigned_integer("paint", 255, owned);
        wide = c.integer("wide", INT64_MIN, INT64_MAX);
        shine = c.integer("shine", -50, 50, {.condition = Condition::skip_owner});
        proxy = c.unsigned_integer("proxy", 50, {.condition = Condition::simulated_only});
        pilot = c.unsigned_integer("pilot", 50, {.condition = Condition::autonomous_only});
        trap = c.unsigned_integer("trap", 50, {.condition = Condition::never});
        note = c.string("note", 200, {.condition = Condition::custom});
        loot = c.collection("loot", codec::unsigned_integer("item", 50), 100,
                            {.condition = Condition::custom});
        ledger = c.collection("ledger", codec::unsigned_integer("line", 50), items_max);
        tag = c.add(slot("tag"));
        blob = c.bytes("blob", 50'000, {.since_version = 2});
        return builder.build().value();
    }
};

}  // namespace ambit::test
