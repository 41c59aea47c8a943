// The part of `Sessions` that gives a connection its player: a new one, or one that was kept.
#include "schema/preimage.hpp"
#include "server/sessions.hpp"

namespace ambit::server {
namespace {

/// It takes as long wherever they differ.
bool is_same_ticket(const Digest& a, const Digest& b) {
    unsigned difference = 0;
    for (std::size_t i = 0; i < a.size(); ++i) difference |= a[i] ^ b[i];
    return difference == 0;
}

}  // namespace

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
    if (const auto& claim = request.resumption) {
        const std::optional<Digest> ticket = ticket_for(claim->player);
        Session* session =
            ticket && is_same_ticket(*ticket, claim->ticket) ? find(claim->player) : nullptr;
        if (session != nullptr && session->takes_notes)
            return resume(id, *session, claim->notes_taken);
    }
    Connection& connection = connections_[id.index];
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
    if (sessions_.size() >= config.max_players) {
        return Error{Errc::full,
                     "the server is full: maxPlayers is " + std::to_string(config.max_players)};
    }
    if (const Status room = check_address(*connection.pass); !room) return room.error();
    const auto player = realm.spawn(realm.player_class, {});
    if (!player) return player.error();
    realm.world.write(player->index, *realm.layouts[realm.player_class.index].position(),
                      config.spawn);

    places_[*player] = sessions_.size();
    Session& session = *sessions_.emplace_back(std::make_unique<Session>(*player, realm));
    players_.push_back(*player);
    session.pass = std::move(connection.pass);
    session.pass->subject = session.pass->claims["sub"];
    session.pass->ticket = ticket_for(*player);
    if (!session.pass->address.empty()) ++players_by_address_[session.pass->address];
    realm.owners.assign(player->index, &session.owner, ownership::Grip::pinned, realm.now);
    if (session.inputs) realm.faces.set_autonomous(player->index, true);
    join(id, session);
    realm.events.push(
        {.kind = ServerEvent::Kind::player_connect, .player = *player, .connection = id});
    return *player;
}

Status Sessions::resume(ConnectionId id, Session& session, std::uint64_t notes_taken) {
    if (!session.mailbox.confirm(notes_taken))
        return Error{Errc::malformed, "the client claims events that were never sent"};
    // A client may notice the loss first.
    if (!session.is_away()) {
        const Error reason{Errc::network, "the client has come back on another connection"};
        hang_up(session.connection, reason, true);
        keep(session, reason);
    }
    end_absence(session);
    session.start_afresh(*realm_);
    session.pass->has_resumed = true;
    connections_[id.index].pass.reset();
    join(id, session);
    realm_->events.push(
        {.kind = ServerEvent::Kind::player_resume, .player = session.player(), .connection = id});
    return {};
}

void Sessions::join(ConnectionId id, Session& session) {
    Connection& connection = connections_[id.index];
    connection.session = &session;
    connection.queued = false;
    session.connection = id;
    session.dialect = connection.dialect.get();
    session.dialect->welcome(*realm_, session);
    ++roster_;
    --handshakes_;
}

}  // namespace ambit::server
