// What `Client::next_event` gives.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "ambit/messages.hpp"
#include "ambit/schema.hpp"

namespace ambit {

enum class StreamOutReason : std::uint8_t {
    out_of_range,  ///< Too far, displaced by a cap, withheld, or in another dimension or match.
    destroyed,
    hidden,        ///< A virtual entity whose `visible` was turned off.
    disconnected,  ///< The connection ended, and everything streams out.
};

/// What the game's engine calls its own copy of an entity. Ambit only keeps it.
using Handle = std::uint64_t;

/// Events wait until they are read, and the replica does not: by then `entity` may be gone again.
/// Each kind names the members that it sets; `class_id` and `type` go with any `entity`.
struct ClientEvent {
    enum class Kind : std::uint8_t {
        /// `entity` is the player, which streams in with the first frames. It comes again, with a
        /// new player, on another server, or after a lost connection that could not be resumed.
        connected,
        disconnected,  ///< The last event; see `Client::close_reason`.

        // An entity arrives with these, in this order.
        base_object_create,      ///< The client now knows of `entity`, if it did not.
        stream_in,               ///< `entity` is here, with every field and its metadata.
        world_object_stream_in,  ///< Only if it has a position.
        virtual_stream_in,       ///< Only if it is virtual.
        game_entity_create,      ///< Once the game has called `attach_handle`, with `handle`.
        // And leaves with these.
        game_entity_destroy,  ///< Only if it had a `handle`.
        virtual_stream_out,
        world_object_stream_out,
        stream_out,          ///< `entity` is gone, for `reason`.
        base_object_remove,  ///< When the client no longer knows of it, which may be later.

        field_change,  ///< `field` of `entity` changed. Unread changes to one field count as one.
        item_add,      ///< These three: `item` of the collection `field`. Items that come with a
        item_change,   ///< stream-in raise none.
        item_remove,
        virtual_position_change,       ///< The virtual `entity` has moved from `old_position`.
        world_object_position_change,  ///< It follows that, with the same members.

        /// This client gained or lost `entity`, which went from `old_owner` to `owner`. The other
        /// one is null if it is nobody, or if the entity streams in or out with the change.
        owner_change,
        corrected,  ///< The server overruled this client's writes to `entity`, or its prediction.

        local_dimension,          ///< The player went from `old_dimension` to `dimension`.
        player_dimension_change,  ///< It follows that, with the same members.
        entered_vehicle,          ///< The player took `seat` of `entity`.
        left_vehicle,             ///< It left that `seat`.
        changed_seat,             ///< It went from `old_seat` to `seat`.

        /// The key `name` of kind `meta` on `entity`, which is null for a global or local one, went
        /// from `old_value` to `value`. Stream-synced keys that come with a stream-in raise none.
        meta_change,
        remote_event,  ///< The server sent the event `name`, with `args`, by `delivery`.
        call,          ///< The server called `name` with `args`. `answer` or `reject` the `call`.
        /// This client's `call` of `name` is over. It has `value`, or else failed for `error`:
        /// `rejected`, `timed_out`, a limit that it passed, or `closed` if the session ended.
        call_result,

        /// Everything has streamed out, for `error`, and the client is trying to connect again.
        /// With `moved`, it is following its player to another server.
        connection_lost,
        resumed,  ///< It has the same player, `entity`, and everything streams in afresh.
        /// The session has ended, and the server has not confirmed the reliable event `name`, with
        /// `args`, which may or may not have arrived.
        undelivered,
    };
    Kind kind = Kind::connected;
    EntityId entity{};
    ClassId class_id{};
    FieldId field{};
    ItemId item{};
    StreamOutReason reason = StreamOutReason::out_of_range;
    EntityType type = EntityType::object;
    Handle handle = 0;
    Vec3 old_position{};
    EntityId owner{}, old_owner{};
    Dimension dimension = 0, old_dimension = 0;
    Seat seat = on_foot, old_seat = on_foot;
    Meta meta = Meta::plain;
    Delivery delivery = Delivery::reliable;
    CallId call{};
    std::string name{};
    /// In these three, an entity that the client did not know of on arrival reads null.
    Args args{};
    /// Nothing for a key that is absent.
    std::optional<Data> value{}, old_value{};
    Error error{};
};

}  // namespace ambit
