#include "cluster/guests.hpp"

#include "cluster/luggage.hpp"
#include "cluster/move.hpp"
#include "wire/secret.hpp"

namespace ambit::cluster {

bool Guests::hold(const Ticket& ticket, ConnectionId connection) {
    for (Guest& guest : waiting_) {
        if (!wire::is_same_secret(guest.ticket.text(), ticket.text())) continue;
        latecomers_.emplace_back(std::exchange(guest.connection, connection), EntityId());
        return true;
    }
    const Unpacked* found = unpacked_.find(ticket.move);
    if (found == nullptr || !wire::is_same_secret(found->signature, ticket.signature)) return false;
    latecomers_.emplace_back(connection, found->player);
    return true;
}

void Guests::poll(Time now) {
    if (is_closed_) border_->server().dismiss_away({Errc::stopped, "the server has stopped"});
    std::erase_if(waiting_, [&](Guest& guest) { return unpack(guest, now); });
    for (const auto& [connection, player] : std::exchange(latecomers_, {})) {
        if (!border_->seat(connection, player))
            border_->turn_away(connection, try_elsewhere("the ticket has been used"));
    }
    unpacked_.forget_before(now - keeping_time(border_->server().config()));
}

bool Guests::unpack(Guest& guest, Time now) {
    Server& server = border_->server();
    const bool is_here = is_running(server, guest.match);
    const MatchId match = is_here ? guest.match : MatchId();
    const Error reason{Errc::moved, guest.failure ? "the player has come back from a move"
                                                  : "the player has come from another server"};
    const EntityId player =
        cluster::unpack(*border_, guest.luggage, guest.connection, match, reason);
    if (!player) return false;
    ServerEvent outcome{.kind = ServerEvent::Kind::match_change, .match = guest.match};
    if (guest.failure) {
        outcome = *guest.failure;
    } else if (!is_here) {
        outcome.kind = ServerEvent::Kind::move_failed;
        outcome.reason = {Errc::unknown_match, "the match stopped as the player arrived"};
        outcome.name = guest.match_name;
    }
    outcome.player = player;
    border_->raise(std::move(outcome));

    unpacked_.add(guest.ticket.move, {guest.ticket.signature, player}, now);
    return true;
}

}  // namespace ambit::cluster
