#include "sync/town.hpp"

#include <algorithm>
#include <stdexcept>

#include "ambit/schema_builder.hpp"

namespace ambit::test {
namespace {

constexpr int handshake_ticks_max = 30;

Classes::Body body_of(const ReadyMade& made) { return {made.id(), made.pos, made.rot}; }

Classes::Body body_of(ClassBuilder plain, FieldOptions position) {
    const Classes::Body body{plain.id(), plain.position(position), plain.quaternion("rot")};
    plain.use_as_rotation(body.rot);
    return body;
}

template <class Event>
Event last_of(const std::vector<Event>& events, typename Event::Kind kind) {
    const auto found = std::ranges::find(events.rbegin(), events.rend(), kind, &Event::kind);
    if (found == events.rend()) throw std::runtime_error("no event of kind " + row(kind));
    return *found;
}

}  // namespace

Classes Classes::declare() {
    SchemaBuilder builder;
    const Body player = body_of(builder.add_player());
    ReadyMadeVehicle vehicle = builder.add_vehicle();
    const auto gear = vehicle.integer("gear", 0, 6, {.authority = Authority::client_owned});
    const auto fuel = vehicle.integer("fuel", 0, 100, {.condition = Condition::owner_only});
    const auto log = vehicle.string("log", 100'000);
    const Body ped = body_of(builder.add_ped());
    const Body object = body_of(builder.add_object());
    const Body marker = body_of(builder.add_virtual_entity());
    ReadyMade pickup = builder.add_virtual_entity("pickup");
    const auto amount = pickup.integer("amount", 0, 100);
    const Body tree = body_of(builder.add_class("tree").seats(2), {});
    const Body ghost = body_of(builder.add_class("ghost"), {.condition = Condition::owner_only});
    ReadyMadeVehicle van = builder.add_vehicle("van");
    const auto radio = van.integer(
        "radio", 0, 9, {.authority = Authority::client_owned, .condition = Condition::owner_only});
    const Body drone = body_of(builder.add_class("drone").ownership(Ownership::manual),
                               {.authority = Authority::client_owned,
                                .max_speed = 30,
                                .condition = Condition::skip_owner});
    ClassBuilder notice = builder.add_class("notice");
    notice.boolean("raining");
    return {builder.build().value(),
            player,
            body_of(vehicle),
            ped,
            object,
            marker,
            body_of(pickup),
            tree,
            ghost,
            body_of(van),
            drone,
            notice.id(),
            vehicle.velocity,
            gear,
            fuel,
            log,
            amount,
            radio};
}

Town::Town(ServerConfig config, std::uint64_t seed)
    : Classes(Classes::declare()), Testbed(schema, std::move(config), seed) {}

Peer& Town::join(Vec3 place) {
    Peer& peer = connect(schema);
    bool placed = false;
    for (int i = 0; i < handshake_ticks_max && !peer.client.contains(peer.player); ++i) {
        feed_server();
        if (peer.player && !std::exchange(placed, true)) teleport(peer.player, place);
        tick_server();
        run_clients();
    }
    EXPECT_TRUE(peer.client.contains(peer.player)) << "the player never streamed in";
    return peer;
}

EntityId Town::spawn(const Body& body, Vec3 place) {
    const EntityId entity = server.spawn(body.id).value();
    server.set(entity, body.pos, place).check();
    return entity;
}

Vec3 Town::place_of(EntityId entity) const {
    const ClassId class_id = server.class_of(entity).value();
    return server.get(entity, Field<Vec3>{{class_id, schema.info(class_id).position.value()}})
        .value();
}

void Town::reconfigure(const std::function<void(ServerConfig&)>& change) {
    ServerConfig config = server.config();
    change(config);
    server.reconfigure(config).check();
}

void Town::start_afresh() {
    settle();
    events.clear();
    for (Peer& peer : peers) peer.events.clear();
}

ServerEvent Town::last(Raised kind) const { return last_of(events, kind); }

ClientEvent last_heard(const Peer& peer, Heard kind) { return last_of(peer.events, kind); }

std::vector<Heard> story_of(const Peer& peer, EntityId entity) {
    std::vector<Heard> story;
    for (const ClientEvent& event : peer.events) {
        if (event.entity == entity && event.kind != Heard::field_change) {
            story.push_back(event.kind);
        }
    }
    return story;
}

std::size_t turn_of(const Peer& peer, Heard kind, EntityId entity) {
    for (std::size_t turn = 0; turn < peer.events.size(); ++turn) {
        if (peer.events[turn].kind == kind && peer.events[turn].entity == entity) return turn;
    }
    throw std::runtime_error("no event of kind " + row(kind, "about", entity));
}

Ids sorted(Ids ids) {
    std::ranges::sort(ids);
    return ids;
}

Data nested(std::size_t depth) {
    Data value = 1;
    for (std::size_t level = 0; level < depth; ++level) value = Data::list({value});
    return value;
}

testing::AssertionResult all_are(Errc code, const Failures& failures) {
    std::string wrong;
    for (std::size_t i = 0; i < failures.size(); ++i) {
        if (failures[i] == code) continue;
        wrong += row("call", i, "gave", failures[i] ? name_of(*failures[i]) : "success");
    }
    return wrong.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << wrong;
}

}  // namespace ambit::test
