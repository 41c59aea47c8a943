// Edits to a collection, as the bytes of a large field. Each entry fills whole bytes:
//
//   kind (2 bits), index, generation, and for an add or a change the item's value
//
// A list from the server may start with kind 3, whether it replaces the whole collection, and the
// last generation given out.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/field_codes.hpp"
#include "store/collection.hpp"

namespace ambit::protocol {

/// The most that an entry adds to its item's longest encoding.
inline constexpr std::size_t item_entry_bytes_max = 24;

/// The most entries in one list: enough to remove every item and add as many, and for a small
/// collection to take a tick's worth of edits.
inline std::size_t edits_max(const store::FieldLayout& field) {
    return 2 * std::size_t{field.info->max_items} + 64;
}
std::size_t item_list_bytes_max(const store::FieldLayout& field);

void put_replacement(std::string& list, std::uint32_t last_generation);
/// Starts a list of changes for a client that may add items, and so must know which ids are spent.
void put_last_generation(std::string& list, std::uint32_t last_generation);
void put_item(std::string& list, const store::FieldLayout& field, store::ItemChange change,
              store::ConstRow item);

class ItemListReader {
public:
    ItemListReader(const store::FieldLayout& field, std::string_view list);

    bool replaces() const { return replaces_; }
    /// 0 if the list does not say.
    std::uint32_t last_generation() const { return last_generation_; }
    /// False at the end and after a failure. It does not check that the item is legal.
    bool next(store::ItemEdit& edit);
    bool finished() const { return in_.finished(); }

private:
    const store::FieldLayout* field_;
    BitReader in_;
    bool replaces_ = false;
    std::uint32_t last_generation_ = 0;
};

}  // namespace ambit::protocol
