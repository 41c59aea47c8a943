// Server-simulated play: inputs, steps, and questions about the past. "ambit/inputs.hpp" has the
// contract. Each end has at most one open step, which its `_step_` calls work on.
#ifndef AMBIT_C_PLAY_H
#define AMBIT_C_PLAY_H

#include "ambit/c/client.h"
#include "ambit/c/server.h"

typedef uint32_t ambit_step_kind;
enum { AMBIT_STEP_FRESH, AMBIT_STEP_REPLAY, AMBIT_STEP_PREVIEW };

typedef struct ambit_step {
    /// Null if there are no more steps.
    ambit_entity player;
    uint64_t tick;
    int64_t view_time;
    float seconds;
    ambit_step_kind kind;
    bool missing;
    /// The input's members, in order. They last until the next step.
    ambit_values inputs;
} ambit_step;

// ---- The client ----

typedef struct ambit_input_value {
    /// A place in `ambit_class_info::inputs`.
    uint32_t member;
    ambit_value value;
} ambit_input_value;

AMBIT_API ambit_status ambit_client_set_input(ambit_client* client, const ambit_input_value* values,
                                              size_t count);
AMBIT_API ambit_status ambit_client_next_step(ambit_client* client, ambit_step* step);
AMBIT_API ambit_status ambit_client_step_get(ambit_client* client, ambit_field field,
                                             ambit_value* value);
AMBIT_API ambit_status ambit_client_step_set(ambit_client* client, ambit_field field,
                                             const ambit_value* value);

// ---- The server ----

AMBIT_API ambit_status ambit_server_next_step(ambit_server* server, ambit_step* step);
AMBIT_API ambit_status ambit_server_step_get(ambit_server* server, ambit_field field,
                                             ambit_value* value);
AMBIT_API ambit_status ambit_server_step_set(ambit_server* server, ambit_field field,
                                             const ambit_value* value);

typedef struct ambit_hit {
    ambit_entity entity;
    float distance;
    ambit_vec3 point;
} ambit_hit;

typedef struct ambit_hits {
    const ambit_hit* data;
    size_t size;
} ambit_hits;

/// These three ask about what `player` drew at `view_time`. `types` is as in `ambit_scope`.
AMBIT_API ambit_status ambit_server_seen(ambit_server* server, ambit_entity player,
                                         int64_t view_time, ambit_entity entity, ambit_field field,
                                         ambit_value* value);
AMBIT_API ambit_status ambit_server_seen_in_range(ambit_server* server, ambit_entity player,
                                                  int64_t view_time, ambit_vec3 centre, float range,
                                                  uint32_t types, ambit_ids* entities);
AMBIT_API ambit_status ambit_server_raycast(ambit_server* server, ambit_entity player,
                                            int64_t view_time, ambit_vec3 origin,
                                            ambit_vec3 direction, float distance, uint32_t types,
                                            ambit_hits* hits);

#endif
