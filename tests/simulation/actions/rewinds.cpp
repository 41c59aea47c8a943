// The server is asked what a player saw at some time, in or out of reach. The model answers from
// its own past, and walks along each ray.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "simulation/feature.hpp"
#include "simulation/model/geometry.hpp"
#include "simulation/model/step_rule.hpp"

namespace ambit::simulation {
namespace {

/// What passes a surface closer than this may count either way.
constexpr double graze = 0.01;

/// A time within reach, from `tick` towards the next.
struct Instant {
    Tick tick = 0;
    double fraction = 0;
};

Instant instant_of(const Model& model, Time claimed) {
    const Time time = model.within_rewind(claimed);
    Tick tick = model.last_tick();
    while (model.end_of(tick) > time) --tick;
    const std::chrono::duration<double> beyond = time - model.end_of(tick);
    return {tick, beyond.count() * model.config.tick_rate};
}

Quat blend_rotations(Quat from, Quat to, double amount) {
    const double dot = double{from.x} * to.x + double{from.y} * to.y + double{from.z} * to.z +
                       double{from.w} * to.w;
    const double arc = std::max(1e-3, std::acos(std::min(1.0, std::abs(dot))));
    const auto mix = [&](float a, float b) {
        return static_cast<float>(
            (a * std::sin((1 - amount) * arc) + (dot < 0 ? -b : b) * std::sin(amount * arc)) /
            std::sin(arc));
    };
    return {mix(from.x, to.x), mix(from.y, to.y), mix(from.z, to.z), mix(from.w, to.w)};
}

double turn_between(float from, float to) {
    return std::remainder(double{to} - from, 2 * std::numbers::pi);
}

/// Before its first tick an entity is as it began.
const StoredValue& value_on(const Model& model, Tick tick, EntityId id, FieldIndex field) {
    for (; tick <= model.last_tick(); ++tick) {
        if (const Snapshot* then = model.snapshot_at(tick, id)) return then->fields[field].parts[0];
    }
    return model.entities.at(id).state.fields[field].parts[0];
}

/// Nothing for an angle on its way through half a turn, which may go either way round.
std::optional<StoredValue> value_at(const Model& model, Instant when, EntityId id,
                                    FieldIndex field) {
    const Entity& entity = model.entities.at(id);
    const FieldRule& rule = model.rules_of(entity.class_id)[field];
    if (rule.condition == Condition::initial_only) return entity.state.fields[field].parts[0];
    const StoredValue& from = value_on(model, when.tick, id, field);
    if (when.fraction == 0 || entity.jumps.contains(when.tick + 1)) return from;
    const StoredValue& to = value_on(model, when.tick + 1, id, field);
    if (const auto* q = std::get_if<Quat>(&from))
        return blend_rotations(*q, std::get<Quat>(to), when.fraction);
    if (const auto* v = std::get_if<Vec3>(&from)) {
        const Triple way = moved(triple(std::get<Vec3>(to)), triple(*v), -1);
        return vec3(moved(triple(*v), way, when.fraction));
    }
    const float start = std::get<float>(from), end = std::get<float>(to);
    const bool wraps = rule.info->type == FieldType::angle;
    const double way = wraps ? turn_between(start, end) : double{end} - start;
    if (wraps && std::abs(way) > std::numbers::pi - 1e-5) return std::nullopt;
    return static_cast<float>(start + way * when.fraction);
}

/// Times are whole microseconds, so the fraction is a little uncertain, and a long way more so.
bool is_near(const FieldInfo& field, const StoredValue& one, const StoredValue& other) {
    constexpr double share = 2e-4;
    if (field.type == FieldType::quaternion) {
        const auto apart = [&](const Triple& v) {
            return length(moved(turned(v, one, UpAxis::z), turned(v, other, UpAxis::z), -1));
        };
        return apart({1, 0, 0}) + apart({0, 1, 0}) < 20 * share;
    }
    if (field.type == FieldType::vector3) {
        const Triple gap = moved(triple(std::get<Vec3>(one)), triple(std::get<Vec3>(other)), -1);
        return length(gap) < 1000 * share;
    }
    const float a = std::get<float>(one), b = std::get<float>(other);
    if (field.type == FieldType::angle) return std::abs(turn_between(a, b)) < 10 * share;
    return std::abs(a - b) < share * (field.max.x - field.min.x);
}

void ask_for_field(World& world, const Viewing& viewing, EntityId id, const FieldRule& rule) {
    const Model& model = world.model;
    const FieldType type = rule.info->type;
    const auto seen =
        world.testbed.server.seen_value(viewing, id, {model.classes.at(id), rule.index});
    if (type != FieldType::scalar && type != FieldType::vector3 && type != FieldType::angle &&
        type != FieldType::quaternion) {
        if (seen) violate("rewind", "gave a past to", rule.info->name, "of", id);
        return;
    }
    // With no past it is read as it stands, and a child may or may not have followed its parent
    // yet.
    const bool has_past = rule.condition != Condition::initial_only &&
                          model.snapshot_at(model.last_tick(), id) != nullptr;
    if (!has_past && rule.follows_parent(model.entities.at(id).state)) return;
    const Instant when = instant_of(model, viewing.time);
    const auto due = value_at(model, when, id, rule.index);
    if (model.entities.at(id).jumps.contains(when.tick + 1)) ++world.tally["rewinds into a jump"];
    if (!due || is_near(*rule.info, store(seen.value()), *due)) return;
    violate("rewind", "gave", describe(*seen), "for", rule.info->name, "of", id, "at",
            viewing.time.count(), "us, and not", describe(view(*due)));
}

/// An entity where a player saw it.
struct Figure {
    std::optional<Hitbox> hitbox;
    Triple at{};
    StoredValue unturning = Quat{};
    UpAxis up_axis = UpAxis::z;
    bool is_certain = true;

