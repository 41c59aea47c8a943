// ambit-play-c FOLDER SIZE...
//
// As play.cpp in memory, through the C interface.
#define _POSIX_C_SOURCE 200809L

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "ambit/ambit.h"

enum { FRAMES_MAX = 5000, SETTLING_FRAMES = 3, ENTITIES_PER_GUEST = 100, SIZE_MOST = 10000 };
enum { FRAME_MICROSECONDS = 1000000 / 120, OUT_OF_RANGE_CENTIMETRES = 100000 };

typedef struct seat {
    ambit_client* client;
    ambit_connection connection;
} seat;

static const ambit_schema* schema;
static ambit_server* server;
static seat seats[1 + SIZE_MOST / ENTITIES_PER_GUEST];
/// The seats from `seat_count` to `connection_count` have left, and the server has yet to hear.
static size_t seat_count, connection_count;
static ambit_class prop;
static ambit_field pos, items;
static ambit_entity chest, props[SIZE_MOST];
static ambit_item ids[SIZE_MOST];
static int64_t now, size, heard, total, server_ns, client_ns;

static void fail(const char* message) {
    fprintf(stderr, "%s\n", message);
    abort();
}

static void check(ambit_status status) {
    if (status != AMBIT_OK) fail(ambit_error());
}

static int64_t nanoseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

#define TIMED(clock, ...)         \
    do {                          \
        (clock) -= nanoseconds(); \
        __VA_ARGS__;              \
        (clock) += nanoseconds(); \
    } while (0)

static ambit_text text(const char* chars) { return (ambit_text){chars, strlen(chars)}; }
static ambit_value integer(int64_t value) {
    return (ambit_value){AMBIT_INTEGER, {.integer = value}};
}
static ambit_vec3 place(int64_t centimetres) {
    return (ambit_vec3){(float)centimetres / 100, 0, 0};
}

static ambit_bytes pack(const ambit_value* tokens, size_t count) {
    ambit_bytes bytes;
    check(ambit_data_pack((ambit_values){tokens, count}, &bytes));
    return bytes;
}

static ambit_bytes pack_integer(int64_t value) { return pack((ambit_value[]){integer(value)}, 1); }

/// The integer, and with a `count` of 2 a word too.
static ambit_bytes pack_args(int64_t value, size_t count) {
    const ambit_value tokens[] = {
        {AMBIT_LIST, {.count = count}}, integer(value), {AMBIT_TEXT, {.text = text("head")}}};
    return pack(tokens, 1 + count);
}

/// A value that is an integer, or the first of some arguments.
static int64_t unpack_integer(ambit_bytes bytes) {
    ambit_values tokens;
    check(ambit_data_unpack(bytes, &tokens));
    return tokens.data[tokens.data->kind == AMBIT_LIST].as.integer;
}

static void hear(int64_t value) {
    ++heard;
    total += value;
}

static void hear_place(ambit_vec3 position) { hear(lroundf(position.x * 100)); }

static void hear_server(void) {
    const uint64_t kinds = 1U << AMBIT_SERVER_EVENT_PLAYER_CONNECT |
                           1U << AMBIT_SERVER_EVENT_PLAYER_DISCONNECT |
                           1U << AMBIT_SERVER_EVENT_REMOTE_EVENT | 1U << AMBIT_SERVER_EVENT_CALL;
    ambit_server_events events;
    check(ambit_server_take_events(server, kinds, &events));
    for (const ambit_server_event* it = events.data; it != events.data + events.size; ++it) {
        if (it->kind == AMBIT_SERVER_EVENT_CALL) {
            check(ambit_server_answer(server, it->call, pack_integer(unpack_integer(it->args))));
        } else {
            hear(it->kind == AMBIT_SERVER_EVENT_REMOTE_EVENT ? unpack_integer(it->args) : 0);
        }
    }
}

static void hear_position(ambit_client* client, ambit_entity entity) {
    ambit_value value;
    check(ambit_client_get(client, entity, pos, AMBIT_NEWEST, &value));
    hear_place(value.as.vec3);
}

