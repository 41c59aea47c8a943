// The part of `Client` that scripts talk through: known entities, metadata, events and calls.
#include <algorithm>

#include "client/client_impl.hpp"

namespace ambit {

using client::Known;
using protocol::Note;

namespace {

Error not_known(EntityId entity) {
    return {Errc::unknown_entity, "this client does not know of " + store::name_of(entity)};
}

Error read_only() {
    return {Errc::not_allowed,
            "a client writes only plain metadata, and may ask for its player's stream-synced keys"};
}

Result<std::optional<Data>> read(const Known& known, const Result<store::Dictionary*>& keys,
                                 std::string_view key) {
    if (!keys) return keys.error();
    const Data* value = (*keys)->find(key);
    return value == nullptr ? std::nullopt : std::optional(known.resolved(*value));
}

Result<std::vector<std::string>> list(const Result<store::Dictionary*>& keys) {
    if (!keys) return keys.error();
    return (*keys)->keys();
}

Status without_value(const Result<bool>& result) { return result ? Status() : result.error(); }

}  // namespace

bool Client::knows(EntityId entity) const { return impl_->replica.known().contains(entity); }

std::vector<EntityId> Client::known_entities() const {
    return impl_->replica.known().those_that([](const Known::Record&) { return true; });
}

Result<VirtualEntityInfo> Client::virtual_entity(EntityId entity) const {
    const Known::Record* record = impl_->replica.known().find(entity);
    if (record != nullptr && record->virtual_info) return *record->virtual_info;
    return Error{Errc::unknown_entity,
                 store::name_of(entity) + " is no virtual entity that this client has seen"};
}

std::vector<EntityId> Client::virtual_entities() const {
    return impl_->replica.known().those_that(
        [](const Known::Record& record) { return record.virtual_info.has_value(); });
}

std::vector<EntityId> Client::streamed_virtual_entities() const {
    return impl_->replica.known().those_that(
        [](const Known::Record& record) { return record.streamed && record.virtual_info; });
}

std::vector<EntityId> Client::streamed_members(GroupId group) const {
    return impl_->replica.known().those_that([&](const Known::Record& record) {
        return record.streamed && record.virtual_info && record.virtual_info->group == group;
    });
}

Result<Group> Client::group(GroupId group) const {
    const auto& groups = impl_->replica.known().groups();
    if (const auto found = groups.find(group); found != groups.end()) return found->second;
    return Error{Errc::unknown_id,
                 "this client does not know of group " + std::to_string(group.number)};
}

std::vector<GroupId> Client::groups() const {
    std::vector<GroupId> ids;
    for (const auto& [id, settings] : impl_->replica.known().groups()) ids.push_back(id);
    return ids;
}

Result<store::Dictionary*> Client::Impl::find_keys(EntityId entity, Meta kind) {
    if (auto* held = kind == Meta::stream_synced ? replica.find_readable(entity) : nullptr)
        return held->has_large() ? &held->large.meta : &no_keys;
    Known::Record* record = replica.known().find(entity);
    if (record == nullptr) return not_known(entity);
    if (kind == Meta::plain) return &record->plain;
    if (kind == Meta::synced) return &record->synced;
    if (kind == Meta::local && entity == replica.player()) return replica.known().global_keys(kind);
    if (kind != Meta::stream_synced)
        return Error{Errc::not_allowed, "a client has only its own player's local metadata"};
    return &no_keys;
}

Result<store::Dictionary*> Client::Impl::find_global_keys(Meta kind) {
    if (store::Dictionary* keys = replica.known().global_keys(kind)) return keys;
    return Error{Errc::not_allowed, "stream-synced metadata needs an entity"};
}

Result<bool> Client::Impl::write_meta(const Result<store::Dictionary*>& keys, EntityId entity,
                                      Meta kind, std::string_view key, const Data* value) {
    if (!keys) return keys.error();
    const bool present = (*keys)->find(key) != nullptr;
    if (kind == Meta::plain) {
        if (const Status checked = value == nullptr ? Status() : (*keys)->check(key, *value);
            !checked)
            return checked.error();
        if (auto change = (*keys)->put(key, value))
            replica.known().report(entity, kind, std::move(*change));
        return present;
    }
    const Status asked = ask_to_write(**keys, entity, kind,
                                      {.kind = Note::Kind::meta_write,
                                       .name = std::string(key),
                                       .args = value == nullptr ? Args() : Args(1, *value)});
    if (!asked) return asked.error();
    return present;
}

Status Client::Impl::ask_to_write(const store::Dictionary& keys, EntityId entity, Meta kind,
                                  const Note& write) {
    if (kind != Meta::stream_synced || entity != replica.player()) return read_only();
    const Status checked = protocol::check_client_write(post.limits().meta_writes, keys, write);
    return checked ? post.send(write) : checked;
}

Result<std::optional<Data>> Client::meta(EntityId entity, Meta kind, std::string_view key) const {
    return read(impl_->replica.known(), impl_->find_keys(entity, kind), key);
}

Result<std::optional<Data>> Client::meta(Meta kind, std::string_view key) const {
    return read(impl_->replica.known(), impl_->find_global_keys(kind), key);
}

Result<std::vector<std::string>> Client::meta_keys(EntityId entity, Meta kind) const {
    return list(impl_->find_keys(entity, kind));
}

Result<std::vector<std::string>> Client::meta_keys(Meta kind) const {
    return list(impl_->find_global_keys(kind));
}

Status Client::set_meta(EntityId entity, Meta kind, std::string_view key, const Data& value) {
    return without_value(
        impl_->write_meta(impl_->find_keys(entity, kind), entity, kind, key, &value));
}

Status Client::set_meta(Meta kind, std::string_view key, const Data& value) {
    return without_value(impl_->write_meta(impl_->find_global_keys(kind), {}, kind, key, &value));
}

Status Client::set_meta(EntityId entity, Meta kind, const Data::Members& values) {
    const auto keys = impl_->find_keys(entity, kind);
    if (!keys) return keys.error();
    if (values.empty()) return {};
    if (kind != Meta::plain)
        return impl_->ask_to_write(**keys, entity, kind, protocol::meta_write_of(values));
    if (Status checked = (*keys)->check(values); !checked) return checked;
    for (const auto& [key, value] : values) {
        if (auto change = (*keys)->put(key, &value))
            impl_->replica.known().report(entity, kind, std::move(*change));
    }
    return {};
}

Result<bool> Client::delete_meta(EntityId entity, Meta kind, std::string_view key) {
    return impl_->write_meta(impl_->find_keys(entity, kind), entity, kind, key, nullptr);
}

Result<bool> Client::delete_meta(Meta kind, std::string_view key) {
    return impl_->write_meta(impl_->find_global_keys(kind), {}, kind, key, nullptr);
}

Status Client::Impl::check_open() const {
    if (state != ClientState::closed) return {};
    return Error{Errc::closed, "the connection has ended: " + close_reason.message};
}

Status Client::emit(std::string_view name, const Args& args, Delivery delivery) {
    const Status open = impl_->check_open();
    return open ? impl_->post.send(Note::event_of(name, args, delivery)) : open;
}

Result<CallId> Client::call(std::string_view name, const Args& args, Time timeout) {
    if (const Status open = impl_->check_open(); !open) return open.error();
    return impl_->post.call(
        {.kind = Note::Kind::call, .timeout = timeout, .name = std::string(name), .args = args});
}

Status Client::answer(CallId call, const Data& value) {
    const Status open = impl_->check_open();
    return open ? impl_->post.reply(
                      {.kind = Note::Kind::answer, .call = call, .args = Args(1, value)})
                : open;
}

Status Client::reject(CallId call, std::string_view message) {
    const Status open = impl_->check_open();
    return open ? impl_->post.reply(
                      protocol::failure_of(call, {Errc::rejected, std::string(message)}))
                : open;
}

}  // namespace ambit
