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

void Replica::report_fields(Slot slot, const Word* row, std::size_t words) {
    const Entity& entity = slots_[slot];
    const store::ClassLayout& layout = *entity.layout;
    for (const store::FieldLayout& field : layout.fields) {
        if (field.first >= words) continue;
        const bool moves_virtual = layout.is_virtual && field.is_position;
        if (!moves_virtual && is_muted(layout.id, field.index)) continue;
        Word difference = 0;
        for (std::size_t i = field.first; i < field.first + field.words; ++i)
            difference |= row[i] ^ entity.row[i];
        if (difference == 0) continue;
        note_change(slot, field.index);
        if (!moves_virtual) continue;
        const Vec3 old_position = std::get<Vec3>(read_quantised(field, entity.values()));
        for (const Kind kind : {Kind::virtual_position_change, Kind::world_object_position_change})
            events_.add({.kind = kind, .entity = entity.id, .old_position = old_position}, &layout);
    }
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

void Replica::mute(FieldId field, bool muted) {
    if (muted_.size() <= field.class_id.index) muted_.resize(field.class_id.index + 1U);
    Muted& of_class = muted_[field.class_id.index];
    of_class.fields[field.index] = muted;
    of_class.count = of_class.fields.count();
}

bool Replica::is_muted(ClassId class_id, std::uint16_t field) const {
    return class_id.index < muted_.size() && muted_[class_id.index].fields[field];
}

void Replica::note_change(Slot slot, std::uint16_t field) {
    Entity& entity = slots_[slot];
    if (is_muted(entity.layout->id, field)) return;
    entity.unread[field / word_bits] |= bit_of(field);
    if (entity.change_event != 0) return;
    events_.push(
        {.kind = Kind::field_change, .entity = entity.id, .layout = entity.layout, .slot = slot});
    entity.change_event = events_.newest_number();
}

// The entity whose changes the oldest event stands for, unless it has streamed out since.
Entity* Replica::changed_entity() {
    if (events_.oldest().kind != Kind::field_change) return nullptr;
    Entity& entity = slots_[events_.oldest().slot];
    return entity.change_event == events_.oldest_number() ? &entity : nullptr;
}

void Replica::drop_excess_events() {
    for (; events_.overflows(); events_.pop()) {
        if (Entity* entity = changed_entity()) entity->change_event = 0;
        ++stats_->events_dropped;
    }
    events_.offer();
}

// Leaves a field change's event in the queue for the entity's other fields.
std::optional<std::uint16_t> Replica::take_changed_field() {
    Entity* entity = changed_entity();
    if (entity == nullptr) return std::nullopt;
    for (std::size_t word = 0; word < entity->unread.size(); ++word) {
        std::uint64_t& unread = entity->unread[word];
        if (unread == 0) continue;
        const auto field = static_cast<std::uint16_t>(*SetBits(unread, word));
        unread &= unread - 1;
        return field;
    }
    entity->change_event = 0;
    return std::nullopt;
}

std::optional<ClientEvent> Replica::next_event() {
    std::optional<ClientEvent> event;
    while (!event && !events_.empty()) {
        const Brief brief = events_.oldest();
        const auto changed = brief.kind == Kind::field_change ? take_changed_field() : std::nullopt;
        if (ClientEvent* whole = events_.oldest_whole()) {
            event = std::move(*whole);
        } else if (changed || brief.kind != Kind::field_change) {
            event.emplace().kind = brief.kind;
            event->entity = brief.entity;
            event->item = brief.item;
            event->reason = brief.reason;
        }
        if (event && brief.layout != nullptr) {
            event->class_id = brief.layout->id;
            event->type = brief.layout->type;
            event->field = {brief.layout->id, changed.value_or(brief.field)};
        }
        if (!changed) events_.pop();
    }
    return event;
}

}  // namespace ambit::client