static void hear_client(ambit_client* client) {
    ambit_client_events events;
    ambit_values item;
    check(ambit_client_take_events(client, AMBIT_ALL_EVENTS, &events));
    for (const ambit_client_event* it = events.data; it != events.data + events.size; ++it) {
        switch (it->kind) {
            case AMBIT_CLIENT_EVENT_STREAM_IN:
            case AMBIT_CLIENT_EVENT_FIELD_CHANGE:
                if (it->class_id == prop) hear_position(client, it->entity);
                break;
            case AMBIT_CLIENT_EVENT_STREAM_OUT:
            case AMBIT_CLIENT_EVENT_OWNER_CHANGE:
                if (it->class_id == prop) hear(0);
                break;
            case AMBIT_CLIENT_EVENT_ITEM_ADD:
            case AMBIT_CLIENT_EVENT_ITEM_CHANGE:
                check(ambit_client_item(client, chest, items, it->item, &item));
                hear(item.data->as.integer);
                break;
            case AMBIT_CLIENT_EVENT_ITEM_REMOVE: hear(0); break;
            case AMBIT_CLIENT_EVENT_META_CHANGE:
            case AMBIT_CLIENT_EVENT_CALL_RESULT: hear(unpack_integer(it->value)); break;
            case AMBIT_CLIENT_EVENT_REMOTE_EVENT: hear(unpack_integer(it->args)); break;
            default: break;
        }
    }
}

static void run_frame(void) {
    now += FRAME_MICROSECONDS;
    while (connection_count > seat_count) {
        const ambit_connection left = seats[--connection_count].connection;
        TIMED(server_ns, check(ambit_server_disconnect(server, left, AMBIT_CLOSED, text("left"))));
    }
    for (const seat* at = seats; at != seats + seat_count; ++at) {
        ambit_outgoings sent;
        TIMED(client_ns, check(ambit_client_update(at->client, now, &sent)));
        server_ns -= nanoseconds();
        for (const ambit_outgoing* it = sent.data; it != sent.data + sent.size; ++it)
            check(ambit_server_receive(server, at->connection, it->channel, it->bytes, now));
        server_ns += nanoseconds();
    }
    ambit_output output;
    TIMED(server_ns, check(ambit_server_tick(server, now, &output)));
    const ambit_outgoing* const end = output.messages.data + output.messages.size;
    for (const seat* at = seats; at != seats + seat_count; ++at) {
        const ambit_outgoing* it = output.messages.data;
        while (it != end && it->connection != at->connection) ++it;
        client_ns -= nanoseconds();
        for (; it != end && it->connection == at->connection; ++it)
            check(ambit_client_receive(at->client, it->channel, it->bytes, now));
        hear_client(at->client);
        client_ns += nanoseconds();
    }
    TIMED(server_ns, hear_server());
}

static void finish_step(const char* name, int64_t count, int64_t wanted_total) {
    for (int frame = 0; heard < count && frame < FRAMES_MAX; ++frame) run_frame();
    if (name != NULL) {
        printf("%s %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 "\n", name, size, count, server_ns,
               client_ns);
    }
    for (int frame = 0; frame < SETTLING_FRAMES; ++frame) run_frame();
    if (heard != count || total != wanted_total) fail("a step's results are wrong");
    heard = total = server_ns = client_ns = 0;
}

/// Runs the statements for each `i` below `count`.
#define STEP(name, clock, count, wanted_total, ...)                           \
    do {                                                                      \
        TIMED(clock, for (int64_t i = 0; i < (count); ++i) { __VA_ARGS__; }); \
        finish_step(name, count, wanted_total);                               \
    } while (0)
#define ON_SERVER(name, wanted_total, ...) STEP(name, server_ns, size, wanted_total, __VA_ARGS__)
#define ON_CLIENT(name, wanted_total, ...) STEP(name, client_ns, size, wanted_total, __VA_ARGS__)

static void join(void) {
    seat* at = &seats[seat_count++];
    connection_count = seat_count;
    check(ambit_client_create(schema, NULL, &at->client));
    check(ambit_server_connect(server, AMBIT_DIALECT_STREAM, now, &at->connection));
}

static void leave(void) { check(ambit_client_destroy(seats[--seat_count].client)); }

static void move(int64_t i, int64_t centimetres) {
    const ambit_value value = {AMBIT_VEC3, {.vec3 = place(centimetres)}};
    check(ambit_server_set(server, props[i], pos, &value));
}

