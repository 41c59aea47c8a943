#include "gateway/held_items.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <string_view>

#include "ambit/bunch.hpp"

namespace ambit::gateway {
namespace {

// Bounds the memory of a client that goes on editing while its link takes nothing.
constexpr std::size_t own_edits_max = bunch::entries_max;

std::uint64_t packed(ItemId id) { return std::bit_cast<std::uint64_t>(id); }

}  // namespace

Fingerprint fingerprint_of(const store::FieldLayout& value, store::ConstRow row) {
    const std::hash<std::string_view> hash;
    if (value.storage == store::Storage::large) return hash(row.large[value.place]);
    if (value.words == 1) return row.words[value.first];
    return hash({reinterpret_cast<const char*>(row.words + value.first),
                 value.words * sizeof(store::Word)});
}

void ItemLists::clear() {
    removed.clear();
    added.clear();
    changed.clear();
}

bool ItemLists::fit(const store::FieldLayout& field) const {
    // The other two lists name live items, and so are never too long.
    return removed.size() <= field.info->max_items && size() <= bunch::entries_max;
}

void ItemLists::list_all(const store::Collection& items) {
    clear();
    added.assign(items.ids().begin(), items.ids().end());
    std::ranges::sort(added);
}

void HeldItems::compare(const store::FieldLayout& field, const store::Collection& items,
                        std::optional<Tick> since, ItemLists& lists) const {
    std::vector<store::ItemChange>& suspects = lists.suspects;
    if (since && items.changes_since(*since, suspects)) {
        for (const ItemId id : own_edits_) suspects.push_back({id});
    } else {
        suspects.clear();
        for (const ItemId id : items.ids()) suspects.push_back({id});
        for (const auto& [id, version] : items_) suspects.push_back({std::bit_cast<ItemId>(id)});
    }
    if (!std::ranges::is_sorted(suspects, {}, &store::ItemChange::id))
        std::ranges::sort(suspects, {}, &store::ItemChange::id);
    suspects.erase(std::ranges::unique(suspects, {}, &store::ItemChange::id).begin(),
                   suspects.end());

    lists.clear();
    for (const store::ItemChange& suspect : suspects) {
        const auto live = items.find(field, suspect.id);
        const auto held = items_.find(packed(suspect.id));
        if (held == items_.end()) {
            if (live) lists.added.push_back(suspect.id);
        } else if (!live) {
            lists.removed.push_back(suspect.id);
        } else if (held->second != version_of(field, *live)) {
            lists.changed.push_back(suspect.id);
        }
    }
}

void HeldItems::take(const store::FieldLayout& field, const store::Collection& items,
                     const ItemLists& lists) {
    for (const ItemId id : lists.removed) items_.erase(packed(id));
    for (const auto* list : {&lists.added, &lists.changed}) {
        for (const ItemId id : *list)
            items_[packed(id)] = version_of(field, *items.find(field, id));
    }
}

bool HeldItems::take_own(const store::FieldLayout& field, const store::ItemEdit& edit) {
    if (own_edits_.size() == own_edits_max) return false;
    own_edits_.push_back(edit.id);
    if (edit.kind == store::EditKind::remove) {
        items_.erase(packed(edit.id));
    } else {
        items_[packed(edit.id)] = version_of(field, {edit.id, edit.key, edit.row()});
    }
    return true;
}

}  // namespace ambit::gateway
