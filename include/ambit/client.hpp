// The client core: a live copy of what the server lets one player see. It owns no socket, clock or
// thread. `ClientHost` joins it to the network.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ambit/client_event.hpp"
#include "ambit/inputs.hpp"
#include "ambit/transport.hpp"
#include "ambit/virtual_entities.hpp"

namespace ambit {

inline constexpr std::size_t payload_bytes_max = 8192, token_bytes_max = 8192;

struct ClientConfig {
    /// The most that `interpolated` may lag behind the newest frame, however bad the jitter. Two
    /// ticks are always allowed.
    Time interpolation_delay_max = std::chrono::milliseconds(500);
    /// How long motion is carried on when frames are late. After that it eases back to the last
    /// known value.
    Time extrapolation_max = std::chrono::milliseconds(100);
    /// A faster move, in units a second, is shown as a jump even if the server did not say so.
    float teleport_speed = 1000;
    /// How long `interpolated` takes to work off a wrong prediction; 0 shows it at once.
    Time correction_time = std::chrono::milliseconds(200);
    /// For the server's `connection_request`: a ticket or a password, say. With more than
    /// `payload_bytes_max` the client starts out closed, with `out_of_range`.
    std::string payload{};
    /// A JSON Web Token, for a server that has a token key. It is limited in the same way.
    std::string token{};
    /// How long to keep trying when the connection is lost or the server stops; 0 gives up at once.
    Time reconnect_time = std::chrono::seconds(60);
    /// An entity that streams out can still be read until the next `update`: its fields, items,
    /// dimension, owner, seat and stream-synced metadata. It is for bindings whose objects must be
    /// readable in the handlers of their removal.
    bool keep_departed = false;
};

enum class ClientState : std::uint8_t { connecting, connected, closed, reconnecting };

struct ClientStats {
    std::uint64_t bytes_received = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t frames = 0;          ///< Ticks of which some datagram was decoded.
    std::uint64_t datagrams_late = 0;  ///< Repeated or overtaken, and so dropped.
    std::uint64_t decode_errors = 0;   ///< The first one closes the client.
    std::uint64_t events_dropped = 0;
    std::uint64_t corrections = 0;  ///< Predictions that the server's state differed from.
    std::uint64_t reconnects = 0;   ///< Times that it was admitted again, resumed or not.
    /// How many later inputs the server held when it ran its newest tick; below 0, it had none.
    std::int32_t inputs_buffered = 0;
};

/// Where to draw an entity.
struct Transform {
    EntityId entity;
    ClassId class_id;
    Vec3 position;
    /// The class's rotation is in one of these, and the other is no rotation.
    Quat rotation{};
    float angle = 0;
};

/// It reconnects by itself until it is `closed`, which is for good. Not thread-safe.
class Client {
public:
    /// The schema must have every class of the server's, and may have more, in any order.
    explicit Client(Schema schema, ClientConfig config = {});
    Client(Client&&) noexcept;
    Client& operator=(Client&&) noexcept;
    ~Client();

    const Schema& schema() const;
    ClientState state() const;
    /// Why the state is `closed` or `reconnecting`.
    const Error& close_reason() const;
    const ClientStats& stats() const;
    /// Null until connected. Its fields can be read once it has streamed in.
    EntityId player() const;
    /// The server's; `z` until connected.
    UpAxis up_axis() const;

    /// Replaces `ClientConfig::token`, since it may expire before the client has to join anew. A
    /// player that is resumed needs none. Fails with `out_of_range`.
    Status set_token(std::string_view token);

    /// The match that the player is in, as far as the client knows.
    MatchId match() const;

    /// The oldest unread event. A game that reads them all between two calls of `update` loses
    /// none. Otherwise about 65,536 wait, and beyond that the oldest go.
    std::optional<ClientEvent> next_event();
    /// Turns a field's `field_change` events off, or on again. Fails with `unknown_field`.
    Status report_changes(FieldId field, bool report);

    // ---- The replica. An entity that is not streamed gives `unknown_entity`. ----

    /// In no set order. Valid until the next `receive`, `update` or `disconnect`.
    std::span<const EntityId> entities() const;
    bool contains(EntityId entity) const;
    /// This one also works for an entity that is known and not streamed.
    Result<ClassId> class_of(EntityId entity) const;
    Result<Dimension> dimension(EntityId entity) const;
    /// The owner's player, or null.
    Result<EntityId> net_owner(EntityId entity) const;
    bool owns(EntityId entity) const;
    /// What it sits in or is attached to; null if nothing, or if that is not streamed. A child
    /// other than this client's player streams in after its parent.
    Result<EntityId> parent(EntityId child) const;
    Result<Seat> seat(EntityId occupant) const;
    /// Null if the seat is free.
    Result<EntityId> occupant(EntityId vehicle, Seat seat = driver_seat) const;

