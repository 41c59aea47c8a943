#include "store/collection.hpp"

#include <algorithm>
#include <tuple>

namespace ambit::store {
namespace {

// The log holds one entry for each item, and this many more.
constexpr std::size_t spare_log_entries = 32;

bool has_long_text(const FieldLayout& field) { return field.item().storage == Storage::large; }

}  // namespace

std::optional<Collection::Item> Collection::at_index(const FieldLayout& field,
                                                     std::uint32_t index) const {
    const std::size_t place = places_.find(index);
    if (place == ItemPlaces::none) return std::nullopt;
    return Item{ids_[place],
                states_[place].key,
                {words_.data() + place * field.item_words(),
                 has_long_text(field) ? &texts_[place] : nullptr}};
}

std::optional<Collection::Item> Collection::find(const FieldLayout& field, ItemId id) const {
    if (!holds(id)) return std::nullopt;
    return at_index(field, id.index);
}

bool Collection::holds(ItemId id) const {
    const std::uint32_t place = places_.find(id.index);
    return place != ItemPlaces::none && ids_[place] == id;
}

Row Collection::row_at(const FieldLayout& field, std::size_t place) {
    return {words_.data() + place * field.item_words(),
            has_long_text(field) ? &texts_[place] : nullptr};
}

std::size_t Collection::footprint() const {
    constexpr std::size_t bookkeeping_per_item = 128;
    std::size_t bytes = ids_.capacity() * bookkeeping_per_item + words_.capacity() * sizeof(Word);
    for (const std::string& text : texts_) bytes += text.capacity();
    return bytes;
}

ItemId Collection::new_id() { return {places_.reserve(), ++last_generation_}; }

void Collection::note_generation(std::uint32_t generation) {
    last_generation_ = std::max(last_generation_, generation);
}

bool Collection::apply(const FieldLayout& field, const ItemEdit& edit, Tick tick) {
    if (edit.kind == EditKind::add) {
        places_.add(edit.id.index, static_cast<std::uint32_t>(ids_.size()));
        note_generation(edit.id.generation);
        ids_.push_back(edit.id);
        states_.emplace_back();
        words_.resize(ids_.size() * field.item_words());
        if (has_long_text(field)) texts_.emplace_back();
    }
    const std::size_t place = places_.find(edit.id.index);
    const Tick logged = states_[place].logged;
    if (edit.kind == EditKind::remove) {
        remove(field, place);
    } else {
        const Written written = copy_field(field.item(), edit.row(), row_at(field, place));
        if (edit.kind == EditKind::change && written == Written::same_code && edit.key == 0)
            return false;
        states_[place] = {edit.key != 0 ? edit.key : states_[place].key + 1, tick};
    }
    // Only an item's first entry of a tick says anything: whether it was there before.
    if (tick != 0 && logged != tick) log(tick, edit);
    return true;
}

void Collection::remove(const FieldLayout& field, std::size_t place) {
    const std::uint32_t index = ids_[place].index;
    const std::size_t last = ids_.size() - 1;
    if (place != last) {
        const Row moved = row_at(field, last);
        copy_field(field.item(), {moved.words, moved.large}, row_at(field, place));
        ids_[place] = ids_[last];
        states_[place] = states_[last];
        places_.move(ids_[place].index, static_cast<std::uint32_t>(place));
    }
    ids_.pop_back();
    states_.pop_back();
    words_.resize(last * field.item_words());
    if (has_long_text(field)) texts_.pop_back();
    places_.remove(index);
}

void Collection::log(Tick tick, ItemChange change) {
    log_.push({tick, change});
    for (; log_.size() > ids_.size() + spare_log_entries; log_.pop())
        forgotten_ = log_.front().tick;
}

bool Collection::changes_since(Tick tick, std::vector<ItemChange>& changes) const {
    changes.clear();
    if (tick < forgotten_) return false;
    const auto entries = log_.items();
    auto entry = entries.end();
    while (entry != entries.begin() && std::prev(entry)->tick > tick) --entry;
    for (; entry != entries.end(); ++entry) {
        changes.push_back(
            {entry->change.id, entry->change.kind, static_cast<std::uint32_t>(changes.size())});
    }
    const auto before = [](const ItemChange& a, const ItemChange& b) {
        return std::tie(a.id, a.order) < std::tie(b.id, b.order);
    };
    if (!std::ranges::is_sorted(changes, before)) std::ranges::sort(changes, before);
    changes.erase(std::ranges::unique(changes, {}, &ItemChange::id).begin(), changes.end());
    std::size_t kept = 0;
    for (const ItemChange first : changes) {
        const bool was = first.kind != EditKind::add;
        const bool is = holds(first.id);
        if (was && is) changes[kept++] = {first.id, EditKind::change};
        if (was != is) changes[kept++] = {first.id, is ? EditKind::add : EditKind::remove};
    }
    changes.resize(kept);
    return true;
}

}  // namespace ambit::store
