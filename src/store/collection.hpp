// One entity's items of one collection field, and a log of which have changed lately.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/fifo.hpp"
#include "store/item_places.hpp"
#include "store/row.hpp"

namespace ambit::store {

enum class EditKind : std::uint8_t { add, change, remove };

struct ItemChange {
    ItemId id;
    EditKind kind = EditKind::add;
    /// Scratch for `Collection::changes_since`.
    std::uint32_t order = 0;
};

struct ItemEdit : ItemChange {
    /// The item's new key, or 0 for one more than it had.
    std::uint64_t key = 0;
    /// The item's row, unless it is being removed.
    std::vector<Word> words;
    std::string text;

    /// Makes room for an item of the collection `field`.
    Row row_for(const FieldLayout& field) {
        words.assign(field.item_words(), 0);
        return {words.data(), &text};
    }
    ConstRow row() const { return {words.data(), &text}; }
};

/// Calls that take a `field` must all be given the same collection field.
class Collection {
public:
    struct Item {
        ItemId id;
        /// Counts the item's edits, from 1.
        std::uint64_t key;
        ConstRow row;
    };

    std::span<const ItemId> ids() const { return ids_; }
    /// The item at this index, whatever its generation. Valid until the next edit.
    std::optional<Item> at_index(const FieldLayout& field, std::uint32_t index) const;
    std::optional<Item> find(const FieldLayout& field, ItemId id) const;

    /// Roughly, the memory that it holds.
    std::size_t footprint() const;

    /// An id that no item has had, and that no earlier call gave.
    ItemId new_id();
    /// No item has had a later generation.
    std::uint32_t last_generation() const { return last_generation_; }
    void note_generation(std::uint32_t generation);

    /// An add needs a free index, and the others an item with that id. Returns whether clients
    /// would see a difference. The edit is logged under `tick` unless that is 0.
    bool apply(const FieldLayout& field, const ItemEdit& edit, Tick tick);

    /// The net changes after `tick`, by rising id, at a cost that follows their number. False if
    /// the log no longer reaches back that far: sending every item is then no dearer.
    bool changes_since(Tick tick, std::vector<ItemChange>& changes) const;

private:
    struct State {
        std::uint64_t key = 0;
        Tick logged = 0;
    };
    struct Logged {
        Tick tick;
        ItemChange change;
    };

    bool holds(ItemId id) const;
    Row row_at(const FieldLayout& field, std::size_t place);
    void remove(const FieldLayout& field, std::size_t place);
    void log(Tick tick, ItemChange change);

    /// By place, which changes when another item is removed.
    std::vector<ItemId> ids_;
    std::vector<State> states_;
    std::vector<Word> words_;
    std::vector<std::string> texts_;
    ItemPlaces places_;
    std::uint32_t last_generation_ = 0;

    Fifo<Logged> log_;
    Tick forgotten_ = 0;
};

}  // namespace ambit::store