    /// Says that the game's engine has made its own copy of the entity, which raises
    /// `game_entity_create`. It lasts until the entity streams out. Fails with `not_allowed` for a
    /// virtual entity, or one that has a handle.
    Status attach_handle(EntityId entity, Handle handle);
    std::optional<Handle> handle(EntityId entity) const;

    /// The newest value: this client's own for a field that it may write, else the server's.
    template <class T>
    Result<T> get(EntityId entity, Field<T> field) const {
        return Field<T>::unwrap(get_value(entity, field));
    }
    /// The value to draw: real numbers and rotations as they were at `render_time`. Other types,
    /// and fields that this client may write, read as with `get`.
    template <class T>
    Result<T> interpolated(EntityId entity, Field<T> field) const {
        return Field<T>::unwrap(interpolated_value(entity, field));
    }
    /// Replaces the list with that of every streamed entity that has a position, in no set order.
    void transforms(std::vector<Transform>& transforms) const;
    /// The server's quantised value at `tick_of(entity, field)`, and never this client's own. A
    /// field that a condition keeps from being echoed to its writer is as of the start of the
    /// epoch.
    template <class T>
    Result<T> confirmed(EntityId entity, Field<T> field) const {
        return Field<T>::unwrap(confirmed_value(entity, field));
    }
    /// Writes a client-owned field of an entity that this client owns, and uploads it until the
    /// server has it. Fails with `not_owner`, `server_only`, or as `Server::set` does. It also
    /// offers a position or rotation for an ownerless entity whose class takes that; `get` shows
    /// the offer until the server has seen it.
    template <class T, ValueFor<T> V = T>
    Status set(EntityId entity, Field<T> field, const V& value) {
        return set_value(entity, field, Field<T>::wrap(value));
    }
    Result<Value> get_value(EntityId entity, FieldId field) const;
    Result<Value> interpolated_value(EntityId entity, FieldId field) const;
    Result<Value> confirmed_value(EntityId entity, FieldId field) const;
    Status set_value(EntityId entity, FieldId field, const Value& value);

    /// The same for a record field, which is never interpolated.
    template <class... Members>
    Result<Record<Members...>> get(EntityId entity, Field<Record<Members...>> field) const {
        return Parts<Record<Members...>>::unwrap(get_values(entity, field));
    }
    template <class... Members>
    Status set(EntityId entity, Field<Record<Members...>> field,
               const std::type_identity_t<Record<Members...>>& record) {
        return set_values(entity, field, Parts<Record<Members...>>::wrap(record));
    }
    /// These three also take any other field but a collection, as one value.
    Result<std::vector<Value>> get_values(EntityId entity, FieldId field) const;
    Result<std::vector<Value>> confirmed_values(EntityId entity, FieldId field) const;
    Status set_values(EntityId entity, FieldId field, Values values);

    /// A collection's items as the server has them, in no set order. Valid until the next
    /// `receive`.
    Result<std::span<const ItemId>> items(EntityId entity, FieldId field) const;
    template <class T>
    Result<T> item(EntityId entity, Field<Collection<T>> field, ItemId id) const {
        return Parts<T>::unwrap(item_values(entity, field, id));
    }
    /// These three ask the server to edit a client-owned collection, in order. An edit shows in
    /// `items` when the server has made it, though a new item's id can be used at once. They fail
    /// with `not_allowed` between an `owner_change` or a `corrected` and the items that go with it,
    /// which is no time at all on a good link.
    template <class T>
    Result<ItemId> add_item(EntityId entity, Field<Collection<T>> field,
                            const std::type_identity_t<T>& item) {
        return add_item_values(entity, field, Parts<T>::wrap(item));
    }
    template <class T>
    Status set_item(EntityId entity, Field<Collection<T>> field, ItemId id,
                    const std::type_identity_t<T>& item) {
        return set_item_values(entity, field, id, Parts<T>::wrap(item));
    }
    Status remove_item(EntityId entity, FieldId field, ItemId id);
    Result<std::vector<Value>> item_values(EntityId entity, FieldId field, ItemId id) const;
    Result<ItemId> add_item_values(EntityId entity, FieldId field, Values values);
    Status set_item_values(EntityId entity, FieldId field, ItemId id, Values values);

    /// The newest tick at which the server's owner, dimension and small fields are known to have
    /// been what this client holds.
    Result<Tick> tick_of(EntityId entity) const;
    /// The same for a small field. A large one travels apart and has its own tick. Collections are
    /// large. Strings and bytes are large if `max_length` is above 64, or once a class has 256
    /// bytes of small ones.
    Result<Tick> tick_of(EntityId entity, FieldId field) const;

    // ---- Known entities: those streamed, those with synced metadata, and up to 1,280 virtual
    // entities that were streamed lately. The last two have no fields to read. ----

    bool knows(EntityId entity) const;
    /// By id.
    std::vector<EntityId> known_entities() const;

    // ---- Virtual entities. A streamed one's position, rotation and dimension read as usual. ----

