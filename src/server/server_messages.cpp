// The part of `Server` that scripts talk through: metadata, events and calls.
#include <algorithm>

#include "server/border.hpp"
#include "server/server_impl.hpp"

namespace ambit {

using protocol::Note;

namespace {

Status put(server::Realm& realm, const Result<const store::Dictionary*>& keys, EntityId entity,
           Meta kind, std::string_view key, const Data& value) {
    if (!keys) return keys.error();
    Status checked = (*keys)->check(key, value);
    if (checked) realm.put_meta(entity, kind, key, &value);
    return checked;
}

Status put_all(server::Realm& realm, const Result<const store::Dictionary*>& keys, EntityId entity,
               Meta kind, const Data::Members& values) {
    if (!keys) return keys.error();
    if (Status checked = (*keys)->check(values); !checked) return checked;
    for (const auto& [key, value] : values) realm.put_meta(entity, kind, key, &value);
    return {};
}

Result<std::optional<Data>> read(const Result<const store::Dictionary*>& keys,
                                 std::string_view key) {
    if (!keys) return keys.error();
    const Data* value = (*keys)->find(key);
    return value == nullptr ? std::nullopt : std::optional(*value);
}

Result<std::vector<std::string>> list(const Result<const store::Dictionary*>& keys) {
    if (!keys) return keys.error();
    return (*keys)->keys();
}

}  // namespace

Result<const store::Dictionary*> Server::Impl::find_keys(EntityId entity, Meta kind) const {
    if (!realm.world.store().contains(entity)) return server::no_such_entity(entity);
    if (kind > Meta::local) return Error{Errc::out_of_range, "there is no such kind of metadata"};
    if (kind == Meta::local && sessions.find(entity) == nullptr)
        return Error{Errc::not_allowed,
                     "local metadata is for players, and " + store::name_of(entity) + " is none"};
    return &realm.metadata.keys(entity.index, kind);
}

Result<const store::Dictionary*> Server::Impl::find_global_keys(Meta kind) const {
    if (kind != Meta::plain && kind != Meta::synced)
        return Error{Errc::not_allowed, "global metadata is plain or synced"};
    return &realm.metadata.keys(server::Metadata::no_entity, kind);
}

Status Server::set_meta(EntityId entity, Meta kind, std::string_view key, const Data& value) {
    return put(impl_->realm, impl_->find_keys(entity, kind), entity, kind, key, value);
}

Status Server::set_meta(Meta kind, std::string_view key, const Data& value) {
    return put(impl_->realm, impl_->find_global_keys(kind), {}, kind, key, value);
}

Status Server::set_meta(EntityId entity, Meta kind, const Data::Members& values) {
    return put_all(impl_->realm, impl_->find_keys(entity, kind), entity, kind, values);
}

Status Server::set_meta(Meta kind, const Data::Members& values) {
    return put_all(impl_->realm, impl_->find_global_keys(kind), {}, kind, values);
}

Result<std::optional<Data>> Server::meta(EntityId entity, Meta kind, std::string_view key) const {
    return read(impl_->find_keys(entity, kind), key);
}

Result<std::optional<Data>> Server::meta(Meta kind, std::string_view key) const {
    return read(impl_->find_global_keys(kind), key);
}

Result<bool> Server::delete_meta(EntityId entity, Meta kind, std::string_view key) {
    if (const auto keys = impl_->find_keys(entity, kind); !keys) return keys.error();
    return impl_->realm.put_meta(entity, kind, key, nullptr);
}

Result<bool> Server::delete_meta(Meta kind, std::string_view key) {
    if (const auto keys = impl_->find_global_keys(kind); !keys) return keys.error();
    return impl_->realm.put_meta({}, kind, key, nullptr);
}

Result<std::vector<std::string>> Server::meta_keys(EntityId entity, Meta kind) const {
    return list(impl_->find_keys(entity, kind));
}

Result<std::vector<std::string>> Server::meta_keys(Meta kind) const {
    return list(impl_->find_global_keys(kind));
}

Result<server::Session*> Server::Impl::find_listener(EntityId player) const {
    auto session = find_session(player);
    if (!session || (*session)->takes_notes) return session;
    return Error{Errc::not_allowed,
                 store::name_of(player) + " is a gateway client, which gets no events"};
}

Status Server::emit(EntityId player, std::string_view name, const Args& args, Delivery delivery) {
    const auto session = impl_->find_listener(player);
    if (!session) return session.error();
    auto letter = impl_->sessions.post().seal(Note::event_of(name, args, delivery));
    if (!letter) return letter.error();
    (*session)->mailbox.add(std::move(*letter));
    return {};
}

Status Server::emit_to(std::span<const EntityId> players, std::string_view name, const Args& args,
                       Delivery delivery) {
    const auto letter = impl_->sessions.post().seal(Note::event_of(name, args, delivery));
    if (!letter) return letter.error();
    for (const EntityId player : players) {
        server::Session* session = impl_->sessions.find(player);
        if (session != nullptr && session->takes_notes && !session->mailbox.ends_with(**letter))
            session->mailbox.add(*letter);
    }
    return {};
}

Status Server::emit_all(std::string_view name, const Args& args, Delivery delivery) {
    return emit_to(players(), name, args, delivery);
}

Status Server::emit_cluster(std::string_view name, const Args& args) {
    server::Realm& realm = impl_->realm;
    Note note = Note::event_of(name, args, Delivery::reliable);
    if (Status checked = check(note, server::cluster_event_bytes_max); !checked) return checked;
    for (Data& arg : note.args) arg = server::without_entities(arg);
    if (realm.neighbours != nullptr) return realm.neighbours->emit(name, note.args);
    realm.events.push({.kind = ServerEvent::Kind::cluster_event,
                       .name = std::move(note.name),
                       .args = std::move(note.args),
                       .value = Data("")});
    return {};
}

Status Server::emit_streaming(EntityId entity, std::string_view name, const Args& args,
                              Delivery delivery) {
    if (!exists(entity)) return server::no_such_entity(entity);
    auto letter = impl_->sessions.post().seal(Note::event_of(name, args, delivery), entity);
    if (!letter) return letter.error();
    impl_->sessions.post().send_to_streamers(entity.index, std::move(*letter));
    return {};
}

Result<CallId> Server::call(EntityId player, std::string_view name, const Args& args,
                            Time timeout) {
    const auto session = impl_->find_listener(player);
    if (!session) return session.error();
    return impl_->sessions.post().call(
        **session,
        {.kind = Note::Kind::call, .timeout = timeout, .name = std::string(name), .args = args});
}

Status Server::Impl::reply(Note note) {
    server::Session* caller = sessions.find(sessions.post().caller_of(note.call));
    if (caller == nullptr) return protocol::no_such_call(note.call);
    return sessions.post().reply(*caller, std::move(note));
}

Status Server::answer(CallId call, const Data& value) {
    return impl_->reply({.kind = Note::Kind::answer, .call = call, .args = Args(1, value)});
}

Status Server::reject(CallId call, std::string_view message) {
    return impl_->reply(protocol::failure_of(call, {Errc::rejected, std::string(message)}));
}

}  // namespace ambit
