// Queries are asked in the middle of a tick, and colshapes come and go. Both are compared with
// trying every entity.
#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "simulation/feature.hpp"
#include "simulation/model/view_rule.hpp"

namespace ambit::simulation {
namespace {

using ServerKind = ServerEvent::Kind;

constexpr std::size_t colshapes_most = 6;

Scope any_scope(World& world) {
    Scope scope{world.random.one_of({0, 0, 0, 1, global_dimension}), world.any_match()};
    if (world.random.chance(0.5)) {
        scope.types =
            world.random.one_of<EntityTypes>({{EntityType::player},
                                              {EntityType::vehicle, EntityType::ped},
                                              {EntityType::object, EntityType::virtual_entity}});
    }
    return scope;
}

bool is_in_scope(const Model& model, const Entity& entity, const Scope& scope, bool finds_global) {
    const Dimension dimension = entity.state.dimension;
    return entity.state.match == scope.match &&
           scope.types.contains(model.class_of(entity).entity_type()) &&
           (scope.dimension == global_dimension || dimension == scope.dimension ||
            (finds_global && dimension == global_dimension));
}

class Queries final : public Feature {
public:
    void act(World& world) override {
        if (!world.random.chance(0.3)) return;
        const Model& model = world.model;
        const Scope scope = any_scope(world);
        const Vec3 centre = world.any_round_place();
        const float range =
            world.plan.config.streaming_distance * world.random.one_of({0.F, 0.25F, 1.F, 2.5F});
        View in_scope;
        View in_range;
        std::map<EntityId, std::int64_t> distances;
        for (const auto& [id, entity] : model.entities) {
            if (!is_in_scope(model, entity, scope, true)) continue;
            in_scope.push_back(id);
            const auto point = ground_point(model, id);
            if (!point) continue;
            distances[id] = squared_distance(*point, ground_point(model, centre));
            if (range == 0 || is_within(distances[id], range)) in_range.push_back(id);
        }
        const auto limit = world.random.one_of<std::size_t>({0, 1, 4, 1000});
        View closest = in_range;
        std::ranges::sort(closest, {}, [&](EntityId id) { return std::pair(distances[id], id); });
        closest.resize(std::min(limit, closest.size()));

        Server& server = world.testbed.server;
        require("in a dimension", server.entities_in_dimension(scope).value(), in_scope);
        require("in range", server.entities_in_range(centre, range, scope).value(), in_range);
        require("closest", server.closest_entities(centre, range, limit, scope).value(), closest);
        world.tally["entities found by queries"] += in_range.size();
    }

private:
    static void require(std::string_view query, const View& found, const View& due) {
        if (found == due) return;
        violate("query", "for the entities", query, "found", found.size(), "that are not the",
                due.size(), "due");
    }
};

/// A point as the ground plane and the up axis see it.
struct Place {
    double across = 0, along = 0, height = 0;

    Place(Vec3 at, UpAxis up)
        : across(at.x),
          along(up == UpAxis::z ? at.y : at.z),
          height(up == UpAxis::z ? at.z : at.y) {}
};

bool is_between(double value, double one, double other) {
    return std::min(one, other) <= value && value <= std::max(one, other);
}

struct Encloses {
    Place at;
    UpAxis up;

    bool operator()(const shape::Sphere& sphere) const {
        const Place centre(sphere.centre, up);
        return std::hypot(at.across - centre.across, at.along - centre.along,
                          at.height - centre.height) <= sphere.radius;
    }
    bool operator()(const shape::Cylinder& cylinder) const {
        const Place base(cylinder.base, up);
        return std::hypot(at.across - base.across, at.along - base.along) <= cylinder.radius &&
               is_between(at.height, base.height, base.height + cylinder.height);
    }
    bool operator()(const shape::Circle& circle) const {
        return std::hypot(at.across - circle.centre.x, at.along - circle.centre.y) <= circle.radius;
    }
    bool operator()(const shape::Rectangle& box) const {
        return is_between(at.across, box.corner.x, box.opposite.x) &&
               is_between(at.along, box.corner.y, box.opposite.y);
    }
    bool operator()(const shape::Cuboid& box) const {
        const Place one(box.corner, up);
        const Place other(box.opposite, up);
        return is_between(at.across, one.across, other.across) &&
               is_between(at.along, one.along, other.along) &&
               is_between(at.height, one.height, other.height);
    }
    /// Inside by the even-odd rule is where the outline winds around an odd number of times.
    bool operator()(const shape::Polygon& polygon) const {
        if (!is_between(at.height, polygon.bottom, polygon.top)) return false;
        constexpr double turn = 2 * std::numbers::pi;
        const auto bearing = [&](Vec2 to) { return std::atan2(to.y - at.along, to.x - at.across); };
        double swept = 0;
        Vec2 from = polygon.points.back();
        for (const Vec2 to : polygon.points) {
            swept += std::remainder(bearing(to) - bearing(std::exchange(from, to)), turn);
        }
        return std::llround(swept / turn) % 2 != 0;
    }
};

Shape any_shape(World& world) {
    test::Random& random = world.random;
    const float side = world.plan.half_side;
    const auto point = [&] { return Vec2{random.real(-side, side), random.real(-side, side)}; };
    switch (random.below(std::variant_size_v<Shape>)) {
        case 0: return shape::Sphere{world.any_place(), random.real(0, side + 300)};
        case 1:
            return shape::Cylinder{world.any_place(), random.real(0, side), random.real(0, 900)};
        case 2: return shape::Circle{point(), random.real(0, side)};
        case 3: return shape::Rectangle{point(), point()};
        case 4: return shape::Cuboid{world.any_place(), world.any_place()};
        default: return shape::Polygon{-400, 300, {point(), point(), point(), point(), point()}};
    }
}

struct Colshape {
    Shape shape;
    Scope scope;
    bool is_destroyed = false;
    std::set<EntityId> inside{};  ///< By the events.
};

class Colshapes final : public Feature {
public:
    void act(World& world) override {
        Server& server = world.testbed.server;
        if (!colshapes_.empty() && world.random.chance(0.04)) {
            auto& [id, colshape] = world.random.pick(colshapes_);
            if (!is_gone(world, colshape)) require_success(server.destroy_colshape(id));
            colshape.is_destroyed = true;
        }
        if (colshapes_.size() < colshapes_most && world.random.chance(0.2)) {
            const Colshape colshape{any_shape(world), any_scope(world)};
            const ColshapeId id = server.create_colshape(colshape.shape, colshape.scope).value();
            if (!ever_made_.insert(id).second) violate("id", "of a colshape was given out twice");
            colshapes_.emplace(id, colshape);
        }
    }

