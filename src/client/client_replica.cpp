// The half of `Client` that a game calls: reading the replica and the clock, and its own writes.
#include "client/client_impl.hpp"

namespace ambit {

using store::Wanted;

namespace {

[[gnu::cold]] Error unknown(EntityId entity) {
    return {Errc::unknown_entity, store::name_of(entity) + " is not streamed to this client"};
}

}  // namespace

Result<Client::Impl::Target> Client::Impl::find(EntityId entity, FieldId field,
                                                Wanted wanted) const {
    const client::Entity* found = replica.find_readable(entity);
    if (found == nullptr) return unknown(entity);
    const store::FieldLayout* layout = find_field(*found->layout, field, wanted);
    if (layout == nullptr) return explain_no_field(*found->layout, field);
    return Target{found, layout};
}

Result<Client::Impl::Target> Client::Impl::find_writable(EntityId entity, FieldId field,
                                                         Wanted wanted) const {
    auto target = find(entity, field, wanted);
    if (target && !target->entity->listed) return unknown(entity);
    if (!target || may_write(*target) || may_offer(*target)) return target;
    if (target->entity->standing().owner == replica.player()) {
        if (target->field->client_owned)
            return follows_parent(*target->entity->layout, *target->field);
        return server_only(*target->entity->layout, *target->field);
    }
    return Error{Errc::not_owner, "this client does not own " + store::name_of(entity)};
}

bool Client::Impl::may_write(const Target& target) const {
    if (!target.field->client_owned) return false;
    const store::Standing standing = target.entity->standing();
    return standing.owner == replica.player() && !(target.field->is_position && standing.parent);
}

bool Client::Impl::may_offer(const Target& target) {
    if (!target.entity->layout->takes_ownerless(*target.field)) return false;
    const store::Standing standing = target.entity->standing();
    return !standing.owner && !(target.field->is_position && standing.parent);
}

std::optional<store::ConstRow> Client::Impl::own_row(const Target& target) const {
    return may_write(target) || may_offer(target)
               ? stream->uploader.own_row(*target.entity, *target.field)
               : std::nullopt;
}

const client::Prediction* Client::Impl::prediction_of(const Target& target) const {
    if (!target.field->predicted || !stream->prediction) return nullptr;
    return stream->prediction->covers(*target.entity, *target.field) ? stream->prediction.get()
                                                                     : nullptr;
}

Value Client::Impl::newest_value(const Target& target) const {
    if (const client::Prediction* predicted = prediction_of(target))
        return predicted->newest(*target.field);
    const auto own = own_row(target);
    return resolved(own ? read_exact(*target.field, *own)
                        : read_quantised(*target.field, target.entity->values()));
}

Value Client::Impl::resolved(const Value& value) const {
    const auto* id = std::get_if<EntityId>(&value);
    return id != nullptr && replica.find_readable(*id) == nullptr ? Value(EntityId{}) : value;
}

std::vector<Value> Client::Impl::resolved(std::vector<Value> values) const {
    for (Value& value : values) value = resolved(value);
    return values;
}

Result<ItemId> Client::Impl::edit(EntityId entity, FieldId field, store::ItemChange change,
                                  Values values) {
    const auto target = find_writable(entity, field, Wanted::collection);
    if (!target) return target.error();
    return stream->uploader.edit(*replica.find(entity), *target->field, change, values);
}

const Schema& Client::schema() const { return impl_->schema; }
ClientState Client::state() const { return impl_->state; }
const Error& Client::close_reason() const { return impl_->close_reason; }
const ClientStats& Client::stats() const { return impl_->stats; }
EntityId Client::player() const { return impl_->replica.player(); }
std::optional<ClientEvent> Client::next_event() { return impl_->replica.next_event(); }
std::span<const EntityId> Client::entities() const { return impl_->replica.entities(); }
bool Client::contains(EntityId entity) const { return impl_->replica.find(entity) != nullptr; }

Status Client::report_changes(FieldId field, bool report) {
    const auto classes = schema().classes();
    if (field.class_id.index >= classes.size() ||
        field.index >= classes[field.class_id.index].fields.size())
        return Error{Errc::unknown_field, "the schema has no such field"};
    impl_->replica.mute(field, !report);
    return {};
}

MatchId Client::match() const {
    const client::Entity* self = impl_->replica.find(player());
    return self == nullptr ? MatchId{} : self->standing().match;
}

Result<ClassId> Client::class_of(EntityId entity) const {
    if (const client::Entity* found = impl_->replica.find_readable(entity))
        return found->layout->id;
    if (const auto* record = impl_->replica.known().find(entity)) return record->layout->id;
    return unknown(entity);
}

Result<Dimension> Client::dimension(EntityId entity) const {
    if (const client::Entity* found = impl_->replica.find_readable(entity))
        return found->standing().dimension;
    return unknown(entity);
}

Result<EntityId> Client::net_owner(EntityId entity) const {
    if (const client::Entity* found = impl_->replica.find_readable(entity))
        return found->standing().owner;
    return unknown(entity);
}

bool Client::owns(EntityId entity) const {
    const client::Entity* found = impl_->replica.find(entity);
    return found != nullptr && found->standing().owner == player();
}

Result<EntityId> Client::parent(EntityId child) const {
    const client::Entity* found = impl_->replica.find_readable(child);
    if (found == nullptr) return unknown(child);
    return std::get<EntityId>(impl_->resolved(found->standing().parent));
}

Result<Seat> Client::seat(EntityId occupant) const {
    if (const client::Entity* found = impl_->replica.find_readable(occupant))
        return static_cast<Seat>(found->standing().seat);
    return unknown(occupant);
}

Result<EntityId> Client::occupant(EntityId vehicle, Seat seat) const {
    if (!contains(vehicle)) return unknown(vehicle);
    return impl_->replica.occupant(vehicle, seat);
}

Status Client::attach_handle(EntityId entity, Handle handle) {
    client::Entity* found = impl_->replica.find(entity);
    if (found == nullptr) return unknown(entity);
    if (found->layout->is_virtual || found->handle) {
        return Error{
            Errc::not_allowed,
            store::name_of(entity) +
                (found->handle ? " has a handle already" : " is virtual, and so takes no handle")};
    }
    found->handle = handle;
    impl_->replica.events().add(
        {.kind = ClientEvent::Kind::game_entity_create, .entity = entity, .handle = handle},
        found->layout);
    return {};
}

std::optional<Handle> Client::handle(EntityId entity) const {
    const client::Entity* found = impl_->replica.find(entity);
    return found == nullptr ? std::nullopt : found->handle;
}

Result<Value> Client::get_value(EntityId entity, FieldId field) const {
    const auto target = impl_->find(entity, field, Wanted::value);
    if (!target) return target.error();
    return impl_->newest_value(*target);
}

Result<Value> Client::confirmed_value(EntityId entity, FieldId field) const {
    const auto target = impl_->find(entity, field, Wanted::value);
    if (!target) return target.error();
    return impl_->resolved(read_quantised(*target->field, target->entity->values()));
}

Status Client::set_value(EntityId entity, FieldId field, const Value& value) {
    const auto target = impl_->find_writable(entity, field, Wanted::value);
    if (!target) return target.error();
    return impl_->stream->uploader.write(*target->entity, *target->field, {&value, 1});
}

Result<std::vector<Value>> Client::get_values(EntityId entity, FieldId field) const {
    const auto target = impl_->find(entity, field, Wanted::values);
    if (!target) return target.error();
    if (impl_->prediction_of(*target) != nullptr) return std::vector{impl_->newest_value(*target)};
    const auto own = impl_->own_row(*target);
    if (!own) return confirmed_values(entity, field);
    return impl_->resolved(read_parts(*target->field, *own, store::read_exact));
}

Result<std::vector<Value>> Client::confirmed_values(EntityId entity, FieldId field) const {
    const auto target = impl_->find(entity, field, Wanted::values);
    if (!target) return target.error();
    return impl_->resolved(
        read_parts(*target->field, target->entity->values(), store::read_quantised));
}

Status Client::set_values(EntityId entity, FieldId field, Values values) {
    const auto target = impl_->find_writable(entity, field, Wanted::values);
    if (!target) return target.error();
    return impl_->stream->uploader.write(*target->entity, *target->field, values);
}

Result<std::span<const ItemId>> Client::items(EntityId entity, FieldId field) const {
    const auto target = impl_->find(entity, field, Wanted::collection);
    if (!target) return target.error();
    return target->entity->large.collections[target->field->place].ids();
}

Result<std::vector<Value>> Client::item_values(EntityId entity, FieldId field, ItemId id) const {
    const auto target = impl_->find(entity, field, Wanted::collection);
    if (!target) return target.error();
    const auto [holder, found] = *target;
    const auto item = holder->large.collections[found->place].find(*found, id);
    if (!item) return no_such_item(*holder->layout, *found, id);
    return impl_->resolved(read_parts(found->item(), item->row, store::read_quantised));
}

Result<ItemId> Client::add_item_values(EntityId entity, FieldId field, Values values) {
    return impl_->edit(entity, field, {{}, store::EditKind::add}, values);
}

Status Client::set_item_values(EntityId entity, FieldId field, ItemId id, Values values) {
    const auto edited = impl_->edit(entity, field, {id, store::EditKind::change}, values);
    return edited ? Status() : edited.error();
}

Status Client::remove_item(EntityId entity, FieldId field, ItemId id) {
    const auto edited = impl_->edit(entity, field, {id, store::EditKind::remove}, {});
    return edited ? Status() : edited.error();
}

Result<Tick> Client::tick_of(EntityId entity) const {
    if (const client::Entity* found = impl_->replica.find(entity))
        return impl_->replica.tick_of(*found);
    return unknown(entity);
}

Result<Tick> Client::tick_of(EntityId entity, FieldId field) const {
    const auto target = impl_->find(entity, field, Wanted::any);
    if (!target) return target.error();
    if (target->field->storage != store::Storage::large)
        return impl_->replica.tick_of(*target->entity);
    return target->entity->large.ticks[field.index];
}

Status Client::set_input(std::span<const InputValue> values) {
    if (state() != ClientState::connected)
        return Error{Errc::not_allowed, "an input can be set only while connected"};
    const Impl::Stream& stream = *impl_->stream;
    if (!stream.controls) return Error{Errc::not_allowed, "the player's class has no input"};
    return stream.controls->set(values, stream.clock.ticks_in(render_time()));
}

Step* Client::next_step() {
    Impl::Stream* stream = impl_->stream.get();
    if (stream == nullptr || !stream->controls) return nullptr;
    if (!stream->prediction) {
        stream->prediction = std::make_unique<client::Prediction>(
            *stream->controls, impl_->replica, impl_->config, impl_->stats, stream->tick_rate);
    }
    return stream->prediction->next();
}

UpAxis Client::up_axis() const { return impl_->stream ? impl_->stream->up_axis : UpAxis::z; }
std::uint32_t Client::tick_rate() const { return impl_->stream ? impl_->stream->tick_rate : 0; }
Tick Client::newest_tick() const { return impl_->stream ? impl_->stream->frames.newest_tick() : 0; }
Time Client::server_time() const {
    return impl_->stream ? impl_->stream->clock.server_time() : Time{};
}
Time Client::render_time() const {
    return impl_->stream ? impl_->stream->clock.render_time() : Time{};
}
Time Client::round_trip() const {
    return impl_->stream ? impl_->stream->clock.round_trip() : Time{};
}

}  // namespace ambit
