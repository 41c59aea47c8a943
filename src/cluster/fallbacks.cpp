#include "cluster/fallbacks.hpp"

#include "cluster/ticket.hpp"

namespace ambit::cluster {

void Fallbacks::poll() {
    if (std::exchange(roster_, directory_->roster()) != directory_->roster()) {
        others_.clear();
        for (const auto& [run, server] : directory_->servers()) {
            if (server.process != process_ && !server.is_draining)
                others_.push_back({server.directions, Ticket{process_}.text()});
        }
        const std::span<const EntityId> players = border_->server().players();
        untold_.assign(players.begin(), players.end());
    }
    // A few at a time, since every player is told of a change.
    constexpr int told_per_poll_max = 256;
    for (int count = 0; count < told_per_poll_max && !untold_.empty(); ++count) {
        tell(untold_.back());
        untold_.pop_back();
    }
}

// Each list starts one further on, so that a dead server's clients spread over all the rest.
void Fallbacks::tell(EntityId player) {
    std::vector<protocol::Way> ways{{directions_()}};
    for (std::size_t i = 0; i < std::min(others_.size(), protocol::fallbacks_max); ++i)
        ways.push_back(others_[(next_ + i) % others_.size()]);
    ++next_;
    border_->direct(player, protocol::Note::Kind::fallbacks, ways);
}

}  // namespace ambit::cluster
