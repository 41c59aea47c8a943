// What one player gets of each entity in its view: from which source, and whether that has changed.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "interest/faces.hpp"
#include "interest/view.hpp"

namespace ambit::interest {

class Sight {
public:
    /// Both must outlive this.
    Sight(EntityId player, View& view, const Faces& faces);

    View& view() { return *view_; }
    const View& view() const { return *view_; }
    const Faces& faces() const { return *faces_; }

    /// The layout in which the player gets a class. A change holds from the next `refresh`.
    LayoutIndex layout_of(ClassId class_id) const { return layouts_[class_id.index]; }
    void set_layout(ClassId class_id, LayoutIndex layout);

    /// Call once a tick, after the view's refresh and before its `entered` bits are cleared.
    void refresh(Tick now);

    /// The slots of one block whose small fields or standing changed in this tick, as this player
    /// gets them. The view's own `changed` also has those whose large or hidden fields did.
    std::uint64_t changed(std::size_t word) const {
        return blocks_.empty() ? view_->blocks()[word].changed : blocks_[word].changed;
    }
    /// The slots whose source has changed since they entered, and when it last did: an earlier
    /// state of the present source is not what the player had.
    std::uint64_t switched(std::size_t word) const {
        return blocks_.empty() ? 0 : blocks_[word].switched;
    }
    Tick switched_at(std::uint32_t slot) const {
        const bool has = (switched(slot / word_bits) & bit_of(slot)) != 0;
        return has ? blocks_[slot / word_bits].switched_at[slot % word_bits] : 0;
    }

    /// These are for live slots.
    const std::array<Source, word_bits>& sources(std::size_t word) const {
        return blocks_.empty() ? view_->blocks()[word].entities : blocks_[word].sources;
    }
    Source source(std::uint32_t slot) const { return sources(slot / word_bits)[slot % word_bits]; }
    /// The small fields, in the player's layout and with what is hidden masked.
    store::Snapshot snapshot(std::uint32_t slot) const {
        return faces_->store_of(source(slot)).snapshot(Faces::index_of(source(slot)));
    }
    const store::ClassLayout& layout(std::uint32_t slot) const { return *snapshot(slot).layout; }
    Tick last_change(std::uint32_t slot) const;
    /// The fields that the player gets. Large ones are read from the entity itself, if they are
    /// here.
    const FieldMask& visible(std::uint32_t slot) const { return *shown(slot).fields; }

private:
    struct Block {
        std::uint64_t special = 0, changed = 0, switched = 0;
        std::array<Source, word_bits> sources{};
        std::array<Tick, word_bits> switched_at{};
    };

    Faces::Shown shown(std::uint32_t slot) const;

    EntityId player_;
    View* view_;
    const Faces* faces_;
    std::vector<LayoutIndex> layouts_;
    bool layouts_changed_ = false;
    /// Empty if no class is special: each entity is then its own source.
    std::vector<Block> blocks_;
};

}  // namespace ambit::interest
