// Connections from their first byte to their end, and the sessions of those that were admitted.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "server/realm.hpp"
#include "server/session.hpp"
#include "server/validator.hpp"

namespace ambit::server {

class Sessions {
public:
    explicit Sessions(Realm& realm);

    std::span<const std::unique_ptr<Session>> all() const { return sessions_; }
    std::span<const EntityId> players() const { return players_; }
    /// Rises whenever a session begins or ends.
    std::uint64_t roster() const { return roster_; }
    /// These give null for an id that is stale or has no session.
    Session* find(EntityId player) const;
    Session* find(ConnectionId connection) const;
    TrafficStats total_stats() const;

    Result<ConnectionId> connect();
    void receive(ConnectionId connection, Channel channel, Bytes bytes);
    /// Ends the connection and its session. With `notify` it is listed for the transport to close.
    void close(ConnectionId connection, Error reason, bool notify);
    void close_overdue();
    /// Those listed since the last call. Valid until the next.
    std::span<const Closing> take_closings();

private:
    struct Connection {
        std::uint32_t generation = 0;
        bool open = false;
        Session* session = nullptr;
        Time opened{};
        protocol::Inbox inbox;
    };

    bool is_open(ConnectionId id) const;
    Status receive_datagram(Session& session, Bytes bytes);
    Status receive_reliable(ConnectionId id, Bytes bytes);
    Status admit(ConnectionId id, Bytes hello);
    void recycle(ConnectionId id);
    void end(Session& session, const Error& reason);

    Realm* realm_;
    Validator validator_;
    std::vector<const store::ClassLayout*> classes_;
    std::size_t large_update_bytes_max_ = protocol::large_header_bytes_max;

    std::vector<Connection> connections_;
    std::vector<std::uint32_t> free_connections_;
    std::size_t handshakes_ = 0;
    /// These two run in step, and the map gives a player's place in them.
    std::vector<std::unique_ptr<Session>> sessions_;
    std::vector<EntityId> players_;
    absl::flat_hash_map<EntityId, std::size_t> places_;
    std::uint64_t roster_ = 0;
    TrafficStats ended_stats_;
    std::vector<Closing> closings_, taken_closings_;

    protocol::UploadHeader header_;
    protocol::UpdateReader updates_;
};

}  // namespace ambit::server
