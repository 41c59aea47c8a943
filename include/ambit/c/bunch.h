// Bunches: changes to one object as absolute values, bit for bit as Citadel's NetworkPeer writes
// them. The message of a fault in a bunch or a body starts with the fault's name, as "over_cap: ".
//
// Encoders clamp numbers into range, and turn what is not a rotation into the identity. What a call
// on a wire schema, or on no handle, hands out lasts until this thread's next successful call of
// the same function.
#ifndef AMBIT_C_BUNCH_H
#define AMBIT_C_BUNCH_H

#include "ambit/c/schema.h"

// ---- Codecs and values ----

typedef uint32_t ambit_rep_kind;
enum {
    AMBIT_REP_BOOL,
    AMBIT_REP_INT,
    AMBIT_REP_SCALAR,
    AMBIT_REP_BYTES,
    AMBIT_REP_VECTOR3,
    AMBIT_REP_QUAT,
    AMBIT_REP_COLLECTION
};

/// How one field is coded. Only the parameters of its kind, or of its item's kind, are used.
typedef struct ambit_rep_codec {
    int64_t int_min, int_max;
    ambit_vec3 min, max;  ///< A scalar uses `x` alone.
    ambit_rep_kind kind, item_kind;
    uint32_t values_per_unit;
    uint32_t quat_bits;  ///< 9, 10 or 15.
    uint32_t max_len, max_items;
} ambit_rep_codec;

/// From -`bounds` to `bounds` on each axis, at 8 values per unit. 0 picks the default world bounds.
AMBIT_API ambit_status ambit_rep_vector3_codec(float bounds, ambit_rep_codec* codec);

/// A collection's changes. Encoders take any order, and keep it within each operation. Decoders
/// give the removes, the adds and then the changes, which is the order to apply them in.
typedef struct ambit_rep_ops {
    const struct ambit_rep_op* data;
    size_t size;
} ambit_rep_ops;

typedef struct ambit_rep_value {
    ambit_rep_kind kind;
    union {
        bool boolean;
        int64_t integer;
        float scalar;
        ambit_bytes bytes;
        ambit_vec3 vec3;
        ambit_quat quat;
        ambit_rep_ops ops;
    } as;
} ambit_rep_value;

typedef uint32_t ambit_rep_operation;
enum { AMBIT_REP_REMOVE, AMBIT_REP_ADD, AMBIT_REP_CHANGE };

typedef struct ambit_rep_op {
    ambit_rep_operation op;
    uint32_t index, generation;
    /// A remove has neither. The key rises with each edit of the item.
    uint64_t key;
    ambit_rep_value value;
} ambit_rep_op;

typedef struct ambit_rep_field {
    uint32_t field_id;
    ambit_rep_value value;
} ambit_rep_field;

typedef struct ambit_rep_header {
    uint32_t object_id;
    bool is_full;
    /// Tokens, which may use all 64 bits. A full bunch ignores `base_id`, and decodes it as 0.
    uint64_t result_id, base_id;
} ambit_rep_header;

typedef struct ambit_rep_bunch {
    ambit_rep_header header;
    /// Encoders take any order, and decoders give them by ascending id.
    const ambit_rep_field* fields;
    size_t field_count;
} ambit_rep_bunch;

typedef struct ambit_rep_bunches {
    const ambit_rep_bunch* data;
    size_t size;
} ambit_rep_bunches;

// ---- Single codes ----

AMBIT_API ambit_status ambit_quantize_scalar(float min, float max, uint32_t values_per_unit,
                                             float value, uint64_t* code);
AMBIT_API ambit_status ambit_dequantize_scalar(float min, float max, uint32_t values_per_unit,
                                               uint64_t code, float* value);
/// `index` is that of the largest component, and `codes` are the other three.
AMBIT_API ambit_status ambit_quat_encode_components(const float quat[4], uint32_t bits,
                                                    uint8_t* index, uint64_t codes[3]);
/// Ignores the bits that the index and the codes have no room for on the wire.
AMBIT_API ambit_status ambit_quat_decode_components(uint8_t index, const uint64_t codes[3],
                                                    uint32_t bits, float quat[4]);

// ---- The schema hash, for layouts that are not declared in an `ambit_schema` ----

typedef uint32_t ambit_bounds_kind;
enum {
    AMBIT_BOUNDS_NONE,
    AMBIT_BOUNDS_INT_RANGE,
    AMBIT_BOUNDS_SCALAR_RANGE,
    AMBIT_BOUNDS_MAX_LEN,
    AMBIT_BOUNDS_MAX_ITEMS
};