    double distance_to(const Triple& point) const {
        const Triple local = turned(moved(point, at, -1), unturning, up_axis);
        return hitbox ? signed_distance(*hitbox, local, up_axis) : length(local);
    }
};

using Figures = std::map<EntityId, Figure>;

Figures figures_seen(World& world, const Viewing& viewing, EntityTypes types) {
    const Model& model = world.model;
    const Instant when = instant_of(model, viewing.time);
    Figures figures;
    for (const EntityId id : model.views.at(viewing.player)) {
        const ClassInfo& info = model.schema.info(model.classes.at(id));
        if (id == viewing.player || !info.position || !types.contains(info.entity_type())) continue;
        if (!model.rules_of(model.classes.at(id))[*info.position].is_sent_to(
                viewing.player, *model.snapshot_at(model.last_tick(), id))) {
            ++world.tally["hidden positions passed over"];
            continue;
        }
        Figure& figure = figures[id] = {.hitbox = info.hitbox, .up_axis = model.config.up_axis};
        figure.at = triple(std::get<Vec3>(value_at(model, when, id, *info.position).value()));
        if (!info.rotation) continue;
        const auto rotation = value_at(model, when, id, *info.rotation);
        figure.is_certain = rotation.has_value();
        figure.unturning = inverse(rotation.value_or(Quat{}));
    }
    return figures;
}

/// `clearance` is by how much the search should have missed it.
void require_verdict(std::string_view search, EntityId id, bool is_found, double clearance) {
    if (is_found ? clearance < graze : clearance > -graze) return;
    violate("rewind", search, is_found ? "found" : "missed", id, "with a clearance of", clearance);
}

void search_range(World& world, const Viewing& viewing, EntityTypes types, const Figures& figures,
                  Vec3 centre) {
    const float range = world.random.one_of({0.F, 2.F, 8.F, 300.F});
    View found = world.testbed.server.seen_in_range(viewing, centre, range, types).value();
    if (!std::ranges::is_sorted(found)) violate("rewind", "a range is not in order");
    world.tally["entities seen in range"] += found.size();
    for (const auto& [id, figure] : figures) {
        const bool is_found = std::erase(found, id) == 1;
        if (figure.is_certain)
            require_verdict("a range", id, is_found, figure.distance_to(triple(centre)) - range);
    }
    if (!found.empty()) violate("rewind", viewing.player, "could not see", found.front());
}

/// Where a convex function is least, from 0 to `end`.
double lowest_point(const std::function<double(double)>& function, double end) {
    double start = 0;
    while (end - start > graze / 10) {
        const double third = (end - start) / 3;
        if (function(start + third) <= function(end - third)) {
            end -= third;
        } else {
            start += third;
        }
    }
    return start;
}

void cast_ray(World& world, const Viewing& viewing, EntityTypes types, const Figures& figures,
              Vec3 target) {
    test::Random& random = world.random;
    Vec3 direction{random.real(-1, 1), random.real(-1, 1), random.real(-1, 1)};
    if (random.chance(0.3)) direction = random.one_of<Vec3>({{2, 0, 0}, {0, -1, 0}, {0, 0, 1}});
    const Triple heading = moved({}, triple(direction), 1 / length(triple(direction)));
    const Vec3 origin = vec3(moved(triple(target), heading, -random.one_of({0, 6, 40})));
    const float reach = random.one_of({5.F, 38.F, 500.F, 500.F});
    const auto hits =
        world.testbed.server.raycast(viewing, origin, direction, reach, types).value();
    if (!std::ranges::is_sorted(hits, {}, &Hit::distance))
        violate("rewind", "a ray's hits are not in order");
    std::size_t explained = 0;
    for (const auto& [id, figure] : figures) {
        if (!figure.hitbox) continue;
        const auto hit = std::ranges::find(hits, id, &Hit::entity);
        if (hit != hits.end()) ++explained;
        if (!figure.is_certain) continue;
        const auto clearance_at = [&, &seen = figure](double along) {
            return seen.distance_to(moved(triple(origin), heading, along));
        };
        const double deepest = lowest_point(clearance_at, reach);
        require_verdict("a ray", id, hit != hits.end(), clearance_at(deepest));
        if (hit == hits.end()) continue;
        const Triple point = moved(triple(origin), heading, hit->distance);
        const double depth = -clearance_at(hit->distance);
        const bool is_on_far_side = hit->distance > deepest && clearance_at(deepest) < -2 * graze;
        if (depth < -graze || (depth > graze && hit->distance > 0) || is_on_far_side ||
            length(moved(point, triple(hit->point), -1)) > graze)
            violate("rewind", "a ray does not enter", id, "after", hit->distance, "at", hit->point);
        ++world.tally["rays into shape " + std::to_string(static_cast<int>(figure.hitbox->shape))];
    }
    if (explained != hits.size()) violate("rewind", "a ray hit what", viewing.player, "cannot see");
}

Time any_claim(World& world) {
    const Model& model = world.model;
    const Tick tick = model.last_tick() - std::min(model.last_tick(), world.random.below(40));
    const Time whole = model.end_of(tick);
    const Time between = whole + model.end_of(1) * world.random.between(1, 99) / 100;
    return world.random.one_of({whole, between, between, between, Time::min(), Time::max()});
}

class Rewinds final : public Feature {
public:
    /// The coming tick's writes must not show.
    void act(World& world) override {
        if (!player_info(world.model).has_input() || world.model.views.empty()) return;
        const Viewing viewing{world.any_player(), any_claim(world)};
        for (const auto& [id, entity] : world.model.entities) {
            for (const FieldRule& rule : world.model.rules_of(entity.class_id)) {
                if (rule.is_position || world.is_turn_of(id))
                    ask_for_field(world, viewing, id, rule);
            }
        }
    }

    /// Views are settled now.
    void check(World& world) override {
        if (!player_info(world.model).has_input() || world.model.views.empty()) return;
        test::Random& random = world.random;
        const Viewing viewing{world.any_player(), any_claim(world)};
        const auto types = random.one_of<EntityTypes>(
            {{}, {}, {EntityType::player, EntityType::vehicle, EntityType::virtual_entity}});
        const Figures figures = figures_seen(world, viewing, types);
        // The same draws whatever is seen, since in a twin run that is a secret.
        const Triple aside{random.real(-2, 2), random.real(-2, 2), random.real(-2, 2)};
        const std::uint64_t choice = random.bits();
        Triple near{};
        if (!figures.empty() && choice % 10 != 0)
            near = std::next(figures.begin(), static_cast<int>(choice / 10 % figures.size()))
                       ->second.at;
        search_range(world, viewing, types, figures, vec3(moved(near, aside, 2)));
        cast_ray(world, viewing, types, figures, vec3(moved(near, aside, 1)));
    }
};

}  // namespace

std::unique_ptr<Feature> make_rewinds() { return std::make_unique<Rewinds>(); }

}  // namespace ambit::simulation
