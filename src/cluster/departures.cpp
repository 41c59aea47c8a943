#include "cluster/departures.hpp"

#include "cluster/luggage.hpp"
#include "cluster/move.hpp"
#include "net/clock.hpp"
#include "wire/secret.hpp"

namespace ambit::cluster {
namespace {

/// A match that was made just now starts within a few of these.
constexpr Time first_retry = std::chrono::milliseconds(20);
/// What a message takes besides its luggage.
constexpr std::size_t envelope_bytes = 256;

Error client_came_back() {
    return {Errc::network, "the client could not get into the match's server, and came back"};
}

}  // namespace

void Departures::send(EntityId player, MatchId match, Time now) {
    if (const auto bound = bound_.find(player); bound != bound_.end()) {
        const auto earlier = departures_.find(bound->second);
        if (earlier->second.match == match && earlier->second.stage == Stage::directed) return;
        if (earlier->second.match == match) {
            forget(earlier);
        } else {
            fail(earlier, {Errc::closed, "the player was sent to another match"});
        }
    }
    MatchInfo info = *border_->server().match_info(match);
    if (info.is_here) return;
    departures_[bound_[player] = new_id()] = {player, match, std::move(info.name),
                                              now + offer_wait_max};
}

void Departures::poll(Time now) {
    for (const ConnectionId connection : std::exchange(replaced_, {}))
        border_->turn_away(connection, try_elsewhere("the ticket was shown again"));
    for (auto next = departures_.begin(); next != departures_.end();) advance(next++, now);
    gone_.forget_before(now - keeping_time(border_->server().config()));
}

void Departures::advance(Place place, Time now) {
    const Departure& departure = place->second;
    const bool is_late = now >= departure.deadline;
    if (departure.stage <= Stage::directed && !border_->server().exists(departure.player))
        return forget(place);
    switch (departure.stage) {
        case Stage::asking:
            if (is_late) return fail(place, {Errc::timed_out, "the match's server did not answer"});
            if (now >= departure.retry_at) ask(place, now);
            return;
        case Stage::directed:
            if (is_late)
                fail(place, {Errc::timed_out, "the client did not get to the match's server"});
            return;
        case Stage::packed:
            if (is_late)
                reclaim(place, {Errc::timed_out, "the match's server did not take the player"});
            return;
        case Stage::reclaiming:
            if (now < departure.retry_at) return;
            return is_late ? let_go(place, now) : claim(place);
    }
}

void Departures::ask(Place place, Time now) {
    Departure& departure = place->second;
    Server& server = border_->server();
    const Result<MatchInfo> info = server.match_info(departure.match);
    if (!info) return fail(place, {Errc::unknown_match, "the match was destroyed"});
    if (info->is_here) {
        // That call forgets this move.
        return server.join_match(departure.player, departure.match).check();
    }
    const Directory::Match* record = directory_->find_match(departure.match_name);
    const Directory::Server* host = record == nullptr ? nullptr : directory_->find_run(record->run);
    if (host == nullptr || host->process == link_->self()) return;
    departure.retry_wait = std::clamp(departure.retry_wait * 2, first_retry, move_retry);
    departure.retry_at = now + departure.retry_wait;
    departure.destination = host->process;
    link_->send(host->process, "reserve",
                {{"move", place->first}, {"match", departure.match_name}});
}

void Departures::take_offer(const Data& message, Time now) {
    const auto place = departures_.find(text_at(message, "move"));
    const std::optional<protocol::Way> way = protocol::way_in(message["way"]);
    if (place == departures_.end() || place->second.stage != Stage::asking || !way) return;
    Departure& departure = place->second;
    if (!border_->server().exists(departure.player)) return forget(place);
    departure.stage = Stage::directed;
    departure.deadline = now + journey_time_max;
    departure.destination = text_at(message, "from");
    departure.ticket = way->ticket;
    border_->direct(departure.player, protocol::Note::Kind::destination, {&*way, 1});
}

void Departures::take_refusal(const Data& message) {
    const auto place = departures_.find(text_at(message, "move"));
    if (place == departures_.end() || place->second.destination != text_at(message, "from")) return;
    if (place->second.stage <= Stage::directed) return fail(place, error_in(message["reason"]));
    reclaim(place, error_in(message["reason"]));
}

void Departures::take_fetch(const Data& message, Time now) {
    const std::string asker = text_at(message, "from");
    const std::string move = text_at(message, "move");
    const auto place = departures_.find(move);
    if (place == departures_.end() || place->second.stage == Stage::asking ||
        place->second.destination != asker)
        return link_->send(asker, "refusal", {{"move", move}});
    Departure& departure = place->second;
    if (departure.stage == Stage::directed) {
        if (const Status packed = pack_up(departure, number_at(message, "notesTaken")); !packed)
            return fail(place, packed.error());
        departure.packed_at = now;
        departure.deadline = now + settling_time;
    }
    link_->send(asker, "luggage", {{"move", move}, {"luggage", departure.luggage}});
}

Status Departures::pack_up(Departure& departure, std::uint64_t notes_taken) {
    const Server& server = border_->server();
    const Result<MatchId> old_match = server.match_of(departure.player);
    if (!old_match) return old_match.error();
    const std::vector<EntityId> party = party_of(server, departure.player);
    departure.luggage = pack(*border_, party);
    const std::size_t bytes = departure.luggage.msgpack().size() + envelope_bytes;
    if (bytes > link_->message_bytes_max()) {
        return Error{Errc::out_of_range, "the player takes " + std::to_string(bytes) +
                                             " bytes, and NATS's max_payload is " +
                                             std::to_string(link_->message_bytes_max())};
    }
    departure.stage = Stage::packed;
    departure.old_match = *old_match;
    bound_.erase(departure.player);
    border_->send_off(departure.player, std::span(party).subspan(1), notes_taken,
                      {Errc::moved, "the player has moved to another server"});
    return {};
}

void Departures::take_settled(const Data& message, Time now) {
    const auto place = departures_.find(text_at(message, "move"));
    if (place != departures_.end() && place->second.stage >= Stage::packed) let_go(place, now);
}

Result<bool> Departures::take_back(const Ticket& ticket, ConnectionId connection) {
    if (const std::string* process = gone_.find(ticket.move);
        process != nullptr && directory_->has_process(*process))
        return try_elsewhere("the player has moved to another server");
    const auto place = departures_.find(ticket.move);
    if (place == departures_.end() || !wire::is_same_secret(place->second.ticket, ticket.text()))
        return false;
    if (place->second.stage <= Stage::directed) {
        fail(place, client_came_back());
        return false;
    }
    replaced_.push_back(std::exchange(place->second.connection, connection));
    reclaim(place, client_came_back());
    return true;
}

ServerEvent Departures::failure_of(const Departure& departure, const Error& reason) {
    return {.kind = ServerEvent::Kind::move_failed,
            .player = departure.player,
            .reason = reason,
            .match = departure.match,
            .name = departure.match_name};
}

void Departures::fail(Place place, const Error& reason) {
    if (border_->server().exists(place->second.player))
        border_->raise(failure_of(place->second, reason));
    forget(place);
}

void Departures::forget(Place place) {
    const Departure& departure = place->second;
    if (!departure.destination.empty())
        link_->send(departure.destination, "refusal", {{"move", place->first}});
    bound_.erase(departure.player);
    departures_.erase(place);
}

void Departures::reclaim(Place place, const Error& reason) {
    Departure& departure = place->second;
    if (std::exchange(departure.stage, Stage::reclaiming) == Stage::reclaiming) return;
    departure.failure = reason;
    departure.deadline = departure.packed_at + verdict_wait_max;
    departure.retry_at = {};
}

void Departures::claim(Place place) {
    place->second.retry_at = Time::max();
    const auto settle = [this, move = place->first](std::optional<bool> has_won) {
        const auto same = departures_.find(move);
        if (same == departures_.end()) return;
        Departure& departure = same->second;
        if (!has_won.has_value()) {
            departure.retry_at = net::now() + move_retry;
        } else if (!*has_won) {
            let_go(same, net::now());
        } else {
            guests_->add({Ticket::parse(departure.ticket), std::move(departure.luggage),
                          departure.old_match, "", departure.connection,
                          failure_of(departure, departure.failure)});
            forget(same);
        }
    };
    claim_move(*link_, place->first, settle);
}

void Departures::let_go(Place place, Time now) {
    border_->turn_away(place->second.connection,
                       try_elsewhere("the player has moved to another server"));
    gone_.add(place->first, place->second.destination, now);
    departures_.erase(place);
}

}  // namespace ambit::cluster
