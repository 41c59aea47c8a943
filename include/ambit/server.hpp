// The server core: the true world, and a stream of it for each client. It owns no socket, clock or
// thread, so the same calls always give the same bytes. `ServerHost` joins it to the network.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ambit/inputs.hpp"
#include "ambit/matches.hpp"
#include "ambit/schema.hpp"
#include "ambit/server_config.hpp"
#include "ambit/server_event.hpp"
#include "ambit/virtual_entities.hpp"

namespace ambit {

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
    /// Players' ticks that had an input in time, and that had none.
    std::uint64_t inputs_taken = 0, inputs_missing = 0;
    /// Of one player: the smoothed time from a frame to its acknowledgement; 0 until there is one.
    Time round_trip{};
};

/// The optional parts of a new virtual entity.
struct VirtualEntityOptions {
    /// Its own radius, which is clamped to between 1 and its group's.
    std::optional<float> streaming_distance{};
    /// Its first stream-synced metadata, which raises no event.
    Data::Members data{};
    Dimension dimension = 0;
    MatchId match{};
    /// Without one, the schema's first class of virtual entities.
    std::optional<ClassId> class_id{};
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

/// Gives the claims of a client's token, which is empty if it sent none; null admits a guest. A
/// failure turns the client away. It must not throw or call the server.
using Authenticator = std::function<Result<Data>(std::string_view token)>;

class Server;
namespace server {
class Border;
}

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
    /// Changes the distances, the caps and the intervals between passes, from the next tick on.
    /// Fails with `bad_config` if a setting is out of range, or any other differs from `config`.
    Status reconfigure(const ServerConfig& config);

    // ---- Entities. Clients see changes as they stand at the next `tick`. ----

    /// Fails with `full` at `max_entities`. A destroyed entity's index is free after the next tick.
    /// Virtual entities come from `create_virtual_entity` instead.
    Result<EntityId> spawn(ClassId class_id, MatchId match = {});
    /// A player cannot be destroyed: `kick` it. Occupants and attachments stay where they are.
    Status destroy(EntityId entity);
    bool exists(EntityId entity) const;
    Result<ClassId> class_of(EntityId entity) const;
    std::size_t entity_count() const;

    /// A value that is out of range, too long, NaN or not UTF-8 is an error; nothing is clamped.
    /// Writing a client-owned field of an owned entity overrules the owner: it starts a new epoch,
    /// and for the position it is a teleport. The position of an occupant or an attachment
    /// follows its parent, and writing it fails with `not_allowed`.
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

    /// Sets the position, and tells clients not to interpolate across the move. An occupant or an
    /// attachment leaves its parent.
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

    /// Says that the entity's owner predicts it. It holds across changes of owner. A player whose
    /// class has an input starts out so.
    Status set_autonomous(EntityId entity, bool autonomous);
    /// Shows a `Condition::custom` field of this entity to everyone, or hides it again.
    Status set_visible(EntityId entity, FieldId field, bool visible);
    /// Overrules that for one player, until it leaves; `std::nullopt` removes the exception.
    Status set_visible_to(EntityId entity, FieldId field, EntityId player,
                          std::optional<bool> visible);

    // ---- Matches. In a cluster each but match 0 runs on one of the servers. Any server may use
    // these calls on it, but only that one can put entities in it. ----

    /// If a match has that name already, it gives that one. The server that runs a new one gets
    /// `match_start`; outside a cluster, at once. Fails with `full` at 1,000,000 matches.
    Result<MatchId> create_match(const MatchOptions& options = {});
    Result<MatchId> find_match(std::string_view name) const;
    Result<MatchInfo> match_info(MatchId match) const;
    /// By id, from match 0.
    std::vector<MatchId> matches() const;
    /// Sends its players back to match 0 with what they carry, and destroys the rest. Not for match
    /// 0.
    Status destroy_match(MatchId match);
    /// Starts a move, which is done when its `match_change` event comes; on one server that is at
    /// once. The player keeps its fields, its attachments and its dimension's number. It leaves
    /// its seat, and gives up what does not come along.
    ///
    /// A move to another server ends here with `move_failed` or with `player_disconnect`, and there
    /// with `player_connect` and `match_change`. A gateway client cannot make one: `not_allowed`.
    Status join_match(EntityId player, MatchId match);
    Status leave_match(EntityId player) { return join_match(player, {}); }
    Result<MatchId> match_of(EntityId entity) const;
    /// Players included, in no set order.
    Result<std::vector<EntityId>> match_entities(MatchId match) const;

