// The client core: a live copy of what the server lets one player see. It owns no socket, clock or
// thread. `ClientHost` joins it to the network.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "ambit/schema.hpp"
#include "ambit/transport.hpp"

namespace ambit {

struct ClientConfig {
    /// The most that `interpolated` may lag behind the newest frame, however bad the jitter. Two
    /// ticks are always allowed.
    Time interpolation_delay_max = std::chrono::milliseconds(500);
    /// How long motion is carried on when frames are late. After that it eases back to the last
    /// known value.
    Time extrapolation_max = std::chrono::milliseconds(100);
    /// A faster move, in units a second, is shown as a jump even if the server did not say so.
    float teleport_speed = 1000;
};

enum class ClientState : std::uint8_t { connecting, connected, closed };

enum class StreamOutReason : std::uint8_t {
    out_of_range,  ///< Too far, displaced by the cap, or in another dimension or match.
    destroyed,
    disconnected,  ///< The connection ended, and everything streams out.
};

/// Events wait until they are read, and the replica does not: by then `entity` may be gone again.
struct ClientEvent {
    enum class Kind : std::uint8_t {
        connected,     ///< `entity` is the player, which streams in with the first frames.
        disconnected,  ///< The last event; see `Client::close_reason`.
        stream_in,     ///< `entity` is here, with every field.
        stream_out,    ///< `entity` is gone, for `reason`.
        field_change,  ///< `field` of `entity` changed. Unread changes to one field count as one.
        owner_change,  ///< This client gained or lost `entity`; see `Client::owns`.
        corrected,     ///< The server overruled this client's writes to `entity`.
        item_add,      ///< These three: `item` of the collection `field`. Items that come with a
        item_change,   ///< stream-in raise none.
        item_remove,
    };
    Kind kind = Kind::connected;
    EntityId entity{};
    ClassId class_id{};
    FieldId field{};
    ItemId item{};
    StreamOutReason reason = StreamOutReason::out_of_range;
};

struct ClientStats {
    std::uint64_t bytes_received = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t frames = 0;          ///< Ticks of which some datagram was decoded.
    std::uint64_t datagrams_late = 0;  ///< Repeated or overtaken, and so dropped.
    std::uint64_t decode_errors = 0;   ///< The first one closes the client.
    std::uint64_t events_dropped = 0;
};

/// One connection's worth of state: to reconnect, make a new one. Not thread-safe.
class Client {
public:
    /// The schema must have every class of the server's, and may have more, in any order.
    explicit Client(Schema schema, ClientConfig config = {});
    Client(Client&&) noexcept;
    Client& operator=(Client&&) noexcept;
    ~Client();

    const Schema& schema() const;
    ClientState state() const;
    /// Why the state is `closed`.
    const Error& close_reason() const;
    const ClientStats& stats() const;
    /// Null until connected. Its fields can be read once it has streamed in.
    EntityId player() const;

    /// The match that the player is in, as far as the client knows.
    MatchId match() const;

    /// The oldest unread event. Up to 65,536 wait, and beyond that the oldest go.
    std::optional<ClientEvent> next_event();

    // ---- The replica. An entity that is not streamed gives `unknown_entity`. ----

    /// In no set order. Valid until the next `receive`, `update` or `disconnect`.
    std::span<const EntityId> entities() const;
    bool contains(EntityId entity) const;
    Result<ClassId> class_of(EntityId entity) const;
    Result<Dimension> dimension(EntityId entity) const;
    /// The owner's player, or null.
    Result<EntityId> net_owner(EntityId entity) const;
    bool owns(EntityId entity) const;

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
    /// The server's quantised value at `tick_of(entity, field)`, and never this client's own. A
    /// field that a condition keeps from being echoed to its writer is as of the start of the
    /// epoch.
    template <class T>
    Result<T> confirmed(EntityId entity, Field<T> field) const {
        return Field<T>::unwrap(confirmed_value(entity, field));
    }
    /// Writes a client-owned field of an entity that this client owns, and uploads it until the
    /// server has it. Fails with `not_owner`, `server_only`, or as `Server::set` does.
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
    /// The connection has ended. When the client closes by itself, the transport should follow.
    void disconnect(Error reason);

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace ambit
