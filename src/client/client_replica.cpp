// The half of `Client` that a game calls: reading the replica and the clock, and its own writes.
#include "client/client_impl.hpp"
#include "client/interpolation.hpp"

namespace ambit {
namespace {

[[gnu::cold]] Error unknown(EntityId entity) {
    return {Errc::unknown_entity, store::name_of(entity) + " is not streamed to this client"};
}

}  // namespace

Result<Client::Impl::Target> Client::Impl::find(EntityId entity, FieldId field) const {
    const client::Entity* found = replica.find(entity);
    if (found == nullptr) return unknown(entity);
    const store::FieldLayout* layout = find_field(*found->layout, field);
    if (layout == nullptr) return no_such_field(*found->layout);
    return Target{found, layout};
}

bool Client::Impl::may_write(const Target& target) const {
    return target.field->client_owned && target.entity->standing().owner == replica.player();
}

Value Client::Impl::newest_value(const Target& target) const {
    if (may_write(target)) {
        if (const auto own = stream->uploader.read(*target.entity, *target.field)) return *own;
    }
    return read_quantised(*target.field, target.entity->values());
}

const Schema& Client::schema() const { return impl_->schema; }
ClientState Client::state() const { return impl_->state; }
const Error& Client::close_reason() const { return impl_->close_reason; }
const ClientStats& Client::stats() const { return impl_->stats; }
EntityId Client::player() const { return impl_->replica.player(); }
std::optional<ClientEvent> Client::next_event() { return impl_->replica.next_event(); }
std::span<const EntityId> Client::entities() const { return impl_->replica.entities(); }
bool Client::contains(EntityId entity) const { return impl_->replica.find(entity) != nullptr; }

Result<ClassId> Client::class_of(EntityId entity) const {
    if (const client::Entity* found = impl_->replica.find(entity)) return found->layout->id;
    return unknown(entity);
}

Result<Dimension> Client::dimension(EntityId entity) const {
    if (const client::Entity* found = impl_->replica.find(entity))
        return found->standing().dimension;
    return unknown(entity);
}

Result<EntityId> Client::net_owner(EntityId entity) const {
    if (const client::Entity* found = impl_->replica.find(entity)) return found->standing().owner;
    return unknown(entity);
}

bool Client::owns(EntityId entity) const {
    const client::Entity* found = impl_->replica.find(entity);
    return found != nullptr && found->standing().owner == player();
}

Result<Value> Client::get_value(EntityId entity, FieldId field) const {
    const auto target = impl_->find(entity, field);
    if (!target) return target.error();
    return impl_->newest_value(*target);
}

Result<Value> Client::interpolated_value(EntityId entity, FieldId field) const {
    const auto target = impl_->find(entity, field);
    if (!target) return target.error();
    if (!target->field->is_real() || impl_->may_write(*target)) return impl_->newest_value(*target);
    const client::Clock& clock = impl_->stream->clock;
    return interpolate(*target->field, target->entity->track,
                       {clock.ticks_in(clock.render_time()), impl_->replica.settled_tick(),
                        clock.ticks_in(impl_->config.extrapolation_max)});
}

Result<Value> Client::confirmed_value(EntityId entity, FieldId field) const {
    const auto target = impl_->find(entity, field);
    if (!target) return target.error();
    return read_quantised(*target->field, target->entity->values());
}

Status Client::set_value(EntityId entity, FieldId field, const Value& value) {
    const auto target = impl_->find(entity, field);
    if (!target) return target.error();
    if (!owns(entity)) {
        return Error{Errc::not_owner, "this client does not own " + store::name_of(entity)};
    }
    if (!target->field->client_owned) return server_only(*target->entity->layout, *target->field);
    return impl_->stream->uploader.write(*target->entity, *target->field, value);
}

Result<Tick> Client::tick_of(EntityId entity) const {
    if (const client::Entity* found = impl_->replica.find(entity))
        return impl_->replica.tick_of(*found);
    return unknown(entity);
}

Result<Tick> Client::tick_of(EntityId entity, FieldId field) const {
    const auto target = impl_->find(entity, field);
    if (!target) return target.error();
    if (target->field->storage != store::Storage::large)
        return impl_->replica.tick_of(*target->entity);
    return target->entity->large_ticks[target->field->exact];
}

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
