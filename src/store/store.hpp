// Every entity's fields, in one set of columns for each class, and when each field last changed.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/prefetch.hpp"
#include "store/collection.hpp"
#include "store/history.hpp"
#include "store/row.hpp"

namespace ambit::store {

/// `EntityId::index`. Index 0 is never an entity.
using EntityIndex = std::uint32_t;

/// One entity as the stream reads it. Valid until the store changes.
struct Snapshot {
    const ClassLayout* layout;
    const Word* row;
    /// By field, and then for the standing: the tick of the last change since the entity's birth.
    /// Tracked fields have their history instead, and initial-only ones never count as changed.
    const Tick* changed;
    /// The newest of those among the plain fields and the standing.
    Tick plain_changed;
};

class Store {
public:
    /// The layouts must outlive the store.
    explicit Store(std::span<const ClassLayout> layouts);

    /// `table` is the place of its layout among those given.
    EntityId create(std::size_t table);
    /// The index is not reused before `recycle`.
    void destroy(EntityIndex entity);
    void recycle();
    /// Indices that have never been used start after this generation.
    void skip_generations(std::uint32_t last) {
        generations_skipped_ = std::min(last, EntityId::generation_max - 1);
    }
    std::uint32_t newest_generation() const;

    std::size_t class_count() const { return tables_.size(); }
    const ClassLayout& layout_at(std::size_t table) const { return *tables_[table].layout; }
    std::size_t alive_count() const { return alive_count_; }
    /// Those alive, and those destroyed whose indices are not free yet.
    std::size_t indices_taken() const { return entities_.size() - 1 - free_.size(); }

    bool alive(EntityIndex entity) const { return entities_[entity].alive; }
    /// Not committed yet, so no client can know anything of it.
    bool newborn(EntityIndex entity) const { return entities_[entity].newborn; }
    bool contains(EntityId id) const {
        return id.index < entities_.size() && entities_[id.index].alive &&
               entities_[id.index].generation == id.generation;
    }
    EntityId id_of(EntityIndex entity) const { return {entity, entities_[entity].generation}; }
    const ClassLayout& layout_of(EntityIndex entity) const { return *table_of(entity).layout; }
    ConstRow row(EntityIndex entity) const {
        const Table& table = table_of(entity);
        const std::size_t row = entities_[entity].row;
        return {&table.words[row * table.row_words],
                table.large.data() + row * table.layout->texts};
    }
    Standing standing(EntityIndex entity) const {
        return layout_of(entity).standing(row(entity).words);
    }
    const Collection& collection(EntityIndex entity, const FieldLayout& field) const {
        const Table& table = table_of(entity);
        return table.collections[entities_[entity].row * table.layout->collections + field.place];
    }

    Written write(EntityIndex entity, const FieldLayout& field, const Value& value);
    /// From a row of the entity's own layout.
    Written write(EntityIndex entity, const FieldLayout& field, ConstRow from);
    /// For a small field of an entity whose exact reals are never read.
    void write_codes(EntityIndex entity, const FieldLayout& field, const Word* codes);
    void write_standing(EntityIndex entity, const Standing& standing);
    ItemId new_item_id(EntityIndex entity, const FieldLayout& field);
    /// The edit must be possible.
    void edit(EntityIndex entity, const FieldLayout& field, const ItemEdit& edit);
    /// Counts the entity as changed, though no field has.
    void touch(EntityIndex entity);

    /// The entities made, written or touched since the last commit. Some may be destroyed.
    std::span<const EntityIndex> dirty() const { return dirty_; }
    /// One bit for each field, and then one for the standing. None is set for a newborn.
    std::span<const std::uint64_t> dirty_mask(EntityIndex entity) const {
        const Table& table = table_of(entity);
        return {&table.dirty[entities_[entity].activity * table.mask_words], table.mask_words};
    }

    /// Stamps everything written since the last commit with `tick`, and clears the dirty masks.
    void commit(Tick tick) {
        begin_commit(tick);
        finish_commit(changed_);
    }
    /// The same in two steps. The second is for all of `changed`, in parts and on any threads.
    void begin_commit(Tick tick);
    void finish_commit(std::span<const EntityIndex> entities);
    /// The entities that were written or touched before the last commit, and were not new.
    std::span<const EntityIndex> changed() const { return changed_; }

