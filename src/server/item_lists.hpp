// A collection's changes as they travel. Its viewers mostly lack the same ones, so each list is
// encoded once a tick and copied after that.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/store.hpp"

namespace ambit::server {

class ItemListCache {
public:
    /// Replaces `list` with what changed after `since`; or with none, or if that is too long ago,
    /// with the whole collection.
    void list(const store::Store& store, store::EntityIndex entity, const store::FieldLayout& field,
              std::optional<Tick> since, Tick now, std::string& list);

private:
    struct Key {
        /// An entry of an earlier round is empty.
        std::uint64_t round = 0;
        std::optional<Tick> since;
        store::EntityIndex entity = 0;
        std::uint16_t field = 0;
        bool operator==(const Key&) const = default;
    };
    struct Entry {
        Key key;
        std::uint32_t start = 0, size = 0;
    };

    void encode(const store::FieldLayout& field, const store::Collection& items,
                std::optional<Tick> since, std::string& list);

    /// Each key has one place, which it takes from whatever was there.
    std::vector<Entry> entries_;
    /// The lists of this round, which ends with the tick or when they have grown too long.
    std::string lists_;
    std::uint64_t round_ = 0;
    Tick tick_ = 0;
    std::vector<store::ItemChange> changes_;
};

}  // namespace ambit::server
