#include "simulation/model/view_rule.hpp"

#include <algorithm>
#include <cmath>

namespace ambit::simulation {
namespace {

/// Every precision in a world plan divides a thousand, and its world is small enough that rounding
/// a quantised float recovers the exact thousandths.
std::int64_t thousandths(float value) { return std::llround(value * 1000.0); }

struct GroundPoint {
    std::int64_t across = 0, along = 0;
};

std::optional<GroundPoint> ground_point(const Model& model, const Entity& entity) {
    const auto field = model.class_of(entity).position;
    if (!field) return std::nullopt;
    const Vec3 at = std::get<Vec3>(entity.state.fields[*field].parts[0]);
    return GroundPoint{thousandths(at.x),
                       thousandths(model.config.up_axis == UpAxis::z ? at.y : at.z)};
}

std::int64_t square(std::int64_t value) { return value * value; }

}  // namespace

bool shares_space(const Entity& player, const Entity& entity) {
    return entity.state.match == player.state.match &&
           (entity.state.dimension == player.state.dimension ||
            entity.state.dimension == global_dimension);
}

View compute_view(const Model& model, EntityId player) {
    const Entity& viewer = model.entities.at(player);
    const GroundPoint eye = ground_point(model, viewer).value_or(GroundPoint{});
    View next;
    std::vector<std::pair<std::int64_t, EntityId>> candidates;
    for (const auto& [id, entity] : model.entities) {
        if (!shares_space(viewer, entity)) continue;
        const auto point = ground_point(model, entity);
        if (entity.state.owner == player) {
            next.push_back(id);
        } else if (!point || entity.always_relevant) {
            candidates.emplace_back(0, id);
        } else {
            std::int64_t reach =
                thousandths(entity.streaming_distance.value_or(model.config.streaming_distance));
            if (std::ranges::binary_search(model.views.at(player), id)) {
                reach += thousandths(model.config.streaming_margin);
            }
            const auto squared =
                square(point->across - eye.across) + square(point->along - eye.along);
            if (squared <= square(reach)) candidates.emplace_back(squared, id);
        }
    }
    std::ranges::sort(candidates);
    for (const auto& candidate : candidates) {
        if (next.size() < model.config.max_streamed_entities) next.push_back(candidate.second);
    }
    std::ranges::sort(next);
    return next;
}

}  // namespace ambit::simulation