    void check(World& world) override {
        const Model& model = world.model;
        const bool is_due = model.is_due(model.config.colshape_interval_ms, model.last_tick());
        for (const ServerEvent& event : world.testbed.events) follow(world, event, is_due);
        for (auto& [id, colshape] : colshapes_) {
            std::erase_if(colshape.inside,
                          [&](EntityId one) { return !model.entities.contains(one); });
            if (!is_gone(world, colshape)) {
                compare(world, id, colshape, is_due);
                continue;
            }
            if (!colshape.inside.empty()) violate("colshape", "went with entities still inside");
            require_failure(world.testbed.server.is_point_in(id, {}), Errc::unknown_id,
                            "a test of a colshape that is gone");
        }
        std::erase_if(colshapes_, [&](const auto& entry) { return is_gone(world, entry.second); });
    }

private:
    static bool is_gone(const World& world, const Colshape& colshape) {
        return colshape.is_destroyed || !world.model.matches.contains(colshape.scope.match);
    }

    void follow(World& world, const ServerEvent& event, bool is_due) {
        if (event.kind == ServerKind::player_disconnect) {
            for (const auto& [id, colshape] : colshapes_) {
                if (!colshape.inside.contains(event.player)) continue;
                violate("colshape", event.player, "disconnected without leaving", id.number);
            }
        }
        if (event.kind != ServerKind::colshape_enter && event.kind != ServerKind::colshape_leave)
            return;
        const auto found = colshapes_.find(event.colshape);
        if (found == colshapes_.end()) violate("colshape", "raised an event after its end");
        Colshape& colshape = found->second;
        const EntityId id = event.entity;
        const bool lives = world.model.entities.contains(id);
        const bool was_player = world.plan.schema.info(world.model.classes.at(id)).name == "player";
        const bool is_in_turn =
            event.kind == ServerKind::colshape_enter
                ? colshape.inside.insert(id).second && is_due
                : colshape.inside.erase(id) > 0 &&
                      (is_gone(world, colshape) || (lives ? is_due : was_player));
        if (!is_in_turn)
            violate("colshape", id, "entered or left", found->first.number, "out of turn");
        ++world.tally[event.kind == ServerKind::colshape_enter ? "colshapes entered"
                                                               : "colshapes left"];
    }

    static void compare(const World& world, ColshapeId id, const Colshape& colshape, bool is_due) {
        const Server& server = world.testbed.server;
        const UpAxis up = world.plan.config.up_axis;
        for (const auto& [entity_id, entity] : world.model.entities) {
            const bool is_inside = colshape.inside.contains(entity_id);
            const auto field = world.model.class_of(entity).position;
            const Vec3* at =
                field ? &std::get<Vec3>(entity.state.fields[*field].parts[0]) : nullptr;
            const bool encloses =
                at != nullptr && std::visit(Encloses{{*at, up}, up}, colshape.shape);
            if (is_due && is_inside != (encloses &&
                                        is_in_scope(world.model, entity, colshape.scope, false))) {
                violate("colshape", entity_id, is_inside ? "has not left" : "has not entered",
                        id.number, "of kind", colshape.shape.index());
            }
            if (at != nullptr && world.is_turn_of(entity_id) &&
                (server.is_entity_in(id, entity_id).value() != is_inside ||
                 server.is_point_in(id, *at).value() != encloses)) {
                violate("colshape", id.number, "gives the wrong answer about", entity_id);
            }
        }
    }

    std::map<ColshapeId, Colshape> colshapes_;
    std::set<ColshapeId> ever_made_;
};

}  // namespace

std::unique_ptr<Feature> make_queries() { return std::make_unique<Queries>(); }
std::unique_ptr<Feature> make_colshapes() { return std::make_unique<Colshapes>(); }

}  // namespace ambit::simulation
