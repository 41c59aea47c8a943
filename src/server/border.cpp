#include "server/border.hpp"

#include "server/server_impl.hpp"

namespace ambit::server {

Border::Border(Server& server, Neighbours& neighbours)
    : server_(&server), impl_(server.impl_.get()) {
    impl_->realm.neighbours = &neighbours;
}

Border::~Border() { impl_->realm.neighbours = nullptr; }

void Border::raise(ServerEvent event) { impl_->realm.events.push(std::move(event)); }

Result<MatchId> Border::list_match(MatchOptions options) {
    return impl_->realm.match_list.add(std::move(options));
}

void Border::set_settings(MatchId match, Data settings) {
    impl_->realm.match_list.find(match)->settings = std::move(settings);
}

void Border::start_match(MatchId match, const Error& reason) { impl_->start_match(match, reason); }

void Border::stop_match(MatchId match, const Error& reason) {
    impl_->stop_match(match, reason, impl_->realm.removal_hook);
}

void Border::unlist_match(MatchId match) { impl_->realm.match_list.take(match); }

void Border::direct(EntityId player, protocol::Note::Kind kind,
                    std::span<const protocol::Way> ways) {
    Session* session = impl_->sessions.find(player);
    if (session == nullptr || !session->takes_notes) return;
    session->mailbox.add(impl_->sessions.post().seal(note_of(kind, ways)).value());
    if (kind == protocol::Note::Kind::destination)
        session->pass->travels_until = impl_->realm.now + travel_time;
}

Vec3 Border::offset_of(EntityId attachment) const {
    return impl_->realm.world.families().link_of(attachment.index).offset;
}

void Border::send_off(EntityId player, std::span<const EntityId> carried, std::uint64_t notes_taken,
                      const Error& reason) {
    Realm& realm = impl_->realm;
    impl_->sessions.send_off(*impl_->sessions.find(player), notes_taken, reason);
    for (const EntityId entity : carried) {
        if (!server_->exists(entity)) continue;
        if (realm.removal_hook) realm.removal_hook(entity);
        realm.destroy(entity.index);
    }
}

void Border::expect_players(std::size_t count) { impl_->realm.expected_players = count; }

bool Border::has_room_for(std::size_t entities) const {
    const Realm& realm = impl_->realm;
    return realm.world.store().indices_taken() + entities <= realm.config.max_entities;
}

EntityId Border::take_in(ConnectionId connection, Data claims, MatchId match, const Error& reason) {
    return impl_->sessions.take_in(connection, std::move(claims), match, reason);
}

bool Border::seat(ConnectionId connection, EntityId player) {
    return impl_->sessions.seat(connection, player);
}

void Border::turn_away(ConnectionId connection, const Error& reason) {
    if (impl_->sessions.is_held(connection)) impl_->sessions.close(connection, reason, true);
}

}  // namespace ambit::server
