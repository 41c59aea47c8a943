// How a game talks with its server and its players: events, metadata, calls, hooks and saving.
// "ambit/server.hpp" has each call's contract.
#ifndef AMBIT_C_SERVER_SCRIPTS_H
#define AMBIT_C_SERVER_SCRIPTS_H

#include "ambit/c/server.h"

// ---- Events. "ambit/server_event.hpp" says which members each kind sets. ----

typedef uint32_t ambit_server_event_kind;
enum {
    AMBIT_SERVER_EVENT_CONNECTION_REQUEST,
    AMBIT_SERVER_EVENT_PLAYER_CONNECT,
    AMBIT_SERVER_EVENT_PLAYER_DISCONNECT,
    AMBIT_SERVER_EVENT_CONNECT_DENIED,
    AMBIT_SERVER_EVENT_MATCH_CHANGE,
    AMBIT_SERVER_EVENT_DIMENSION_CHANGE,
    AMBIT_SERVER_EVENT_STREAM_IN,
    AMBIT_SERVER_EVENT_STREAM_OUT,
    AMBIT_SERVER_EVENT_OWNER_CHANGE,
    AMBIT_SERVER_EVENT_ENTERED_VEHICLE,
    AMBIT_SERVER_EVENT_LEFT_VEHICLE,
    AMBIT_SERVER_EVENT_CHANGED_SEAT,
    AMBIT_SERVER_EVENT_COLSHAPE_ENTER,
    AMBIT_SERVER_EVENT_COLSHAPE_LEAVE,
    AMBIT_SERVER_EVENT_META_CHANGE,
    AMBIT_SERVER_EVENT_REMOTE_EVENT,
    AMBIT_SERVER_EVENT_CALL,
    AMBIT_SERVER_EVENT_CALL_RESULT,
    AMBIT_SERVER_EVENT_UPDATE_REFUSED,
    AMBIT_SERVER_EVENT_MESSAGE_REFUSED,
    AMBIT_SERVER_EVENT_PLAYER_AWAY,
    AMBIT_SERVER_EVENT_PLAYER_RESUME,
    AMBIT_SERVER_EVENT_UNDELIVERED,
    AMBIT_SERVER_EVENT_MATCH_START,
    AMBIT_SERVER_EVENT_MATCH_STOP,
    AMBIT_SERVER_EVENT_MOVE_FAILED,
    AMBIT_SERVER_EVENT_CLUSTER_EVENT
};

typedef struct ambit_server_event {
    ambit_server_event_kind kind;
    ambit_class class_id;
    ambit_entity player, entity, old_owner;
    ambit_match match;
    ambit_connection connection;
    ambit_colshape colshape;
    ambit_call call;
    int32_t dimension, old_dimension;
    uint32_t seat, old_seat;
    ambit_meta meta;
    ambit_delivery delivery;
    ambit_text name;
    /// MessagePack. A value that is absent has no bytes.
    ambit_bytes args, value, old_value;
    /// `AMBIT_OK` unless something ended or failed.
    ambit_reason reason;
} ambit_server_event;

typedef struct ambit_server_events {
    const ambit_server_event* data;
    size_t size;
} ambit_server_events;

/// Takes every unread event, oldest first, and gives those whose kind is in the set `kinds`.
AMBIT_API ambit_status ambit_server_take_events(ambit_server* server, uint64_t kinds,
                                                ambit_server_events* events);

// ---- Players ----

typedef struct ambit_traffic {
    uint64_t bytes_sent, datagrams_sent, datagrams_lost, records_sent, records_deferred;
    uint64_t updates_accepted, updates_refused, updates_stale, inputs_taken, inputs_missing;
    int64_t round_trip;
} ambit_traffic;

AMBIT_API ambit_status ambit_server_accept(ambit_server* server, ambit_connection connection,
                                           ambit_entity* player);
AMBIT_API ambit_status ambit_server_decline(ambit_server* server, ambit_connection connection,
                                            ambit_text reason);
/// These two give MessagePack: a map, or null for a guest.
AMBIT_API ambit_status ambit_server_claims(ambit_server* server, ambit_entity player,
                                           ambit_bytes* claims);
AMBIT_API ambit_status ambit_server_request_claims(ambit_server* server,
                                                   ambit_connection connection,
                                                   ambit_bytes* claims);
AMBIT_API ambit_status ambit_server_players(ambit_server* server, ambit_ids* players);
AMBIT_API ambit_status ambit_server_is_away(ambit_server* server, ambit_entity player, bool* away);
/// These two give null if there is none.
AMBIT_API ambit_status ambit_server_player_of(ambit_server* server, ambit_connection connection,
                                              ambit_entity* player);
AMBIT_API ambit_status ambit_server_connection_of(ambit_server* server, ambit_entity player,
                                                  ambit_connection* connection);
AMBIT_API ambit_status ambit_server_kick(ambit_server* server, ambit_entity player,
                                         ambit_text reason);
