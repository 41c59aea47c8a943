#include "server/validator.hpp"

#include <algorithm>
#include <cmath>

namespace ambit::server {
namespace {

// The network bunches moves together, so an owner may have this much movement in hand, and as much
// again as it has lately been silent.
constexpr Time speed_burst = std::chrono::seconds(1);
// For a client's clock that runs a little fast.
constexpr double speed_tolerance = 1.02;

double seconds(Time time) { return std::chrono::duration<double>(time).count(); }

Status check_field(const store::ClassLayout& layout, const store::FieldLayout& field, bool legal) {
    if (!field.client_owned) return server_only(layout, field);
    if (!legal)
        return Error{Errc::out_of_range, name_of(layout, field) + ": the value is not legal"};
    return {};
}

}  // namespace

void Validator::submit(Session& sender, const protocol::Update& update, Time now) {
    const store::ClassLayout& layout = *update.layout;
    ownership::Tenure* tenure = admit(sender, layout, update.entity, update.epoch);
    if (tenure == nullptr) return;
    const store::FieldLayout* position = nullptr;
    for (const std::uint16_t index : update.fields) {
        const store::FieldLayout& field = layout.fields[index];
        const Status checked = check_field(layout, field, legal(field, update.row + field.first));
        if (!checked) return correct(sender, update.entity, checked.error());
        if (field.is_position) position = &field;
    }
    if (position != nullptr) {
        const Status checked = check_speed(sender, update, *position, *tenure, now);
        if (!checked) return correct(sender, update.entity, checked.error());
    }
    for (const std::uint16_t index : update.fields) {
        const store::FieldLayout& field = layout.fields[index];
        world_->write_codes(update.entity.index, field, update.row + field.first);
    }
    ++sender.stats().updates_accepted;
}

void Validator::submit(Session& sender, const protocol::LargeUpdate& update) {
    if (admit(sender, *update.layout, update.entity, update.epoch) == nullptr) return;
    const auto& [field, bytes] = update.value;
    const Status checked = check_field(*update.layout, *field, legal_text(*field, bytes));
    if (!checked) return correct(sender, update.entity, checked.error());
    world_->write(update.entity.index, *field, text_value(*field, bytes));
    ++sender.stats().updates_accepted;
}

ownership::Tenure* Validator::admit(Session& sender, const store::ClassLayout& layout,
                                    EntityId entity, std::uint32_t epoch) {
    const store::Store& store = world_->store();
    // An honest owner goes on sending for a round trip after a hand-over or the entity's end.
    const auto behind = [&] {
        return static_cast<std::int32_t>(store.standing(entity.index).epoch - epoch);
    };
    if (!store.contains(entity) || behind() > 0) {
        ++sender.stats().updates_stale;
        return nullptr;
    }
    ownership::Tenure* tenure = owners_->tenure(entity.index);
    if (tenure == nullptr || tenure->owner != &sender.owner()) {
        refuse(sender, entity,
               {Errc::not_owner, "the sender does not own " + store::name_of(entity)});
    } else if (behind() < 0 || &store.layout_of(entity.index) != &layout) {
        correct(sender, entity,
                {Errc::malformed, "wrong class or epoch for " + store::name_of(entity)});
    } else {
        return tenure;
    }
    return nullptr;
}

// Charges the move to the tenure's credit, which grows with time and not with the number of
// updates.
Status Validator::check_speed(const Session& sender, const protocol::Update& update,
                              const store::FieldLayout& position, ownership::Tenure& tenure,
                              Time now) const {
    const FieldInfo& info = update.layout->info->fields[position.index];
    const double max_speed = info.options.max_speed.value_or(unlimited_speed);
    if (std::isinf(max_speed)) return {};

    // Rounding can lengthen each tick's move by up to a step's diagonal, though rarely by much.
    const double diagonal = std::sqrt(3.0) / info.values_per_unit;
    const double speed =
        max_speed * speed_tolerance + std::min(max_speed, diagonal * tick_rate_ / 2);
    tenure.distance_credit = std::min(
        tenure.distance_credit + speed * seconds(std::max(now - tenure.credited_at, Time{})),
        speed * seconds(speed_burst + sender.recent_silence()));
    tenure.credited_at = now;

    const store::Word* row = world_->store().row(update.entity.index).words;
    const double moved =
        distance_between(position, row + position.first, update.row + position.first);
    // The credit may be overdrawn by one tick's move, which is all that a new owner starts with.
    if (moved > tenure.distance_credit + max_speed / tick_rate_ + diagonal) {
        return Error{Errc::too_fast, name_of(*update.layout, position) + ": a move of " +
                                         std::to_string(moved) + " is faster than its maxSpeed"};
    }
    tenure.distance_credit -= moved;
    return {};
}

void Validator::refuse(Session& sender, EntityId entity, Error reason) {
    ++sender.stats().updates_refused;
    events_->push_if_room(
        {ServerEvent::Kind::update_refused, sender.player(), entity, std::move(reason)});
}

void Validator::correct(Session& sender, EntityId entity, Error reason) {
    refuse(sender, entity, std::move(reason));
    world_->start_epoch(entity.index);
}

}  // namespace ambit::server
