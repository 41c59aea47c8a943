// What all of the C interface shares.
//
// - A call returns `AMBIT_OK`, or a failure that `ambit_error` explains. One that fails has changed
//   nothing, its outputs included. Only the bulk calls differ.
// - A handle is a number and not an address, so one that is null, destroyed or of another type
//   gives `AMBIT_BAD_ARGUMENT`. So do a null pointer and an unknown enumerator. Destroying a null
//   handle does nothing.
// - Inputs are not kept after the call. Memory that a call hands out belongs to its handle, and
//   lasts until another call on that handle hands out the same type, or the handle is destroyed.
// - Use each handle from one thread at a time. Different handles are independent.
// - Times are in microseconds. Ids are below 2^53, so a double holds them.
#ifndef AMBIT_C_BASE_H
#define AMBIT_C_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__cplusplus) && defined(_WIN32)
#define AMBIT_API extern "C"
#elif defined(__cplusplus)
#define AMBIT_API extern "C" __attribute__((visibility("default")))
#else
#define AMBIT_API extern
#endif

/// Changes whenever a struct or a call does.
#define AMBIT_ABI_VERSION 1
/// The library's own `AMBIT_ABI_VERSION`. Compare the two before any other call.
AMBIT_API uint32_t ambit_abi_version(void);
/// As "0.1.0".
AMBIT_API const char* ambit_version(void);

// ---- Failures ----

/// Each failure is one more than its `ambit::Errc`, which explains it.
typedef uint32_t ambit_status;
#define AMBIT_OK 0U
enum {
    AMBIT_CLOSED = 1,
    AMBIT_BAD_SCHEMA,
    AMBIT_BAD_CONFIG,
    AMBIT_UNKNOWN_CLASS,
    AMBIT_UNKNOWN_FIELD,
    AMBIT_UNKNOWN_ENTITY,
    AMBIT_WRONG_TYPE,
    AMBIT_OUT_OF_RANGE,
    AMBIT_BAD_TEXT,
    AMBIT_NOT_OWNER,
    AMBIT_SERVER_ONLY,
    AMBIT_TOO_FAST,
    AMBIT_NOT_ALLOWED,
    AMBIT_FULL,
    AMBIT_UPDATE_NEEDED,
    AMBIT_MALFORMED,
    AMBIT_TIMED_OUT,
    AMBIT_KICKED,
    AMBIT_NETWORK,
    AMBIT_UNTRUSTED,
    AMBIT_RATE_LIMITED,
    AMBIT_UNKNOWN_ITEM,
    AMBIT_UNKNOWN_MATCH,
    AMBIT_COOLDOWN,
    AMBIT_VETOED,
    AMBIT_DECLINED,
    AMBIT_REJECTED,
    AMBIT_UNKNOWN_ID,
    AMBIT_BAD_ARGUMENT,
    AMBIT_UNAUTHORIZED,
    AMBIT_STOPPED,
    AMBIT_MOVED
};

/// As "ok" or "out_of_range"; "unknown" for any other number.
AMBIT_API const char* ambit_status_name(ambit_status status);
/// The cause of this thread's last failure, as UTF-8. It lasts until the next one.
AMBIT_API const char* ambit_error(void);

// ---- Text, bytes and lists. `data` may be null if `size` is 0. ----

/// UTF-8, which need not end in a zero.
typedef struct ambit_text {
    const char* data;
    size_t size;
} ambit_text;

/// A view of a C string. Null gives empty text.
AMBIT_API ambit_text ambit_text_of(const char* string);

typedef struct ambit_texts {
    const ambit_text* data;
    size_t size;
} ambit_texts;

typedef struct ambit_bytes {
    const uint8_t* data;
    size_t size;
} ambit_bytes;

/// Why something ended or was refused.
typedef struct ambit_reason {
    ambit_status status;
    ambit_text message;
} ambit_reason;

// ---- Ids ----

/// The same on the server and on every client, and never reused; 0 is null. So are the next four.
typedef uint64_t ambit_entity;
typedef uint64_t ambit_call;
typedef uint64_t ambit_colshape;
typedef uint64_t ambit_connection;
typedef uint64_t ambit_group;
/// Clients start in match 0.
typedef uint64_t ambit_match;
/// Names one item of one collection.
typedef uint64_t ambit_item;
/// A class's place in its schema.
typedef uint32_t ambit_class;
/// Its class times 65,536, plus its place in the class.
typedef uint32_t ambit_field;

