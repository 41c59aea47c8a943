// The server core: the true world, and a stream of it for each client. It owns no socket, clock or
// thread, so the same calls always give the same bytes. `ServerHost` joins it to the network.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ambit/schema.hpp"
#include "ambit/server_config.hpp"
#include "ambit/transport.hpp"

namespace ambit {

struct ServerEvent {
    enum class Kind : std::uint8_t {
        player_connect,     ///< `player` was made for a client that passed the handshake.
        player_disconnect,  ///< `player` has been destroyed, for `reason`.
        connect_denied,     ///< A connection was turned away, for `reason`.
        update_refused,     ///< An update to `entity` from `player` was refused, for `reason`.
        match_change,       ///< `player` is now in `match`.
        write_failed,       ///< A `ChangeSource` could not write to `entity`, for `reason`.
    };
    Kind kind = Kind::player_connect;
    EntityId player{};
    EntityId entity{};
    Error reason{};
    MatchId match{};
};

/// Totals since the server was created, or since one player connected.
struct TrafficStats {
    std::uint64_t bytes_sent = 0;  ///< Payload, on both channels.
    std::uint64_t datagrams_sent = 0;
    std::uint64_t datagrams_lost = 0;
    std::uint64_t records_sent = 0;      ///< Keyframes, deltas and stream-out notices.
    std::uint64_t records_deferred = 0;  ///< One for each tick that a record waited for budget.
    std::uint64_t updates_accepted = 0;  ///< A client's changes to one entity.
    std::uint64_t updates_refused = 0;
    std::uint64_t updates_stale = 0;  ///< Sent before a hand-over, a teleport or a correction.
};

/// Lends the game's threads to `Server::tick`. The bytes sent do not depend on it.
struct Executor {
    std::uint32_t workers = 1;
    /// Calls `work(0)` to `work(workers - 1)`, on any threads, and returns when all have.
    std::function<void(const std::function<void(std::uint32_t worker)>& work)> run;
};

/// One field of a client's update, which has passed every other check and is about to be applied.
struct ProposedChange {
    EntityId player, entity;
    FieldId field;
    /// One value, or a record's members. Valid during the call.
    Values values;
};

class Server;

/// Something that holds game state outside the server and writes it in; see `Binding`.
class ChangeSource {
public:
    virtual ~ChangeSource() = default;
    /// Called as each tick begins. It adds a `write_failed` event for each write that fails.
    virtual void collect(Server& server, std::vector<ServerEvent>& failures) = 0;
    /// Called for each field of a client's update, once all of it is applied. `items` are the ids
    /// that it added, changed or removed, if the field is a collection.
    virtual void client_wrote(const Server& server, EntityId entity, FieldId field,
                              std::span<const ItemId> items) = 0;
    /// Called when an entity has been destroyed, by whatever cause.
    virtual void destroyed(EntityId entity) = 0;
};

/// Not thread-safe. A client is known to the game by the id of its player.
class Server {
public:
    static Result<Server> create(Schema schema, ServerConfig config = {});
    Server(Server&&) noexcept;
    Server& operator=(Server&&) noexcept;
    ~Server();

    const Schema& schema() const;
    const ServerConfig& config() const;

    // ---- Entities. Clients see changes as they stand at the next `tick`. ----

    /// Fails with `full` at `max_entities`. A destroyed entity's index is free after the next tick.
    Result<EntityId> spawn(ClassId class_id, MatchId match = {});
    /// A player cannot be destroyed: `kick` it.
    Status destroy(EntityId entity);
    bool exists(EntityId entity) const;
    Result<ClassId> class_of(EntityId entity) const;
    std::size_t entity_count() const;

    /// A value that is out of range, too long, NaN or not UTF-8 is an error; nothing is clamped.
    /// Writing a client-owned field of an owned entity overrules the owner: it starts a new epoch,
    /// and for the position it is a teleport.
    template <class T, ValueFor<T> V = T>
    Status set(EntityId entity, Field<T> field, const V& value) {
        return set_value(entity, field, Field<T>::wrap(value));
    }
    /// Exactly what was last written, not the quantised value that clients get.
    template <class T>
    Result<T> get(EntityId entity, Field<T> field) const {
        return Field<T>::unwrap(get_value(entity, field));
    }
    Status set_value(EntityId entity, FieldId field, const Value& value);
    Result<Value> get_value(EntityId entity, FieldId field) const;

    /// The same for a record field.
    template <class... Members>
    Status set(EntityId entity, Field<Record<Members...>> field,
               const std::type_identity_t<Record<Members...>>& record) {
        return set_values(entity, field, Parts<Record<Members...>>::wrap(record));
    }
    template <class... Members>
    Result<Record<Members...>> get(EntityId entity, Field<Record<Members...>> field) const {
        return Parts<Record<Members...>>::unwrap(get_values(entity, field));
    }
    /// These two also take any other field but a collection, as one value.
    Status set_values(EntityId entity, FieldId field, Values values);
    Result<std::vector<Value>> get_values(EntityId entity, FieldId field) const;

    /// Sets the position, and tells clients not to interpolate across the move.
    Status teleport(EntityId entity, Vec3 position);

    /// The server keeps only a weak pointer, so a source stops when its owner lets go of it.
    void add_source(std::weak_ptr<ChangeSource> source);

    // ---- Collections. Only adds, changes and removes travel. Items have no order. ----