typedef struct ambit_bounds {
    int64_t int_min, int_max;
    ambit_bounds_kind kind;
    float min, max;
    uint32_t values_per_unit;
    uint32_t limit;  ///< Of the length or the items.
} ambit_bounds;

/// Folds a field's name and bounds into its `bounds_shape`.
AMBIT_API ambit_status ambit_bounds_shape(ambit_text name, const ambit_bounds* bounds,
                                          uint64_t* shape);

typedef struct ambit_schema_field {
    uint16_t field_id, type_tag, codec_id;
    uint8_t cond, authority;
    uint64_t bounds_shape;
} ambit_schema_field;

/// The ids must strictly increase. The other numbers are hashed as they are.
AMBIT_API ambit_status ambit_schema_hash(uint32_t layout_version, const ambit_schema_field* fields,
                                         size_t count, uint8_t hash[16]);

// ---- Wire schemas, and whole bunches. Threads may share a wire schema. ----

typedef struct ambit_rep_schema ambit_rep_schema;

typedef struct ambit_rep_layout {
    uint8_t hash[16];
    uint32_t layout_version;
    /// By field id.
    const ambit_rep_codec* codecs;
    size_t codec_count;
} ambit_rep_layout;

/// Fails with `AMBIT_BAD_SCHEMA`, naming the field, if any codec is not legal.
AMBIT_API ambit_status ambit_rep_schema_new(const ambit_rep_layout* layout,
                                            ambit_rep_schema** wire);
/// A class as it travels in bunches. A null `layout_version` means the current one.
AMBIT_API ambit_status ambit_rep_schema_of(const ambit_schema* schema, ambit_class class_id,
                                           const uint32_t* layout_version, ambit_rep_schema** wire);
AMBIT_API ambit_status ambit_rep_schema_free(ambit_rep_schema* wire);
/// The codecs last as long as the wire schema.
AMBIT_API ambit_status ambit_rep_schema_layout(const ambit_rep_schema* wire,
                                               ambit_rep_layout* layout);

AMBIT_API ambit_status ambit_rep_bunch_encode(const ambit_rep_schema* wire,
                                              const ambit_rep_bunch* bunch, ambit_bytes* body);
AMBIT_API ambit_status ambit_rep_bunch_decode(const ambit_rep_schema* wire, ambit_bytes body,
                                              ambit_rep_bunch* bunch);
/// Several bunches in one body. Only for a peer that expects this form; the gateway does not.
AMBIT_API ambit_status ambit_rep_coalesced_encode(const ambit_rep_schema* wire,
                                                  ambit_rep_bunches bunches, ambit_bytes* body);
AMBIT_API ambit_status ambit_rep_coalesced_decode(const ambit_rep_schema* wire, ambit_bytes body,
                                                  ambit_rep_bunches* bunches);

typedef struct ambit_rep_preamble {
    ambit_rep_header header;
    /// Zeros in a delta.
    uint8_t hash[16];
    uint32_t layout_version;
} ambit_rep_preamble;

/// What can be read of a bunch without its schema. The rest of it is not checked.
AMBIT_API ambit_status ambit_rep_peek(ambit_bytes body, ambit_rep_preamble* preamble);

typedef struct ambit_rep_values {
    const ambit_rep_value* data;
    size_t size;
} ambit_rep_values;

/// A record travels as a bytes value. `field` is a record, or a collection of them.
AMBIT_API ambit_status ambit_rep_record_encode(const ambit_schema* schema, ambit_field field,
                                               ambit_rep_values members, ambit_bytes* value);
AMBIT_API ambit_status ambit_rep_record_decode(const ambit_schema* schema, ambit_field field,
                                               ambit_bytes value, ambit_rep_values* members);

// ---- One bunch, written a field at a time, each with its codec and in any order. If a call that
// sets or adds fails, for a null pointer too, so does the bunch: every later call, and
// `ambit_rep_encoder_finish`, gives that first failure. ----

typedef struct ambit_rep_encoder ambit_rep_encoder;

/// `field_count` is the schema's, however many fields are added.
AMBIT_API ambit_status ambit_rep_encoder_new(uint32_t object_id, bool is_full, uint64_t result_id,
                                             uint64_t base_id, size_t field_count,
                                             ambit_rep_encoder** encoder);
AMBIT_API ambit_status ambit_rep_encoder_free(ambit_rep_encoder* encoder);
/// For a full bunch, which otherwise carries zeros.
AMBIT_API ambit_status ambit_rep_encoder_set_schema(ambit_rep_encoder* encoder,
                                                    const uint8_t hash[16],
                                                    uint32_t layout_version);
/// Any kind, such as a vector with a range for each axis. The next seven are short for this.
AMBIT_API ambit_status ambit_rep_encoder_add(ambit_rep_encoder* encoder, uint32_t field_id,
                                             const ambit_rep_codec* codec,
                                             const ambit_rep_value* value);
