// The seam between a server and whatever joins it to others. The server asks its `Neighbours` for
// what it cannot do alone, and they act on it through a `Border`.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "ambit/server.hpp"
#include "protocol/ways.hpp"

namespace ambit::server {

/// These are called in the middle of the server's own work, so they take note and act later.
class Neighbours {
public:
    virtual ~Neighbours() = default;

    virtual std::string name_new_match() = 0;
    /// The game has listed a match, which runs nowhere yet; or has destroyed one.
    virtual void match_created(MatchId match, const std::string& name) = 0;
    virtual void match_destroyed(const std::string& name) = 0;
    /// The game wants the player in that match, in place of any other that it was bound for.
    virtual void player_sent(EntityId player, MatchId match) = 0;
    /// A client that can follow a `Way` has been welcomed, or welcomed back.
    virtual void player_welcomed(EntityId player) = 0;
    /// A hello has a way's ticket. True holds the connection for `Border::take_in`, `seat` or
    /// `turn_away`; false leaves it to the usual admission; and a failure closes it.
    virtual Result<bool> ticket_shown(ConnectionId connection, std::string_view ticket,
                                      std::uint64_t notes_taken) = 0;
    virtual Status emit(std::string_view name, const Args& args) = 0;
};

class Border {
public:
    /// Both must outlive this.
    Border(Server& server, Neighbours& neighbours);
    Border(const Border&) = delete;
    Border& operator=(const Border&) = delete;
    ~Border();

    Server& server() const { return *server_; }
    void raise(ServerEvent event);

    // ---- Matches ----

    /// Lists one that another server made. Fails with `full`.
    Result<MatchId> list_match(MatchOptions options);
    void set_settings(MatchId match, Data settings);
    /// Each reason is for the event. A match that stops stays listed.
    void start_match(MatchId match, const Error& reason);
    void stop_match(MatchId match, const Error& reason);
    /// It must not be running.
    void unlist_match(MatchId match);

    // ---- Players that leave ----

    /// Skips a player that has left, or whose client could not follow. Once the client has set out
    /// for a `destination`, its player is kept whatever `resume_timeout_ms` is.
    void direct(EntityId player, protocol::Note::Kind kind, std::span<const protocol::Way> ways);
    Vec3 offset_of(EntityId attachment) const;
    /// Destroys the player and what it carries. Its client has had `notes_taken`.
    void send_off(EntityId player, std::span<const EntityId> carried, std::uint64_t notes_taken,
                  const Error& reason);

    // ---- Players that arrive. Only a held connection counts; any other is ignored. ----

    /// They count against `max_players` from now.
    void expect_players(std::size_t count);
    bool has_room_for(std::size_t entities) const;
    /// Makes a player, whatever the limits on players are. With no connection it starts out away.
    EntityId take_in(ConnectionId connection, Data claims, MatchId match, const Error& reason);
    /// Gives such a player a new connection, unless a client has already played it.
    bool seat(ConnectionId connection, EntityId player);
    void turn_away(ConnectionId connection, const Error& reason);

private:
    Server* server_;
    Server::Impl* impl_;
};

}  // namespace ambit::server
