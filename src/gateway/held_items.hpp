// The items of one collection that a client holds, and how they differ from the server's.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "store/collection.hpp"

namespace ambit::gateway {

/// Stands in for a value that is too large to keep a copy of for each client.
using Fingerprint = std::size_t;
Fingerprint fingerprint_of(const store::FieldLayout& value, store::ConstRow row);

/// A collection's payload, with each list sorted.
struct ItemLists {
    std::vector<ItemId> removed, added, changed;
    /// Scratch for `HeldItems::compare`.
    std::vector<store::ItemChange> suspects;

    void clear();
    std::size_t size() const { return removed.size() + added.size() + changed.size(); }
    /// Whether the format allows lists this long.
    bool fit(const store::FieldLayout& field) const;
    /// Lists every item as added, as a full bunch does.
    void list_all(const store::Collection& items);
};

class HeldItems {
public:
    /// What would bring the client up to date. With `since`, the tick at which it last was, the
    /// cost follows the number of changes.
    void compare(const store::FieldLayout& field, const store::Collection& items,
                 std::optional<Tick> since, ItemLists& lists) const;
    /// The client has been sent these lists.
    void take(const store::FieldLayout& field, const store::Collection& items,
              const ItemLists& lists);
    /// The client has made this edit itself. False if it has made too many to keep track of.
    bool take_own(const store::FieldLayout& field, const store::ItemEdit& edit);
    /// The client is up to date.
    void settle() { own_edits_.clear(); }
    void clear() { items_.clear(); }

private:
    /// The key alone would not do: a client may remove an item and add it again with the same one.
    struct Version {
        std::uint64_t key;
        Fingerprint value;
        bool operator==(const Version&) const = default;
    };

    static Version version_of(const store::FieldLayout& field,
                              const store::Collection::Item& item) {
        return {item.key, fingerprint_of(field.item(), item.row)};
    }

    absl::flat_hash_map<std::uint64_t, Version> items_;
    /// The server may have undone these, which leaves no net change in the collection's log.
    std::vector<ItemId> own_edits_;
};

}  // namespace ambit::gateway
