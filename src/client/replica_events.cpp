// The part of `Replica` that tells the game what has happened.
#include "client/replica.hpp"

namespace ambit::client {

using Kind = ClientEvent::Kind;

void Replica::report(Kind kind, const Entity& entity, StreamOutReason reason) {
    events_.push({.kind = kind, .reason = reason, .entity = entity.id, .layout = entity.layout});
}

void Replica::report_owner(const Entity& entity, EntityId owner, EntityId old_owner) {
    events_.add(
        {.kind = Kind::owner_change, .entity = entity.id, .owner = owner, .old_owner = old_owner},
        entity.layout);
}

void Replica::report_arrival(const Entity& entity) {
    known_.enter_stream(entity.id, *entity.layout);
    report(Kind::stream_in, entity);
    if (entity.layout->info->position) report(Kind::world_object_stream_in, entity);
    if (entity.layout->is_virtual) report(Kind::virtual_stream_in, entity);
    if (entity.standing().owner == player_ && entity.id != player_)
        report_owner(entity, player_, {});
}

void Replica::report_departure(const Entity& entity, StreamOutReason reason) {
    if (reason == StreamOutReason::out_of_range && entity.standing().owner == player_ &&
        entity.id != player_)
        report_owner(entity, {}, player_);
    if (entity.handle) {
        events_.add({.kind = Kind::game_entity_destroy,
                     .entity = entity.id,
                     .reason = reason,
                     .handle = *entity.handle},
                    entity.layout);
    }
    if (entity.layout->is_virtual) report(Kind::virtual_stream_out, entity, reason);
    if (entity.layout->info->position) report(Kind::world_object_stream_out, entity, reason);
    report(Kind::stream_out, entity, reason);
    known_.leave_stream(entity.id, reason, tick_of(entity));
}

void Replica::report_standing(const Entity& entity, const Word* row) {
    const store::Standing before = entity.standing();
    const store::Standing after = entity.layout->standing(row);
    if ((before.owner == player_) != (after.owner == player_)) {
        report_owner(entity, after.owner, before.owner);
        if (before.owner == player_ && !is_jump(before, after)) lost_.push_back(entity.id);
    } else if (after.owner == player_ && after.epoch != before.epoch) {
        report(Kind::corrected, entity);
    }
}

void Replica::report_virtual_move(const Entity& entity, const Word* row, std::size_t words) {
    const store::FieldLayout* position = entity.layout->position();
    if (position == nullptr || position->first >= words ||
        same_codes(*position, entity.values(), *position, {row, nullptr}))
        return;
    const Vec3 old_position = std::get<Vec3>(read_quantised(*position, entity.values()));
    for (const Kind kind : {Kind::virtual_position_change, Kind::world_object_position_change})
        events_.add({.kind = kind, .entity = entity.id, .old_position = old_position},
                    entity.layout);
}

void Replica::report_own_standing() {
    const Entity* self = find(player_);
    if (self == nullptr) return;
    const store::Standing now = self->standing();
    if (const Dimension old = std::exchange(told_.dimension, now.dimension); old != now.dimension) {
        for (const Kind kind : {Kind::local_dimension, Kind::player_dimension_change})
            events_.add(
                {.kind = kind, .entity = player_, .dimension = now.dimension, .old_dimension = old},
                self->layout);
    }

    const auto tell = [&](Kind kind, Seat old_seat) {
        events_.add(
            {.kind = kind, .entity = told_.vehicle, .seat = told_.seat, .old_seat = old_seat},
            told_.vehicle_layout);
    };
    const auto seat = static_cast<Seat>(now.seat);
    if (told_.vehicle && (told_.vehicle != now.parent || seat == on_foot)) {
        tell(Kind::left_vehicle, on_foot);
        told_.vehicle = {};
    }
    if (told_.vehicle) {
        if (const Seat old = std::exchange(told_.seat, seat); old != seat)
            tell(Kind::changed_seat, old);
    } else if (const Entity* vehicle = seat == on_foot ? nullptr : find(now.parent)) {
        told_ = {now.dimension, vehicle->id, vehicle->layout, seat};
        tell(Kind::entered_vehicle, on_foot);
    }
    told_.awaited_vehicle = seat != on_foot && !told_.vehicle ? now.parent : EntityId{};
}

void Replica::note_change(Slot slot, std::uint16_t field) {
    if (watches_[slots_[slot].layout->id.index].is_muted(field)) return;
    unread_[slot].fields[field / word_bits] |= bit_of(field);
    report_unread(slot);
}

void Replica::report_unread(Slot slot) {
    if (unread_[slot].event != 0) return;
    const Entity& entity = slots_[slot];
    events_.push(
        {.kind = Kind::field_change, .entity = entity.id, .layout = entity.layout, .slot = slot});
    unread_[slot].event = events_.newest_number();
}

// The changes that the oldest event stands for, unless their entity has streamed out since.
Replica::Unread* Replica::oldest_unread() {
    if (events_.oldest().kind != Kind::field_change) return nullptr;
    Unread& unread = unread_[events_.oldest().slot];
    return unread.event == events_.oldest_number() ? &unread : nullptr;
}

void Replica::drop_excess_events() {
    for (; events_.overflows(); events_.pop()) {
        if (Unread* unread = oldest_unread()) unread->event = 0;
        ++stats_->events_dropped;
    }
    events_.offer();
}

std::optional<ClientEvent> Replica::next_event() {
    for (; !events_.empty(); events_.pop()) {
        Brief brief = events_.oldest();
        if (events_.oldest_whole() != nullptr) return take_whole_event();
        if (brief.kind != Kind::field_change) {
            events_.pop();
        } else if (Unread* unread = oldest_unread()) {
            FieldBits& fields = unread->fields;
            // The event stays in the queue until the last of its fields is taken.
            std::size_t word = 0, count = 0;
            for (const std::uint64_t bits : fields) count += count_bits(bits);
            while (fields[word] == 0) ++word;
            brief.field = static_cast<std::uint16_t>(*SetBits(fields[word], word));
            fields[word] &= fields[word] - 1;
            if (count == 1) {
                unread->event = 0;
                events_.pop();
            }
        } else {
            continue;
        }
        return std::optional<ClientEvent>(std::in_place, brief);
    }
    return std::nullopt;
}

std::optional<ClientEvent> Replica::take_whole_event() {
    std::optional<ClientEvent> event = std::move(*events_.oldest_whole());
    if (const store::ClassLayout* layout = events_.oldest().layout) {
        event->class_id = event->field.class_id = layout->id;
        event->type = layout->type;
    }
    events_.pop();
    return event;
}

}  // namespace ambit::client
