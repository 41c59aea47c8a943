// What `Server::next_event` gives.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "ambit/messages.hpp"
#include "ambit/spatial.hpp"
#include "ambit/transport.hpp"

namespace ambit {

/// Events wait until they are read, and the world does not: by then `player` or `entity` may be
/// gone. Each kind names the members that it sets.
struct ServerEvent {
    enum class Kind : std::uint8_t {
        /// With `connection_queue` on: `connection` waits for `accept` or `decline`. `value` has
        /// the bytes of its `ClientConfig::payload`.
        connection_request,
        /// `player` was made for `connection`. If `reason` has `moved`, it has come from another
        /// server with all its state, and `connection` may be null.
        player_connect,
        player_disconnect,  ///< `player` has been destroyed, for `reason`.
        connect_denied,     ///< `connection` was turned away or gave up, for `reason`.
        match_change,       ///< `player` is now in `match`.
        dimension_change,   ///< `player` went from `old_dimension` to `dimension`.

        stream_in,   ///< `entity`, of `class_id`, entered the stream of `player`.
        stream_out,  ///< It left. A player's whole stream leaves before it disconnects.
        /// `entity` went from `old_owner` to `player`; either may be null. There is none for a
        /// player's own character, or for an entity that is being destroyed.
        owner_change,

        entered_vehicle,  ///< `player`, the occupant, took `seat` of `entity`.
        left_vehicle,  ///< It left that `seat`. One that disconnects or is destroyed raises none.
        changed_seat,  ///< It went from `old_seat` to `seat`.

        colshape_enter,  ///< `entity` entered `colshape`.
        colshape_leave,

        /// The key `name` of kind `meta` on `entity`, which is null for a global one, went from
        /// `old_value` to `value`. `player` is the client that asked for it, if one did.
        meta_change,
        remote_event,  ///< `player` sent the event `name`, with `args`, by `delivery`.
        call,          ///< `player` called `name` with `args`. `answer` or `reject` the `call`.
        /// The server's `call` of `name` on `player` is over. It has `value`, or else failed for
        /// `reason`: `rejected`, `timed_out`, or `closed` if the player left.
        call_result,

        update_refused,   ///< An update to `entity` from `player` was refused, for `reason`.
        message_refused,  ///< So was its event, call or write to the metadata key `name`.

        player_away,    ///< `player` has lost its connection, for `reason`, and is kept for a time.
        player_resume,  ///< It is back, on `connection`.
        /// `player` is leaving without having confirmed the reliable event `name`, with `args`,
        /// which may or may not have arrived. After 1,024 of these, one with no name has the
        /// number of the rest in `value`.
        undelivered,

        /// This server now runs `match`, which is empty, with its `name` and its settings in
        /// `value`. If `reason` has `stopped`, it has run before, on a server that lost it.
        match_start,
        /// It no longer runs `match`, called `name`. `reason` has `closed` if that was destroyed,
        /// and `timed_out` if the server's lease ran out, so that it will start again somewhere.
        match_stop,
        /// `player` has not got to `match`, called `name`, for `reason`.
        move_failed,
        /// `emit_cluster` was called with `name` and `args`. `value` has that server's name.
        cluster_event,

        write_failed,  ///< A `ChangeSource` could not write to `entity`, for `reason`.
    };
    Kind kind = Kind::player_connect;
    EntityId player{};
    EntityId entity{};
    Error reason{};
    MatchId match{};
    ClassId class_id{};
    ConnectionId connection{};
    EntityId old_owner{};
    Dimension dimension = 0, old_dimension = 0;
    Seat seat = on_foot, old_seat = on_foot;
    Meta meta = Meta::plain;
    Delivery delivery = Delivery::reliable;
    ColshapeId colshape{};
    CallId call{};
    std::string name{};
    /// Anything that a client sends may be forged. An entity that is not in its match reads null.
    Args args{};
    /// Nothing for a key that is absent.
    std::optional<Data> value{}, old_value{};
};

}  // namespace ambit
