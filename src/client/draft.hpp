// What the client has written to one entity that it owns, in one epoch.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "client/replica.hpp"

namespace ambit::client {

class Draft {
public:
    explicit Draft(const Entity& entity);

    const store::ClassLayout& layout() const { return *layout_; }
    std::uint32_t epoch() const { return epoch_; }
    /// False once the server has overruled it.
    bool holds_for(const Entity& entity) const {
        return entity.layout == layout_ && entity.standing().epoch == epoch_;
    }
    store::ConstRow row() const { return {row_.data(), texts_.data()}; }
    /// The number of the field's last write; 0 for none, which leaves the server's value.
    std::uint64_t last_write(const store::FieldLayout& field) const { return writes_[field.index]; }

    /// `number` must be above that of every earlier write. Without `always`, the same value again
    /// does not count as one.
    Status write(const store::FieldLayout& field, Values values, std::uint64_t number, bool always);
    /// `items` is the replica's collection, which must have this epoch's state. It gives an added
    /// item its id.
    Result<ItemId> edit(const store::FieldLayout& field, store::Collection& items,
                        store::ItemChange change, Values values);

    /// A large field's bytes to send. A collection's edits are then no longer held.
    std::string take_large(const store::FieldLayout& field);

    /// The server has every small field's write up to this one.
    std::uint64_t received = 0;
    /// The large fields that are waiting to be sent.
    store::FieldMask unsent;

private:
    struct Edits {
        std::string list;
        std::size_t count = 0;
        /// The ids as they will be once the server has made every edit; nothing before the first.
        std::optional<std::set<ItemId>> ids;
    };

    const store::ClassLayout* layout_;
    std::uint32_t epoch_;
    std::vector<Word> row_, staged_;
    std::vector<std::string> texts_;
    std::vector<std::uint64_t> writes_;
    std::vector<Edits> edits_;
};

}  // namespace ambit::client
