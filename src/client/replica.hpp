// The client's copy of its entities, and the events that tell the game how it changed.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ambit/client.hpp"
#include "client/known.hpp"
#include "client/large_state.hpp"
#include "client/track.hpp"
#include "client/watch.hpp"
#include "protocol/large_fields.hpp"
#include "protocol/notes.hpp"
#include "protocol/record.hpp"
#include "store/blend.hpp"
#include "store/row.hpp"

namespace ambit::client {

using protocol::Slot;

/// What a slot holds.
struct Entity {
    /// Null while the slot is empty.
    EntityId id;
    const store::ClassLayout* layout = nullptr;
    /// The tick of the last record.
    Tick tick = 0;
    std::vector<Word> row;
    /// Its place in the list of entities, once the game has been told of it.
    std::optional<std::uint32_t> listed;
    Track track;

    // A move touches none of the rest.
    /// It outlasts the entity: in an empty slot, every visit up to this one is over.
    std::uint32_t visit = 0;
    /// It is not complete until it `has_large`.
    bool awaits_large = false;
    /// The parent that it is not complete without; 0 for none.
    store::EntityIndex awaited_parent = 0;
    std::optional<Handle> handle;
    LargeState large;

    bool has_large() const { return large.is_for(layout, visit); }
    store::Standing standing() const { return layout->standing(row.data()); }
    store::ConstRow values() const { return {row.data(), large.texts.data()}; }
};

class Replica {
public:
    /// All must outlive this.
    Replica(std::span<const store::ClassLayout> layouts, const ClientConfig& config,
            ClientStats& stats)
        : config_(&config), stats_(&stats), watches_(layouts.begin(), layouts.end()) {}
    Replica(const Replica&) = delete;
    Replica& operator=(const Replica&) = delete;

    EventQueue& events() { return events_; }
    Known& known() { return known_; }

    void start(EntityId player, const store::ClassLayout& player_layout, std::uint32_t tick_rate);
    /// Streams everything out, and is then ready for another connection.
    void clear();

    EntityId player() const { return player_; }
    const store::ClassLayout* player_layout() const { return player_layout_; }
    std::span<const EntityId> entities() const { return listed_; }
    /// Their slots, in the same order.
    std::span<const Slot> listed_slots() const { return listed_slots_; }
    /// Null unless the game has been told of it.
    const Entity* find(EntityId id) const;
    Entity* find(EntityId id) { return const_cast<Entity*>(std::as_const(*this).find(id)); }
    /// Also one that `keep_departed` has kept.
    const Entity* find_readable(EntityId id) const;
    Entity* find_readable(EntityId id) {
        return const_cast<Entity*>(std::as_const(*this).find_readable(id));
    }
    void forget_departed() { departed_.clear(); }
    /// Null if the slot is empty.
    const Entity* at(Slot slot) const {
        return slot < slots_.size() && slots_[slot].id ? &slots_[slot] : nullptr;
    }
    /// Roughly, the memory held for the server, beyond what the number of slots bounds.
    std::size_t footprint() const;
    /// Null if the seat is free.
    EntityId occupant(EntityId vehicle, Seat seat) const;
    /// Asks for what the records a little after `slots[next]` will touch. The processor would drop
    /// most of a whole frame's requests if they came at once.
    void prefetch_ahead(std::span<const Slot> slots, std::size_t next) const;
    /// Every entity held is known to have been current at this tick.
    Tick settled_tick() const { return settled_tick_; }
    Tick tick_of(const Entity& entity) const { return std::max(entity.tick, settled_tick_); }

    void introduce(Slot slot, const store::ClassLayout& layout, const protocol::Identity& identity,
                   Tick tick, const Word* row);
    void update(Slot slot, Tick tick, const Word* row);
    /// The same for a record that changes only the tracked words, which are all that `row` has.
    void move(Slot slot, Tick tick, const Word* row);
    void remove(Slot slot, StreamOutReason reason);
    void settle(Tick tick) { settled_tick_ = tick; }
    /// False if the message is not legal.
    bool apply(const protocol::LargeFields& message);
    /// The server has ended a visit whose keyframe may never come.
    void end_visit(Slot slot, std::uint32_t visit);
    /// Whether the entity is as the wait asks, or has left.
    bool satisfies(const protocol::Wait& wait) const;
    /// The entities that the player has lost to another or to nobody since the last call.
    std::vector<EntityId> take_lost() { return std::exchange(lost_, {}); }

    std::optional<ClientEvent> next_event();
    void mute(FieldId field, bool muted) {
        watches_[field.class_id.index].mute(field.index, muted);
    }
    /// Drops the excess of what the game has had since the last call to read.
    void drop_excess_events();

private:
    /// What the game has been told of its own player.
    struct Told {
        Dimension dimension = 0;
        EntityId vehicle{};
        const store::ClassLayout* vehicle_layout = nullptr;
        Seat seat = on_foot;
        /// It sits in this, which has yet to stream in.
        EntityId awaited_vehicle{};
    };

    /// The changes to one slot's fields that the game has not read yet.
    struct Unread {
        /// Which event stands for them, counting all that were ever queued; 0 for none.
        std::uint64_t event = 0;
        FieldBits fields{};
    };

    Entity& slot_at(Slot slot);
    /// Takes all that can be read of it, which leaves out its track.
    void keep(Entity& departed);
    void take(Slot slot, Tick tick, const Word* row, std::size_t words, bool put_there);
    /// Lists it, and then the children that have waited for it.
    void list_if_complete(Slot slot);
    bool is_complete(Slot slot);
    void await_parent(Slot slot, store::EntityIndex parent);
    /// Call when the standing of the slot's entity changes.
    void reseat(Slot slot, const store::Standing& before, const store::Standing& after);

    void report(ClientEvent::Kind kind, const Entity& entity, StreamOutReason reason = {});
    void report_owner(const Entity& entity, EntityId owner, EntityId old_owner);
    void report_arrival(const Entity& entity);
    void report_departure(const Entity& entity, StreamOutReason reason);
    /// Call these two before the entity takes on `row`.
    void report_standing(const Entity& entity, const Word* row);
    void report_virtual_move(const Entity& entity, const Word* row, std::size_t words);
    void report_own_standing();
    void note_change(Slot slot, std::uint16_t field);
    /// Makes sure that an event stands for the entity's unread fields.
    void report_unread(Slot slot);
    Unread* oldest_unread();
    std::optional<ClientEvent> take_whole_event();

    const ClientConfig* config_;
    ClientStats* stats_;
    const store::ClassLayout* player_layout_ = nullptr;
    EntityId player_;
    std::size_t track_depth_ = 0;
    Tick settled_tick_ = 0;
    std::vector<Entity> slots_;
    /// By slot, and apart from the entities, so that reading events touches little memory.
    std::vector<Unread> unread_;
    std::unordered_map<store::EntityIndex, Slot> slot_of_;
    std::vector<EntityId> listed_;
    std::vector<Slot> listed_slots_;
    std::map<EntityId, Entity> departed_;
    /// Each awaited parent, with its child's slot.
    std::set<std::pair<store::EntityIndex, Slot>> orphans_;
    /// Each vehicle, with the slots of those who sit in it.
    std::set<std::pair<store::EntityIndex, Slot>> seated_;
    std::vector<Slot> to_list_;
    LargeState::Changes large_changes_;
    std::vector<EntityId> lost_;
    Told told_;
    /// By class.
    std::vector<Watch> watches_;
    EventQueue events_;
    Known known_{events_};
};

}  // namespace ambit::client
