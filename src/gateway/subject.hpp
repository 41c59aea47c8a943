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
          snapshot_(store_->snapshot(entity_)),
          shown_(&sight.visible(slot)),
          field_count_(field_count) {}

    std::span<const store::FieldLayout> fields() const {
        return std::span(snapshot_.layout->fields).first(field_count_);
    }
    EntityId owner() const { return snapshot_.layout->standing(snapshot_.row).owner; }
    bool shows(const store::FieldLayout& field) const { return (*shown_)[field.index]; }

    /// The row to read the field from: a new entity's, if the field is hidden.
    store::ConstRow row_for(const store::FieldLayout& field) const {
        static const std::array<std::string, fields_max> no_texts;
        if (shows(field)) return store_->row(entity_);
        return {snapshot_.layout->initial_row.data(), no_texts.data()};
    }
    /// Empty if the field is hidden.
    const store::Collection& items(const store::FieldLayout& field) const {
        static const store::Collection no_items;
        return shows(field) ? store_->collection(entity_, field) : no_items;
    }
    /// For a large field.
    bool changed_after(Tick tick, const store::FieldLayout& field) const {
        return shows(field) && snapshot_.changed[field.index] > tick;
    }

private:
    const store::Store* store_;
    store::EntityIndex entity_;
    store::Snapshot snapshot_;
    const store::FieldMask* shown_;
    std::size_t field_count_;
};

}  // namespace ambit::gateway
