#include "store/store.hpp"

#include <limits>
#include <utility>

#include "base/headroom.hpp"
#include "store/blend.hpp"

namespace ambit::store {
Store::Table::Table(const ClassLayout& class_layout)
    : layout(&class_layout),
      row_words(class_layout.initial_row.size()),
      mask_words(words_for(class_layout.fields.size() + 1)),
      stamps(class_layout.fields.size() + 1),
      activities(1),
      dirty(mask_words),
      changed(stamps),
      tracked(mask_words),
      history(class_layout.tracked_words) {
    for (const FieldLayout& field : class_layout.fields) {
        if (field.storage == Storage::tracked)
            tracked[field.index / word_bits] |= bit_of(field.index);
    }
}

void Store::Table::stamp(std::uint32_t activity, std::uint32_t index, Tick tick) {
    const bool standing = index == layout->standing_index();
    if (!standing && layout->fields[index].condition == Condition::initial_only) return;
    const bool is_large = !standing && layout->fields[index].storage == Storage::large;
    changed[activity * stamps + index] = tick;
    if (!is_large) activities[activity].plain_changed = tick;
    if (is_large || standing) activities[activity].upheaval = tick;
}

Store::Store(std::span<const ClassLayout> layouts)
    : tables_(layouts.begin(), layouts.end()), entities_(1), is_dirty_(1) {}

EntityId Store::create(std::size_t table_index) {
    Table& table = tables_[table_index];
    if (table.free_rows.empty()) {
        const std::size_t rows = table.words.size() / table.row_words + 1;
        table.words.resize(rows * table.row_words);
        table.large.resize(rows * table.layout->texts);
        table.collections.resize(rows * table.layout->collections);
        table.free_rows.push_back(static_cast<std::uint32_t>(rows - 1));
        // Virtual entities mostly never change. Any other's first change should allocate nothing.
        if (!table.layout->is_virtual && table.activities.capacity() <= rows) {
            const std::size_t room = rows + rows / 2 + 1;
            table.activities.reserve(room);
            table.dirty.reserve(room * table.mask_words);
            table.changed.reserve(room * table.stamps);
        }
    }
    if (free_.empty()) {
        free_.push_back(static_cast<EntityIndex>(entities_.size()));
        entities_.push_back({.generation = generations_skipped_});
        is_dirty_.push_back(0);
    }
    const EntityIndex index = free_.back();
    const std::uint32_t row = table.free_rows.back();
    free_.pop_back();
    table.free_rows.pop_back();

    Entity& entity = entities_[index];
    entity = {.generation = entity.generation + 1,
              .row = row,
              .table = static_cast<std::uint32_t>(table_index),
              .alive = true,
              .newborn = true};
    std::ranges::copy(table.layout->initial_row, &table.words[row * table.row_words]);
    dirty_.push_back(index);
    is_dirty_[index] = 1;
    ++alive_count_;
    return id_of(index);
}

void Store::destroy(EntityIndex entity) {
    Entity& record = entities_[entity];
    Table& table = tables_[record.table];
    for (std::size_t i = 0; i < table.layout->texts; ++i) {
        std::string().swap(table.large[record.row * table.layout->texts + i]);
    }
    for (std::size_t i = 0; i < table.layout->collections; ++i) {
        table.collections[record.row * table.layout->collections + i] = Collection();
    }
    if (record.activity != 0) {
        table.history.stop(table.activities[record.activity].trail);
        table.free_activities.push_back(std::exchange(record.activity, 0));
    }
    table.free_rows.push_back(record.row);
    record.alive = false;
    --alive_count_;
    // An index whose generations have run out is retired, so that no id ever comes back.
    if (record.generation < EntityId::generation_max) destroyed_.push_back(entity);
}

std::uint32_t Store::newest_generation() const {
    return std::max(generations_skipped_,
                    std::ranges::max(entities_, {}, &Entity::generation).generation);
}

void Store::recycle() {
    free_.insert(free_.end(), destroyed_.rbegin(), destroyed_.rend());
    const bool any = !destroyed_.empty();
    clear_and_trim(destroyed_);
    if (!any) return;
    // A class that has died out gives its rows back.
    constexpr std::size_t spare_rows_max = 4096;
    for (Table& table : tables_) {
        const std::size_t spare = table.free_rows.size();
        if (spare > spare_rows_max && spare * table.row_words == table.words.size())
            table = Table(*table.layout);
    }
}

std::uint32_t Store::take_activity(Table& table) {
    if (table.free_activities.empty()) {
        table.free_activities.push_back(static_cast<std::uint32_t>(table.activities.size()));
        table.activities.emplace_back();
        table.dirty.resize(table.activities.size() * table.mask_words);
        table.changed.resize(table.activities.size() * table.stamps);
    }
    const std::uint32_t activity = table.free_activities.back();
    table.free_activities.pop_back();
    table.activities[activity] = {};
    std::fill_n(&table.dirty[activity * table.mask_words], table.mask_words, 0);
    std::fill_n(&table.changed[activity * table.stamps], table.stamps, 0);
    return activity;
}

Store::Activity& Store::activate(EntityIndex entity) {
    Entity& record = entities_[entity];
    Table& table = tables_[record.table];
    if (record.activity == 0) [[unlikely]]
        record.activity = take_activity(table);
    return table.activities[record.activity];
}

void Store::prefetch_for_write(EntityIndex entity) const {
    prefetch_row(entity);
    prefetch_line(dirty_mask(entity).data());
    prefetch(entity);
}

Written Store::write(EntityIndex entity, const FieldLayout& field, ConstRow from) {
    const Written written = copy_field(field, from, prepare_write(entity, field.storage));
    if (written == Written::new_code) mark(entity, field.index);
    return written;
}

void Store::write_codes(EntityIndex entity, const FieldLayout& field, const Word* codes) {
    if (std::equal(codes, codes + field.words, row(entity).words + field.first)) return;
    std::copy_n(codes, field.words, prepare_write(entity, field.storage).words + field.first);
    mark(entity, field.index);
}

Collection& Store::writable_collection(EntityIndex entity, const FieldLayout& field) {
    const Entity& record = entities_[entity];
    Table& table = tables_[record.table];
    return table.collections[record.row * table.layout->collections + field.place];
}

ItemId Store::new_item_id(EntityIndex entity, const FieldLayout& field) {
    return writable_collection(entity, field).new_id();
}

void Store::edit(EntityIndex entity, const FieldLayout& field, const ItemEdit& edit) {
    if (writable_collection(entity, field).apply(field, edit, next_tick_))
        mark(entity, field.index);
}

void Store::touch(EntityIndex entity) {
    if (newborn(entity)) return;
    activate(entity).upheaval = next_tick_;
    list_as_dirty(entity);
}

void Store::write_standing(EntityIndex entity, const Standing& standing) {
    const ClassLayout& layout = layout_of(entity);
    if (!newborn(entity) && is_jump(this->standing(entity), standing)) {
        Activity& activity = activate(entity);
        const Tick gap = next_tick_ - std::exchange(activity.last_jump, next_tick_);
        activity.jumps = (gap < word_bits ? activity.jumps << gap : 0) | 1U;
    }
    layout.set_standing(prepare_write(entity, Storage::plain).words, standing);
    mark(entity, layout.standing_index());
}

void Store::start_history(EntityIndex entity) {
    Trail& trail = activate(entity).trail;
    tables_[entities_[entity].table].history.start(trail, next_tick_ - 1, row(entity).words);
    entities_[entity].has_history = true;
}

void Store::begin_commit(Tick tick) {
    next_tick_ = tick + 1;
    clear_and_trim(changed_);
    changed_.swap(dirty_);
    std::erase_if(changed_, [&](EntityIndex index) {
        Entity& entity = entities_[index];
        is_dirty_[index] = 0;
        if (entity.alive && !entity.newborn) return false;
        entity.newborn = false;
        return true;
    });
}

void Store::finish_commit(std::span<const EntityIndex> entities) {
    const Tick tick = next_tick_ - 1;
    for (const EntityIndex index : entities) {
        const Entity entity = entities_[index];
        Table& table = tables_[entity.table];
        std::uint64_t tracked = 0;
        for (std::size_t word = 0; word < table.mask_words; ++word) {
            const std::uint64_t dirty =
                std::exchange(table.dirty[entity.activity * table.mask_words + word], 0);
            tracked |= dirty & table.tracked[word];
            for (const std::uint32_t field : SetBits(dirty & ~table.tracked[word], word))
                table.stamp(entity.activity, field, tick);
        }
        if (tracked == 0) continue;
        table.history.record(table.activities[entity.activity].trail, tick,
                             &table.words[entity.row * table.row_words]);
    }
}

}  // namespace ambit::store
