// The only way in which the gateway's sender reads an entity, so that it cannot see what is hidden.
#pragma once

#include <array>
#include <span>
#include <string>

#include "interest/sight.hpp"

namespace ambit::gateway {

/// One entity, as one client may have it in this tick.
class Subject {
public:
    /// The slot must be live. The client's layout has the class's first `field_count` fields.
    Subject(const interest::Sight& sight, std::uint32_t slot, std::size_t field_count)
        : store_(&sight.faces().entities()),
          entity_(sight.view().entity(slot)),
          layout_(&store_->layout_of(entity_)),
          row_(store_->row(entity_)),
          fields_(layout_->fields.data(), field_count),
          shown_(sight.faces().is_special(layout_->id) ? &sight.visible(slot) : nullptr) {}

    std::span<const store::FieldLayout> fields() const { return fields_; }
    EntityId owner() const { return layout_->standing(row_.words).owner; }
    bool shows(const store::FieldLayout& field) const {
        return shown_ == nullptr || (*shown_)[field.index];
    }

    /// The row to read the field from: a new entity's, if the field is hidden.
    store::ConstRow row_for(const store::FieldLayout& field) const {
        if (shows(field)) [[likely]]
            return row_;
        static const std::array<std::string, fields_max> no_texts;
        return {layout_->initial_row.data(), no_texts.data()};
    }
    /// Empty if the field is hidden.
    const store::Collection& items(const store::FieldLayout& field) const {
        static const store::Collection no_items;
        return shows(field) ? store_->collection(entity_, field) : no_items;
    }
    /// For a large field.
    bool changed_after(Tick tick, const store::FieldLayout& field) const {
        return shows(field) && store_->snapshot(entity_).changed[field.index] > tick;
    }

private:
    const store::Store* store_;
    store::EntityIndex entity_;
    const store::ClassLayout* layout_;
    store::ConstRow row_;
    std::span<const store::FieldLayout> fields_;
    /// Null if the class hides nothing.
    const store::FieldMask* shown_;
};

}  // namespace ambit::gateway
