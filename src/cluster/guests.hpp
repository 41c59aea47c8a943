// Players that are this server's to unpack, and their tickets until a client has played them.
#pragma once

#include <list>
#include <optional>
#include <string>

#include "cluster/past_moves.hpp"
#include "cluster/ticket.hpp"
#include "server/border.hpp"

namespace ambit::cluster {

class Guests {
public:
    struct Guest {
        Ticket ticket;
        Data luggage;
        /// It goes to match 0 if this one is no longer here.
        MatchId match;
        std::string match_name;
        /// Null while its client is elsewhere.
        ConnectionId connection;
        /// If it has come back: its `move_failed`, with no player yet.
        std::optional<ServerEvent> failure{};
    };

    /// The border must outlive this.
    explicit Guests(server::Border& border) : border_(&border) {}

    void add(Guest guest) { waiting_.push_back(std::move(guest)); }
    /// Whether the ticket is a guest's. If so, `poll` deals with the connection.
    bool hold(const Ticket& ticket, ConnectionId connection);
    void poll(Time now);
    /// Whoever is unpacked from now on leaves at the next poll, so that the game saves them.
    void close_doors() { is_closed_ = true; }

private:
    struct Unpacked {
        std::string signature;
        EntityId player;
    };

    bool unpack(Guest& guest, Time now);

    server::Border* border_;
    /// It is empty unless the server has no ids free.
    std::list<Guest> waiting_;
    /// A client may have missed its welcome.
    PastMoves<Unpacked> unpacked_;
    std::vector<std::pair<ConnectionId, EntityId>> latecomers_;
    bool is_closed_ = false;
};

}  // namespace ambit::cluster
