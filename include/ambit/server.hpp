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
    };
    Kind kind = Kind::player_connect;
    EntityId player{};
    EntityId entity{};
    Error reason{};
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

    /// Fails with `full` at `max_entities`. A destroyed entity's id is free after the next tick.
    Result<EntityId> spawn(ClassId class_id);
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

    /// Sets the position, and tells clients not to interpolate across the move.
    Status teleport(EntityId entity, Vec3 position);

    // ---- Who sees what ----

    /// A player's stream is recomputed at once. An owner loses what is now in another dimension.
    Status set_dimension(EntityId entity, Dimension dimension);
    Result<Dimension> dimension(EntityId entity) const;
    /// How far away this entity is seen, up to `distance_max`; nothing restores the server's own.
    Status set_streaming_distance(EntityId entity, std::optional<float> distance);
    /// Such an entity is seen from anywhere in its dimension, and is nearest as far as caps go.
    Status set_always_relevant(EntityId entity, bool always);
    /// The stream as of the last tick or recompute. The client may not have all of it yet.
    bool is_streamed(EntityId player, EntityId entity) const;
    Result<std::vector<EntityId>> streamed_entities(EntityId player) const;

    // ---- Owners and players ----

    /// Lets `player` write the entity's client-owned fields, and keeps the entity in that player's
    /// stream at any distance. A null `player` takes it back. The class must have
    /// `Ownership::manual`, and the entity must be in the player's dimension or the global one.
    Status set_net_owner(EntityId entity, EntityId player);
    /// The owner's player, or null.
    Result<EntityId> net_owner(EntityId entity) const;

    /// In no set order. Valid until a player connects or leaves.
    std::span<const EntityId> players() const;
    Status kick(EntityId player, std::string_view reason);
    /// Replaces `client_bytes_per_second` for one client.
    Status set_budget(EntityId player, std::uint32_t bytes_per_second);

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
    struct Impl;
    explicit Server(std::unique_ptr<Impl> impl);
    std::unique_ptr<Impl> impl_;
};

}  // namespace ambit
