// Single codes, and the schema hash.
#include "bunch/codes.hpp"
#include "capi/bunch_values.hpp"

namespace ambit::capi {
namespace {

static_assert(AMBIT_BOUNDS_MAX_ITEMS == static_cast<int>(Bounds::Kind::max_items));

template <class T>
ambit_status give_result(const Result<T>& result, T* out) {
    if (out == nullptr) return fail_null("the output");
    if (!result) return fail(result.error());
    *out = *result;
    return AMBIT_OK;
}

}  // namespace
}  // namespace ambit::capi

using namespace ambit;
using namespace ambit::capi;

ambit_status ambit_rep_vector3_codec(float bounds, ambit_rep_codec* codec) {
    if (codec == nullptr) return fail_null("the output");
    const auto made = bunch::bounded_vector3(bounds);
    if (!made) return fail(made.error());
    *codec = c_codec(*made);
    return AMBIT_OK;
}

ambit_status ambit_quantize_scalar(float min, float max, uint32_t values_per_unit, float value,
                                   uint64_t* code) {
    return give_result(quantize(bunch::WireCodec::scalar(min, max, values_per_unit), value), code);
}

ambit_status ambit_dequantize_scalar(float min, float max, uint32_t values_per_unit, uint64_t code,
                                     float* value) {
    return give_result(dequantize(bunch::WireCodec::scalar(min, max, values_per_unit), code),
                       value);
}

ambit_status ambit_quat_encode_components(const float quat[4], uint32_t bits, uint8_t* index,
                                          uint64_t codes[3]) {
    if (quat == nullptr) return fail_null("the quaternion");
    if (index == nullptr || codes == nullptr) return fail_null("the output");
    const auto made = bunch::encode_components({quat[0], quat[1], quat[2], quat[3]}, bits);
    if (!made) return fail(made.error());
    *index = static_cast<std::uint8_t>(made->front());
    std::copy(made->begin() + 1, made->end(), codes);
    return AMBIT_OK;
}

ambit_status ambit_quat_decode_components(uint8_t index, const uint64_t codes[3], uint32_t bits,
                                          float quat[4]) {
    if (codes == nullptr) return fail_null("the list of codes");
    if (quat == nullptr) return fail_null("the output");
    const auto made = bunch::decode_components({index, codes[0], codes[1], codes[2]}, bits);
    if (!made) return fail(made.error());
    std::ranges::copy(std::array{made->x, made->y, made->z, made->w}, quat);
    return AMBIT_OK;
}

ambit_status ambit_bounds_shape(ambit_text name, const ambit_bounds* bounds, uint64_t* shape) {
    if (bounds == nullptr) return fail_null("the ambit_bounds");
    if (shape == nullptr) return fail_null("the output");
    if (bounds->kind > AMBIT_BOUNDS_MAX_ITEMS) {
        return fail_enumerator(bounds->kind, "ambit_bounds_kind");
    }
    std::string_view text;
    if (const ambit_status status = from_c(name, text)) return status;
    const schema::BaseShape base = schema::base_shape(
        {static_cast<Bounds::Kind>(bounds->kind), bounds->int_min, bounds->int_max, bounds->min,
         bounds->max, bounds->values_per_unit, bounds->limit});
    *shape = schema::bounds_shape(base, text);
    return AMBIT_OK;
}

ambit_status ambit_schema_hash(uint32_t layout_version, const ambit_schema_field* fields,
                               size_t count, uint8_t hash[16]) {
    if (hash == nullptr) return fail_null("the output");
    if (const auto status = check_list(fields, count, bunch::wire_fields_max)) return status;
    std::vector<schema::FieldTuple> tuples(count);
    std::ranges::transform(
        std::span(fields, count), tuples.begin(), [](const ambit_schema_field& field) {
            return schema::FieldTuple{field.field_id,
                                      static_cast<schema::TypeTag>(field.type_tag),
                                      field.codec_id,
                                      static_cast<Condition>(field.cond),
                                      static_cast<Authority>(field.authority),
                                      field.bounds_shape};
        });
    const auto digest = bunch::hash_tuples(layout_version, tuples);
    if (!digest) return fail(digest.error());
    std::ranges::copy(*digest, hash);
    return AMBIT_OK;
}
