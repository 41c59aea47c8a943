// Entities that come, go and move, whoever moves them.
#include "ambit/binding.hpp"
#include "cases.hpp"

namespace ambit::width {
namespace {

bool all_show(const Rig& rig, std::span<const EntityId> entities, Field<Vec3> position,
              std::int64_t round) {
    return everywhere(rig, entities.size(), [&](const Client& client, std::size_t i) {
        return is_at(client.get(entities[i], position), lifted(Rig::room_spot(i), round));
    });
}

void destroy_all(Rig& rig, std::span<const EntityId> entities) {
    for (const EntityId entity : entities) rig.server.destroy(entity).check();
}

void spawn(Rig& rig) {
    rig.open_room();
    while (rig.next_round()) {
        std::vector<EntityId> props;
        rig.serve([&] { props = rig.spawn(rig.fields.prop, rig.size); });
        rig.finish(rig.size, [&] { return all_show(rig, props, rig.fields.prop, 0); });
        destroy_all(rig, props);
        rig.settle();
    }
}

void destroy(Rig& rig) {
    rig.open_room();
    while (rig.next_round()) {
        const std::vector<EntityId> props = rig.spawn(rig.fields.prop, rig.size);
        rig.settle([&] { return rig.all_see(room_players + rig.size); });
        rig.settle();
        rig.serve([&] { destroy_all(rig, props); });
        rig.finish(rig.size, [&] { return rig.all_see(room_players); });
    }
}

void move(Rig& rig) {
    const std::vector<EntityId> props = rig.spawn(rig.fields.prop, rig.size);
    rig.open_room();
    while (rig.next_round()) {
        rig.serve([&] { lift(rig, props, rig.round); });
        rig.finish(rig.size, [&] { return all_show(rig, props, rig.fields.prop, rig.round); });
    }
}

void teleport(Rig& rig) {
    const std::vector<EntityId> props = rig.spawn(rig.fields.prop, rig.size);
    rig.open_room();
    while (rig.next_round()) {
        rig.serve([&] {
            for (std::size_t i = 0; i < rig.size; ++i)
                rig.server.teleport(props[i], lifted(Rig::room_spot(i), rig.round)).check();
        });
        rig.finish(rig.size, [&] { return all_show(rig, props, rig.fields.prop, rig.round); });
    }
}

/// The first `moving` of the bound structs change in each round.
void compare_shadows(Rig& rig, std::size_t moving) {
    struct Prop {
        Vec3 position;
        float yaw = 0;
        std::uint8_t health = 100;
        std::string name = "a prop";
    };
    const Schema& schema = rig.server.schema();
    std::vector<Prop> structs(rig.size);
    auto binding =
        *Binding<Prop>::create(rig.server,
                               {{rig.fields.prop, &Prop::position},
                                {*schema.field<float>("prop", "yaw"), &Prop::yaw},
                                {*schema.field<std::int64_t>("prop", "health"), &Prop::health},
                                {*schema.field<std::string_view>("prop", "name"), &Prop::name}},
                               {.audit = false});
    const std::vector<EntityId> props = rig.spawn(rig.fields.prop, rig.size);
    for (std::size_t i = 0; i < rig.size; ++i) {
        structs[i].position = Rig::room_spot(i);
        binding.attach(rig.server, props[i], structs[i]).check();
    }
    rig.open_room();
    while (rig.next_round()) {
        for (std::size_t i = 0; i < moving; ++i)
            structs[i].position = lifted(Rig::room_spot(i), rig.round);
        rig.finish(rig.size, [&] {
            return all_show(rig, std::span(props).first(moving), rig.fields.prop, rig.round);
        });
    }
}

void upload(Rig& rig) {
    rig.open_room();
    const std::vector<EntityId> cars = hand_out_cars(rig);
    rig.settle([&] { return rig.all_see(room_players + rig.size); });
    while (rig.next_round()) {
        rig.play([&] {
            for (std::size_t i = 0; i < rig.size; ++i) {
                rig.client(i)
                    .set(cars[i], rig.fields.car, lifted(Rig::room_spot(i), rig.round))
                    .check();
            }
        });
        rig.finish(rig.size, [&] { return all_show(rig, cars, rig.fields.car, rig.round); });
        rig.settle();
    }
}

void create_virtual(Rig& rig) {
    rig.open_room();
    while (rig.next_round()) {
        const GroupId group = *rig.server.create_group();
        rig.serve([&] {
            for (std::size_t i = 0; i < rig.size; ++i)
                rig.server.create_virtual_entity(group, Rig::room_spot(i)).value();
        });
        const std::size_t shown = std::min<std::size_t>(rig.size, Group().max_entities_in_stream);
        rig.finish(rig.size, [&] { return rig.all_see(room_players + shown); });
        rig.server.destroy_group(group).check();
        rig.settle();
    }
}

}  // namespace

std::vector<Case> entity_cases() {
    return {
        {"spawn", spawn, "entity"},
        {"destroy", destroy, "entity"},
        {"move", move, "entity"},
        {"teleport", teleport, "entity"},
        {"shadow", [](Rig& rig) { compare_shadows(rig, rig.size); }, "entity"},
        {"shadow-still", [](Rig& rig) { compare_shadows(rig, 1); }, "entity", 0},
        {"upload", upload, "entity"},
        {"virtual-create", create_virtual, "entity", 0},
    };
}

}  // namespace ambit::width
