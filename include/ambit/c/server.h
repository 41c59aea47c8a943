// The true world: its entities, who sees them and who owns them. "ambit/server.hpp" has each call's
// contract, and "ambit/c/hosts.h" makes a server that is on the network.
#ifndef AMBIT_C_SERVER_H
#define AMBIT_C_SERVER_H

#include "ambit/c/schema.h"

typedef struct ambit_server ambit_server;

/// Start from `ambit_server_config_default`, which sets `size`. "ambit/server_config.hpp" explains
/// each setting.
typedef struct ambit_server_config {
    uint32_t size;
    uint32_t tick_rate, max_players, max_entities;
    float streaming_distance, streaming_margin, migration_distance;
    uint32_t max_streamed_entities;
    /// -1 for no cap.
    int32_t max_streaming_players, max_streaming_vehicles, max_streaming_peds,
        max_streaming_objects;
    uint32_t streaming_interval_ms, migration_interval_ms, colshape_interval_ms;
    ambit_up_axis up_axis;
    ambit_vec3 spawn;
    uint32_t client_bytes_per_second, client_timeout_ms, connection_queue_timeout_ms;
    uint32_t resume_timeout_ms, players_per_address;
    uint32_t client_event_bytes_max, server_event_bytes_max;
    uint32_t client_events_per_second, pending_calls_max, rewind_max_ms;
    bool connection_queue, client_stream_synced_meta;
    ambit_text player_class;
} ambit_server_config;

AMBIT_API ambit_server_config ambit_server_config_default(void);
/// For a transport of the game's own; see "ambit/c/server_loop.h". A null `config` means the
/// defaults.
AMBIT_API ambit_status ambit_server_create(const ambit_schema* schema,
                                           const ambit_server_config* config,
                                           ambit_server** server);
/// It calls no hook.
AMBIT_API ambit_status ambit_server_destroy(ambit_server* server);
AMBIT_API ambit_status ambit_server_get_config(ambit_server* server, ambit_server_config* config);
AMBIT_API ambit_status ambit_server_reconfigure(ambit_server* server,
                                                const ambit_server_config* config);

// ---- Entities ----

AMBIT_API ambit_status ambit_server_spawn(ambit_server* server, ambit_class class_id,
                                          ambit_match match, ambit_entity* entity);
AMBIT_API ambit_status ambit_server_destroy_entity(ambit_server* server, ambit_entity entity);
AMBIT_API ambit_status ambit_server_exists(ambit_server* server, ambit_entity entity, bool* exists);
AMBIT_API ambit_status ambit_server_entity(ambit_server* server, ambit_entity entity,
                                           ambit_entity_info* info);
AMBIT_API ambit_status ambit_server_entity_count(ambit_server* server, size_t* count);
AMBIT_API ambit_status ambit_server_teleport(ambit_server* server, ambit_entity entity,
                                             ambit_vec3 position);

// ---- Fields ----

AMBIT_API ambit_status ambit_server_get(ambit_server* server, ambit_entity entity,
                                        ambit_field field, ambit_value* value);
AMBIT_API ambit_status ambit_server_set(ambit_server* server, ambit_entity entity,
                                        ambit_field field, const ambit_value* value);
/// These two are for records.
AMBIT_API ambit_status ambit_server_get_values(ambit_server* server, ambit_entity entity,
                                               ambit_field field, ambit_values* values);
AMBIT_API ambit_status ambit_server_set_values(ambit_server* server, ambit_entity entity,
                                               ambit_field field, ambit_values values);

/// These three are bulk calls.
AMBIT_API ambit_status ambit_server_read_column(ambit_server* server, ambit_ids entities,
                                                ambit_field field, ambit_column column,
                                                ambit_status* results);
AMBIT_API ambit_status ambit_server_write_column(ambit_server* server, ambit_ids entities,
                                                 ambit_field field, ambit_column column,
                                                 ambit_status* results);
AMBIT_API ambit_status ambit_server_write(ambit_server* server, const ambit_write* writes,
                                          size_t count, ambit_status* results);

// ---- Collections ----

AMBIT_API ambit_status ambit_server_items(ambit_server* server, ambit_entity entity,
                                          ambit_field field, ambit_ids* items);