    // ---- Who sees what ----

    /// Its occupants and attachments come along, and it leaves its own parent. Players' streams are
    /// recomputed at once, and an owner loses what is now in another dimension.
    Status set_dimension(EntityId entity, Dimension dimension);
    Result<Dimension> dimension(EntityId entity) const;
    /// How far away this entity is seen, up to `distance_max`; `std::nullopt` is the usual. A
    /// virtual entity's is clamped to between 1 and its group's.
    Status set_streaming_distance(EntityId entity, std::optional<float> distance);
    /// Such an entity is seen from anywhere in its dimension, and is nearest as far as caps go.
    Status set_always_relevant(EntityId entity, bool always);
    /// False withholds the entity, with its occupants and attachments, from every client but a
    /// player's own. They lose their owners.
    Status set_streamed(EntityId entity, bool streamed);
    /// Replaces the places that the client sees from besides its player, up to `viewpoints_max`.
    /// They lie in the player's match and dimension, share its caps, and win no ownership.
    Status set_viewpoints(EntityId player, const std::vector<Viewpoint>& viewpoints);
    /// The stream as of the last tick or recompute. The client may not have all of it yet.
    bool is_streamed(EntityId player, EntityId entity) const;
    Result<std::vector<EntityId>> streamed_entities(EntityId player) const;

    // ---- Owners ----

    /// Lets `player` write the entity's client-owned fields, and streams it to that player at any
    /// distance for as long as it is the owner. A null `player` takes it back. The class must not
    /// have `Ownership::server`, and the entity must be streamed, in the player's match, and in its
    /// dimension or the global one. A `nearest` entity migrates as usual unless `pin` is set, which
    /// outranks even a driver and lasts until the owner loses it. A `manual` one is always pinned.
    Status set_net_owner(EntityId entity, EntityId player, bool pin = false);
    /// Undoes that: a `nearest` entity's owner is decided afresh in the next tick, and a `manual`
    /// one has none. With `disable_migration` it has no owner until one of these two calls.
    Status reset_net_owner(EntityId entity, bool disable_migration = false);
    /// The owner's player, or null.
    Result<EntityId> net_owner(EntityId entity) const;
    /// Such a player owns only what it drives or is pinned to. Gateway clients start out so.
    Status set_net_ownership_disabled(EntityId player, bool disabled);

    // ---- Seats and attachments. A child streams and changes dimension with its parent, and each
    // tick puts it where its parent is. Both need a position and the same match and dimension, and
    // neither may be virtual. A tree has at most 256 entities, on 8 levels below its root. ----

    /// Takes the occupant from any other seat or parent. A player in `driver_seat` owns a `nearest`
    /// vehicle at once. Fails with `full` if another has the seat.
    Status set_into_vehicle(EntityId occupant, EntityId vehicle, Seat seat);
    /// `offset`, of up to `distance_max`, turns with the parent's rotation; an angle turns it as a
    /// quaternion about the up axis would. Attaching again changes the offset.
    Status attach(EntityId child, EntityId parent, Vec3 offset = {});
    /// Takes it from its seat or its parent, if it has one, and leaves it where it is.
    Status detach(EntityId child);
    /// What it sits in or is attached to, or null.
    Result<EntityId> parent(EntityId child) const;
    Result<Seat> seat(EntityId occupant) const;
    /// Null if the seat is free.
    Result<EntityId> occupant(EntityId vehicle, Seat seat = driver_seat) const;
    /// Its occupants and attachments, in the order in which they came.
    Result<std::vector<EntityId>> children(EntityId parent) const;

    // ---- Virtual entities. Fields, dimensions, metadata and `destroy` work as on any other, and
    // `set_streamed` hides one. ----

    /// Every client knows every group. Fails with `out_of_range`, or `full` at 65,536 groups.
    Result<GroupId> create_group(Group group = {});
    /// Destroys its members too.
    Status destroy_group(GroupId group);
    Result<Group> group(GroupId group) const;
    /// Fails with `unknown_class` unless the schema has a class of virtual entities.
    Result<EntityId> create_virtual_entity(GroupId group, Vec3 position,
                                           const VirtualEntityOptions& options = {});
    Result<VirtualEntityInfo> virtual_entity(EntityId entity) const;

    // ---- Metadata. The calls without an entity are for global keys, which are plain or synced.
    // Local keys are for players. Only a real change raises an event, and clients get a key's value
    // as it stands at the tick, or a later one. ----

