// What two ends must agree on to exchange the bunches of one class: a hash, a layout version and a
// codec for each field.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "ambit/schema.hpp"

namespace ambit::bunch {

inline constexpr std::size_t wire_fields_max = 65'536;

/// The kinds of value. The numbers are those of the alternatives of `Payload`.
enum class Kind : std::uint8_t { boolean, integer, scalar, bytes, vector3, quaternion, collection };

/// How one field is coded. Only the parameters of its kind, or of its item's kind, are used.
struct WireCodec {
    Kind kind = Kind::boolean;
    std::int64_t int_min = 0, int_max = 0;
    Vec3 min{}, max{};  ///< A scalar uses `x` alone.
    std::uint32_t values_per_unit = 0;
    std::uint32_t bits = 0;        ///< Of each component of a quaternion: 9, 10 or 15.
    std::uint32_t max_length = 0;  ///< Anything above `value_bytes_max` counts as that.
    Kind item_kind = Kind::boolean;
    std::uint32_t max_items = 0;  ///< In each list; anything above `entries_max` counts as that.

    static WireCodec boolean() { return {}; }
    static WireCodec integer(std::int64_t min, std::int64_t max) {
        return {.kind = Kind::integer, .int_min = min, .int_max = max};
    }
    static WireCodec scalar(float min, float max, std::uint32_t values_per_unit) {
        return {
            .kind = Kind::scalar, .min = {min}, .max = {max}, .values_per_unit = values_per_unit};
    }
    static WireCodec vector3(Vec3 min, Vec3 max, std::uint32_t values_per_unit) {
        return {.kind = Kind::vector3, .min = min, .max = max, .values_per_unit = values_per_unit};
    }
    /// The format's default world bounds, in centimetres: 66 bits.
    static WireCodec world_vector3() {
        return vector3({-262'144, -262'144, -32'768}, {262'144, 262'144, 32'768}, 8);
    }
    static WireCodec quaternion(std::uint32_t bits) {
        return {.kind = Kind::quaternion, .bits = bits};
    }
    static WireCodec bytes(std::uint32_t max_length) {
        return {.kind = Kind::bytes, .max_length = max_length};
    }
    static WireCodec collection(WireCodec item, std::uint32_t max_items) {
        item.item_kind = item.kind;
        item.kind = Kind::collection;
        item.max_items = max_items;
        return item;
    }
    /// How a field, a member or an item of a `Schema` travels. Strings and records are bytes. An
    /// angle is its code, 2^bits to the turn, and a reference is an object id or 0: both integers.
    static WireCodec of(const FieldInfo& info);
};

struct FieldCoder;

/// It never changes, and is cheap to copy and share.
class WireSchema {
public:
    /// Fails with `bad_schema`, naming the field, if any codec is not legal. The hash is taken on
    /// trust.
    static Result<WireSchema> create(const Digest& hash, std::uint32_t layout_version,
                                     std::vector<WireCodec> codecs);
    /// A class as it travels in bunches, at its current layout or an older one. Fails with
    /// `unknown_class`, or with `update_needed` for a version that the class does not admit.
    static Result<WireSchema> of(const Schema& schema, ClassId class_id,
                                 std::optional<std::uint32_t> layout_version = {});

    const Digest& hash() const;
    std::uint32_t layout_version() const;
    /// By `field_id`.
    std::span<const WireCodec> codecs() const;
    /// For the library's own use.
    std::span<const FieldCoder> coders() const;

private:
    struct Tables;
    explicit WireSchema(std::shared_ptr<const Tables> tables);
    std::shared_ptr<const Tables> tables_;
};

}  // namespace ambit::bunch
