#include "interest/sight.hpp"

#include <algorithm>
#include <numeric>

#include "base/headroom.hpp"

namespace ambit::interest {

Sight::Sight(EntityId player, View& view, const Faces& faces)
    : player_(player), view_(&view), faces_(&faces), layouts_(faces.entities().class_count()) {
    std::iota(layouts_.begin(), layouts_.end(), 0);
}

void Sight::set_layout(ClassId class_id, LayoutIndex layout) {
    layouts_changed_ = layouts_changed_ || layouts_[class_id.index] != layout;
    layouts_[class_id.index] = layout;
}

Faces::Shown Sight::shown(std::uint32_t slot) const {
    const EntityIndex entity = view_->entity(slot);
    return faces_->shown_to(player_, entity, layout_of(faces_->entities().layout_of(entity).id));
}

Tick Sight::last_change(std::uint32_t slot) const {
    return std::max(switched_at(slot),
                    faces_->store_of(source(slot)).last_change(Faces::index_of(source(slot))));
}

void Sight::refresh(Tick now) {
    if (!faces_->any_special()) return;
    const auto seen = view_->blocks();
    grow_to(blocks_, seen.size());
    for (std::size_t word = 0; word < seen.size(); ++word) {
        Block& block = blocks_[word];
        const std::uint64_t staying = seen[word].live & ~seen[word].entered;
        block.special &= staying;
        block.switched &= staying;
        block.changed = seen[word].changed & staying & ~block.special;
        for (const std::uint32_t slot :
             SetBits(block.special & (layouts_changed_ ? staying : seen[word].changed), word)) {
            const bool may_switch =
                layouts_changed_ || faces_->entities().last_upheaval(view_->entity(slot)) == now;
            const Source source = may_switch ? shown(slot).source : block.sources[slot % word_bits];
            if (std::exchange(block.sources[slot % word_bits], source) != source) {
                block.switched |= bit_of(slot);
                block.switched_at[slot % word_bits] = now;
            }
            if (last_change(slot) == now) block.changed |= bit_of(slot);
        }
        for (const std::uint32_t slot : SetBits(seen[word].entered, word)) {
            block.sources[slot % word_bits] = shown(slot).source;
            if (faces_->is_special(faces_->entities().layout_of(view_->entity(slot)).id)) {
                block.special |= bit_of(slot);
            }
        }
    }
    layouts_changed_ = false;
}

}  // namespace ambit::interest
