// Clients that speak bunches.
#include "cases.hpp"

namespace ambit::width {
namespace {

/// Counts the positions that arrive at the height of `round`, and the items that hold it.
class Arrivals {
public:
    Arrivals(Rig& rig, const std::int64_t& round) {
        rig.on_bunch = [this, &round](Guest& /*guest*/, const bunch::Bunch& bunch) {
            for (const bunch::Change& change : bunch.changes) take(change, round);
        };
    }
    /// Whether this many have come, and if so it starts again.
    bool are(std::size_t count) { return count_ == count && std::exchange(count_, 0) == count; }

private:
    void take(const bunch::Change& change, std::int64_t round) {
        if (const auto* at = std::get_if<Vec3>(&change.value); at != nullptr && change.field == 0)
            count_ += std::abs(at->z - lifted({}, round).z) < 0.01F ? 1 : 0;
        if (const auto* items = std::get_if<bunch::CollectionDelta>(&change.value)) {
            for (const bunch::Entry& entry : items->changed)
                count_ += entry.value == bunch::Item(round) ? 1 : 0;
        }
    }

    std::size_t count_ = 0;
};

constexpr std::int64_t on_the_ground = 0;

void bunches_spawn(Rig& rig) {
    rig.open_room();
    Arrivals arrivals(rig, on_the_ground);
    while (rig.next_round()) {
        std::vector<EntityId> props;
        rig.serve([&] { props = rig.spawn(rig.fields.prop, rig.size); });
        rig.finish(rig.size, [&] { return arrivals.are(rig.size * room_players); });
        for (const EntityId prop : props) rig.server.destroy(prop).check();
        rig.settle();
    }
}

void bunches_move(Rig& rig) {
    const std::vector<EntityId> props = rig.spawn(rig.fields.prop, rig.size);
    rig.open_room();
    Arrivals arrivals(rig, rig.round);
    while (rig.next_round()) {
        rig.serve([&] { lift(rig, props, rig.round); });
        rig.finish(rig.size, [&] { return arrivals.are(rig.size * room_players); });
    }
}

void bunches_items(Rig& rig) {
    const EntityId chest = rig.spawn(rig.fields.chest, 1).front();
    const std::vector<ItemId> items = fill_chest(rig, chest, rig.size);
    rig.open_room();
    Arrivals arrivals(rig, rig.round);
    while (rig.next_round()) {
        rig.serve([&] {
            for (const ItemId item : items)
                rig.server.set_item(chest, rig.fields.items, item, rig.round).check();
        });
        rig.finish(rig.size, [&] { return arrivals.are(rig.size * room_players); });
    }
}

void bunches_upload(Rig& rig) {
    rig.open_room();
    hand_out_cars(rig);
    // A bunch names no owner, so a car is known by where it stands.
    std::vector<std::uint32_t> objects(rig.size);
    rig.on_bunch = [&](Guest& /*guest*/, const bunch::Bunch& bunch) {
        const Vec3 at = std::get<Vec3>(bunch.changes.at(0).value);
        objects.at(static_cast<std::size_t>(std::lround(at.x + 100 * at.y))) =
            bunch.header.object_id;
    };
    rig.settle();
    Arrivals arrivals(rig, rig.round);
    while (rig.next_round()) {
        rig.play([&] {
            for (std::size_t i = 0; i < rig.size; ++i) {
                rig.bunch_client(i).propose(objects[i], rig.fields.car,
                                            lifted(Rig::room_spot(i), rig.round), rig.round == 1);
            }
        });
        rig.finish(rig.size, [&] { return arrivals.are(rig.size * (room_players - 1)); });
    }
}

void bunches_join(Rig& rig) {
    rig.build_town();
    Arrivals arrivals(rig, on_the_ground);
    while (rig.next_round()) {
        rig.invite_town();
        rig.finish(rig.size, [&] { return arrivals.are(rig.size * block_entities); });
        rig.hang_up(Errc::closed);
        rig.guests.clear();
        rig.settle();
    }
}

void bunches_town(Rig& rig) {
    const std::vector<EntityId> props = rig.open_town();
    Arrivals arrivals(rig, rig.round);
    while (rig.next_round()) {
        rig.serve([&] { lift_town(rig, props); });
        rig.finish(props.size(), [&] { return arrivals.are(props.size() * block_players); });
    }
}

}  // namespace

std::vector<Case> gateway_cases() {
    std::vector<Case> cases{
        {"gateway-spawn", bunches_spawn, "entity"},
        {"gateway-move", bunches_move, "entity"},
        {"gateway-items", bunches_items, "item"},
        {"gateway-upload", bunches_upload, "entity"},
        {"gateway-join", bunches_join, "player", 1, town_sizes},
        {"gateway-town", bunches_town, "entity", block_players, town_sizes},
    };
    for (Case& each : cases) each.dialect = Dialect::bunches;
    return cases;
}

}  // namespace ambit::width