AMBIT_API ambit_status ambit_rep_encoder_add_bool(ambit_rep_encoder* encoder, uint32_t field_id,
                                                  bool value);
AMBIT_API ambit_status ambit_rep_encoder_add_int(ambit_rep_encoder* encoder, uint32_t field_id,
                                                 int64_t min, int64_t max, int64_t value);
AMBIT_API ambit_status ambit_rep_encoder_add_scalar(ambit_rep_encoder* encoder, uint32_t field_id,
                                                    float min, float max, uint32_t values_per_unit,
                                                    float value);
AMBIT_API ambit_status ambit_rep_encoder_add_bytes(ambit_rep_encoder* encoder, uint32_t field_id,
                                                   uint32_t max_len, ambit_bytes value);
/// `bounds` is as for `ambit_rep_vector3_codec`.
AMBIT_API ambit_status ambit_rep_encoder_add_vector3(ambit_rep_encoder* encoder, uint32_t field_id,
                                                     float bounds, const float value[3]);
AMBIT_API ambit_status ambit_rep_encoder_add_quat(ambit_rep_encoder* encoder, uint32_t field_id,
                                                  uint32_t bits, const float value[4]);
/// An encoder refuses a key of 0, as a server would. `ambit_rep_bunch_encode` writes one.
AMBIT_API ambit_status ambit_rep_encoder_add_collection(ambit_rep_encoder* encoder,
                                                        uint32_t field_id,
                                                        const ambit_rep_codec* item_codec,
                                                        uint32_t max_items, ambit_rep_ops ops);
/// It may be called again, and after more fields are added.
AMBIT_API ambit_status ambit_rep_encoder_finish(ambit_rep_encoder* encoder, ambit_bytes* body);

// ---- One bunch, read a field at a time. `i` counts among the fields that it holds, and `j` among
// a collection's operations. What it hands out lasts until it is freed. ----

typedef struct ambit_rep_decoded ambit_rep_decoded;

/// For every kind, collections included.
AMBIT_API ambit_status ambit_rep_decode(ambit_bytes body, const uint8_t hash[16],
                                        uint32_t layout_version, const ambit_rep_codec* codecs,
                                        size_t count, ambit_rep_decoded** decoded);
AMBIT_API ambit_status ambit_rep_decoded_free(ambit_rep_decoded* decoded);
AMBIT_API ambit_status ambit_rep_decoded_header(const ambit_rep_decoded* decoded,
                                                ambit_rep_header* header);
AMBIT_API ambit_status ambit_rep_decoded_field_count(const ambit_rep_decoded* decoded,
                                                     size_t* count);
/// The id, the kind and the whole value of any field. The rest give parts of that, and fail with
/// `AMBIT_WRONG_TYPE` for another kind.
AMBIT_API ambit_status ambit_rep_decoded_field_at(const ambit_rep_decoded* decoded, size_t i,
                                                  ambit_rep_field* field);
/// A quaternion, or a vector and then 0.
AMBIT_API ambit_status ambit_rep_decoded_field_floats(const ambit_rep_decoded* decoded, size_t i,
                                                      float floats[4]);
AMBIT_API ambit_status ambit_rep_decoded_field_bytes(const ambit_rep_decoded* decoded, size_t i,
                                                     ambit_bytes* bytes);
AMBIT_API ambit_status ambit_rep_decoded_collection_field_id(const ambit_rep_decoded* decoded,
                                                             size_t i, uint32_t* field_id);
AMBIT_API ambit_status ambit_rep_decoded_collection_count(const ambit_rep_decoded* decoded,
                                                          size_t i, size_t* count);
AMBIT_API ambit_status ambit_rep_decoded_collection_at(const ambit_rep_decoded* decoded, size_t i,
                                                       size_t j, ambit_rep_op* op);
AMBIT_API ambit_status ambit_rep_decoded_collection_op_bytes(const ambit_rep_decoded* decoded,
                                                             size_t i, size_t j,
                                                             ambit_bytes* bytes);

// ---- Envelopes ----

enum {
    AMBIT_KIND_AUTH = 5,
    AMBIT_KIND_AUTH_RESULT = 6,
    AMBIT_KIND_REP_DELTA = 13,
    AMBIT_KIND_REP_ACK = 14,
    AMBIT_KIND_REP_SCHEMA = 15,
    AMBIT_KIND_OWN_OBJECT = 0xa001
};

typedef struct ambit_rep_envelope {
    uint16_t kind;
    ambit_bytes body;  ///< Once decoded, a view of the input.
} ambit_rep_envelope;

