#include "server/item_lists.hpp"

#include <utility>

#include "protocol/item_list.hpp"

namespace ambit::server {

void ItemListCache::list(const store::Store& store, store::EntityIndex entity,
                         const store::FieldLayout& field, std::optional<Tick> since, Tick now,
                         std::string& list) {
    constexpr std::size_t entry_count = 4096, round_bytes_max = std::size_t{1} << 20U;
    entries_.resize(entry_count);
    const Key wanted{round_, since, entity, field.index};
    Entry& entry = entries_[(entity + 1021U * field.place) % entry_count];
    if (tick_ == now && entry.key == wanted) {
        list.assign(lists_, entry.start, entry.size);
        return;
    }
    list.clear();
    encode(field, store.collection(entity, field), since, list);
    if (std::exchange(tick_, now) != now || lists_.size() > round_bytes_max) {
        ++round_;
        lists_.clear();
    }
    entry = {wanted, static_cast<std::uint32_t>(lists_.size()),
             static_cast<std::uint32_t>(list.size())};
    entry.key.round = round_;
    lists_ += list;
}

void ItemListCache::encode(const store::FieldLayout& field, const store::Collection& items,
                           std::optional<Tick> since, std::string& list) {
    if (!since || !items.changes_since(*since, changes_)) {
        protocol::put_replacement(list, items.last_generation());
        changes_.clear();
        for (const ItemId id : items.ids()) changes_.push_back({id, store::EditKind::add});
    } else if (field.client_owned) {
        protocol::put_last_generation(list, items.last_generation());
    }
    // Removes go first, since an add may take the same index.
    for (const bool removing : {true, false}) {
        for (const store::ItemChange& change : changes_) {
            if ((change.kind == store::EditKind::remove) != removing) continue;
            protocol::put_item(list, field, change,
                               removing ? store::ConstRow{} : items.find(field, change.id)->row);
        }
    }
}

}  // namespace ambit::server
