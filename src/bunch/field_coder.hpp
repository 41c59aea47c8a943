// Checks, writes and reads single values.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <variant>

#include "ambit/bunch.hpp"
#include "bunch/body.hpp"
#include "wire/value_codecs.hpp"

namespace ambit::bunch {

/// Why the codec is not legal; empty if it is.
std::string_view flaw_of(const WireCodec& codec);
/// As "field 3: " and the flaw.
Error field_error(std::size_t field, std::string_view flaw, Errc code = Errc::bad_schema);
/// Whether a wire schema may have this many fields.
Status check_field_count(std::size_t count);

/// A legal codec, made ready for use. The overloads are for its values, or its items.
struct FieldCoder {
    explicit FieldCoder(const WireCodec& codec);

    static Fault check(bool /*value*/) { return Fault::none; }
    static Fault check(std::int64_t /*value*/) { return Fault::none; }
    static Fault check(float value);
    static Fault check(Vec3 value);
    static Fault check(Quat /*value*/) { return Fault::none; }
    Fault check(const Buffer& value) const;
    Fault check_item(const Item& item) const;

    /// The value must have passed `check`.
    static void write(bool value, BodyWriter& out) { out.put_bit(value); }
    void write(std::int64_t value, BodyWriter& out) const;
    void write(float value, BodyWriter& out) const;
    void write(Vec3 value, BodyWriter& out) const;
    void write(Quat value, BodyWriter& out) const;
    static void write(const Buffer& value, BodyWriter& out) { out.put_counted_bytes(value); }
    void write_item(const Item& item, BodyWriter& out) const;

    /// `out` is an `Item` or a `Payload`.
    template <class Variant>
    void read(BodyReader& in, Variant& out) const {
        switch (value_kind) {
            case Kind::boolean: out = in.get_bit(); break;
            case Kind::integer: out = read_integer(in); break;
            case Kind::scalar: out = read_axis(0, in); break;
            case Kind::vector3:
                out = Vec3{read_axis(0, in), read_axis(1, in), read_axis(2, in)};
                break;
            case Kind::quaternion: out = read_quaternion(in); break;
            case Kind::bytes: in.get_counted_bytes(length_cap, holding<Buffer>(out)); break;
            case Kind::collection: break;
        }
    }

    /// Keeps the alternative that is there if it can, and so its memory.
    template <class T, class Variant>
    static T& holding(Variant& variant) {
        T* held = std::get_if<T>(&variant);
        return held != nullptr ? *held : variant.template emplace<T>();
    }

    std::int64_t read_integer(BodyReader& in) const;
    float read_axis(std::size_t axis, BodyReader& in) const;
    Quat read_quaternion(BodyReader& in) const;

    Kind kind;
    Kind value_kind;  ///< A collection's item's, or else the same.
    std::int64_t int_min, int_max;
    std::array<wire::ScalarCodec, 3> axes;
    std::uint32_t quaternion_bits, length_cap, list_cap;
};

/// Whether `encode` would take this as the value of the field.
Fault check_payload(const FieldCoder& coder, const Payload& value);
Verdict check_change(const WireSchema& schema, std::uint32_t field, const Payload& value);

}  // namespace ambit::bunch