    /// Fails with `full` at the field's `max_items`.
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
    template <class T>
    Result<T> item(EntityId entity, Field<Collection<T>> field, ItemId id) const {
        return Parts<T>::unwrap(item_values(entity, field, id));
    }
    Status remove_item(EntityId entity, FieldId field, ItemId id);
    /// Valid until the collection changes.
    Result<std::span<const ItemId>> items(EntityId entity, FieldId field) const;
    Result<ItemId> add_item_values(EntityId entity, FieldId field, Values values);
    Status set_item_values(EntityId entity, FieldId field, ItemId id, Values values);
    Result<std::vector<Value>> item_values(EntityId entity, FieldId field, ItemId id) const;

    // ---- Conditions ----

    /// Says that the entity's owner predicts it. It holds across changes of owner.
    Status set_autonomous(EntityId entity, bool autonomous);
    /// Shows a `Condition::custom` field of this entity to everyone, or hides it again.
    Status set_visible(EntityId entity, FieldId field, bool visible);
    /// Overrules that for one player, until it leaves; `std::nullopt` removes the exception.
    Status set_visible_to(EntityId entity, FieldId field, EntityId player,
                          std::optional<bool> visible);

    // ---- Matches ----

    /// Fails with `full` at 1,000,000 matches.
    Result<MatchId> create_match();
    /// Sends its players back to match 0 and destroys its other entities. Not for match 0.
    Status destroy_match(MatchId match);
    /// Starts a move, which is done when its `match_change` event comes; on one server that is at
    /// once. The player keeps its fields and its dimension's number, and gives up all that it owns.
    Status join_match(EntityId player, MatchId match);
    Status leave_match(EntityId player) { return join_match(player, {}); }
    Result<MatchId> match_of(EntityId entity) const;
    /// Players included, in no set order.
    Result<std::vector<EntityId>> match_entities(MatchId match) const;

    // ---- Who sees what ----

    /// A player's stream is recomputed at once. An owner loses what is now in another dimension.
    Status set_dimension(EntityId entity, Dimension dimension);
    Result<Dimension> dimension(EntityId entity) const;
    /// How far away this entity is seen, up to `distance_max`; `std::nullopt` is the usual.
    Status set_streaming_distance(EntityId entity, std::optional<float> distance);
    /// Such an entity is seen from anywhere in its dimension, and is nearest as far as caps go.
    Status set_always_relevant(EntityId entity, bool always);
    /// The stream as of the last tick or recompute. The client may not have all of it yet.
    bool is_streamed(EntityId player, EntityId entity) const;
    Result<std::vector<EntityId>> streamed_entities(EntityId player) const;

    // ---- Owners and players ----

    /// Lets `player` write the entity's client-owned fields, and keeps the entity in that player's
    /// stream at any distance. A null `player` takes it back. The class must have
    /// `Ownership::manual`, and the entity must be in the player's match, and in its dimension or
    /// the global one.
    Status set_net_owner(EntityId entity, EntityId player);
    /// The owner's player, or null.
    Result<EntityId> net_owner(EntityId entity) const;

    /// In no set order. Valid until a player connects or leaves.
    std::span<const EntityId> players() const;
    Status kick(EntityId player, std::string_view reason);
    /// Replaces `client_bytes_per_second` for one client.
    Status set_budget(EntityId player, std::uint32_t bytes_per_second);

    /// `allow` is asked about each field that a client changes, collections apart. False, or an
    /// exception, vetoes that field: the rest is applied, and the sender is corrected. It may call
    /// anything but the calls under "The loop"; a player that it kicks goes when `receive` returns.
    template <std::predicate<const ProposedChange&> Allow>
    void set_veto_hook(Allow allow) {
        set_nonthrowing_veto_hook([allow = std::move(allow)](const ProposedChange& change) mutable {
#ifdef __cpp_exceptions
            try {
                return static_cast<bool>(allow(change));
            } catch (...) {
                return false;
            }
#else
            return static_cast<bool>(allow(change));
#endif
        });
    }

    TrafficStats stats() const;
    Result<TrafficStats> stats(EntityId player) const;

    /// The oldest unread event. Up to 65,536 wait, and beyond that the oldest go. Refusals and
    /// denials are left out while 4,096 wait, so that no client can crowd out the others' events.
    std::optional<ServerEvent> next_event();

    // ---- The loop. `ServerHost` makes these calls for you. ----

    /// What a tick leaves for the transport. Valid until the next tick.
    struct Output {
        std::span<const Outgoing> messages;  ///< Those of one connection are adjacent.
        std::span<const Closing> closings;
    };

    /// Ends a tick: seals its changes, decides who sees what, and writes every client's frame.
    [[nodiscard]] Output tick(Time now);
    /// The number of the last tick that was ended; 0 at first.
    Tick last_tick() const;
    void set_executor(Executor executor);

    /// A new connection, which has 10 s to pass the handshake. Fails with `full` while 4,096 others
    /// have yet to pass it.
    Result<ConnectionId> connect(Time now);
    /// Bytes that do not decode close the connection. These three ignore a stale id.
    void receive(ConnectionId connection, Channel channel, Bytes bytes, Time now);
    void set_link(ConnectionId connection, const LinkState& link);
    /// The transport has lost the connection.
    void disconnect(ConnectionId connection, Error reason);
    /// The connection's player; null before the handshake and after the end.
    EntityId player_of(ConnectionId connection) const;

private:
    friend class Gateway;
    struct Impl;
    void set_nonthrowing_veto_hook(std::function<bool(const ProposedChange&)> allow);
    explicit Server(std::unique_ptr<Impl> impl);
    std::unique_ptr<Impl> impl_;
};

}  // namespace ambit
