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
    total.inputs_taken += more.inputs_taken;
    total.inputs_missing += more.inputs_missing;
}

Error mailbox_overflow() {
    return {Errc::rate_limited, "more than 32 MiB of events were waiting for the client"};
}

}  // namespace

class Sessions::Caller final : public Peer {
public:
    Caller(Sessions& sessions, ConnectionId connection)
        : sessions_(&sessions), connection_(connection) {}

    Realm& realm() override { return *sessions_->realm_; }
    Session* session() override { return sessions_->connections_[connection_.index].session; }
    Status ask_admission(const protocol::Request& request) override {
        return sessions_->ask_admission(connection_, request);
    }
    void deliver(protocol::Note note) override {
        sessions_->post_.receive(*session(), std::move(note));
    }
    Verdict submit(const protocol::Proposal& proposal) override {
        return sessions_->validator_.submit(*session(), proposal);
    }
    void refuse(EntityId entity, Error reason) override {
        sessions_->validator_.refuse(*session(), entity, std::move(reason));
    }

private:
    Sessions* sessions_;
    ConnectionId connection_;
};

Session* Sessions::find(EntityId player) const {
    const auto found = places_.find(player);
    return found == places_.end() ? nullptr : sessions_[found->second].get();
}

Session* Sessions::find(ConnectionId connection) const {
    return is_open(connection) ? connections_[connection.index].session : nullptr;
}

bool Sessions::is_open(ConnectionId id) const {
    return id.index < connections_.size() && connections_[id.index].dialect &&
           connections_[id.index].generation == id.generation;
}

TrafficStats Sessions::total_stats() const {
    TrafficStats total = ended_stats_;
    for (const auto& session : sessions_) add(total, session->stats);
    return total;
}

Result<ConnectionId> Sessions::connect(std::unique_ptr<Dialect> dialect) {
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
    connection.deadline = realm_->now + dialect->admission_deadline();
    connection.dialect = std::move(dialect);
    connection.pass = std::make_unique<Pass>();
    ++handshakes_;
    return ConnectionId{index, ++connection.generation};
}

void Sessions::receive(ConnectionId connection, Channel channel, Bytes bytes) {
    if (!is_open(connection)) return;
    Session* sender = find(connection);
    if (sender != nullptr) {
        const Status admitted =
            sender->floods.admit(channel, bytes.size(), realm_->config, realm_->now);
        if (!admitted) return close(connection, admitted.error(), true);
    }
    Caller caller(*this, connection);
    receiving_ = true;
    Status received = connections_[connection.index].dialect->receive(caller, channel, bytes);
    receiving_ = false;
    if (received && sender != nullptr) received = sender->floods.review(realm_->now);
    for (Closing& kick : std::exchange(put_off_, {}))
        close(kick.connection, std::move(kick.reason), true);
    for (auto& [player, reason] : std::exchange(put_off_away_, {})) {
        if (Session* session = find(player)) dismiss(*session, std::move(reason));
    }
    if (!received) close(connection, received.error(), true);
}

void Sessions::close(ConnectionId connection, Error reason, bool notify) {
    if (!is_open(connection)) return;
    if (receiving_) {
        if (Session* session = find(connection)) session->leaving = true;
        connections_[connection.index].queued = false;
        return put_off_.push_back({connection, std::move(reason)});
    }
    reason.message = wire::printable(reason.message);
    const Connection closed = hang_up(connection, reason, notify);
    if (Session* session = closed.session) {
        // The directions may have waited long in its mailbox.
        Time& travels_until = session->pass->travels_until;
        if (reason.code == Errc::moved && travels_until != Time::min())
            travels_until = realm_->now + travel_time;
        const bool is_directed = realm_->now < travels_until;
        const bool lost = reason.code == Errc::timed_out || reason.code == Errc::network ||
                          (reason.code == Errc::moved && is_directed);
        const bool expected_back = lost && session->takes_notes && session->pass->ticket &&
                                   (realm_->config.resume_timeout_ms != 0 || is_directed);
        // Only the server can say that a player has gone to another.
        if (!expected_back && reason.code == Errc::moved) reason.code = Errc::closed;
        return expected_back ? keep(*session, reason) : end(*session, reason);
    }
    --handshakes_;
    ServerEvent denial{
        .kind = ServerEvent::Kind::connect_denied, .reason = reason, .connection = connection};
    // It was only looking for the server that has its player.
    if (reason.code == Errc::moved && notify) return;
    // The game may be at work on its request, and has to hear that it is over.
    if (closed.queued) return realm_->events.push(std::move(denial));
    realm_->events.push_if_room(std::move(denial));
}

void Sessions::dismiss(Session& session, Error reason) {
    if (!session.is_away()) return close(session.connection, std::move(reason), true);
    if (receiving_) return put_off_away_.push_back({session.player(), std::move(reason)});
    end(session, {reason.code, wire::printable(reason.message)});
}

void Sessions::send_off(Session& session, std::uint64_t notes_taken, const Error& reason) {
    session.mailbox.confirm(notes_taken);
    if (!session.is_away()) hang_up(session.connection, reason, true);
    end(session, reason);
}

void Sessions::dismiss_away_if(absl::FunctionRef<bool(const Session&)> chosen,
                               const Error& reason) {
    std::vector<EntityId> leaving;
    for (const auto& [player, absence] : away_) {
        if (chosen(*find(player))) leaving.push_back(player);
    }
    for (const EntityId player : leaving)
        end(*find(player), {reason.code, wire::printable(reason.message)});
}