static void play_data(int64_t sum, ambit_client* client, ambit_entity player) {
    ambit_value value;
    const ambit_values item = {&value, 1};
    ambit_call call;
    ON_SERVER("item-add", sum, value = integer(i);
              check(ambit_server_add_item(server, chest, items, item, &ids[i])));
    ON_SERVER("item-change", sum + size, value = integer(i + 1);
              check(ambit_server_set_item(server, chest, items, ids[i], item)));
    ON_SERVER("item-remove", 0, check(ambit_server_remove_item(server, chest, items, ids[i])));
    ON_SERVER("metadata", sum,
              check(ambit_server_set_meta(server, props[i], AMBIT_META_STREAM_SYNCED, text("score"),
                                          pack_integer(i))));
    ON_SERVER(
        "event-down", sum,
        check(ambit_server_emit(server, player, text("hit"), pack_args(i, 2), AMBIT_RELIABLE)));
    ON_CLIENT("event-up", sum,
              check(ambit_client_emit(client, text("hit"), pack_args(i, 2), AMBIT_RELIABLE)));
    ON_CLIENT("call", sum,
              check(ambit_client_call(client, text("ask"), pack_args(i, 1), 0, &call)));
}

static void play_reads(int64_t sum, ambit_client* client) {
    ambit_value value;
    ambit_transforms drawn;
    ON_SERVER("read", sum, check(ambit_server_get(server, props[i], pos, &value));
              hear_place(value.as.vec3));
    ON_CLIENT("read", sum, hear_position(client, props[i]));
    client_ns -= nanoseconds();
    check(ambit_client_transforms(client, &drawn));
    for (const ambit_transform* it = drawn.data; it != drawn.data + drawn.size; ++it) {
        if (it->class_id == prop) hear_place(it->position);
    }
    client_ns += nanoseconds();
    finish_step("draw", size, sum);
}

static void play_places(int64_t sum, ambit_entity player) {
    ambit_value value;
    ambit_match match;
    ON_SERVER("move", sum + size, move(i, i + 1));
    ON_SERVER("rewind", sum, check(ambit_server_seen(server, player, 0, props[i], pos, &value));
              hear_place(value.as.vec3));
    ON_SERVER("teleport-out", 0,
              check(ambit_server_teleport(server, props[i], place(OUT_OF_RANGE_CENTIMETRES + i))));
    ON_SERVER("teleport-in", sum + 2 * size,
              check(ambit_server_teleport(server, props[i], place(i + 2))));
    TIMED(server_ns, check(ambit_server_create_match(server, &match));
          check(ambit_server_join_match(server, player, match)));
    finish_step("match-out", size, 0);
    TIMED(server_ns, check(ambit_server_join_match(server, player, 0));
          check(ambit_server_destroy_match(server, match)));
    finish_step("match-in", size, sum + 2 * size);
    ON_SERVER("dimension-out", 0,
              check(ambit_server_set_dimension(server, props[i], (int32_t)i + 1)));
    ON_SERVER("dimension-in", sum + 2 * size,
              check(ambit_server_set_dimension(server, props[i], 0)));
    ON_SERVER("hand-over", 0, check(ambit_server_set_net_owner(server, props[i], player, false)));
}

static void play(void) {
    const int64_t sum = size * (size - 1) / 2;
    ambit_client_info info;
    check(ambit_client_get_info(seats->client, &info));
    ON_SERVER("spawn", sum, check(ambit_server_spawn(server, prop, 0, &props[i])); move(i, i));
    play_data(sum, seats->client, info.player);
    play_reads(sum, seats->client);
    play_places(sum, info.player);
    ON_SERVER("destroy", 0, check(ambit_server_destroy_entity(server, props[i])));
    STEP("handshake", client_ns, size / ENTITIES_PER_GUEST, 0, join());
    STEP("leave", client_ns, size / ENTITIES_PER_GUEST, 0, leave());
}

int main(int argc, char** argv) {
    if (argc < 2) return 2;
    ambit_settings* settings;
    ambit_settings_info info;
    ambit_class chest_class;
    check(ambit_settings_load(text(argv[1]), &settings));
    check(ambit_settings_get_info(settings, &info));
    schema = info.schema;
    check(ambit_schema_find_class(schema, text("prop"), &prop));
    check(ambit_schema_find_class(schema, text("chest"), &chest_class));
    check(ambit_schema_find_field(schema, text("prop"), text("pos"), &pos));
    check(ambit_schema_find_field(schema, text("chest"), text("items"), &items));
    check(ambit_server_create(schema, &info.server, &server));
    check(ambit_server_spawn(server, chest_class, 0, &chest));
    join();
    finish_step(NULL, 1, 0);
    for (int i = 2; i < argc; ++i) {
        size = strtol(argv[i], NULL, 10);
        if (size > SIZE_MOST) fail("the largest size is 10,000");
        play();
    }
    return 0;
}