AMBIT_API ambit_status ambit_server_item(ambit_server* server, ambit_entity entity,
                                         ambit_field field, ambit_item item, ambit_values* values);
AMBIT_API ambit_status ambit_server_add_item(ambit_server* server, ambit_entity entity,
                                             ambit_field field, ambit_values values,
                                             ambit_item* item);
AMBIT_API ambit_status ambit_server_set_item(ambit_server* server, ambit_entity entity,
                                             ambit_field field, ambit_item item,
                                             ambit_values values);
AMBIT_API ambit_status ambit_server_remove_item(ambit_server* server, ambit_entity entity,
                                                ambit_field field, ambit_item item);

// ---- Conditions ----

typedef uint32_t ambit_visibility;
enum { AMBIT_HIDDEN, AMBIT_SHOWN, AMBIT_AS_FOR_EVERYONE };

AMBIT_API ambit_status ambit_server_set_autonomous(ambit_server* server, ambit_entity entity,
                                                   bool autonomous);
AMBIT_API ambit_status ambit_server_set_visible(ambit_server* server, ambit_entity entity,
                                                ambit_field field, bool visible);
AMBIT_API ambit_status ambit_server_set_visible_to(ambit_server* server, ambit_entity entity,
                                                   ambit_field field, ambit_entity player,
                                                   ambit_visibility visibility);

// ---- Matches ----

typedef struct ambit_match_info {
    ambit_text name;
    /// MessagePack.
    ambit_bytes settings;
    bool is_here;
} ambit_match_info;

AMBIT_API ambit_status ambit_server_create_match(ambit_server* server, ambit_match* match);
/// The same with a name, which may be empty, and settings as MessagePack, which may have no bytes.
AMBIT_API ambit_status ambit_server_open_match(ambit_server* server, ambit_text name,
                                               ambit_bytes settings, ambit_match* match);
AMBIT_API ambit_status ambit_server_find_match(ambit_server* server, ambit_text name,
                                               ambit_match* match);
AMBIT_API ambit_status ambit_server_match_info(ambit_server* server, ambit_match match,
                                               ambit_match_info* info);
AMBIT_API ambit_status ambit_server_matches(ambit_server* server, ambit_ids* matches);
AMBIT_API ambit_status ambit_server_destroy_match(ambit_server* server, ambit_match match);
/// To leave a match, join match 0.
AMBIT_API ambit_status ambit_server_join_match(ambit_server* server, ambit_entity player,
                                               ambit_match match);
AMBIT_API ambit_status ambit_server_match_entities(ambit_server* server, ambit_match match,
                                                   ambit_ids* entities);

// ---- Who sees what ----

/// Wherever `entity` is, or `point` if that is null.
typedef struct ambit_viewpoint {
    ambit_entity entity;
    ambit_vec3 point;
} ambit_viewpoint;

AMBIT_API ambit_status ambit_server_set_dimension(ambit_server* server, ambit_entity entity,
                                                  int32_t dimension);
/// A `distance` of 0 is the usual one.
AMBIT_API ambit_status ambit_server_set_streaming_distance(ambit_server* server,
                                                           ambit_entity entity, float distance);
AMBIT_API ambit_status ambit_server_set_always_relevant(ambit_server* server, ambit_entity entity,
                                                        bool always);
AMBIT_API ambit_status ambit_server_set_streamed(ambit_server* server, ambit_entity entity,
                                                 bool streamed);
AMBIT_API ambit_status ambit_server_set_viewpoints(ambit_server* server, ambit_entity player,
                                                   const ambit_viewpoint* viewpoints, size_t count);
AMBIT_API ambit_status ambit_server_is_streamed(ambit_server* server, ambit_entity player,
                                                ambit_entity entity, bool* streamed);
AMBIT_API ambit_status ambit_server_streamed_entities(ambit_server* server, ambit_entity player,
                                                      ambit_ids* entities);

// ---- Owners, seats and attachments ----

AMBIT_API ambit_status ambit_server_set_net_owner(ambit_server* server, ambit_entity entity,
                                                  ambit_entity player, bool pin);
AMBIT_API ambit_status ambit_server_reset_net_owner(ambit_server* server, ambit_entity entity,
                                                    bool disable_migration);