/// Entities, items or groups.
typedef struct ambit_ids {
    const uint64_t* data;
    size_t size;
} ambit_ids;

#define AMBIT_GLOBAL_DIMENSION INT32_MIN
enum { AMBIT_ON_FOOT = 0, AMBIT_DRIVER_SEAT = 1 };

typedef uint32_t ambit_entity_type;
enum { AMBIT_PLAYER, AMBIT_VEHICLE, AMBIT_PED, AMBIT_OBJECT, AMBIT_VIRTUAL_ENTITY = 9 };

/// Where an entity stands in the world, apart from its fields.
typedef struct ambit_entity_info {
    ambit_class class_id;
    int32_t dimension;
    ambit_match match;
    /// These two may be null.
    ambit_entity net_owner, parent;
    uint32_t seat;
} ambit_entity_info;

typedef struct ambit_group_info {
    uint32_t max_entities_in_stream;
    float max_streaming_distance;
} ambit_group_info;

typedef struct ambit_virtual_info {
    ambit_group group;
    float streaming_distance;
    bool visible;
} ambit_virtual_info;

// ---- Values ----

typedef uint32_t ambit_up_axis;
enum { AMBIT_UP_Z, AMBIT_UP_Y };

typedef struct ambit_vec3 {
    float x, y, z;
} ambit_vec3;

typedef struct ambit_quat {
    float x, y, z, w;
} ambit_quat;

/// Int, uint and enum fields hold an integer, and scalars and angles a real, rounded to a float.
typedef uint32_t ambit_kind;
enum {
    AMBIT_NULL,
    AMBIT_BOOLEAN,
    AMBIT_INTEGER,
    AMBIT_REAL,
    AMBIT_VEC3,
    AMBIT_QUAT,
    AMBIT_TEXT,
    AMBIT_BYTES,
    AMBIT_ENTITY,
    /// These two, and null, are only for "ambit/c/data.h".
    AMBIT_LIST,
    AMBIT_MAP
};

typedef struct ambit_value {
    ambit_kind kind;
    union {
        bool boolean;
        int64_t integer;
        double real;
        ambit_vec3 vec3;
        ambit_quat quat;
        ambit_text text;
        ambit_bytes bytes;
        ambit_entity entity;
        size_t count;
    } as;
} ambit_value;

/// A record's members, or an item. An item that is no record is one value.
typedef struct ambit_values {
    const ambit_value* data;
    size_t size;
} ambit_values;

// ---- Bulk reads and writes. Each row stands alone: one that fails is skipped, and the call goes
// on and then returns the first failure. `results` may be null, or else gets each row's status.
// ----

typedef uint32_t ambit_number_type;
enum { AMBIT_F32, AMBIT_F64, AMBIT_I32, AMBIT_I64 };

/// One field of many entities, as numbers: three in a row for a vector, four for a quaternion, and
/// one for a bool, a number or a reference. A number that the other side cannot hold, such as 1.5
/// in an integer, fails its row with `AMBIT_OUT_OF_RANGE`; a real is only rounded.
typedef struct ambit_column {
    ambit_number_type type;
    void* data;
    /// Bytes from one row to the next, so that rows may lie in structs; 0 if they are adjacent.
    size_t stride;
} ambit_column;

typedef struct ambit_write {
    ambit_entity entity;
    ambit_field field;
    ambit_value value;
} ambit_write;

// ---- Metadata, events and calls ----

typedef uint32_t ambit_meta;
enum { AMBIT_META_PLAIN, AMBIT_META_SYNCED, AMBIT_META_STREAM_SYNCED, AMBIT_META_LOCAL };

typedef uint32_t ambit_delivery;
enum { AMBIT_RELIABLE, AMBIT_UNRELIABLE };

/// A set of kinds of event, in which kind n is bit n.
#define AMBIT_ALL_EVENTS UINT64_MAX

// ---- For a game that brings its own transport ----

typedef uint32_t ambit_channel;
enum { AMBIT_CHANNEL_DATAGRAM, AMBIT_CHANNEL_RELIABLE };

typedef struct ambit_outgoing {
    ambit_connection connection;  ///< Null on a client.
    ambit_channel channel;
    ambit_bytes bytes;
} ambit_outgoing;

typedef struct ambit_outgoings {
    const ambit_outgoing* data;
    size_t size;
} ambit_outgoings;

/// "cx:cy", the grid cell of a point. The text lasts until this thread's next call of this.
AMBIT_API ambit_status ambit_cell_key(double x, double y, double cell_size, ambit_text* key);

#endif