AMBIT_API ambit_status ambit_rep_frame_encode(uint16_t kind, ambit_bytes body, ambit_bytes* frame);
/// Reads the first frame of a stream, and says how many bytes it took. If it is not all there yet,
/// that is 0, and the envelope is left alone. After a failure, close the stream.
AMBIT_API ambit_status ambit_rep_frame_decode(ambit_bytes stream, ambit_rep_envelope* envelope,
                                              size_t* taken);
AMBIT_API ambit_status ambit_rep_datagram_encode(uint16_t kind, ambit_bytes body,
                                                 ambit_bytes* datagram);
AMBIT_API ambit_status ambit_rep_datagram_decode(ambit_bytes datagram,
                                                 ambit_rep_envelope* envelope);

// ---- Acknowledgements and the schema table ----

/// The tokens of one object that were applied most recently. It starts as zeros.
typedef struct ambit_rep_window {
    uint64_t latest;
    uint32_t history;  ///< Bit `k` stands for the token `latest - 1 - k`.
} ambit_rep_window;

AMBIT_API ambit_status ambit_rep_window_record(ambit_rep_window* window, uint64_t token);
AMBIT_API ambit_status ambit_rep_window_contains(const ambit_rep_window* window, uint64_t token,
                                                 bool* contains);

typedef struct ambit_rep_ack {
    uint32_t object_id;
    ambit_rep_window window;
} ambit_rep_ack;

typedef struct ambit_rep_acks {
    const ambit_rep_ack* data;
    size_t size;
} ambit_rep_acks;

AMBIT_API ambit_status ambit_rep_acks_encode(ambit_rep_acks acks, ambit_bytes* body);
AMBIT_API ambit_status ambit_rep_acks_decode(ambit_bytes body, ambit_rep_acks* acks);

typedef struct ambit_rep_table_entry {
    uint32_t class_id;
    uint8_t hash[16];
    uint32_t layout_version;
} ambit_rep_table_entry;

typedef struct ambit_rep_table {
    const ambit_rep_table_entry* data;
    size_t size;
} ambit_rep_table;

/// Every class at its current layout.
AMBIT_API ambit_status ambit_rep_table_of(const ambit_schema* schema, ambit_rep_table* table);
AMBIT_API ambit_status ambit_rep_table_encode(ambit_rep_table table, ambit_bytes* body);
AMBIT_API ambit_status ambit_rep_table_decode(ambit_bytes body, ambit_rep_table* table);

// ---- The format's stock receiver. It keeps tokens, not values. ----

typedef struct ambit_rep_receiver ambit_rep_receiver;

typedef uint32_t ambit_rep_outcome;
enum { AMBIT_REP_APPLIED, AMBIT_REP_STALE, AMBIT_REP_NEEDS_FULL };

typedef struct ambit_rep_receipt {
    ambit_rep_outcome outcome;
    uint32_t object_id;
    /// These two are zeros unless it was applied.
    size_t schema_index;
    ambit_rep_bunch bunch;
} ambit_rep_receipt;

/// For 1 to 8,192 classes. A full bunch picks the first schema with its hash and version, and a
/// delta has its object's. The schemas may be freed afterwards.
AMBIT_API ambit_status ambit_rep_receiver_new(const ambit_rep_schema* const* wires, size_t count,
                                              ambit_rep_receiver** receiver);
AMBIT_API ambit_status ambit_rep_receiver_free(ambit_rep_receiver* receiver);
/// A body that does not decode is a failure, and so is an envelope that is no bunch's.
AMBIT_API ambit_status ambit_rep_receiver_apply(ambit_rep_receiver* receiver, ambit_bytes body,
                                                ambit_rep_receipt* receipt);
AMBIT_API ambit_status ambit_rep_receiver_apply_envelope(ambit_rep_receiver* receiver,
                                                         uint16_t kind, ambit_bytes body,
                                                         ambit_rep_receipt* receipt);
/// The last token applied to the object, or 0.
AMBIT_API ambit_status ambit_rep_receiver_baseline(const ambit_rep_receiver* receiver,
                                                   uint32_t object_id, uint64_t* token);
/// One for every object ever applied, by ascending id. `ambit_rep_acks_encode` takes 8,192 at most.
AMBIT_API ambit_status ambit_rep_receiver_acks(ambit_rep_receiver* receiver, ambit_rep_acks* acks);

/// The receiver's rule, for a binding that keeps each object's window itself and so needs no
/// handle. The window takes the token of a bunch that is applied.
AMBIT_API ambit_status ambit_rep_admit(const ambit_rep_header* header, ambit_rep_window* window,
                                       ambit_rep_outcome* outcome);

#endif