    void prefetch(EntityIndex entity) const { prefetch_line(&activity_of(entity)); }
    void prefetch_row(EntityIndex entity) const {
        prefetch_lines(row(entity).words, table_of(entity).row_words * sizeof(Word));
    }
    /// All that a write to it touches.
    void prefetch_for_write(EntityIndex entity) const;
    Snapshot snapshot(EntityIndex entity) const {
        const Entity& record = entities_[entity];
        const Table& table = table_of(entity);
        return {table.layout, &table.words[record.row * table.row_words],
                &table.changed[record.activity * table.stamps], activity_of(entity).plain_changed};
    }
    /// The same with its tracked words as they were at each of three ticks, newest first, or null
    /// where they are no longer known. Unless a plain field has changed since the first, the row
    /// has only the tracked words, from where they lie beside other entities'. Not between two
    /// commits.
    std::pair<Snapshot, std::array<const Word*, 3>> recall(EntityIndex entity,
                                                           const std::array<Tick, 3>& ticks) const {
        Snapshot now = snapshot(entity);
        const auto [newest, past] =
            table_of(entity).history.recall(activity_of(entity).trail, ticks, now.row);
        now.row = now.plain_changed > ticks[0] ? now.row : newest;
        return {now, past};
    }
    /// The tracked words as they were at one tick, between two commits, when the row may be ahead
    /// of the last.
    const Word* sealed(EntityIndex entity, Tick tick) const {
        return table_of(entity).history.sealed_at(activity_of(entity).trail, tick,
                                                  row(entity).words);
    }
    /// Whether it was put somewhere in that tick, which is one of the last 64.
    bool jumped_at(EntityIndex entity, Tick tick) const {
        const Activity& activity = activity_of(entity);
        const Tick age = activity.last_jump - tick;
        return age < word_bits && (activity.jumps >> age & 1U) != 0;
    }
    /// The tick in which its tracked words last changed, and whether they did in the one before
    /// too.
    Tick last_move(EntityIndex entity) const { return activity_of(entity).trail.newest; }
    bool moved_twice_running(EntityIndex entity) const {
        return (activity_of(entity).trail.changes & 2U) != 0;
    }
    /// The tick of the last change to the standing or a small field.
    Tick last_change(EntityIndex entity) const {
        return std::max(activity_of(entity).plain_changed, activity_of(entity).trail.newest);
    }
    /// The tick of the last change to the standing or a large field, or of the last `touch`.
    Tick last_upheaval(EntityIndex entity) const { return activity_of(entity).upheaval; }

private:
    struct Entity {
        std::uint32_t generation = 0;
        std::uint32_t row = 0;
        /// 0, which stays blank, until it changes after its first tick. So what is at rest is
        /// small.
        std::uint32_t activity = 0;
        std::uint32_t table : 24 = 0;
        bool alive : 1 = false;
        bool newborn : 1 = false;
        bool has_history : 1 = false;
    };

    struct alignas(64) Activity {
        Tick plain_changed = 0, upheaval = 0;
        Trail trail;
        Tick last_jump = 0;
        /// Bit n: there was one at `last_jump - n`.
        std::uint64_t jumps = 0;
    };

    struct Table {
        explicit Table(const ClassLayout& class_layout);
        /// Notes a change to the standing or to a field that is not tracked.
        void stamp(std::uint32_t activity, std::uint32_t index, Tick tick);

        const ClassLayout* layout;
        std::size_t row_words, mask_words, stamps;
        /// These three are by row.
        std::vector<Word> words;
        std::vector<std::string> large;
        std::vector<Collection> collections;
        /// And these by activity.
        std::vector<Activity> activities;
        std::vector<std::uint64_t> dirty;
        std::vector<Tick> changed;
        /// The tracked fields, as in a dirty mask.
        std::vector<std::uint64_t> tracked;
        History history;
        std::vector<std::uint32_t> free_rows, free_activities;
    };

    const Activity& activity_of(EntityIndex entity) const {
        return table_of(entity).activities[entities_[entity].activity];
    }
    /// Not for a newborn.
    Activity& activate(EntityIndex entity);
    static std::uint32_t take_activity(Table& table);
    const Table& table_of(EntityIndex entity) const { return tables_[entities_[entity].table]; }
    Collection& writable_collection(EntityIndex entity, const FieldLayout& field);
    void start_history(EntityIndex entity);
    Row prepare_write(EntityIndex entity, Storage storage);
    void list_as_dirty(EntityIndex entity);
    void mark(EntityIndex entity, std::uint16_t field);

    std::vector<Table> tables_;
    std::vector<Entity> entities_;
    /// By entity, whether it is in `dirty_`. As a bit of `Entity` it would stall the next write.
    std::vector<std::uint8_t> is_dirty_;
    std::vector<EntityIndex> dirty_, changed_, destroyed_, free_;
    std::uint32_t generations_skipped_ = 0;
    std::size_t alive_count_ = 0;
    Tick next_tick_ = 1;
};

// A game writes thousands of values in a tick, so all of a write but the rare cases is inline.

inline Row Store::prepare_write(EntityIndex entity, Storage storage) {
    const Entity& record = entities_[entity];
    // Only an entity that moves after its first tick pays for a history.
    if (storage == Storage::tracked && !record.has_history && !record.newborn) [[unlikely]]
        start_history(entity);
    Table& table = tables_[record.table];
    return {&table.words[record.row * table.row_words],
            table.large.data() + record.row * table.layout->texts};
}

inline void Store::list_as_dirty(EntityIndex entity) {
    if (std::exchange(is_dirty_[entity], 1) == 0) dirty_.push_back(entity);
}

inline void Store::mark(EntityIndex entity, std::uint16_t field) {
    const Entity& record = entities_[entity];
    if (record.activity == 0) [[unlikely]] {
        if (record.newborn) return;
        activate(entity);
    }
    Table& table = tables_[record.table];
    table.dirty[record.activity * table.mask_words + field / word_bits] |= bit_of(field);
    list_as_dirty(entity);
}

inline Written Store::write(EntityIndex entity, const FieldLayout& field, const Value& value) {
    const Written written = write_value(field, prepare_write(entity, field.storage), value);
    if (written != Written::new_code) return written;
    mark(entity, field.index);
    // Stamps are seldom written, and so are far away when the commit needs them.
    if (field.storage == Storage::plain)
        prefetch_lines(snapshot(entity).changed, table_of(entity).stamps * sizeof(Tick));
    return written;
}

}  // namespace ambit::store
