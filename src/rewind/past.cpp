#include "rewind/past.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "store/blend.hpp"

namespace ambit::rewind {

using store::EntityIndex;

Past::Past(const interest::Sight& sight, double ticks)
    : sight_(&sight), tick_(static_cast<Tick>(ticks)), fraction_(ticks - std::floor(ticks)) {}

Value Past::value(EntityIndex entity, const store::FieldLayout& field) const {
    if (field.storage != store::Storage::tracked) return read_quantised(field, store().row(entity));
    const store::Word* from = store().sealed(entity, tick_);
    const store::Word* to = store().sealed(entity, tick_ + 1);
    if (from == to || !field.is_real() || store().jumped_at(entity, tick_ + 1))
        return read_quantised(field, {from, nullptr});
    return blend(field, from, to, fraction_);
}

template <class Visit>
void Past::each_seen(EntityTypes types, bool needs_hitbox, const Visit& visit) const {
    const interest::View& view = sight_->view();
    for (std::size_t word = 0; word < view.blocks().size(); ++word) {
        for (const std::uint32_t slot :
             SetBits(view.blocks()[word].live & ~view.blocks()[word].entered, word)) {
            const EntityIndex entity = view.entity(slot);
            if (entity == view.player() || !store().alive(entity)) continue;
            const store::ClassLayout& layout = store().layout_of(entity);
            const store::FieldLayout* position = layout.position();
            if (position == nullptr || !types.contains(layout.type) ||
                (needs_hitbox && !layout.info->hitbox) ||
                !sight_->faces().showed(entity, sight_->source(slot), position->index))
                continue;
            visit(entity, layout, Vector::of(std::get<Vec3>(value(entity, *position))));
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
    each_seen(types, false, [&](EntityIndex entity, const store::ClassLayout& layout, Vector at) {
        const auto& hitbox = layout.info->hitbox;
        const double farthest = range + (hitbox ? reach_of(*hitbox) : 0);
        if ((at - centre).dot(at - centre) > farthest * farthest) return;
        if (!hitbox || place(entity, at).distance_to(centre) <= range)
            found.push_back(store().id_of(entity));
    });
    std::ranges::sort(found);
    return found;
}

std::vector<Hit> Past::along(const Ray& ray, EntityTypes types) const {
    std::vector<Hit> hits;
    each_seen(types, true, [&](EntityIndex entity, const store::ClassLayout& layout, Vector at) {
        const Vector aside = (at - ray.origin).cross(ray.direction);
        const double reach = reach_of(*layout.info->hitbox);
        if (aside.dot(aside) > reach * reach) return;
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