    /// Fails with `out_of_range` or `bad_text` for a key or value, and `full` at `meta_bytes_max`.
    Status set_meta(EntityId entity, Meta kind, std::string_view key, const Data& value);
    Status set_meta(Meta kind, std::string_view key, const Data& value);
    /// Sets all of these keys, or none.
    Status set_meta(EntityId entity, Meta kind, const Data::Members& values);
    Status set_meta(Meta kind, const Data::Members& values);
    /// Nothing if the key is absent. An entity in the value stays as it was written.
    Result<std::optional<Data>> meta(EntityId entity, Meta kind, std::string_view key) const;
    Result<std::optional<Data>> meta(Meta kind, std::string_view key) const;
    /// Whether the key was there.
    Result<bool> delete_meta(EntityId entity, Meta kind, std::string_view key);
    Result<bool> delete_meta(Meta kind, std::string_view key);
    /// Sorted.
    Result<std::vector<std::string>> meta_keys(EntityId entity, Meta kind) const;
    Result<std::vector<std::string>> meta_keys(Meta kind) const;

    // ---- Events and calls. They leave with the next tick. A client gets one only when it has the
    // earlier changes of each streamed entity in it, and a reliable one only when it has all
    // earlier synced and local metadata. They fail with `out_of_range` or `bad_text` beyond the
    // limits of `messages.hpp` and `server_event_bytes_max`. ----

    /// Fails with `not_allowed` for a gateway client, which the other three skip.
    Status emit(EntityId player, std::string_view name, const Args& args = {},
                Delivery delivery = Delivery::reliable);
    /// Skips players that have left. Each gets it once.
    Status emit_to(std::span<const EntityId> players, std::string_view name, const Args& args = {},
                   Delivery delivery = Delivery::reliable);
    /// To those connected now, in every match.
    Status emit_all(std::string_view name, const Args& args = {},
                    Delivery delivery = Delivery::reliable);
    /// To those that stream the entity at the next tick, as if it were among the arguments. If it
    /// is destroyed before that, to those that streamed it.
    Status emit_streaming(EntityId entity, std::string_view name, const Args& args = {},
                          Delivery delivery = Delivery::reliable);
    /// Raises a `cluster_event` on every server of the cluster, this one included, and so also on
    /// one that is alone. Entities in it become null. Fails with `full` while 8 MiB wait to leave.
    Status emit_cluster(std::string_view name, const Args& args = {});
    /// Exactly one `call_result` follows. Fails with `full` at `pending_calls_max`.
    Result<CallId> call(EntityId player, std::string_view name, const Args& args = {},
                        Time timeout = call_to_client_timeout);
    /// These end a client's call. They fail with `unknown_id` if it has been answered, its caller
    /// has left, or its time-out has passed.
    Status answer(CallId call, const Data& value = {});
    Status reject(CallId call, std::string_view message);

    // ---- Queries. Range is as for streaming: on the ground plane, the limit included, and with a
    // child where its root is. A range of 0 is unbounded. Withheld entities are found too. ----

    /// By id. These two leave out entities with no position.
    Result<std::vector<EntityId>> entities_in_range(Vec3 centre, float range, Scope scope = {});
    /// At most `limit`, nearest first, with ties to the lower id.
    Result<std::vector<EntityId>> closest_entities(Vec3 centre, float range, std::size_t limit,
                                                   Scope scope = {});
    /// By id.
    Result<std::vector<EntityId>> entities_in_dimension(Scope scope = {}) const;

    // ---- Colshapes: volumes that raise events as entities of their scope enter and leave. ----

    /// Fails with `out_of_range` for a number beyond ±2e9 or a size below 0, and with `full`
    /// at 1,000,000 colshapes. What is inside already enters at the next check.
    Result<ColshapeId> create_colshape(const Shape& shape, Scope scope = {});
    /// All that is inside leaves. So does a player before it disconnects, but no other entity that
    /// is destroyed. A colshape also goes with its match.
    Status destroy_colshape(ColshapeId colshape);
    Result<bool> is_point_in(ColshapeId colshape, Vec3 point) const;
    /// As of the last check, and so in step with the events.
    Result<bool> is_entity_in(ColshapeId colshape, EntityId entity) const;

    // ---- Server-simulated play, if the players' class has an input. ----

