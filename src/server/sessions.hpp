// Connections from their first byte to their end, and the sessions of those that were admitted.
// A session may outlive its connection, and get another.
#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "server/dialect.hpp"
#include "server/post.hpp"
#include "server/validator.hpp"

namespace ambit::server {

class Sessions {
public:
    explicit Sessions(Realm& realm) : realm_(&realm), validator_(realm), post_(realm) {}

    Post& post() { return post_; }
    std::span<const std::unique_ptr<Session>> all() const { return sessions_; }
    std::span<const EntityId> players() const { return players_; }
    /// Connections that have yet to be admitted.
    std::size_t handshakes() const { return handshakes_; }
    /// Rises whenever a session gains or loses its connection, or ends.
    std::uint64_t roster() const { return roster_; }
    /// These give null for an id that is stale or has no session.
    Session* find(EntityId player) const;
    Session* find(ConnectionId connection) const;
    TrafficStats total_stats() const;

    Result<ConnectionId> connect(std::unique_ptr<Dialect> dialect);
    void receive(ConnectionId connection, Channel channel, Bytes bytes);
    void set_address(ConnectionId connection, std::string address);
    /// Null unless it waits in the connection queue.
    const Pass* find_queued(ConnectionId connection) const;
    /// Gives it a player and a session. Fails with `full`.
    Result<EntityId> admit(ConnectionId id);
    /// These four serve `Border`, which explains them.
    bool is_held(ConnectionId id) const { return is_open(id) && connections_[id.index].held; }
    EntityId take_in(ConnectionId id, Data claims, MatchId match, const Error& reason);
    bool seat(ConnectionId id, EntityId player);
    void send_off(Session& session, std::uint64_t notes_taken, const Error& reason);
    /// Ends the connection, and its session too unless the client can be expected back. With
    /// `notify` it is listed for the transport to close.
    void close(ConnectionId connection, Error reason, bool notify);
    /// These two end sessions for good.
    void dismiss(Session& session, Error reason);
    void dismiss_away_if(absl::FunctionRef<bool(const Session&)> chosen, const Error& reason);
    /// Ends those that are out of time, or too far behind.
    void close_overdue();
    /// Those listed since the last call, valid until the next. Their farewells go to `dispatch`.
    std::span<const Closing> take_closings(Dispatch& dispatch);

private:
    class Caller;

    struct Connection {
        std::uint32_t generation = 0;
        /// Null once it is closed.
        std::unique_ptr<Dialect> dialect;
        Session* session = nullptr;
        /// Until it has a session.
        std::unique_ptr<Pass> pass{};
        Time deadline{};
        /// It waits for the game, or for the server's neighbours.
        bool queued = false, held = false;
    };
    struct Absence {
        Time deadline{};
        Error reason;
    };

    bool is_open(ConnectionId id) const;
    std::optional<Digest> ticket_for(EntityId player) const;
    Status ask_admission(ConnectionId id, const protocol::Request& request);
    Status check_address(const Pass& pass) const;
    void dismiss_twin(const Pass& newcomer);
    Session& start_session(EntityId player, std::unique_ptr<Pass> pass);
    void reconnect(ConnectionId id, Session& session);
    Status resume(ConnectionId id, Session& session, std::uint64_t notes_taken);
    void join(ConnectionId id, Session& session);

    std::optional<Error> overdue(const Connection& connection) const;
    void end_overdue_absences();
    void prune_bulletins();
    /// Ends the connection alone, and gives what it was.
    Connection hang_up(ConnectionId id, const Error& reason, bool notify);
    void recycle(ConnectionId id);
    void stream_all_out(const Session& session);
    void end_absence(const Session& session);
    void keep(Session& session, const Error& reason);
    void end(Session& session, const Error& reason);

    Realm* realm_;
    Validator validator_;
    Post post_;

    std::vector<Connection> connections_;
    std::vector<std::uint32_t> free_connections_;
    std::size_t handshakes_ = 0;
    /// These two run in step, and the map gives a player's place in them.
    std::vector<std::unique_ptr<Session>> sessions_;
    std::vector<EntityId> players_;
    absl::flat_hash_map<EntityId, std::size_t> places_;
    /// Ordered, so that they end in the same order on every run.
    absl::btree_map<EntityId, Absence> away_;
    /// Those of them that have a subject, after its bytes.
    absl::btree_set<std::pair<std::string, EntityId>> away_by_subject_;
    absl::flat_hash_map<std::string, std::uint32_t> players_by_address_;
    std::uint64_t roster_ = 0;
    TrafficStats ended_stats_;

    std::vector<Closing> closings_, taken_closings_;
    /// One for each of `closings_`.
    std::vector<std::vector<std::uint8_t>> farewells_;
    /// The veto hook runs while a connection is in use, so its kicks wait here.
    bool receiving_ = false;
    std::vector<Closing> put_off_;
    std::vector<std::pair<EntityId, Error>> put_off_away_;
};

}  // namespace ambit::server