AMBIT_API ambit_status ambit_server_set_net_ownership_disabled(ambit_server* server,
                                                               ambit_entity player, bool disabled);
AMBIT_API ambit_status ambit_server_set_into_vehicle(ambit_server* server, ambit_entity occupant,
                                                     ambit_entity vehicle, uint32_t seat);
AMBIT_API ambit_status ambit_server_attach(ambit_server* server, ambit_entity child,
                                           ambit_entity parent, ambit_vec3 offset);
AMBIT_API ambit_status ambit_server_detach(ambit_server* server, ambit_entity child);
AMBIT_API ambit_status ambit_server_occupant(ambit_server* server, ambit_entity vehicle,
                                             uint32_t seat, ambit_entity* occupant);
AMBIT_API ambit_status ambit_server_children(ambit_server* server, ambit_entity parent,
                                             ambit_ids* children);

// ---- Virtual entities ----

/// All zeros is the defaults.
typedef struct ambit_virtual_options {
    /// 0 for its group's.
    float streaming_distance;
    int32_t dimension;
    ambit_match match;
    bool has_class;
    ambit_class class_id;
    /// Its first stream-synced metadata: a MessagePack map, or no bytes.
    ambit_bytes data;
} ambit_virtual_options;

/// A null `info` or `options` means the defaults.
AMBIT_API ambit_status ambit_server_create_group(ambit_server* server, const ambit_group_info* info,
                                                 ambit_group* group);
AMBIT_API ambit_status ambit_server_create_virtual_entity(ambit_server* server, ambit_group group,
                                                          ambit_vec3 position,
                                                          const ambit_virtual_options* options,
                                                          ambit_entity* entity);
AMBIT_API ambit_status ambit_server_destroy_group(ambit_server* server, ambit_group group);
AMBIT_API ambit_status ambit_server_group(ambit_server* server, ambit_group group,
                                          ambit_group_info* info);
AMBIT_API ambit_status ambit_server_virtual_entity(ambit_server* server, ambit_entity entity,
                                                   ambit_virtual_info* info);

// ---- Queries and colshapes. A null `scope` means dimension 0 of match 0. ----

typedef struct ambit_scope {
    ambit_match match;
    /// `AMBIT_GLOBAL_DIMENSION` means any.
    int32_t dimension;
    /// Type n is bit n; 0 means every type but virtual entities.
    uint32_t types;
} ambit_scope;

AMBIT_API ambit_status ambit_server_entities_in_range(ambit_server* server, ambit_vec3 centre,
                                                      float range, const ambit_scope* scope,
                                                      ambit_ids* entities);
AMBIT_API ambit_status ambit_server_closest_entities(ambit_server* server, ambit_vec3 centre,
                                                     float range, size_t limit,
                                                     const ambit_scope* scope, ambit_ids* entities);
AMBIT_API ambit_status ambit_server_entities_in_dimension(ambit_server* server,
                                                          const ambit_scope* scope,
                                                          ambit_ids* entities);

/// Each shape, and the numbers that describe it. A pair u, v is a point on the ground plane.
typedef uint32_t ambit_shape;
enum {
    AMBIT_SPHERE,     ///< x, y, z, radius
    AMBIT_CYLINDER,   ///< x, y, z, radius, height
    AMBIT_CIRCLE,     ///< u, v, radius
    AMBIT_RECTANGLE,  ///< u, v, u, v
    AMBIT_CUBOID,     ///< x, y, z, x, y, z
    AMBIT_POLYGON     ///< bottom, top, and u, v for each point
};

AMBIT_API ambit_status ambit_server_create_colshape(ambit_server* server, ambit_shape shape,
                                                    const float* numbers, size_t count,
                                                    const ambit_scope* scope,
                                                    ambit_colshape* colshape);
AMBIT_API ambit_status ambit_server_destroy_colshape(ambit_server* server, ambit_colshape colshape);
AMBIT_API ambit_status ambit_server_is_point_in(ambit_server* server, ambit_colshape colshape,
                                                ambit_vec3 point, bool* inside);
AMBIT_API ambit_status ambit_server_is_entity_in(ambit_server* server, ambit_colshape colshape,
                                                 ambit_entity entity, bool* inside);

#endif
