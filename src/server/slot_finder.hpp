#pragma once

#include <cstdint>
#include <vector>

#include "base/headroom.hpp"
#include "interest/view.hpp"

namespace ambit::server {

/// Finds entities in one view after another. It searches for the first few, and then indexes the
/// view, so that many letters to a client that sees much cost the sum and not the product.
class SlotFinder {
public:
    /// Call before turning to another view, or to one that has changed.
    void forget() { searches_ = 0; }

    /// As `View::slot_of`.
    std::uint32_t find(const interest::View& view, store::EntityIndex entity) {
        if (++searches_ <= searches_max) return view.slot_of(entity);
        if (searches_ == searches_max + 1) index(view);
        const std::uint32_t slot = entity < slots_.size() ? slots_[entity] : 0;
        const bool holds = slot / word_bits < view.blocks().size() && view.entity(slot) == entity;
        return holds ? slot : interest::Candidate::no_slot;
    }

private:
    static constexpr std::size_t searches_max = 8;

    void index(const interest::View& view) {
        view.each([&](std::uint32_t slot, store::EntityIndex entity) {
            grow_to(slots_, entity + 1);
            slots_[entity] = slot;
        });
    }

    std::size_t searches_ = 0;
    /// By entity. What earlier views left is never cleared, so an entry counts only if the view
    /// agrees.
    std::vector<std::uint32_t> slots_;
};

}  // namespace ambit::server
