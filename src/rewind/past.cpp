#include "rewind/past.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "store/blend.hpp"

namespace ambit::rewind {

using store::EntityIndex;

Past::Past(const interest::Sight& sight, Sweeps& sweeps, double ticks, Tick last_tick)
    : sight_(&sight),
      sweeps_(&sweeps),
      last_tick_(last_tick),
      tick_(static_cast<Tick>(ticks)),
      fraction_(ticks - std::floor(ticks)) {}

Value Past::value(EntityIndex entity, const store::FieldLayout& field) const {
    if (field.storage != store::Storage::tracked) return read_quantised(field, store().row(entity));
    const store::Word* from = store().sealed(entity, tick_);
    const store::Word* to = store().sealed(entity, tick_ + 1);
    if (from == to || !field.is_real() || store().jumped_at(entity, tick_ + 1))
        return read_quantised(field, {from, nullptr});
    return blend(field, from, to, fraction_);
}

template <class Near, class Visit>
void Past::each_near(EntityTypes types, bool needs_hitbox, const Near& is_near,
                     const Visit& visit) const {
    const interest::View& view = sight_->view();
    const store::Store& entities = store();
    for (std::size_t word = 0; word < view.blocks().size(); ++word) {
        const interest::View::Block& block = view.blocks()[word];
        const std::uint64_t unwanted =
            types.contains(EntityType::virtual_entity) ? 0 : block.virtuals;
        for (const std::uint32_t slot : SetBits(block.live & ~block.entered & ~unwanted, word)) {
            const EntityIndex entity = view.entity(slot);
            if (entity == view.player() || !entities.alive(entity)) continue;
            const Ball& ball = sweeps_->ball(entities, entity, tick_, last_tick_);
            if (ball.radius < 0 || !is_near(Vector::of(ball.centre), double{ball.radius})) continue;
            const store::ClassLayout& layout = entities.layout_of(entity);
            const store::FieldLayout& position = *layout.position();
            const auto& hitbox = layout.info->hitbox;
            if (!types.contains(layout.type) || (needs_hitbox && !hitbox) ||
                !sight_->faces().showed(entity, sight_->source(slot), position.index))
                continue;
            const Vector at = Vector::of(std::get<Vec3>(value(entity, position)));
            if (is_near(at, hitbox ? reach_of(*hitbox) : 0)) visit(entity, layout, at);
        }
    }
}

PlacedHitbox Past::place(EntityIndex entity, Vector position) const {
    const store::ClassLayout& layout = store().layout_of(entity);
    const UpAxis up = sight_->faces().world().plane().up_axis();
    const auto rotation = layout.info->rotation;
    return {*layout.info->hitbox, position,
            rotation ? rotation_of(value(entity, layout.fields[*rotation]), up) : Quat{}, up};
}

std::vector<EntityId> Past::within(Vector centre, double range, EntityTypes types) const {
    std::vector<EntityId> found;
    const auto is_near = [&](Vector at, double reach) {
        return (at - centre).dot(at - centre) <= (range + reach) * (range + reach);
    };
    each_near(types, false, is_near, [&](EntityIndex entity, const auto& layout, Vector at) {
        if (!layout.info->hitbox || place(entity, at).distance_to(centre) <= range)
            found.push_back(store().id_of(entity));
    });
    std::ranges::sort(found);
    return found;
}

std::vector<Hit> Past::along(const Ray& ray, EntityTypes types) const {
    std::vector<Hit> hits;
    const auto is_near = [&](Vector at, double reach) {
        const Vector aside = (at - ray.origin).cross(ray.direction);
        return aside.dot(aside) <= reach * reach;
    };
    each_near(types, true, is_near, [&](EntityIndex entity, const auto& /*layout*/, Vector at) {
        const std::optional<double> entry = place(entity, at).entry_of(ray);
        if (!entry) return;
        const auto [x, y, z] = ray.origin + ray.direction * *entry;
        hits.push_back({store().id_of(entity),
                        static_cast<float>(*entry),
                        {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}});
    });
    std::ranges::sort(hits, {}, [](const Hit& hit) { return std::tie(hit.distance, hit.entity); });
    return hits;
}

}  // namespace ambit::rewind
