#include "bunch/codes.hpp"

#include <string>

#include "bunch/field_coder.hpp"

namespace ambit::bunch {
namespace {

Result<FieldCoder> coder_of(const WireCodec& codec) {
    const std::string_view flaw = flaw_of(codec);
    if (!flaw.empty()) return Error{Errc::bad_schema, std::string(flaw)};
    return FieldCoder(codec);
}

}  // namespace

Result<WireCodec> bounded_vector3(float bounds) {
    WireCodec codec = WireCodec::world_vector3();
    if (bounds == 0) return codec;
    codec.min = {-bounds, -bounds, -bounds};
    codec.max = {bounds, bounds, bounds};
    if (const auto coder = coder_of(codec); !coder) return coder.error();
    return codec;
}

Result<std::uint64_t> quantize(const WireCodec& scalar, float value) {
    const auto coder = coder_of(scalar);
    if (!coder) return coder.error();
    if (const Verdict verdict = FieldCoder::check(value); !verdict) return verdict.error();
    const wire::ScalarCodec& axis = coder->axes[0];
    return axis.encode(axis.clamp(value));
}

Result<float> dequantize(const WireCodec& scalar, std::uint64_t code) {
    const auto coder = coder_of(scalar);
    if (!coder) return coder.error();
    const wire::ScalarCodec& axis = coder->axes[0];
    if (code > axis.steps()) return Verdict(Fault::code_range).error();
    return axis.decode(code);
}

Result<Components> encode_components(Quat rotation, std::uint32_t bits) {
    if (const auto coder = coder_of(WireCodec::quaternion(bits)); !coder) return coder.error();
    const wire::QuatCodes codes = wire::encode_quat(rotation, bits);
    return Components{codes[0], codes[1], codes[2], codes[3]};
}

Result<Quat> decode_components(const Components& components, std::uint32_t bits) {
    if (const auto coder = coder_of(WireCodec::quaternion(bits)); !coder) return coder.error();
    wire::QuatCodes codes{};
    for (std::size_t i = 0; i < codes.size(); ++i) {
        codes[i] = static_cast<std::uint32_t>(components[i] & low_bits(i == 0 ? 2 : bits));
    }
    return wire::decode_quat(codes, bits);
}

Result<Digest> hash_tuples(std::uint32_t layout_version,
                           std::span<const schema::FieldTuple> fields) {
    for (std::size_t i = 1; i < fields.size(); ++i) {
        if (fields[i].field_id > fields[i - 1].field_id) continue;
        return field_error(fields[i].field_id, "field ids must strictly increase");
    }
    return schema::layout_hash(layout_version, fields);
}

}  // namespace ambit::bunch
