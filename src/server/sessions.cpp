#include "server/sessions.hpp"

#include <algorithm>

#include "wire/text.hpp"

namespace ambit::server {
namespace {

void add(TrafficStats& total, const TrafficStats& more) {
    total.bytes_sent += more.bytes_sent;
    total.datagrams_sent += more.datagrams_sent;
    total.datagrams_lost += more.datagrams_lost;
    total.records_sent += more.records_sent;
    total.records_deferred += more.records_deferred;
    total.updates_accepted += more.updates_accepted;
    total.updates_refused += more.updates_refused;
    total.updates_stale += more.updates_stale;
}

}  // namespace

Sessions::Sessions(Realm& realm)
    : realm_(&realm), validator_(realm.world, realm.owners, realm.events, realm.config.tick_rate) {
    std::size_t longest = 0;
    for (const store::ClassLayout& layout : realm.layouts) {
        classes_.push_back(&layout);
        for (const store::FieldLayout& field : layout.fields) {
            if (field.client_owned) longest = std::max<std::size_t>(longest, field.max_length);
        }
    }
    large_update_bytes_max_ += longest;
}

Session* Sessions::find(EntityId player) const {
    const auto found = places_.find(player);
    return found == places_.end() ? nullptr : sessions_[found->second].get();
}

Session* Sessions::find(ConnectionId connection) const {
    return is_open(connection) ? connections_[connection.index].session : nullptr;
}

bool Sessions::is_open(ConnectionId id) const {
    return id.index < connections_.size() && connections_[id.index].open &&
           connections_[id.index].generation == id.generation;
}

TrafficStats Sessions::total_stats() const {
    TrafficStats total = ended_stats_;
    for (const auto& session : sessions_) add(total, session->stats());
    return total;
}

Result<ConnectionId> Sessions::connect() {
    if (handshakes_ == handshakes_max) {
        return Error{Errc::full, "too many connections are waiting to be admitted"};
    }
    if (free_connections_.empty()) {
        free_connections_.push_back(static_cast<std::uint32_t>(connections_.size()));
        connections_.emplace_back();
    }
    const std::uint32_t index = free_connections_.back();
    free_connections_.pop_back();
    Connection& connection = connections_[index];
    connection.open = true;
    connection.opened = realm_->now;
    ++handshakes_;
    return ConnectionId{index, ++connection.generation};
}

void Sessions::receive(ConnectionId connection, Channel channel, Bytes bytes) {
    if (!is_open(connection)) return;
    Session* session = connections_[connection.index].session;
    if (channel == Channel::datagram && session == nullptr) return;
    const Status received = channel == Channel::datagram ? receive_datagram(*session, bytes)
                                                         : receive_reliable(connection, bytes);
    if (!received) close(connection, received.error(), true);
}

Status Sessions::receive_datagram(Session& session, Bytes bytes) {
    wire::BitReader in(bytes);
    protocol::get_upload_header(in, session.last_sequence(), header_);
    // The form of the whole datagram is checked before any of it is applied.
    wire::BitReader updates = in;
    bool has_updates = false;
    while (bytes.size() <= datagram_bytes_max && updates_.next(in, classes_) != nullptr) {
        has_updates = true;
    }
    if (!in.finished()) return Error{Errc::malformed, "a datagram from the client does not decode"};
    if (!session.accept(header_, realm_->now) || !has_updates) return {};
    while (const protocol::Update* update = updates_.next(updates, classes_)) {
        validator_.submit(session, *update, realm_->now);
    }
    return {};
}

Status Sessions::receive_reliable(ConnectionId id, Bytes bytes) {
    Connection& connection = connections_[id.index];
    connection.inbox.append(bytes);
    for (;;) {
        const bool admitted = connection.session != nullptr;
        const auto next =
            connection.inbox.next(admitted ? large_update_bytes_max_ : protocol::hello_bytes_max);
        if (!next) return next.error();
        const std::optional<protocol::Message>& message = *next;
        if (!message) return {};
        if (!admitted && message->kind == protocol::MessageKind::hello) {
            if (Status admission = admit(id, message->body); !admission) return admission;
        } else if (admitted && message->kind == protocol::MessageKind::large_update) {
            const auto update = protocol::get_large_update(message->body, classes_);
            if (!update) return Error{Errc::malformed, "a large update does not decode"};
            validator_.submit(*connection.session, *update);
        } else {
            return Error{Errc::malformed, "the client sent a message of an unexpected kind"};
        }
    }
}

Status Sessions::admit(ConnectionId id, Bytes hello) {
    Realm& realm = *realm_;
    const ServerConfig& config = realm.config;
    auto client_classes = protocol::match_hello(hello, realm.schema);
    if (!client_classes) return client_classes.error();
    if (sessions_.size() >= config.max_players) {
        return Error{Errc::full,
                     "the server is full: maxPlayers is " + std::to_string(config.max_players)};
    }
    const auto player = realm.spawn(realm.player_class);
    if (!player) return player.error();
    realm.world.write(player->index, *realm.layouts[realm.player_class.index].position(),
                      config.spawn);

    auto session = std::make_unique<Session>(id, *player, realm.last_tick, realm.now,
                                             config.client_bytes_per_second / config.tick_rate);
    session->greet({config.tick_rate, realm.last_tick, *player, std::move(*client_classes)});
    realm.owners.assign(player->index, &session->owner(), realm.now);
    connections_[id.index].session = session.get();
    places_[*player] = sessions_.size();
    sessions_.push_back(std::move(session));
    players_.push_back(*player);
    ++roster_;
    --handshakes_;
    realm.events.push({.kind = ServerEvent::Kind::player_connect, .player = *player});
    return {};
}

void Sessions::close(ConnectionId connection, Error reason, bool notify) {
    if (!is_open(connection)) return;
    reason.message = wire::printable(reason.message);
    if (Session* session = find(connection)) {
        end(*session, reason);
    } else {
        --handshakes_;
        realm_->events.push_if_room({.kind = ServerEvent::Kind::connect_denied, .reason = reason});
    }
    connections_[connection.index] = {.generation = connection.generation, .inbox = {}};
    // The index stays taken until the transport knows that it is free.
    if (notify) return closings_.push_back({connection, std::move(reason)});
    recycle(connection);
}

void Sessions::recycle(ConnectionId id) {
    if (id.generation < protocol::word_max) free_connections_.push_back(id.index);
}

void Sessions::end(Session& session, const Error& reason) {
    const EntityId player = session.player();
    realm_->owners.release_all(session.owner());
    realm_->world.destroy(player.index);
    realm_->events.push(
        {.kind = ServerEvent::Kind::player_disconnect, .player = player, .reason = reason});
    add(ended_stats_, session.stats());

    const std::size_t place = places_[player];
    places_[players_.back()] = place;
    places_.erase(player);
    players_[place] = players_.back();
    sessions_[place].swap(sessions_.back());
    players_.pop_back();
    sessions_.pop_back();
    ++roster_;
}

void Sessions::close_overdue() {
    const Time now = realm_->now;
    const std::chrono::milliseconds timeout(realm_->config.client_timeout_ms);
    for (std::uint32_t index = 0; index < connections_.size(); ++index) {
        const Connection& connection = connections_[index];
        if (!connection.open) continue;
        const ConnectionId id{index, connection.generation};
        if (connection.session == nullptr && now - connection.opened > handshake_time_max) {
            close(id, {Errc::timed_out, "the handshake took too long"}, true);
        } else if (connection.session != nullptr &&
                   now - connection.session->last_progress() > timeout) {
            close(id, {Errc::timed_out, "the client acknowledged nothing within clientTimeout"},
                  true);
        }
    }
}

std::span<const Closing> Sessions::take_closings() {
    taken_closings_.swap(closings_);
    closings_.clear();
    for (const Closing& closing : taken_closings_) recycle(closing.connection);
    return taken_closings_;
}

}  // namespace ambit::server
