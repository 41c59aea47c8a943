#include <string>

#include "capi/bunch_values.hpp"

namespace ambit::capi {
namespace {

struct DecodedObject final : Object {
    static constexpr HandleType type{"ambit_rep_decoded"};

    bunch::Bunch whole;
    BunchViews views;
    ambit_rep_bunch shown{};
};

template <class Out>
ambit_status give_part(const Out& part, Out* out) {
    if (out == nullptr) return fail_null("the output");
    *out = part;
    return AMBIT_OK;
}

template <class T>
ambit_status give_element(const T* list, std::size_t size, std::size_t index, T* out) {
    if (index < size) return give_part(list[index], out);
    return fail(Errc::out_of_range,
                "the index " + std::to_string(index) + " is not below " + std::to_string(size));
}

ambit_status expect_kind(const ambit_rep_value& value, ambit_rep_kind kind) {
    return value.kind == kind ? AMBIT_OK : report(bunch::Fault::wrong_kind);
}

ambit_status field_of_kind(const ambit_rep_decoded* decoded, std::size_t i, ambit_rep_kind kind,
                           ambit_rep_field& field) {
    const ambit_status status = ambit_rep_decoded_field_at(decoded, i, &field);
    return status == AMBIT_OK ? expect_kind(field.value, kind) : status;
}

}  // namespace
}  // namespace ambit::capi

using namespace ambit;
using namespace ambit::capi;

ambit_status ambit_rep_decode(ambit_bytes body, const uint8_t hash[16], uint32_t layout_version,
                              const ambit_rep_codec* codecs, size_t count,
                              ambit_rep_decoded** decoded) {
    if (hash == nullptr) return fail_null("the hash");
    if (decoded == nullptr) return fail_null("the output");
    Bytes bytes;
    if (const ambit_status status = from_c(body, bytes)) return status;
    ambit_rep_layout layout{{}, layout_version, codecs, count};
    std::ranges::copy(digest_from(hash), layout.hash);
    std::optional<bunch::WireSchema> schema;
    if (const ambit_status status = take(layout, schema); !schema) return status;
    auto made = std::make_unique<DecodedObject>();
    if (const ambit_status status = report(decode(*schema, bytes, made->whole))) return status;
    made->shown = made->views.show_one(made->whole);
    return hand_out(std::move(made), decoded);
}

ambit_status ambit_rep_decoded_free(ambit_rep_decoded* decoded) {
    return destroy_handle(decoded, DecodedObject::type);
}

ambit_status ambit_rep_decoded_header(const ambit_rep_decoded* decoded, ambit_rep_header* header) {
    const auto* self = find<DecodedObject>(decoded);
    if (self == nullptr) return AMBIT_BAD_ARGUMENT;
    return give_part(self->shown.header, header);
}

ambit_status ambit_rep_decoded_field_count(const ambit_rep_decoded* decoded, size_t* count) {
    const auto* self = find<DecodedObject>(decoded);
    if (self == nullptr) return AMBIT_BAD_ARGUMENT;
    return give_part(self->shown.field_count, count);
}

ambit_status ambit_rep_decoded_field_at(const ambit_rep_decoded* decoded, size_t i,
                                        ambit_rep_field* field) {
    const auto* self = find<DecodedObject>(decoded);
    if (self == nullptr) return AMBIT_BAD_ARGUMENT;
    return give_element(self->shown.fields, self->shown.field_count, i, field);
}

ambit_status ambit_rep_decoded_field_floats(const ambit_rep_decoded* decoded, size_t i,
                                            float floats[4]) {
    ambit_rep_field field{};
    if (const ambit_status status = ambit_rep_decoded_field_at(decoded, i, &field)) return status;
    if (floats == nullptr) return fail_null("the output");
    const auto& as = field.value.as;
    if (field.value.kind == AMBIT_REP_VECTOR3) {
        std::ranges::copy(std::array{as.vec3.x, as.vec3.y, as.vec3.z, 0.0F}, floats);
        return AMBIT_OK;
    }
    if (const ambit_status status = expect_kind(field.value, AMBIT_REP_QUAT)) return status;
    std::ranges::copy(std::array{as.quat.x, as.quat.y, as.quat.z, as.quat.w}, floats);
    return AMBIT_OK;
}

ambit_status ambit_rep_decoded_field_bytes(const ambit_rep_decoded* decoded, size_t i,
                                           ambit_bytes* bytes) {
    ambit_rep_field field{};
    if (const auto status = field_of_kind(decoded, i, AMBIT_REP_BYTES, field)) return status;
    return give_part(field.value.as.bytes, bytes);
}

ambit_status ambit_rep_decoded_collection_field_id(const ambit_rep_decoded* decoded, size_t i,
                                                   uint32_t* field_id) {
    ambit_rep_field field{};
    if (const auto status = field_of_kind(decoded, i, AMBIT_REP_COLLECTION, field)) return status;
    return give_part(field.field_id, field_id);
}

ambit_status ambit_rep_decoded_collection_count(const ambit_rep_decoded* decoded, size_t i,
                                                size_t* count) {
    ambit_rep_field field{};
    if (const auto status = field_of_kind(decoded, i, AMBIT_REP_COLLECTION, field)) return status;
    return give_part(field.value.as.ops.size, count);
}

ambit_status ambit_rep_decoded_collection_at(const ambit_rep_decoded* decoded, size_t i, size_t j,
                                             ambit_rep_op* op) {
    ambit_rep_field field{};
    if (const auto status = field_of_kind(decoded, i, AMBIT_REP_COLLECTION, field)) return status;
    return give_element(field.value.as.ops.data, field.value.as.ops.size, j, op);
}

ambit_status ambit_rep_decoded_collection_op_bytes(const ambit_rep_decoded* decoded, size_t i,
                                                   size_t j, ambit_bytes* bytes) {
    ambit_rep_op op{};
    if (const auto status = ambit_rep_decoded_collection_at(decoded, i, j, &op)) return status;
    if (const ambit_status status = expect_kind(op.value, AMBIT_REP_BYTES)) return status;
    return give_part(op.value.as.bytes, bytes);
}
