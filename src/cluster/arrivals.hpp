// The destination's half of a move; see "cluster/move.hpp".
#pragma once

#include <functional>
#include <map>
#include <string>

#include "cluster/guests.hpp"
#include "cluster/nats/link.hpp"

namespace ambit::cluster {

class Arrivals {
public:
    /// The first three must outlive this.
    Arrivals(server::Border& border, Link& link, Guests& guests,
             std::function<Directions()> directions);

    void take_reserve(const Data& message, Time now);
    void take_luggage(const Data& message, Time now);
    void take_refusal(const Data& message);
    /// Whether the ticket is for a place that is being kept. If so, it keeps the connection.
    bool hold(const Ticket& ticket, ConnectionId connection, std::uint64_t notes_taken);
    void poll(Time now);
    void close_doors() { is_closed_ = true; }

private:
    enum class Stage : std::uint8_t { reserved, fetching, claiming };
    struct Arrival {
        std::string origin, match_name;
        MatchId match;
        Time deadline{};
        Stage stage = Stage::reserved;
        Time retry_at{}, retry_wait{};
        ConnectionId connection{};
        std::uint64_t notes_taken = 0;
        Data luggage{};
    };
    using Place = std::map<std::string, Arrival>::iterator;

    Ticket sign(const std::string& origin, const std::string& move) const;

    Status check_open() const;
    void refuse(const std::string& origin, const std::string& move, const Error& reason);
    void claim(Place place);
    Place drop(Place place);

    server::Border* border_;
    Link* link_;
    Guests* guests_;
    std::function<Directions()> directions_;
    std::string secret_ = new_id();
    /// By move.
    std::map<std::string, Arrival> arrivals_;
    std::vector<ConnectionId> replaced_;
    bool is_closed_ = false;
};

}  // namespace ambit::cluster