AMBIT_API ambit_status ambit_server_set_budget(ambit_server* server, ambit_entity player,
                                               uint32_t bytes_per_second);
/// Of one player, or of the whole server if `player` is null.
AMBIT_API ambit_status ambit_server_traffic(ambit_server* server, ambit_entity player,
                                            ambit_traffic* traffic);
AMBIT_API ambit_status ambit_server_last_tick(ambit_server* server, uint64_t* tick);

// ---- Hooks. Null removes one. Within a hook, a call that polls, ticks, receives, disconnects,
// sets a hook or destroys the server fails with `AMBIT_NOT_ALLOWED`. ----

/// False vetoes the field. `values` last for the call.
typedef bool (*ambit_veto_hook)(void* user, ambit_entity player, ambit_entity entity,
                                ambit_field field, ambit_values values);
/// The player can still be read. Every call that changes the server fails here.
typedef void (*ambit_leave_hook)(void* user, ambit_entity player);

AMBIT_API ambit_status ambit_server_set_veto_hook(ambit_server* server, ambit_veto_hook hook,
                                                  void* user);
AMBIT_API ambit_status ambit_server_set_leave_hook(ambit_server* server, ambit_leave_hook hook,
                                                   void* user);
/// Its hook gets an entity that a cluster is about to take away.
AMBIT_API ambit_status ambit_server_set_removal_hook(ambit_server* server, ambit_leave_hook hook,
                                                     void* user);

// ---- Metadata. A null entity means the global keys. ----

/// A key that is absent gives no bytes.
AMBIT_API ambit_status ambit_server_meta(ambit_server* server, ambit_entity entity, ambit_meta kind,
                                         ambit_text key, ambit_bytes* value);
AMBIT_API ambit_status ambit_server_meta_keys(ambit_server* server, ambit_entity entity,
                                              ambit_meta kind, ambit_texts* keys);
AMBIT_API ambit_status ambit_server_set_meta(ambit_server* server, ambit_entity entity,
                                             ambit_meta kind, ambit_text key, ambit_bytes value);
/// Sets all the keys of a map, or none.
AMBIT_API ambit_status ambit_server_set_meta_map(ambit_server* server, ambit_entity entity,
                                                 ambit_meta kind, ambit_bytes map);
AMBIT_API ambit_status ambit_server_delete_meta(ambit_server* server, ambit_entity entity,
                                                ambit_meta kind, ambit_text key, bool* was_there);

// ---- Events and calls to clients ----

AMBIT_API ambit_status ambit_server_emit(ambit_server* server, ambit_entity player, ambit_text name,
                                         ambit_bytes args, ambit_delivery delivery);
AMBIT_API ambit_status ambit_server_emit_to(ambit_server* server, ambit_ids players,
                                            ambit_text name, ambit_bytes args,
                                            ambit_delivery delivery);
AMBIT_API ambit_status ambit_server_emit_all(ambit_server* server, ambit_text name,
                                             ambit_bytes args, ambit_delivery delivery);
AMBIT_API ambit_status ambit_server_emit_streaming(ambit_server* server, ambit_entity entity,
                                                   ambit_text name, ambit_bytes args,
                                                   ambit_delivery delivery);
/// To every server of the cluster, and to no client.
AMBIT_API ambit_status ambit_server_emit_cluster(ambit_server* server, ambit_text name,
                                                 ambit_bytes args);
/// A `timeout` of 0 is the usual 10 s.
AMBIT_API ambit_status ambit_server_call(ambit_server* server, ambit_entity player, ambit_text name,
                                         ambit_bytes args, int64_t timeout, ambit_call* call);
AMBIT_API ambit_status ambit_server_answer(ambit_server* server, ambit_call call,
                                           ambit_bytes value);
AMBIT_API ambit_status ambit_server_reject(ambit_server* server, ambit_call call,
                                           ambit_text message);

// ---- Saving; see "ambit/saving.hpp". Null `options`, or all zeros, is the defaults. ----

/// Its functions may only read the server.
typedef struct ambit_saving_options {
    void* user;
    /// The game's own key for an entity, as MessagePack that lasts until the next call.
    ambit_bytes (*key_of)(void* user, ambit_entity entity);
    /// The reverse; it may give null.
    ambit_entity (*entity_of)(void* user, ambit_bytes key);
    bool skip_unknown_fields;
} ambit_saving_options;

AMBIT_API ambit_status ambit_server_export_entity(ambit_server* server, ambit_entity entity,
                                                  const ambit_saving_options* options,
                                                  ambit_bytes* data);
AMBIT_API ambit_status ambit_server_import_entity(ambit_server* server, ambit_entity entity,
                                                  ambit_bytes data,
                                                  const ambit_saving_options* options);
AMBIT_API ambit_status ambit_server_spawn_imported(ambit_server* server, ambit_bytes data,
                                                   ambit_match match,
                                                   const ambit_saving_options* options,
                                                   ambit_entity* entity);

#endif
