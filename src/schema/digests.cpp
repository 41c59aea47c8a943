#include "schema/digests.hpp"

#include <vector>

#include "schema/layout_hash.hpp"
#include "schema/preimage.hpp"

namespace ambit::schema {
namespace {

/// A field in the vocabulary of the hash, which has no strings, angles or per-axis ranges.
struct HashedCodec {
    TypeTag tag = TypeTag::boolean;
    std::uint16_t codec_id = 0;
    BaseShape shape = no_bounds;
};

bool same_on_every_axis(Vec3 v) { return v.x == v.y && v.x == v.z; }

std::uint16_t quaternion_codec_id(std::uint32_t bits) {
    if (bits == 9) return 4;
    return bits == 10 ? 5 : 6;
}

HashedCodec hashed_codec(const FieldInfo& field) {
    // Ints and bytes have no codec id of their own, and by custom borrow the scalar's.
    constexpr std::uint16_t bool_id = 1, scalar_id = 2, vector3_id = 3;
    const BaseShape ints = int_range_shape(field.int_min, field.int_max);
    const BaseShape reals = scalar_range_shape(field.min.x, field.max.x, field.values_per_unit);
    switch (field.type) {
        case FieldType::boolean: break;
        case FieldType::integer: return {TypeTag::integer, scalar_id, ints};
        case FieldType::unsigned_integer: return {TypeTag::unsigned_integer, scalar_id, ints};
        case FieldType::enumeration: return {TypeTag::enumeration, scalar_id, ints};
        case FieldType::scalar: return {TypeTag::scalar, scalar_id, reals};
        case FieldType::vector3: {
            const bool one_range = same_on_every_axis(field.min) && same_on_every_axis(field.max);
            return {TypeTag::vector3, vector3_id, one_range ? reals : no_bounds};
        }
        case FieldType::quaternion:
            return {TypeTag::quaternion, quaternion_codec_id(field.bits), no_bounds};
        case FieldType::bytes:
        case FieldType::string:
            return {TypeTag::bytes, scalar_id, max_length_shape(field.max_length)};
        case FieldType::angle:
            return {TypeTag::unsigned_integer, scalar_id,
                    int_range_shape(0, (1U << field.bits) - 1)};
    }
    return {TypeTag::boolean, bool_id, no_bounds};
}

/// Only the parameters that the type uses, so that leftovers in the others cannot part two ends.
void add_codec(Preimage& preimage, const FieldInfo& field) {
    preimage.add(static_cast<std::uint8_t>(field.type));
    switch (field.type) {
        case FieldType::boolean: break;
        case FieldType::integer:
        case FieldType::unsigned_integer:
        case FieldType::enumeration:
            preimage.add(field.int_min).add(field.int_max);
            preimage.add(static_cast<std::uint32_t>(field.enumerators.size()));
            for (const std::string& name : field.enumerators)
                preimage.add(static_cast<std::uint8_t>(name.size())).add(name);
            break;
        case FieldType::vector3:
            preimage.add(field.min.y).add(field.max.y).add(field.min.z).add(field.max.z);
            [[fallthrough]];
        case FieldType::scalar:
            preimage.add(field.min.x).add(field.max.x).add(field.values_per_unit);
            break;
        case FieldType::quaternion:
        case FieldType::angle: preimage.add(field.bits); break;
        case FieldType::bytes:
        case FieldType::string: preimage.add(field.max_length); break;
    }
}

}  // namespace

Digest schema_hash_of(const ClassInfo& info) {
    std::vector<FieldTuple> tuples;
    tuples.reserve(info.fields.size());
    for (const FieldInfo& field : info.fields) {
        const HashedCodec codec = hashed_codec(field);
        const BaseShape shape = field.options.hash_bounds ? codec.shape : no_bounds;
        tuples.push_back({.field_id = static_cast<std::uint16_t>(tuples.size()),
                          .type_tag = codec.tag,
                          .codec_id = field.options.codec_id.value_or(codec.codec_id),
                          .condition = Condition::none,
                          .authority = field.options.authority,
                          .bounds_shape = bounds_shape(shape, field.name)});
    }
    return layout_hash(info.layout_version, tuples);
}

Digest codec_digest_of(const ClassInfo& info) {
    constexpr std::uint16_t no_field = 0xffff;
    Preimage preimage;
    preimage.add("ambit.codecs.v1");
    preimage.add(info.position.value_or(no_field)).add(info.rotation.value_or(no_field));
    for (const FieldInfo& field : info.fields) add_codec(preimage, field);
    return preimage.blake3_128();
}

}  // namespace ambit::schema
