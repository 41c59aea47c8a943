// The client's copy of its entities, and the events that tell the game how it changed.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ambit/client.hpp"
#include "base/fifo.hpp"
#include "client/large_state.hpp"
#include "client/track.hpp"
#include "protocol/large_fields.hpp"
#include "protocol/record.hpp"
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
    Track track;
    /// Its place in the list of entities, once the game has been told of it.
    std::optional<std::uint32_t> listed;
    /// Fields with a change that the game has not read yet.
    std::array<std::uint64_t, words_for(fields_max)> unread{};
    /// Which event stands for them, counting all that were ever queued; 0 for none.
    std::uint64_t change_event = 0;

    /// The entity is complete when its keyframe and its large fields are of the same visit.
    std::uint32_t visit = 0;
    LargeState large;

    store::Standing standing() const { return layout->standing(row.data()); }
    store::ConstRow values() const { return {row.data(), large.texts.data()}; }
};

class Replica {
public:
    Replica(const ClientConfig& config, ClientStats& stats) : config_(config), stats_(&stats) {}

    void start(EntityId player, std::uint32_t tick_rate);
    /// Streams everything out, and reports the end.
    void stop();

    EntityId player() const { return player_; }
    std::span<const EntityId> entities() const { return listed_; }
    /// Null unless the game has been told of it.
    const Entity* find(EntityId id) const;
    Entity* find(EntityId id) { return const_cast<Entity*>(std::as_const(*this).find(id)); }
    /// Null if the slot is empty.
    const Entity* at(Slot slot) const {
        return slot < slots_.size() && slots_[slot].id ? &slots_[slot] : nullptr;
    }
    void prefetch_slot(Slot slot) const;
    void prefetch_values(Slot slot) const;
    /// Every entity held is known to have been current at this tick.
    Tick settled_tick() const { return settled_tick_; }
    Tick tick_of(const Entity& entity) const { return std::max(entity.tick, settled_tick_); }

    void introduce(Slot slot, const store::ClassLayout& layout, const protocol::Identity& identity,
                   Tick tick, const Word* row);
    void update(Slot slot, Tick tick, const Word* row);
    void remove(Slot slot, StreamOutReason reason);
    void settle(Tick tick) { settled_tick_ = tick; }
    /// False if the message is not legal.
    bool apply(const protocol::LargeFields& message);

    std::optional<ClientEvent> next_event();

private:
    struct Queued {
        ClientEvent event;
        /// A field change stands for all the unread ones of the entity in this slot.
        Slot slot = 0;
    };

    Entity& slot_at(Slot slot);
    bool jumped(const Entity& entity, Tick tick, const Word* row) const;
    void list_if_complete(Entity& entity);
    void note_change(Slot slot, std::uint16_t field);
    void report(ClientEvent::Kind kind, const Entity& entity, StreamOutReason reason = {});
    void enqueue(const Queued& queued);
    Entity* changed_entity(const Queued& oldest);

    ClientConfig config_;
    ClientStats* stats_;
    EntityId player_;
    double teleport_step_ = 0;
    std::size_t track_depth_ = 0;
    Tick settled_tick_ = 0;
    std::vector<Entity> slots_;
    std::unordered_map<store::EntityIndex, Slot> slot_of_;
    std::vector<EntityId> listed_;
    std::vector<LargeState::Change> large_changes_;
    Fifo<Queued> events_;
    std::uint64_t queued_count_ = 0;
};

}  // namespace ambit::client
