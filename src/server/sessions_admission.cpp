// The part of `Sessions` that gives a connection its player: a new one, one that was kept, or one
// that has come from another server.
#include "schema/preimage.hpp"
#include "server/border.hpp"
#include "server/sessions.hpp"
#include "wire/secret.hpp"

namespace ambit::server {

void Sessions::set_address(ConnectionId connection, std::string address) {
    if (is_open(connection) && connections_[connection.index].pass)
        connections_[connection.index].pass->address = std::move(address);
}

const Pass* Sessions::find_queued(ConnectionId connection) const {
    return is_open(connection) && connections_[connection.index].queued
               ? connections_[connection.index].pass.get()
               : nullptr;
}

std::optional<Digest> Sessions::ticket_for(EntityId player) const {
    if (!realm_->secret) return std::nullopt;
    return schema::Preimage().add(wire::text_of(*realm_->secret)).add(player.number()).blake3_128();
}

Status Sessions::ask_admission(ConnectionId id, const protocol::Request& request) {
    Connection& connection = connections_[id.index];
    if (!request.ticket.empty() && realm_->neighbours != nullptr) {
        const Result<bool> held = realm_->neighbours->ticket_shown(
            id, request.ticket, request.resumption ? request.resumption->notes_taken : 0);
        if (!held) return held.error();
        connection.held = *held;
        if (connection.held) return {};
    }
    if (const auto& claim = request.resumption) {
        const std::optional<Digest> ticket = ticket_for(claim->player);
        const bool is_genuine =
            ticket && wire::is_same_secret(wire::text_of(*ticket), wire::text_of(claim->ticket));
        Session* session = is_genuine ? find(claim->player) : nullptr;
        if (session != nullptr && session->takes_notes)
            return resume(id, *session, claim->notes_taken);
    }
    if (realm_->authenticate) {
        Result<Data> claims = realm_->authenticate(request.token);
        if (!claims) return claims.error();
        connection.pass->claims = std::move(*claims);
        dismiss_twin(*connection.pass);
    }
    if (!realm_->config.connection_queue) {
        const Result<EntityId> player = admit(id);
        return player ? Status() : player.error();
    }
    if (Status room = check_address(*connection.pass); !room) return room;
    connection.queued = true;
    connection.deadline =
        realm_->now + std::chrono::milliseconds(realm_->config.connection_queue_timeout_ms);
    realm_->events.push({.kind = ServerEvent::Kind::connection_request,
                         .connection = id,
                         .value = Data(request.payload)});
    return {};
}

// A user who has restarted the game has no ticket. What was kept has to be saved before it is
// loaded.
void Sessions::dismiss_twin(const Pass& newcomer) {
    const Data subject = newcomer.claims["sub"];
    const std::pair<std::string, EntityId> first(wire::text_of(subject.msgpack()), EntityId());
    for (auto twin = away_by_subject_.lower_bound(first);
         twin != away_by_subject_.end() && twin->first == first.first;
         twin = away_by_subject_.lower_bound(first))
        end(*find(twin->second), {Errc::closed, "the same user has joined again"});
}

Status Sessions::check_address(const Pass& pass) const {
    const auto found = players_by_address_.find(pass.address);
    const std::uint32_t limit = realm_->config.players_per_address;
    if (found == players_by_address_.end() || found->second < limit) return {};
    return Error{Errc::full, "too many players have this address: duplicatePlayers is " +
                                 std::to_string(limit)};
}

Result<EntityId> Sessions::admit(ConnectionId id) {
    Realm& realm = *realm_;
    const ServerConfig& config = realm.config;
    Connection& connection = connections_[id.index];
    if (sessions_.size() + realm.expected_players >= config.max_players) {
        return Error{Errc::full,
                     "the server is full: maxPlayers is " + std::to_string(config.max_players)};
    }
    if (const Status room = check_address(*connection.pass); !room) return room.error();
    const auto player = realm.spawn(realm.player_class, {});
    if (!player) return player.error();
    join(id, start_session(*player, std::move(connection.pass)));
    realm.events.push(
        {.kind = ServerEvent::Kind::player_connect, .player = *player, .connection = id});
    return *player;
}

Session& Sessions::start_session(EntityId player, std::unique_ptr<Pass> pass) {
    Realm& realm = *realm_;
    realm.world.write(player.index, *realm.layouts[realm.player_class.index].position(),
                      realm.config.spawn);
    places_[player] = sessions_.size();
    Session& session = *sessions_.emplace_back(std::make_unique<Session>(player, realm));
    players_.push_back(player);
    session.pass = std::move(pass);
    session.pass->subject = session.pass->claims["sub"];
    session.pass->ticket = ticket_for(player);
    if (!session.pass->address.empty()) ++players_by_address_[session.pass->address];
    realm.owners.assign(player.index, &session.owner, ownership::Grip::pinned, realm.now);
    if (session.inputs) realm.faces.set_autonomous(player.index, true);
    return session;
}

EntityId Sessions::take_in(ConnectionId id, Data claims, MatchId match, const Error& reason) {
    if (!is_held(id)) id = {};
    auto pass = id ? std::move(connections_[id.index].pass) : std::make_unique<Pass>();
    pass->claims = std::move(claims);
    dismiss_twin(*pass);
    const EntityId player = realm_->spawn(realm_->player_class, match).value();
    Session& session = start_session(player, std::move(pass));
    session.takes_notes = true;
    session.pass->travels_until = realm_->now + travel_time;
    realm_->events.push({.kind = ServerEvent::Kind::player_connect,
                         .player = player,
                         .reason = reason,
                         .connection = id});
    if (id) {
        join(id, session);
    } else {
        keep(session, reason);
    }
    return player;
}

bool Sessions::seat(ConnectionId id, EntityId player) {
    Session* session = find(player);
    if (!is_held(id) || session == nullptr || session->stats.round_trip != Time()) return false;
    session->pass->has_resumed = false;
    reconnect(id, *session);
    return true;
}

Status Sessions::resume(ConnectionId id, Session& session, std::uint64_t notes_taken) {
    if (!session.mailbox.confirm(notes_taken))
        return Error{Errc::malformed, "the client claims events that were never sent"};
    session.pass->has_resumed = true;
    reconnect(id, session);
    return {};
}

void Sessions::reconnect(ConnectionId id, Session& session) {
    // A client may notice the loss first.
    if (!session.is_away()) {
        const Error reason{Errc::network, "the client has come back on another connection"};
        hang_up(session.connection, reason, true);
        keep(session, reason);
    }
    end_absence(session);
    session.start_afresh(*realm_);
    connections_[id.index].pass.reset();
    join(id, session);
    realm_->events.push(
        {.kind = ServerEvent::Kind::player_resume, .player = session.player(), .connection = id});
}

void Sessions::join(ConnectionId id, Session& session) {
    Connection& connection = connections_[id.index];
    connection.session = &session;
    connection.queued = connection.held = false;
    session.connection = id;
    session.dialect = connection.dialect.get();
    session.dialect->welcome(*realm_, session);
    ++roster_;
    --handshakes_;
    if (realm_->neighbours != nullptr && session.takes_notes)
        realm_->neighbours->player_welcomed(session.player());
}

}  // namespace ambit::server
