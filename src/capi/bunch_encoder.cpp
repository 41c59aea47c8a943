#include "bunch/codes.hpp"
#include "bunch/loose_draft.hpp"
#include "capi/bunch_values.hpp"

namespace ambit::capi {
namespace {

struct EncoderObject final : Object {
    static constexpr HandleType type{"ambit_rep_encoder"};
    explicit EncoderObject(bunch::LooseDraft empty) : draft(std::move(empty)) {}

    bunch::LooseDraft draft;
    bunch::Buffer body;
};

/// Fails the bunch for the bad argument that has just given this status.
ambit_status spoil(ambit_rep_encoder* encoder, ambit_status status) {
    Error error = last_failure(status);
    auto* self = find<EncoderObject>(encoder);
    if (self == nullptr) return AMBIT_BAD_ARGUMENT;
    return report(self->draft.fail(std::move(error)));
}

ambit_status add_field(ambit_rep_encoder* encoder, std::uint32_t field_id,
                       const bunch::WireCodec& codec, const ambit_rep_value& value) {
    auto* self = find<EncoderObject>(encoder);
    if (self == nullptr) return AMBIT_BAD_ARGUMENT;
    bunch::Change change;
    if (const auto status = take({field_id, value}, change)) return spoil(encoder, status);
    return report(self->draft.add(field_id, codec, std::move(change.value)));
}

ambit_status take_codec(const ambit_rep_codec* given, bunch::WireCodec& codec) {
    return given == nullptr ? fail_null("the codec") : take(*given, codec);
}

}  // namespace
}  // namespace ambit::capi

using namespace ambit;
using namespace ambit::capi;

ambit_status ambit_rep_encoder_new(uint32_t object_id, bool is_full, uint64_t result_id,
                                   uint64_t base_id, size_t field_count,
                                   ambit_rep_encoder** encoder) {
    if (encoder == nullptr) return fail_null("the output");
    auto draft = bunch::LooseDraft::create({object_id, is_full, result_id, base_id}, field_count);
    if (!draft) return fail(draft.error());
    return hand_out(std::make_unique<EncoderObject>(std::move(*draft)), encoder);
}

ambit_status ambit_rep_encoder_free(ambit_rep_encoder* encoder) {
    return destroy_handle(encoder, EncoderObject::type);
}

ambit_status ambit_rep_encoder_set_schema(ambit_rep_encoder* encoder, const uint8_t hash[16],
                                          uint32_t layout_version) {
    auto* self = find<EncoderObject>(encoder);
    if (self == nullptr) return AMBIT_BAD_ARGUMENT;
    if (hash == nullptr) return spoil(encoder, fail_null("the hash"));
    return report(self->draft.identify(digest_from(hash), layout_version));
}

ambit_status ambit_rep_encoder_add(ambit_rep_encoder* encoder, uint32_t field_id,
                                   const ambit_rep_codec* codec, const ambit_rep_value* value) {
    bunch::WireCodec taken;
    if (const ambit_status status = take_codec(codec, taken)) return spoil(encoder, status);
    if (value == nullptr) return spoil(encoder, fail_null("the value"));
    return add_field(encoder, field_id, taken, *value);
}

ambit_status ambit_rep_encoder_add_bool(ambit_rep_encoder* encoder, uint32_t field_id, bool value) {
    return add_field(encoder, field_id, bunch::WireCodec::boolean(),
                     {AMBIT_REP_BOOL, {.boolean = value}});
}

ambit_status ambit_rep_encoder_add_int(ambit_rep_encoder* encoder, uint32_t field_id, int64_t min,
                                       int64_t max, int64_t value) {
    return add_field(encoder, field_id, bunch::WireCodec::integer(min, max),
                     {AMBIT_REP_INT, {.integer = value}});
}

ambit_status ambit_rep_encoder_add_scalar(ambit_rep_encoder* encoder, uint32_t field_id, float min,
                                          float max, uint32_t values_per_unit, float value) {
    return add_field(encoder, field_id, bunch::WireCodec::scalar(min, max, values_per_unit),
                     {AMBIT_REP_SCALAR, {.scalar = value}});
}

ambit_status ambit_rep_encoder_add_bytes(ambit_rep_encoder* encoder, uint32_t field_id,
                                         uint32_t max_len, ambit_bytes value) {
    return add_field(encoder, field_id, bunch::WireCodec::bytes(max_len),
                     {AMBIT_REP_BYTES, {.bytes = value}});
}

ambit_status ambit_rep_encoder_add_vector3(ambit_rep_encoder* encoder, uint32_t field_id,
                                           float bounds, const float value[3]) {
    const auto codec = bunch::bounded_vector3(bounds);
    if (!codec) return spoil(encoder, fail(codec.error()));
    if (value == nullptr) return spoil(encoder, fail_null("the value"));
    return add_field(encoder, field_id, *codec,
                     {AMBIT_REP_VECTOR3, {.vec3 = {value[0], value[1], value[2]}}});
}

ambit_status ambit_rep_encoder_add_quat(ambit_rep_encoder* encoder, uint32_t field_id,
                                        uint32_t bits, const float value[4]) {
    if (value == nullptr) return spoil(encoder, fail_null("the value"));
    return add_field(encoder, field_id, bunch::WireCodec::quaternion(bits),
                     {AMBIT_REP_QUAT, {.quat = {value[0], value[1], value[2], value[3]}}});
}

ambit_status ambit_rep_encoder_add_collection(ambit_rep_encoder* encoder, uint32_t field_id,
                                              const ambit_rep_codec* item_codec, uint32_t max_items,
                                              ambit_rep_ops ops) {
    bunch::WireCodec item;
    if (const ambit_status status = take_codec(item_codec, item)) return spoil(encoder, status);
    return add_field(encoder, field_id, bunch::WireCodec::collection(item, max_items),
                     {AMBIT_REP_COLLECTION, {.ops = ops}});
}

ambit_status ambit_rep_encoder_finish(ambit_rep_encoder* encoder, ambit_bytes* body) {
    auto* self = find<EncoderObject>(encoder);
    if (self == nullptr) return AMBIT_BAD_ARGUMENT;
    if (body == nullptr) return fail_null("the output");
    bunch::Buffer written;
    if (const ambit_status status = report(self->draft.finish(written))) return status;
    self->body = std::move(written);
    *body = c_bytes(self->body);
    return AMBIT_OK;
}
