// The format's arithmetic one step at a time, for parameters that nothing has checked yet.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "ambit/bunch_schema.hpp"
#include "schema/layout_hash.hpp"

namespace ambit::bunch {

/// ±`bounds` on each axis at the world's precision, or the world's own bounds for 0.
Result<WireCodec> bounded_vector3(float bounds);

/// `scalar` is a scalar's codec.
Result<std::uint64_t> quantize(const WireCodec& scalar, float value);
Result<float> dequantize(const WireCodec& scalar, std::uint64_t code);

/// The index of the largest component, then the codes of the other three.
using Components = std::array<std::uint64_t, 4>;

Result<Components> encode_components(Quat rotation, std::uint32_t bits);
/// Each number is first cut to its width on the wire.
Result<Quat> decode_components(const Components& components, std::uint32_t bits);

/// Fails unless the field ids strictly increase.
Result<Digest> hash_tuples(std::uint32_t layout_version,
                           std::span<const schema::FieldTuple> fields);

}  // namespace ambit::bunch
