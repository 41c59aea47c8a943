// A live copy of what the server lets one player see. "ambit/client.hpp" has each call's contract,
// and "ambit/c/hosts.h" makes a client that is on the network.
#ifndef AMBIT_C_CLIENT_H
#define AMBIT_C_CLIENT_H

#include "ambit/c/schema.h"

typedef struct ambit_client ambit_client;

/// Start from `ambit_client_config_default`, which sets `size`.
typedef struct ambit_client_config {
    uint32_t size;
    float teleport_speed;
    int64_t interpolation_delay_max, extrapolation_max, correction_time, reconnect_time;
    ambit_bytes payload;
    ambit_text token;
    bool keep_departed;
} ambit_client_config;

AMBIT_API ambit_client_config ambit_client_config_default(void);
/// For a transport of the game's own; see "The loop". A null `config` means the defaults.
AMBIT_API ambit_status ambit_client_create(const ambit_schema* schema,
                                           const ambit_client_config* config,
                                           ambit_client** client);
AMBIT_API ambit_status ambit_client_destroy(ambit_client* client);

// ---- Its state, and its clock as of the last update ----

typedef uint32_t ambit_client_state;
enum {
    AMBIT_CLIENT_CONNECTING,
    AMBIT_CLIENT_CONNECTED,
    AMBIT_CLIENT_CLOSED,
    AMBIT_CLIENT_RECONNECTING
};

typedef struct ambit_client_info {
    ambit_client_state state;
    uint32_t tick_rate;
    ambit_up_axis up_axis;
    ambit_entity player;
    ambit_match match;
    uint64_t newest_tick;
    int64_t server_time, render_time, round_trip;
    uint64_t bytes_received, bytes_sent, frames, datagrams_late, decode_errors, events_dropped;
    uint64_t corrections, reconnects;
    int32_t inputs_buffered;
    bool wants_connection;
    /// `AMBIT_OK` unless it is closed or reconnecting.
    ambit_reason close_reason;
} ambit_client_info;

AMBIT_API ambit_status ambit_client_get_info(ambit_client* client, ambit_client_info* info);
AMBIT_API ambit_status ambit_client_set_token(ambit_client* client, ambit_text token);

// ---- Events. "ambit/client_event.hpp" says which members each kind sets. ----

typedef uint32_t ambit_client_event_kind;
enum {
    AMBIT_CLIENT_EVENT_CONNECTED,
    AMBIT_CLIENT_EVENT_DISCONNECTED,
    AMBIT_CLIENT_EVENT_BASE_OBJECT_CREATE,
    AMBIT_CLIENT_EVENT_STREAM_IN,
    AMBIT_CLIENT_EVENT_WORLD_OBJECT_STREAM_IN,
    AMBIT_CLIENT_EVENT_VIRTUAL_STREAM_IN,
    AMBIT_CLIENT_EVENT_GAME_ENTITY_CREATE,
    AMBIT_CLIENT_EVENT_GAME_ENTITY_DESTROY,
    AMBIT_CLIENT_EVENT_VIRTUAL_STREAM_OUT,
    AMBIT_CLIENT_EVENT_WORLD_OBJECT_STREAM_OUT,
    AMBIT_CLIENT_EVENT_STREAM_OUT,
    AMBIT_CLIENT_EVENT_BASE_OBJECT_REMOVE,
    AMBIT_CLIENT_EVENT_FIELD_CHANGE,
    AMBIT_CLIENT_EVENT_ITEM_ADD,
    AMBIT_CLIENT_EVENT_ITEM_CHANGE,
    AMBIT_CLIENT_EVENT_ITEM_REMOVE,
    AMBIT_CLIENT_EVENT_VIRTUAL_POSITION_CHANGE,
    AMBIT_CLIENT_EVENT_WORLD_OBJECT_POSITION_CHANGE,
    AMBIT_CLIENT_EVENT_OWNER_CHANGE,
    AMBIT_CLIENT_EVENT_CORRECTED,
    AMBIT_CLIENT_EVENT_LOCAL_DIMENSION,
    AMBIT_CLIENT_EVENT_PLAYER_DIMENSION_CHANGE,
    AMBIT_CLIENT_EVENT_ENTERED_VEHICLE,
    AMBIT_CLIENT_EVENT_LEFT_VEHICLE,
    AMBIT_CLIENT_EVENT_CHANGED_SEAT,
    AMBIT_CLIENT_EVENT_META_CHANGE,
    AMBIT_CLIENT_EVENT_REMOTE_EVENT,
    AMBIT_CLIENT_EVENT_CALL,
    AMBIT_CLIENT_EVENT_CALL_RESULT,
    AMBIT_CLIENT_EVENT_CONNECTION_LOST,
    AMBIT_CLIENT_EVENT_RESUMED,
    AMBIT_CLIENT_EVENT_UNDELIVERED
};

