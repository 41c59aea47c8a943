// The origin's half of a move; see "cluster/move.hpp".
#pragma once

#include <map>
#include <string>

#include "cluster/directory.hpp"
#include "cluster/guests.hpp"
#include "cluster/past_moves.hpp"

namespace ambit::cluster {

class Departures {
public:
    /// All four must outlive this.
    Departures(server::Border& border, Link& link, const Directory& directory, Guests& guests)
        : border_(&border), link_(&link), directory_(&directory), guests_(&guests) {}

    /// Calls off the player's earlier move, and starts one unless the match is here.
    void send(EntityId player, MatchId match, Time now);
    void take_offer(const Data& message, Time now);
    void take_refusal(const Data& message);
    void take_fetch(const Data& message, Time now);
    void take_settled(const Data& message, Time now);
    /// For a client that has come back with its ticket; as `Neighbours::ticket_shown`.
    Result<bool> take_back(const Ticket& ticket, ConnectionId connection);
    void poll(Time now);

private:
    enum class Stage : std::uint8_t { asking, directed, packed, reclaiming };
    struct Departure {
        EntityId player;
        MatchId match;
        std::string match_name;
        Time deadline{};
        Stage stage = Stage::asking;
        Time retry_at{}, retry_wait{};
        /// The process that made the offer, and its ticket.
        std::string destination{}, ticket{};
        /// The rest is for one that is packed.
        Time packed_at{};
        Data luggage{};
        MatchId old_match{};
        ConnectionId connection{};
        Error failure{};
    };
    using Place = std::map<std::string, Departure>::iterator;

    void advance(Place place, Time now);
    void ask(Place place, Time now);
    Status pack_up(Departure& departure, std::uint64_t notes_taken);
    void fail(Place place, const Error& reason);
    void forget(Place place);
    void reclaim(Place place, const Error& reason);
    void claim(Place place);
    void let_go(Place place, Time now);
    static ServerEvent failure_of(const Departure& departure, const Error& reason);

    server::Border* border_;
    Link* link_;
    const Directory* directory_;
    Guests* guests_;
    /// By move.
    std::map<std::string, Departure> departures_;
    /// The moves of those that are not packed.
    std::map<EntityId, std::string> bound_;
    /// The process that got each player.
    PastMoves<std::string> gone_;
    std::vector<ConnectionId> replaced_;
};

}  // namespace ambit::cluster