    /// The next player's input for the coming tick; null once each has had its turn. A player gets
    /// one step a tick, whatever it sends, and the turns go round. Any call may be made between two
    /// steps. Inputs that are not taken before `tick` are dropped.
    Step* next_step();

    /// A real-valued field as that client drew it, whether or not it streams the entity.
    template <class T>
    Result<T> seen(const Viewing& viewing, EntityId entity, Field<T> field) const {
        return Field<T>::unwrap(seen_value(viewing, entity, field));
    }
    Result<Value> seen_value(const Viewing& viewing, EntityId entity, FieldId field) const;
    /// These two search that client's stream, without its own player, in three dimensions. The
    /// first gives, by id, those whose hitbox is within `range`; one with none is a point. The
    /// second gives every hitbox that the ray meets, nearest first.
    Result<std::vector<EntityId>> seen_in_range(const Viewing& viewing, Vec3 centre, float range,
                                                EntityTypes types = {}) const;
    Result<std::vector<Hit>> raycast(const Viewing& viewing, Vec3 origin, Vec3 direction,
                                     float distance, EntityTypes types = {}) const;

    // ---- Players ----

    /// These two end a `connection_request`. They fail with `unknown_id` if that connection no
    /// longer waits. `accept` gives the new player; after `full` the connection goes on waiting.
    Result<EntityId> accept(ConnectionId connection);
    Status decline(ConnectionId connection, std::string_view reason);

    /// The claims of its verified token, as an object; null for a guest.
    Result<Data> claims(EntityId player) const;
    /// The same for a connection that waits to be accepted.
    Result<Data> request_claims(ConnectionId connection) const;

    /// In no set order, those away included. Valid until a player connects or leaves.
    std::span<const EntityId> players() const;
    /// Whether it is being kept for a client that has lost its connection. It then stays in the
    /// world, streams nothing and can own nothing but itself. Reliable events and calls wait for
    /// it.
    bool is_away(EntityId player) const;
    /// Events that have not left yet are `undelivered`, so put the last word in `reason`.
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

    /// `leaving` is called just before a player is taken apart, for whatever reason, while all of
    /// it can still be read and saved. It must not throw, or change the server.
    void set_leave_hook(std::function<void(EntityId player)> leaving);
    /// The same for any other entity that a cluster takes away: one that goes with its player to
    /// another server, or whose match is stopped by anything but this server's `destroy_match`.
    void set_removal_hook(std::function<void(EntityId entity)> going);

    TrafficStats stats() const;
    Result<TrafficStats> stats(EntityId player) const;

    /// The oldest unread event. A game that reads them all between ticks loses none. Otherwise
    /// about 65,536 wait, and beyond that the oldest go. Refusals and denials are left out while
    /// 4,096 of them wait.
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

    /// Without one, every client is a guest.
    void set_authenticator(Authenticator authenticate);
    /// Lets the clients that are admitted from now on reconnect and resume. Their tickets come from
    /// these bytes, which must be random, and new for each server.
    void set_secret(const Digest& secret);
    /// Give one server's newest to the next before that has an entity, and none of the first one's
    /// ids will name an entity of the second.
    std::uint32_t newest_generation() const;
    void skip_generations(std::uint32_t last);
    /// Ends the wait for every player that is away.
    void dismiss_away(const Error& reason);

    /// A new connection, which has 10 s to pass the handshake. Fails with `full` while 4,096 others
    /// have yet to be admitted.
    Result<ConnectionId> connect(Time now);
    /// Bytes that do not decode close the connection. These four ignore a stale id.
    void receive(ConnectionId connection, Channel channel, Bytes bytes, Time now);
    void set_link(ConnectionId connection, const LinkState& link);
    /// What a new connection counts against for `players_per_address`; without one it is exempt.
    void set_address(ConnectionId connection, std::string address);
    /// The transport has lost the connection. After `timed_out` or `network` its player is kept.
    void disconnect(ConnectionId connection, Error reason);
    /// The connection's player; null before the handshake and after the end.
    EntityId player_of(ConnectionId connection) const;
    /// The reverse; null for anything but a player that is not away.
    ConnectionId connection_of(EntityId player) const;

private:
    friend class Gateway;
    friend class Inspection;
    friend class server::Border;
    struct Impl;
    void set_nonthrowing_veto_hook(std::function<bool(const ProposedChange&)> allow);
    explicit Server(std::unique_ptr<Impl> impl);
    std::unique_ptr<Impl> impl_;
};

}  // namespace ambit