Sessions::Connection Sessions::hang_up(ConnectionId id, const Error& reason, bool notify) {
    Connection closed =
        std::exchange(connections_[id.index], {.generation = id.generation, .dialect = nullptr});
    if (notify) {
        // The index stays taken until the transport knows that it is free.
        closings_.push_back({id, reason});
        farewells_.push_back(closed.dialect->farewell(reason));
    } else {
        recycle(id);
    }
    return closed;
}

void Sessions::recycle(ConnectionId id) {
    if (id.generation < protocol::word_max) free_connections_.push_back(id.index);
}

void Sessions::stream_all_out(const Session& session) {
    const store::Store& store = realm_->world.store();
    session.owner.view.each([&](std::uint32_t slot, EntityIndex entity) {
        realm_->events.push(session.player(),
                            {store.id_of(entity), slot, store.layout_of(entity).id, false});
    });
}

void Sessions::keep(Session& session, const Error& reason) {
    const EntityId player = session.player();
    realm_->owners.release_all(session.owner, realm_->now);
    stream_all_out(session);
    realm_->events.push(
        {.kind = ServerEvent::Kind::player_away, .player = player, .reason = reason});
    session.go_away();
    const Time usual = realm_->now + std::chrono::milliseconds(realm_->config.resume_timeout_ms);
    const Error lost_on_way{Errc::timed_out, "the client was lost between two servers"};
    away_[player] = {std::max(usual, session.pass->travels_until),
                     reason.code == Errc::moved ? lost_on_way : reason};
    if (const Data& subject = session.pass->subject; !subject.is_null())
        away_by_subject_.emplace(wire::text_of(subject.msgpack()), player);
    ++roster_;
}

void Sessions::end_absence(const Session& session) {
    if (away_.erase(session.player()) == 0) return;
    away_by_subject_.erase(
        {std::string(wire::text_of(session.pass->subject.msgpack())), session.player()});
}

void Sessions::end(Session& session, const Error& reason) {
    const EntityId player = session.player();
    if (realm_->leave_hook) realm_->leave_hook(player);
    realm_->isolate(player.index, true);
    realm_->owners.release_all(session.owner, realm_->now);
    post_.forget(session);
    stream_all_out(session);
    realm_->events.push(
        {.kind = ServerEvent::Kind::player_disconnect, .player = player, .reason = reason});
    add(ended_stats_, session.stats);
    end_absence(session);
    if (const auto shared = players_by_address_.find(session.pass->address);
        shared != players_by_address_.end() && --shared->second == 0)
        players_by_address_.erase(shared);

    const std::size_t place = places_[player];
    places_[players_.back()] = place;
    places_.erase(player);
    players_[place] = players_.back();
    sessions_[place].swap(sessions_.back());
    players_.pop_back();
    sessions_.pop_back();
    ++roster_;
    realm_->destroy(player.index);
}

std::optional<Error> Sessions::overdue(const Connection& connection) const {
    const Time now = realm_->now;
    const Session* session = connection.session;
    if (session == nullptr) {
        if (now <= connection.deadline) return std::nullopt;
        return Error{Errc::timed_out,
                     connection.queued
                         ? "the server did not accept the connection within connectionQueueTimeout"
                         : "the handshake took too long"};
    }
    if (now - session->last_progress > std::chrono::milliseconds(realm_->config.client_timeout_ms))
        return Error{Errc::timed_out, "the client acknowledged nothing within clientTimeout"};
    if (session->mailbox.overflowed()) return mailbox_overflow();
    return session->stalls.overdue(realm_->config, now);
}

void Sessions::close_overdue() {
    for (std::uint32_t index = 0; index < connections_.size(); ++index) {
        const Connection& connection = connections_[index];
        if (!connection.dialect) continue;
        if (auto reason = overdue(connection))
            close({index, connection.generation}, std::move(*reason), true);
    }
    if (!away_.empty()) end_overdue_absences();
    constexpr Tick ticks_per_pruning = 32;
    if (realm_->last_tick % ticks_per_pruning == 0) prune_bulletins();
}

void Sessions::end_overdue_absences() {
    dismiss_away_if([](const Session& session) { return session.mailbox.overflowed(); },
                    mailbox_overflow());
    std::vector<std::pair<EntityId, Error>> over;
    for (const auto& [player, absence] : away_) {
        if (realm_->now >= absence.deadline) over.emplace_back(player, absence.reason);
    }
    for (const auto& [player, reason] : over) end(*find(player), reason);
}

void Sessions::prune_bulletins() {
    const Session* last = nullptr;
    for (const auto& session : sessions_) {
        if (session->takes_notes && !session->is_away() &&
            (last == nullptr || session->reader.passed < last->reader.passed))
            last = session.get();
    }
    if (last == nullptr)
        return static_cast<void>(realm_->metadata.prune(realm_->metadata.newest()));
    if (realm_->metadata.prune(last->reader.passed) > unread_deletions_max &&
        realm_->now - last->reader.caught_up_at > catch_up_time) {
        close(last->connection,
              {Errc::rate_limited, "the client is too far behind with synced metadata"}, true);
    }
}

std::span<const Closing> Sessions::take_closings(Dispatch& dispatch) {
    taken_closings_.swap(closings_);
    closings_.clear();
    for (std::size_t i = 0; i < taken_closings_.size(); ++i) {
        const ConnectionId connection = taken_closings_[i].connection;
        recycle(connection);
        if (!farewells_[i].empty()) dispatch.send(connection, Channel::reliable, farewells_[i]);
    }
    farewells_.clear();
    return taken_closings_;
}

}  // namespace ambit::server
