#include "client/replica.hpp"

#include <algorithm>
#include <bit>

#include "base/prefetch.hpp"

namespace ambit::client {
namespace {

using Kind = ClientEvent::Kind;

// A game that never reads its events does not run out of memory.
constexpr std::size_t events_max = 65'536;
constexpr std::size_t track_depth_max = 1024;

}  // namespace

void Replica::start(EntityId player, std::uint32_t tick_rate) {
    player_ = player;
    teleport_step_ = config_.teleport_speed / static_cast<double>(tick_rate);
    const auto delay_ticks = config_.interpolation_delay_max * tick_rate / std::chrono::seconds(1);
    track_depth_ = std::bit_ceil(static_cast<std::size_t>(
        std::clamp<std::int64_t>(delay_ticks + 4, store::history_depth, track_depth_max)));
    enqueue({{.kind = Kind::connected, .entity = player}});
}

void Replica::stop() {
    for (Slot slot = 0; slot < slots_.size(); ++slot) remove(slot, StreamOutReason::disconnected);
    enqueue({{.kind = Kind::disconnected, .entity = player_}});
}

const Entity* Replica::find(EntityId id) const {
    const auto found = slot_of_.find(id.index);
    if (found == slot_of_.end()) return nullptr;
    const Entity& entity = slots_[found->second];
    return entity.id == id && entity.listed ? &entity : nullptr;
}

void Replica::prefetch_slot(Slot slot) const {
    if (slot < slots_.size()) prefetch_lines(&slots_[slot], sizeof(Entity) - sizeof(LargeState));
}

void Replica::prefetch_values(Slot slot) const {
    if (const Entity* entity = at(slot)) {
        prefetch(std::span(entity->row));
        entity->track.prefetch();
    }
}

Entity& Replica::slot_at(Slot slot) {
    if (slot >= slots_.size()) slots_.resize(slot + 1);
    return slots_[slot];
}

void Replica::introduce(Slot slot, const store::ClassLayout& layout,
                        const protocol::Identity& identity, Tick tick, const Word* row) {
    // A re-entry, or the index's next entity, can overtake a leave that was lost.
    if (const auto old = slot_of_.find(identity.entity.index); old != slot_of_.end()) {
        const bool same = slots_[old->second].id == identity.entity;
        remove(old->second, same ? StreamOutReason::out_of_range : StreamOutReason::destroyed);
    }
    slot_of_[identity.entity.index] = slot;
    Entity& entity = slot_at(slot);
    entity.id = identity.entity;
    entity.layout = &layout;
    entity.visit = identity.visit;
    entity.tick = tick;
    entity.row.assign(row, row + layout.coded_words);
    entity.track.restart(layout.tracked_words, track_depth_, tick, row);
    list_if_complete(entity);
}

void Replica::list_if_complete(Entity& entity) {
    if (!entity.id || entity.listed) return;
    const bool has_large = entity.large.is_for(entity.layout, entity.visit);
    if (!entity.layout->large_fields.empty() && !has_large) return;
    entity.listed = static_cast<std::uint32_t>(listed_.size());
    listed_.push_back(entity.id);
    report(Kind::stream_in, entity);
    if (entity.standing().owner == player_ && entity.id != player_)
        report(Kind::owner_change, entity);
}

bool Replica::jumped(const Entity& entity, Tick tick, const Word* row) const {
    const store::Standing before = entity.standing();
    const store::Standing after = entity.layout->standing(row);
    if (after.teleports != before.teleports || after.dimension != before.dimension ||
        after.match != before.match)
        return true;
    const store::FieldLayout* position = entity.layout->position();
    return position != nullptr && position->storage == store::Storage::tracked &&
           distance_between(*position, &entity.row[position->first], row + position->first) >
               teleport_step_ * static_cast<double>(tick - tick_of(entity));
}

void Replica::update(Slot slot, Tick tick, const Word* row) {
    Entity& entity = slots_[slot];
    const store::ClassLayout& layout = *entity.layout;
    entity.track.add(tick, row, settled_tick_, jumped(entity, tick, row));
    if (entity.listed) {
        const store::Standing before = entity.standing();
        const store::Standing after = layout.standing(row);
        if ((before.owner == player_) != (after.owner == player_)) {
            report(Kind::owner_change, entity);
        } else if (after.owner == player_ && after.epoch != before.epoch) {
            report(Kind::corrected, entity);
        }
        for (const store::FieldLayout& field : layout.fields) {
            Word difference = 0;
            for (std::size_t i = field.first; i < field.first + field.words; ++i) {
                difference |= row[i] ^ entity.row[i];
            }
            if (difference != 0) note_change(slot, field.index);
        }
    }
    std::copy_n(row, layout.coded_words, entity.row.begin());
    entity.tick = tick;
}

void Replica::remove(Slot slot, StreamOutReason reason) {
    if (at(slot) == nullptr) return;
    Entity& entity = slots_[slot];
    if (entity.listed) {
        report(Kind::stream_out, entity, reason);
        listed_[*entity.listed] = listed_.back();
        slots_[slot_of_[listed_.back().index]].listed = entity.listed;
        listed_.pop_back();
    }
    slot_of_.erase(entity.id.index);
    entity.id = {};
    entity.listed.reset();
    entity.unread = {};
    entity.change_event = 0;
    entity.large = {};
}

bool Replica::apply(const protocol::LargeFields& message) {
    Entity& entity = slot_at(message.slot);
    // What comes for an entity that has left may find another in the slot, one with no large
    // fields.
    const bool current = entity.listed && !entity.layout->large_fields.empty();
    if (current && !entity.large.is_for(message.layout, message.visit)) return false;
    large_changes_.clear();
    if (!entity.large.apply(message, large_changes_)) return false;
    if (!current) large_changes_.clear();
    for (const auto& [field, item] : large_changes_) {
        if (!item) {
            note_change(message.slot, field);
            continue;
        }
        static constexpr std::array kinds{Kind::item_add, Kind::item_change, Kind::item_remove};
        const ClassId class_id = entity.layout->id;
        enqueue({{kinds[static_cast<std::size_t>(item->kind)],
                  entity.id,
                  class_id,
                  {class_id, field},
                  item->id}});
    }
    list_if_complete(entity);
    return true;
}

void Replica::note_change(Slot slot, std::uint16_t field) {
    Entity& entity = slots_[slot];
    entity.unread[field / word_bits] |= bit_of(field);
    if (entity.change_event != 0) return;
    enqueue(
        {{.kind = Kind::field_change, .entity = entity.id, .class_id = entity.layout->id}, slot});
    entity.change_event = queued_count_;
}

void Replica::report(Kind kind, const Entity& entity, StreamOutReason reason) {
    enqueue({{.kind = kind, .entity = entity.id, .class_id = entity.layout->id, .reason = reason}});
}

void Replica::enqueue(const Queued& queued) {
    if (events_.size() == events_max) {
        if (Entity* entity = changed_entity(events_.front())) entity->change_event = 0;
        events_.pop();
        ++stats_->events_dropped;
    }
    events_.push(queued);
    ++queued_count_;
}

// The entity whose changes the oldest event stands for, unless it has streamed out since.
Entity* Replica::changed_entity(const Queued& oldest) {
    if (oldest.event.kind != Kind::field_change) return nullptr;
    Entity& entity = slots_[oldest.slot];
    return entity.change_event == queued_count_ - events_.size() + 1 ? &entity : nullptr;
}

std::optional<ClientEvent> Replica::next_event() {
    for (; !events_.empty(); events_.pop()) {
        ClientEvent event = events_.front().event;
        if (event.kind != Kind::field_change) {
            events_.pop();
            return event;
        }
        Entity* entity = changed_entity(events_.front());
        if (entity == nullptr) continue;
        for (std::size_t word = 0; word < entity->unread.size(); ++word) {
            std::uint64_t& unread = entity->unread[word];
            if (unread == 0) continue;
            event.field = {event.class_id, static_cast<std::uint16_t>(*SetBits(unread, word))};
            unread &= unread - 1;
            return event;
        }
        entity->change_event = 0;
    }
    return std::nullopt;
}

}  // namespace ambit::client