    /// For one that is streamed or was lately. Fails with `unknown_entity`.
    Result<VirtualEntityInfo> virtual_entity(EntityId entity) const;
    /// These three are by id. The first has all those that the call above knows.
    std::vector<EntityId> virtual_entities() const;
    std::vector<EntityId> streamed_virtual_entities() const;
    std::vector<EntityId> streamed_members(GroupId group) const;
    /// Fails with `unknown_id`.
    Result<Group> group(GroupId group) const;
    /// By id.
    std::vector<GroupId> groups() const;

    // ---- Metadata of known entities. The calls without an entity are for global keys, which are
    // plain or synced, and for the player's local ones. ----

    /// Nothing if the key is absent. An entity in the value reads null while it is not known.
    Result<std::optional<Data>> meta(EntityId entity, Meta kind, std::string_view key) const;
    Result<std::optional<Data>> meta(Meta kind, std::string_view key) const;
    /// Sorted.
    Result<std::vector<std::string>> meta_keys(EntityId entity, Meta kind) const;
    Result<std::vector<std::string>> meta_keys(Meta kind) const;
    /// Sets a plain key, which lasts as long as the entity is known. If the server has
    /// `client_stream_synced_meta` on, it also asks for a stream-synced key of the player that
    /// starts with "client:", which changes when the server has made the change. That fails with
    /// `full` beyond 32 keys or 4 KiB, and any other write fails with `not_allowed`.
    Status set_meta(EntityId entity, Meta kind, std::string_view key, const Data& value);
    Status set_meta(Meta kind, std::string_view key, const Data& value);
    /// Sets all of these keys, or none. The server takes or refuses them as one request.
    Status set_meta(EntityId entity, Meta kind, const Data::Members& values);
    /// As `set_meta`. Whether the key was there.
    Result<bool> delete_meta(EntityId entity, Meta kind, std::string_view key);
    Result<bool> delete_meta(Meta kind, std::string_view key);

    // ---- Events and calls. They leave with `update`, while connected, at the pace that the server
    // allows. They fail with `out_of_range` or `bad_text` beyond the limits of `messages.hpp` and
    // the server's size limit (8,192 bytes until connected), with `rate_limited` while 5 s worth
    // are waiting, and with `closed`. ----

    Status emit(std::string_view name, const Args& args = {},
                Delivery delivery = Delivery::reliable);
    /// Exactly one `call_result` follows. Fails with `full` at the server's `pending_calls_max`.
    Result<CallId> call(std::string_view name, const Args& args = {},
                        Time timeout = call_to_server_timeout);
    /// These end a call from the server. They fail with `unknown_id` if it has been answered, or
    /// its time-out has passed.
    Status answer(CallId call, const Data& value = {});
    Status reject(CallId call, std::string_view message);

    // ---- Server-simulated play, if the player's class has an input. ----

    /// Sets these members of the input, all or none; the others keep their values. `update` sends
    /// what stands at each tick. But a bool that is turned on fixes the next tick's input, and its
    /// view, as they are then: so a short press is not lost, and a shot goes where it was aimed.
    /// Fails with `not_allowed` until connected or without an input, and as `Server::set` does.
    Status set_input(std::span<const InputValue> values);
    Status set_input(std::initializer_list<InputValue> values) {
        return set_input(std::span(values));
    }
    /// The next step for the game's function to run; null when the prediction is up to date. Take
    /// them all after each `update` and `set_input`. From the first call on, `get` gives the
    /// player's `predicted` fields after the newest input, and `interpolated` as they are now.
    Step* next_step();

    // ---- The clock, as of the last `update`. Tick n ends at server time n / tick rate. ----

    /// 0 until connected.
    std::uint32_t tick_rate() const;
    Tick newest_tick() const;
    /// The estimate of the server's time now.
    Time server_time() const;
    /// The server time that `interpolated` shows. It never goes back, and lags the newest frame by
    /// as little as jitter and loss allow.
    Time render_time() const;
    Time round_trip() const;

    // ---- The loop. `ClientHost` makes these calls for you. ----

    /// Bytes that do not decode close the client with `malformed`, which empties the replica.
    void receive(Channel channel, Bytes bytes, Time now);
    /// Advances the clock and returns what to send: the handshake, then about one datagram a tick.
    /// Call it at least once a tick. The result is valid until the next call.
    [[nodiscard]] std::span<const Outgoing> update(Time now);
    /// The connection has ended, or could not be made. A client that a server with a secret has
    /// admitted reconnects after `timed_out`, `network`, `stopped` and `moved`. Any other reason
    /// closes it, unless it was only trying another server of a cluster.
    void disconnect(Error reason);
    /// Whether the transport should have a connection. Ask after each of the calls above: close
    /// it, for `close_reason`, when this turns false, and open a new one when it turns true.
    /// Leave out `update` only while one is opening.
    bool wants_connection() const;
    /// Where that connection should go; null for the server that the game chose. In a cluster it
    /// may differ from try to try. Valid until the next of these calls.
    const Directions* directions() const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace ambit
