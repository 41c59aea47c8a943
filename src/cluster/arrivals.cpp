#include "cluster/arrivals.hpp"

#include "cluster/luggage.hpp"
#include "cluster/move.hpp"
#include "net/clock.hpp"
#include "schema/preimage.hpp"
#include "wire/secret.hpp"

namespace ambit::cluster {

Arrivals::Arrivals(server::Border& border, Link& link, Guests& guests,
                   std::function<Directions()> directions)
    : border_(&border), link_(&link), guests_(&guests), directions_(std::move(directions)) {}

Ticket Arrivals::sign(const std::string& origin, const std::string& move) const {
    const Digest signature = schema::Preimage().add(secret_).add(origin).add(move).blake3_128();
    return {origin, move, std::string(wire::text_of(signature))};
}

Status Arrivals::check_open() const {
    return is_closed_ ? Error{Errc::stopped, "the match's server is shutting down"} : Status();
}

void Arrivals::refuse(const std::string& origin, const std::string& move, const Error& reason) {
    link_->send(origin, "refusal", {{"move", move}, {"reason", data_of(reason)}});
}

void Arrivals::take_reserve(const Data& message, Time now) {
    const std::string origin = text_at(message, "from");
    const std::string move = text_at(message, "move");
    if (!arrivals_.contains(move)) {
        if (const Status open = check_open(); !open) return refuse(origin, move, open.error());
        const Server& server = border_->server();
        const std::string name = text_at(message, "match");
        const Result<MatchId> match = server.find_match(name);
        // The origin may have heard of the match first. It will ask again.
        if (!match || !is_running(server, *match)) return;
        const std::uint32_t limit = server.config().max_players;
        if (server.players().size() + arrivals_.size() >= limit) {
            return refuse(
                origin, move,
                {Errc::full, "the match's server is full: maxPlayers is " + std::to_string(limit)});
        }
        arrivals_[move] = {origin, name, *match, now + journey_time_max + settling_time};
        border_->expect_players(arrivals_.size());
    }
    const protocol::Way way{directions_(), sign(origin, move).text()};
    link_->send(origin, "offer", {{"move", move}, {"way", protocol::data_of(way)}});
}

bool Arrivals::hold(const Ticket& ticket, ConnectionId connection, std::uint64_t notes_taken) {
    const auto place = arrivals_.find(ticket.move);
    if (place == arrivals_.end() ||
        !wire::is_same_secret(sign(place->second.origin, ticket.move).text(), ticket.text()))
        return false;
    Arrival& arrival = place->second;
    replaced_.push_back(std::exchange(arrival.connection, connection));
    arrival.notes_taken = notes_taken;
    if (arrival.stage == Stage::reserved) arrival.stage = Stage::fetching;
    return true;
}

void Arrivals::take_luggage(const Data& message, Time now) {
    const auto place = arrivals_.find(text_at(message, "move"));
    if (place == arrivals_.end() || place->second.stage != Stage::fetching) return;
    Arrival& arrival = place->second;
    arrival.luggage = message["luggage"];
    Status fit =
        now < arrival.deadline ? check_open() : Error{Errc::timed_out, "the move took too long"};
    if (fit) fit = check_luggage(border_->server(), arrival.luggage);
    if (fit && !is_running(border_->server(), arrival.match))
        fit = Error{Errc::unknown_match, "the match has stopped"};
    if (!fit) {
        refuse(arrival.origin, place->first, fit.error());
        drop(place);
        return;
    }
    arrival.stage = Stage::claiming;
    arrival.deadline = now + verdict_wait_max;
    claim(place);
}

void Arrivals::take_refusal(const Data& message) {
    const auto place = arrivals_.find(text_at(message, "move"));
    if (place != arrivals_.end() && place->second.stage != Stage::claiming) drop(place);
}

void Arrivals::claim(Place place) {
    place->second.retry_at = Time::max();
    const auto settle = [this, move = place->first](std::optional<bool> has_won) {
        const auto same = arrivals_.find(move);
        if (same == arrivals_.end()) return;
        Arrival& arrival = same->second;
        if (!has_won.has_value()) {
            arrival.retry_at = net::now() + move_retry;
            return;
        }
        if (*has_won) {
            link_->send(arrival.origin, "settled", {{"move", move}});
            guests_->add({sign(arrival.origin, move), std::move(arrival.luggage), arrival.match,
                          arrival.match_name, std::exchange(arrival.connection, {})});
        }
        drop(same);
    };
    claim_move(*link_, place->first, settle);
}

Arrivals::Place Arrivals::drop(Place place) {
    border_->turn_away(place->second.connection, try_elsewhere("the move has been called off"));
    border_->expect_players(arrivals_.size() - 1);
    return arrivals_.erase(place);
}

void Arrivals::poll(Time now) {
    for (const ConnectionId connection : std::exchange(replaced_, {}))
        border_->turn_away(connection, try_elsewhere("the ticket was shown again"));
    for (auto place = arrivals_.begin(); place != arrivals_.end();) {
        Arrival& arrival = place->second;
        const bool is_due = now >= arrival.retry_at;
        if (is_due && now >= arrival.deadline) {
            place = drop(place);
            continue;
        }
        if (is_due && arrival.stage == Stage::claiming) claim(place);
        if (is_due && arrival.stage == Stage::fetching) {
            // Each answer may be large.
            arrival.retry_wait = std::clamp(arrival.retry_wait * 2, move_retry, settling_time / 2);
            arrival.retry_at = now + arrival.retry_wait;
            link_->send(arrival.origin, "fetch",
                        {{"move", place->first}, {"notesTaken", arrival.notes_taken}});
        }
        ++place;
    }
}

}  // namespace ambit::cluster
