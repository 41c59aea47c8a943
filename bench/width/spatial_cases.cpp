// Questions about where things are, and where they were.
#include "cases.hpp"

namespace ambit::width {
namespace {

constexpr std::size_t questions = 100;
constexpr Tick least_lag = 3;
/// Of a prop's hitbox.
constexpr float half_height = 0.9F;

/// In each round, `ask` is called with each number below `count`, and says if its answer was right.
void ask_all(Rig& rig, std::size_t count, absl::FunctionRef<bool(std::size_t)> ask) {
    while (rig.next_round()) {
        bool right = false;
        rig.serve([&] { right = every_index(count, ask); });
        rig.finish_now(count, right);
    }
}

/// Props 10 m apart, in a square, and a point among them for each question.
std::vector<EntityId> spread_props(Rig& rig, std::vector<Vec3>& centres) {
    const auto side = static_cast<std::size_t>(std::sqrt(static_cast<double>(rig.size)));
    const auto spot = [&](std::size_t i) {
        const std::size_t row = i / side;
        return Vec3{static_cast<float>(i % side) * 10, static_cast<float>(row) * 10, 0};
    };
    const std::vector<EntityId> props = rig.spawn(rig.fields.prop, rig.size, spot);
    rig.settle();
    std::vector<EntityId> middles;
    for (std::size_t i = 0; i < questions; ++i) {
        // Far enough from the edges that each has as many neighbours.
        const std::size_t middle = (3 + i * 7 % (side - 6)) * side + 3 + i * 3 % (side - 6);
        middles.push_back(props[middle]);
        centres.push_back(spot(middle));
    }
    return middles;
}

void query_range(Rig& rig) {
    std::vector<Vec3> centres;
    spread_props(rig, centres);
    ask_all(rig, questions, [&](std::size_t i) {
        return rig.server.entities_in_range(centres[i], 30)->size() == 29;
    });
}

void query_closest(Rig& rig) {
    std::vector<Vec3> centres;
    const std::vector<EntityId> middles = spread_props(rig, centres);
    ask_all(rig, questions, [&](std::size_t i) {
        const std::vector<EntityId> found = *rig.server.closest_entities(centres[i], 30, 5);
        return found.size() == 5 && found.front() == middles[i];
    });
}

/// In a room whose props rise at 6 m/s, so that only the past gives the right answers.
/// `ask(viewing, prop, spot)` says whether it finds the prop where the viewing has it.
void ask_of_the_past(Rig& rig, std::size_t count,
                     absl::FunctionRef<bool(const Viewing&, EntityId, Vec3)> ask) {
    const std::vector<EntityId> props = rig.spawn(rig.fields.prop, rig.size);
    rig.open_room();
    const auto rise = [&] {
        lift(rig, props, 2 * static_cast<std::int64_t>(rig.server.last_tick() + 1));
        rig.settle([] { return true; });
    };
    for (std::size_t i = 0; i < least_lag + room_players; ++i) rise();
    const auto ask_one = [&](std::size_t i) {
        // Each player lags by its own number of ticks, and is halfway to the next.
        const auto tick =
            static_cast<std::int64_t>(rig.server.last_tick() - least_lag - i % room_players);
        const std::size_t target = i * 97 % rig.size;
        return ask({rig.player(i), Time((2 * tick + 1) * 1'000'000 / 60)}, props[target],
                   lifted(Rig::room_spot(target), 2 * tick + 1));
    };
    for (; rig.next_round(); rise()) {
        bool right = false;
        rig.serve([&] { right = every_index(count, ask_one); });
        rig.finish_now(count, right);
    }
}

void cast_rays(Rig& rig, std::size_t per_tick) {
    ask_of_the_past(rig, per_tick, [&](const Viewing& viewing, EntityId prop, Vec3 spot) {
        const std::vector<Hit> hits =
            *rig.server.raycast(viewing, {spot.x, spot.y, spot.z - 2}, {0, 0, 1}, 2);
        return hits.size() == 1 && hits.front().entity == prop &&
               is_at(hits.front().point, {spot.x, spot.y, spot.z - half_height});
    });
}

void rewind_range(Rig& rig) {
    ask_of_the_past(rig, questions, [&](const Viewing& viewing, EntityId prop, Vec3 spot) {
        const Vec3 below{spot.x, spot.y, spot.z - half_height - 0.45F};
        return *rig.server.seen_in_range(viewing, below, 0.5F, {EntityType::object}) ==
               std::vector{prop};
    });
}

void rewind_field(Rig& rig) {
    ask_of_the_past(rig, rig.size, [&](const Viewing& viewing, EntityId prop, Vec3 spot) {
        return is_at(rig.server.seen(viewing, prop, rig.fields.prop), spot);
    });
}

/// One around each prop of a room.
std::vector<ColshapeId> surround_props(Rig& rig) {
    std::vector<ColshapeId> shapes(rig.size);
    for (std::size_t i = 0; i < rig.size; ++i)
        shapes[i] = *rig.server.create_colshape(shape::Sphere{Rig::room_spot(i), 0.4F});
    return shapes;
}

void create_colshapes(Rig& rig) {
    rig.spawn(rig.fields.prop, rig.size);
    rig.settle();
    while (rig.next_round()) {
        std::vector<ColshapeId> shapes;
        rig.serve([&] { shapes = surround_props(rig); });
        rig.await([&] { return rig.count(ServerEvent::Kind::colshape_enter) == rig.size; });
        rig.serve([&] {
            for (const ColshapeId shape : shapes) rig.server.destroy_colshape(shape).check();
        });
        rig.finish(rig.size,
                   [&] { return rig.count(ServerEvent::Kind::colshape_leave) == rig.size; });
    }
}

void cross_colshapes(Rig& rig) {
    const std::vector<EntityId> props = rig.spawn(rig.fields.prop, rig.size);
    surround_props(rig);
    rig.settle();
    while (rig.next_round()) {
        const bool leaving = rig.round % 2 == 1;
        rig.serve([&] { lift(rig, props, leaving ? 10 : 0); });
        rig.finish(rig.size, [&] {
            return rig.count(leaving ? ServerEvent::Kind::colshape_leave
                                     : ServerEvent::Kind::colshape_enter) == rig.size;
        });
    }
}

}  // namespace

std::vector<Case> spatial_cases() {
    return {
        {"query-range", query_range, "query", 0},
        {"query-closest", query_closest, "query", 0},
        {"ray", [](Rig& rig) { cast_rays(rig, questions); }, "ray", 0},
        {"ray-alone", [](Rig& rig) { cast_rays(rig, 1); }, "ray", 0},
        {"rewind-range", rewind_range, "query", 0},
        {"rewind-field", rewind_field, "read", 0},
        {"colshape-create", create_colshapes, "shape", 0},
        {"colshape-cross", cross_colshapes, "crossing", 0},
    };
}

}  // namespace ambit::width
