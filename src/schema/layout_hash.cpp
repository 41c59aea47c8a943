#include "schema/layout_hash.hpp"

#include "schema/preimage.hpp"

namespace ambit::schema {
namespace {

enum class BoundsKind : std::uint8_t { int_range = 1, scalar_range, max_length, max_cardinality };

BaseShape shape_of(BoundsKind kind, const Preimage& parameters) {
    return static_cast<std::uint64_t>(kind) << 56U | (parameters.fnv1a() & 0x00ffffffffffffffU);
}

}  // namespace

BaseShape int_range_shape(std::int64_t min, std::int64_t max) {
    return shape_of(BoundsKind::int_range, Preimage().add(min).add(max));
}

BaseShape scalar_range_shape(float min, float max, std::uint32_t values_per_unit) {
    return shape_of(BoundsKind::scalar_range, Preimage().add(min).add(max).add(values_per_unit));
}

BaseShape max_length_shape(std::uint32_t max_length) {
    return shape_of(BoundsKind::max_length, Preimage().add(max_length));
}

BaseShape max_cardinality_shape(std::uint32_t max_items) {
    return shape_of(BoundsKind::max_cardinality, Preimage().add(max_items));
}

BaseShape base_shape(const Bounds& bounds) {
    switch (bounds.kind) {
        case Bounds::Kind::none: break;
        case Bounds::Kind::int_range: return int_range_shape(bounds.int_min, bounds.int_max);
        case Bounds::Kind::scalar_range:
            return scalar_range_shape(bounds.min, bounds.max, bounds.values_per_unit);
        case Bounds::Kind::max_length: return max_length_shape(bounds.limit);
        case Bounds::Kind::max_items: return max_cardinality_shape(bounds.limit);
    }
    return no_bounds;
}

std::uint64_t name_key(std::string_view name) { return Preimage().add(name).fnv1a(); }

std::uint64_t bounds_shape(BaseShape base, std::string_view name) {
    return Preimage().add(base).add(name_key(name)).fnv1a();
}

Digest layout_hash(std::uint32_t layout_version, std::span<const FieldTuple> fields) {
    Preimage preimage;
    preimage.add("citadel.schema.v1");
    preimage.add(layout_version).add(static_cast<std::uint32_t>(fields.size()));
    for (const FieldTuple& field : fields) {
        preimage.add(field.field_id)
            .add(static_cast<std::uint16_t>(field.type_tag))
            .add(field.codec_id)
            .add(static_cast<std::uint8_t>(field.condition))
            .add(static_cast<std::uint8_t>(field.authority))
            .add(field.bounds_shape);
    }
    return preimage.blake3_128();
}

}  // namespace ambit::schema