typedef uint32_t ambit_stream_out_reason;
enum { AMBIT_LEFT_RANGE, AMBIT_LEFT_DESTROYED, AMBIT_LEFT_HIDDEN, AMBIT_LEFT_DISCONNECTED };

typedef struct ambit_client_event {
    ambit_client_event_kind kind;
    ambit_class class_id;
    ambit_entity entity, owner, old_owner;
    ambit_item item;
    ambit_call call;
    uint64_t handle;
    ambit_field field;
    ambit_entity_type type;
    ambit_stream_out_reason reason;
    int32_t dimension, old_dimension;
    uint32_t seat, old_seat;
    ambit_meta meta;
    ambit_delivery delivery;
    ambit_vec3 old_position;
    ambit_text name;
    /// MessagePack. A value that is absent has no bytes.
    ambit_bytes args, value, old_value;
    /// `AMBIT_OK` but for a call that failed, or a connection that was lost.
    ambit_reason error;
} ambit_client_event;

typedef struct ambit_client_events {
    const ambit_client_event* data;
    size_t size;
} ambit_client_events;

/// Takes every unread event, oldest first, and gives those whose kind is in the set `kinds`.
AMBIT_API ambit_status ambit_client_take_events(ambit_client* client, uint64_t kinds,
                                                ambit_client_events* events);
AMBIT_API ambit_status ambit_client_report_changes(ambit_client* client, ambit_field field,
                                                   bool report);

// ---- The replica ----

AMBIT_API ambit_status ambit_client_entities(ambit_client* client, ambit_ids* entities);
AMBIT_API ambit_status ambit_client_contains(ambit_client* client, ambit_entity entity,
                                             bool* contains);
/// For one that is streamed.
AMBIT_API ambit_status ambit_client_entity(ambit_client* client, ambit_entity entity,
                                           ambit_entity_info* info);
AMBIT_API ambit_status ambit_client_occupant(ambit_client* client, ambit_entity vehicle,
                                             uint32_t seat, ambit_entity* occupant);
AMBIT_API ambit_status ambit_client_attach_handle(ambit_client* client, ambit_entity entity,
                                                  uint64_t handle);
/// Fails with `AMBIT_UNKNOWN_ID` if it has none.
AMBIT_API ambit_status ambit_client_handle(ambit_client* client, ambit_entity entity,
                                           uint64_t* handle);
/// Of the entity's small fields, and of any one field.
AMBIT_API ambit_status ambit_client_tick_of(ambit_client* client, ambit_entity entity,
                                            uint64_t* tick);
AMBIT_API ambit_status ambit_client_tick_of_field(ambit_client* client, ambit_entity entity,
                                                  ambit_field field, uint64_t* tick);

AMBIT_API ambit_status ambit_client_known_entities(ambit_client* client, ambit_ids* entities);
/// Fails with `AMBIT_UNKNOWN_ENTITY` unless the client knows of it.
AMBIT_API ambit_status ambit_client_class_of(ambit_client* client, ambit_entity entity,
                                             ambit_class* class_id);

// ---- Fields ----

/// As `Client::get`, `interpolated` and `confirmed`.
typedef uint32_t ambit_reading;
enum { AMBIT_NEWEST, AMBIT_INTERPOLATED, AMBIT_CONFIRMED };

AMBIT_API ambit_status ambit_client_get(ambit_client* client, ambit_entity entity,
                                        ambit_field field, ambit_reading reading,
                                        ambit_value* value);
AMBIT_API ambit_status ambit_client_set(ambit_client* client, ambit_entity entity,
                                        ambit_field field, const ambit_value* value);
/// These two are for records, which are never interpolated.
AMBIT_API ambit_status ambit_client_get_values(ambit_client* client, ambit_entity entity,
                                               ambit_field field, ambit_reading reading,
                                               ambit_values* values);
AMBIT_API ambit_status ambit_client_set_values(ambit_client* client, ambit_entity entity,
                                               ambit_field field, ambit_values values);

/// These three are bulk calls.
AMBIT_API ambit_status ambit_client_read_column(ambit_client* client, ambit_ids entities,
                                                ambit_field field, ambit_reading reading,
                                                ambit_column column, ambit_status* results);
AMBIT_API ambit_status ambit_client_write_column(ambit_client* client, ambit_ids entities,
                                                 ambit_field field, ambit_column column,
                                                 ambit_status* results);
AMBIT_API ambit_status ambit_client_write(ambit_client* client, const ambit_write* writes,
                                          size_t count, ambit_status* results);

