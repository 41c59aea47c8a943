#include "replication/scene.hpp"

#include <algorithm>

namespace ambit::test {
namespace {

constexpr int handshake_ticks_max = 30;

Game::Movable declare_movable(ClassBuilder movable) {
    constexpr FieldOptions by_owner{.authority = Authority::client_owned};
    return {movable.id(),
            movable.position({.authority = Authority::client_owned, .max_speed = speed_max}),
            movable.angle("yaw", 10, by_owner), movable.string("note", 2000, by_owner),
            movable.integer("health", 0, 100)};
}

Game::Crate declare_crate(ClassBuilder crate) {
    return {crate.id(),
            crate.position(),
            crate.angle("yaw", 12),
            crate.quaternion("tilt", 15),
            crate.integer("health", 0, 100),
            crate.string("label", 32),
            crate.string("story", field_bytes_max)};
}

}  // namespace

Game Game::declare() {
    SchemaBuilder builder;
    const Movable player = declare_movable(builder.add_class("player"));
    const Movable cart = declare_movable(builder.add_class("cart").ownership(Ownership::manual));
    const Crate crate = declare_crate(builder.add_class("crate"));
    ClassBuilder notice = builder.add_class("notice");
    notice.boolean("raining");
    return {builder.build().value(), player, cart, crate, notice.id()};
}

Scene::Scene(ServerConfig config, std::uint64_t seed)
    : Game(Game::declare()), Testbed(schema, std::move(config), seed) {}

Peer& Scene::join(Vec3 place, ClientConfig config) {
    Peer& peer = connect(schema, std::move(config));
    bool placed = false;
    for (int i = 0; i < handshake_ticks_max && !peer.client.contains(peer.player); ++i) {
        feed_server();
        if (peer.player && !std::exchange(placed, true))
            server.teleport(peer.player, place).check();
        tick_server();
        run_clients();
    }
    EXPECT_TRUE(peer.client.contains(peer.player)) << "the player never streamed in";
    return peer;
}

EntityId Scene::spawn_crate(Vec3 place) {
    const EntityId entity = server.spawn(crate.id).value();
    move(entity, place);
    return entity;
}

EntityId Scene::spawn_cart(Vec3 place, const Peer& owner) {
    const EntityId entity = server.spawn(cart.id).value();
    move(entity, place);
    server.set_net_owner(entity, owner.player).check();
    return entity;
}

void Scene::move(EntityId entity, Vec3 place) {
    const ClassId class_id = server.class_of(entity).value();
    server.set_value(entity, {class_id, schema.info(class_id).position.value()}, place).check();
}

std::optional<Error> Scene::refusal_of(Schema client_schema) {
    const Peer& peer = connect(std::move(client_schema));
    step(handshake_ticks_max);
    if (peer.client.state() != ClientState::closed) return std::nullopt;
    return peer.client.close_reason();
}

std::size_t Scene::count(ServerEvent::Kind kind) const {
    return static_cast<std::size_t>(std::ranges::count(events, kind, &ServerEvent::kind));
}

std::optional<StreamOutReason> stream_out_reason(const Peer& peer, EntityId entity) {
    std::optional<StreamOutReason> reason;
    for (const ClientEvent& event : peer.events) {
        if (event.kind == Event::stream_out && event.entity == entity) reason = event.reason;
    }
    return reason;
}

}  // namespace ambit::test
