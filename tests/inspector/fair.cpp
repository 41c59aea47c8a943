#include "inspector/fair.hpp"

namespace ambit::test {

Stalls::Stalls(std::uint32_t version) : schema(declare(version)) {}

Schema Stalls::declare(std::uint32_t version) {
    SchemaBuilder builder;
    player = builder.add_player().id();
    ReadyMadeVehicle carts = builder.add_vehicle("cart");
    cart = carts.ownership(Ownership::manual).id();
    ClassBuilder crates = builder.add_class("crate");
    crate = crates.ownership(Ownership::manual).layout_version(version).min_layout_version(1).id();
    crates.position();
    mood = crates.enumeration("mood", {"calm", "cross", "glad", "sad"});
    secret = crates.scalar("secret", 0, 100, 10, {.condition = Condition::owner_only});
    story = crates.string("story", 100'000);
    contents = crates.collection(
        "contents", codec::record("", codec::integer("count", 0, 9), codec::string("label", 20)),
        100);
    if (version >= 2) weight = crates.scalar("weight", 0, 100, 10, {.since_version = 2});
    coin = builder.add_virtual_entity("coin").id();
    ClassBuilder notices = builder.add_class("notice \"a\\b\"");
    notices.boolean("raining");
    notice = notices.id();
    return builder.build().value();
}

Fair::Fair(ServerConfig config, std::uint64_t seed) : Testbed(schema, std::move(config), seed) {}

Peer& Fair::join(Vec3 place, std::uint32_t version) {
    Peer& peer = connect(version == 2 ? schema : Stalls(version).schema);
    EXPECT_TRUE(step_until([&] { return static_cast<bool>(peer.player); }, 10));
    server.teleport(peer.player, place).check();
    return peer;
}

EntityId Fair::spawn(ClassId class_id, Vec3 place) {
    const EntityId entity = server.spawn(class_id).value();
    if (class_id != notice) move(entity, place);
    return entity;
}

void Fair::move(EntityId entity, Vec3 place) {
    server.set(entity, Field<Vec3>{{server.class_of(entity).value(), 0}}, place).check();
}

Vec3 Fair::place_of(EntityId entity) const {
    return server.get(entity, Field<Vec3>{{server.class_of(entity).value(), 0}}).value();
}

}  // namespace ambit::test