typedef struct ambit_transform {
    ambit_entity entity;
    ambit_class class_id;
    ambit_vec3 position;
    /// The class's rotation is in one of these, and the other is no rotation.
    ambit_quat rotation;
    float angle;
} ambit_transform;

typedef struct ambit_transforms {
    const ambit_transform* data;
    size_t size;
} ambit_transforms;

/// Of every streamed entity that has a position, interpolated, in no set order.
AMBIT_API ambit_status ambit_client_transforms(ambit_client* client, ambit_transforms* transforms);

// ---- Collections ----

AMBIT_API ambit_status ambit_client_items(ambit_client* client, ambit_entity entity,
                                          ambit_field field, ambit_ids* items);
AMBIT_API ambit_status ambit_client_item(ambit_client* client, ambit_entity entity,
                                         ambit_field field, ambit_item item, ambit_values* values);
AMBIT_API ambit_status ambit_client_add_item(ambit_client* client, ambit_entity entity,
                                             ambit_field field, ambit_values values,
                                             ambit_item* item);
AMBIT_API ambit_status ambit_client_set_item(ambit_client* client, ambit_entity entity,
                                             ambit_field field, ambit_item item,
                                             ambit_values values);
AMBIT_API ambit_status ambit_client_remove_item(ambit_client* client, ambit_entity entity,
                                                ambit_field field, ambit_item item);

// ---- Virtual entities ----

AMBIT_API ambit_status ambit_client_virtual_entity(ambit_client* client, ambit_entity entity,
                                                   ambit_virtual_info* info);
AMBIT_API ambit_status ambit_client_virtual_entities(ambit_client* client, ambit_ids* entities);
/// Those of one group, or of all if `group` is null.
AMBIT_API ambit_status ambit_client_streamed_members(ambit_client* client, ambit_group group,
                                                     ambit_ids* entities);
AMBIT_API ambit_status ambit_client_group(ambit_client* client, ambit_group group,
                                          ambit_group_info* info);
AMBIT_API ambit_status ambit_client_groups(ambit_client* client, ambit_ids* groups);

// ---- Metadata. A null entity means the global keys, and the player's local ones. ----

/// A key that is absent gives no bytes.
AMBIT_API ambit_status ambit_client_meta(ambit_client* client, ambit_entity entity, ambit_meta kind,
                                         ambit_text key, ambit_bytes* value);
AMBIT_API ambit_status ambit_client_meta_keys(ambit_client* client, ambit_entity entity,
                                              ambit_meta kind, ambit_texts* keys);
AMBIT_API ambit_status ambit_client_set_meta(ambit_client* client, ambit_entity entity,
                                             ambit_meta kind, ambit_text key, ambit_bytes value);
/// Sets all the keys of a map on an entity, or none.
AMBIT_API ambit_status ambit_client_set_meta_map(ambit_client* client, ambit_entity entity,
                                                 ambit_meta kind, ambit_bytes map);
AMBIT_API ambit_status ambit_client_delete_meta(ambit_client* client, ambit_entity entity,
                                                ambit_meta kind, ambit_text key, bool* was_there);

// ---- Events and calls ----

AMBIT_API ambit_status ambit_client_emit(ambit_client* client, ambit_text name, ambit_bytes args,
                                         ambit_delivery delivery);
/// A `timeout` of 0 is the usual 30 s.
AMBIT_API ambit_status ambit_client_call(ambit_client* client, ambit_text name, ambit_bytes args,
                                         int64_t timeout, ambit_call* call);
AMBIT_API ambit_status ambit_client_answer(ambit_client* client, ambit_call call,
                                           ambit_bytes value);
AMBIT_API ambit_status ambit_client_reject(ambit_client* client, ambit_call call,
                                           ambit_text message);

// ---- The loop, for a client from `ambit_client_create`. `now` is from 0 to 2^62. ----

typedef struct ambit_directions {
    ambit_text host, pin, url;
    uint16_t port;
} ambit_directions;

AMBIT_API ambit_status ambit_client_receive(ambit_client* client, ambit_channel channel,
                                            ambit_bytes bytes, int64_t now);
/// What it gives lasts only until the next of these three calls.
AMBIT_API ambit_status ambit_client_update(ambit_client* client, int64_t now,
                                           ambit_outgoings* messages);
/// Where the connection should go. With no `host`, it is the server that the game chose.
AMBIT_API ambit_status ambit_client_directions(ambit_client* client, ambit_directions* directions);
/// The connection has ended, for this failure.
AMBIT_API ambit_status ambit_client_disconnect(ambit_client* client, ambit_status status,
                                               ambit_text message);

#endif
