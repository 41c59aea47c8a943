#include "client/replica.hpp"

#include <algorithm>
#include <bit>

#include "base/prefetch.hpp"

namespace ambit::client {

using Kind = ClientEvent::Kind;

namespace {

constexpr std::size_t track_depth_max = 1024;

}  // namespace

void Replica::start(EntityId player, const store::ClassLayout& player_layout,
                    std::uint32_t tick_rate) {
    player_ = player;
    player_layout_ = &player_layout;
    for (Watch& watch : watches_)
        watch.limit_speed(config_->teleport_speed / static_cast<double>(tick_rate));
    const auto delay_ticks = config_->interpolation_delay_max * tick_rate / std::chrono::seconds(1);
    track_depth_ = std::bit_ceil(static_cast<std::size_t>(
        std::clamp<std::int64_t>(delay_ticks + 4, store::history_depth, track_depth_max)));
}

void Replica::clear() {
    // The slots stay, since unread events name them.
    for (Slot slot = 0; slot < slots_.size(); ++slot) {
        remove(slot, StreamOutReason::disconnected);
        slots_[slot].visit = 0;
        slots_[slot].large = {};
    }
    known_.leave_match({});
    settled_tick_ = 0;
    lost_.clear();
    told_ = {};
}

const Entity* Replica::find(EntityId id) const {
    const auto found = slot_of_.find(id.index);
    if (found == slot_of_.end()) return nullptr;
    const Entity& entity = slots_[found->second];
    return entity.id == id && entity.listed ? &entity : nullptr;
}

const Entity* Replica::find_readable(EntityId id) const {
    if (const Entity* streamed = find(id)) return streamed;
    const auto kept = departed_.find(id);
    return kept == departed_.end() ? nullptr : &kept->second;
}

std::size_t Replica::footprint() const {
    std::size_t bytes = known_.footprint();
    for (const Entity& entity : slots_) bytes += entity.large.footprint();
    return bytes;
}

EntityId Replica::occupant(EntityId vehicle, Seat seat) const {
    // Two can seem to have it while the news of one of them is late.
    const Entity* newest = nullptr;
    for (auto sitter = seated_.lower_bound({vehicle.index, 0});
         sitter != seated_.end() && sitter->first == vehicle.index; ++sitter) {
        const Entity& entity = slots_[sitter->second];
        const store::Standing standing = entity.standing();
        if (entity.listed && standing.parent == vehicle && standing.seat == seat &&
            (newest == nullptr || entity.tick > newest->tick))
            newest = &entity;
    }
    return newest == nullptr ? EntityId{} : newest->id;
}

void Replica::reseat(Slot slot, const store::Standing& before, const store::Standing& after) {
    if (before.seat != on_foot) seated_.erase({before.parent.index, slot});
    if (after.seat != on_foot) seated_.emplace(after.parent.index, slot);
}

void Replica::prefetch_ahead(std::span<const Slot> slots, std::size_t next) const {
    constexpr std::size_t lead = 8;
    constexpr std::size_t moving_bytes = 128;
    // The first call makes up for those that would have come before it.
    const auto each_at = [&](std::size_t ahead, const auto& ask) {
        for (std::size_t i = next == 0 ? 0 : next + ahead; i <= next + ahead && i < slots.size();
             ++i) {
            if (slots[i] < slots_.size()) ask(slots_[slots[i]], unread_[slots[i]]);
        }
    };
    each_at(2 * lead, [](const Entity& entity, const Unread& unread) {
        prefetch_lines(&entity, moving_bytes);
        prefetch_line(&unread);
    });
    each_at(lead, [](const Entity& entity, const Unread& /*unread*/) {
        prefetch_line(entity.row.data());
        entity.track.prefetch();
    });
}

Entity& Replica::slot_at(Slot slot) {
    if (slot >= slots_.size()) {
        slots_.resize(slot + 1);
        unread_.resize(slot + 1);
    }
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
    entity.awaits_large = identity.awaits_large;
    entity.tick = tick;
    entity.row.assign(row, row + layout.coded_words);
    entity.track.restart(layout.tracked_words, track_depth_, tick, row);
    reseat(slot, {}, entity.standing());
    list_if_complete(slot);
}

void Replica::await_parent(Slot slot, store::EntityIndex parent) {
    const store::EntityIndex old = std::exchange(slots_[slot].awaited_parent, parent);
    if (old != 0) orphans_.erase({old, slot});
    if (parent != 0) orphans_.emplace(parent, slot);
}

bool Replica::is_complete(Slot slot) {
    const Entity& entity = slots_[slot];
    if ((entity.awaits_large || entity.layout->is_virtual) && !entity.has_large()) return false;
    const EntityId parent = entity.standing().parent;
    const bool waits = parent && entity.id != player_ && find(parent) == nullptr;
    await_parent(slot, waits ? parent.index : 0);
    return !waits;
}

void Replica::list_if_complete(Slot slot) {
    to_list_.assign(1, slot);
    while (!to_list_.empty()) {
        slot = to_list_.back();
        to_list_.pop_back();
        Entity& entity = slots_[slot];
        if (!entity.id || entity.listed || !is_complete(slot)) continue;
        entity.listed = static_cast<std::uint32_t>(listed_.size());
        listed_.push_back(entity.id);
        listed_slots_.push_back(slot);
        report_arrival(entity);
        if (entity.layout->is_virtual)
            known_.describe(entity.id, entity.large.group, entity.large.radius);
        if (entity.id == player_ || entity.id == told_.awaited_vehicle) report_own_standing();
        for (auto child = orphans_.lower_bound({entity.id.index, 0});
             child != orphans_.end() && child->first == entity.id.index; ++child)
            to_list_.push_back(child->second);
    }
}

void Replica::update(Slot slot, Tick tick, const Word* row) {
    const Entity& entity = slots_[slot];
    const store::Standing before = entity.standing(), after = entity.layout->standing(row);
    if (before != after) {
        if (entity.listed) report_standing(entity, row);
        reseat(slot, before, after);
    }
    take(slot, tick, row, entity.layout->coded_words, is_jump(before, after));
}

void Replica::move(Slot slot, Tick tick, const Word* row) {
    take(slot, tick, row, slots_[slot].layout->tracked_words, false);
}

void Replica::take(Slot slot, Tick tick, const Word* row, std::size_t words, bool put_there) {
    Entity& entity = slots_[slot];
    const Watch& watch = watches_[entity.layout->id.index];
    Word* held = entity.row.data();
    entity.track.add(tick, row, settled_tick_,
                     put_there || watch.is_too_fast(held, row, tick - tick_of(entity)));
    if (entity.listed) {
        if (watch.mark_changes(held, row, words, unread_[slot].fields)) report_unread(slot);
        if (entity.layout->is_virtual) report_virtual_move(entity, row, words);
    }
    copy_words(row, words, held);
    entity.tick = tick;
    if (!entity.listed) list_if_complete(slot);
    if (entity.id == player_) report_own_standing();
}

void Replica::keep(Entity& departed) {
    Entity& kept = departed_[departed.id];
    kept.id = departed.id;
    kept.layout = departed.layout;
    kept.tick = departed.tick;
    kept.visit = departed.visit;
    kept.row = departed.row;
    kept.large = std::move(departed.large);
}

void Replica::remove(Slot slot, StreamOutReason reason) {
    if (at(slot) == nullptr) return;
    Entity& entity = slots_[slot];
    if (entity.listed) {
        report_departure(entity, reason);
        listed_[*entity.listed] = listed_.back();
        listed_slots_[*entity.listed] = listed_slots_.back();
        slots_[listed_slots_.back()].listed = entity.listed;
        listed_.pop_back();
        listed_slots_.pop_back();
        if (config_->keep_departed) keep(entity);
    }
    reseat(slot, entity.standing(), {});
    slot_of_.erase(entity.id.index);
    entity.id = {};
    entity.listed.reset();
    unread_[slot] = {};
    entity.handle.reset();
    entity.large = {};
    await_parent(slot, 0);
}

void Replica::end_visit(Slot slot, std::uint32_t visit) {
    Entity& entity = slot_at(slot);
    if (!entity.id) entity.visit = std::max(entity.visit, visit);
}

bool Replica::satisfies(const protocol::Wait& wait) const {
    if (wait.slot >= slots_.size()) return false;
    const Entity& entity = slots_[wait.slot];
    if (!entity.id || entity.visit != wait.visit) return entity.visit >= wait.visit;
    return entity.listed && tick_of(entity) >= wait.tick &&
           (entity.has_large() ? entity.large.tick : 0) >= wait.large_tick;
}

bool Replica::apply(const protocol::LargeFields& message) {
    Entity& entity = slot_at(message.slot);
    // The entity has left, and another has taken its slot.
    if (entity.id && entity.visit > message.visit) return true;
    if (entity.listed && (entity.visit != message.visit || entity.layout != message.layout))
        return false;
    large_changes_.fields.clear();
    large_changes_.keys.clear();
    if (!entity.large.apply(message, large_changes_)) return false;
    if (!entity.listed) {
        list_if_complete(message.slot);
        return true;
    }
    for (const auto& [field, item] : large_changes_.fields) {
        if (!item) {
            note_change(message.slot, field);
            continue;
        }
        static constexpr std::array kinds{Kind::item_add, Kind::item_change, Kind::item_remove};
        events_.push({.kind = kinds[static_cast<std::size_t>(item->kind)],
                      .entity = entity.id,
                      .layout = entity.layout,
                      .item = item->id,
                      .field = field});
    }
    for (auto& change : large_changes_.keys)
        known_.report(entity.id, Meta::stream_synced, std::move(change));
    if (entity.layout->is_virtual) known_.describe(entity.id, message.group, message.radius);
    return true;
}

}  // namespace ambit::client
