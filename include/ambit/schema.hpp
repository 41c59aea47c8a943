// Classes and their fields. A schema is built once, never changes, and is cheap to copy and share.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ambit/result.hpp"
#include "ambit/types.hpp"

namespace ambit {

inline constexpr std::size_t classes_max = 1024;
inline constexpr std::size_t fields_max = 256;  ///< In one class.
inline constexpr std::size_t name_bytes_max = 64;
/// The codes of one class's bools and numbers together, so that they fit one datagram.
inline constexpr std::size_t number_bits_max = 4096;
/// The `max_length` of one class's strings and bytes together.
inline constexpr std::size_t text_bytes_max = std::size_t{4} << 20U;
/// The `max_length` of one string or bytes field.
inline constexpr std::uint32_t field_bytes_max = 1U << 20U;

/// As a `max_speed`: the owner may put the entity anywhere.
inline constexpr float unlimited_speed = std::numeric_limits<float>::infinity();

enum class FieldType : std::uint8_t {
    boolean,
    integer,
    unsigned_integer,
    enumeration,
    scalar,
    vector3,
    quaternion,
    bytes,
    string,
    angle,  ///< Radians. Any finite value is legal; clients read it wrapped into [0, 2π).
};

/// Who may write a field. The server always may.
enum class Authority : std::uint8_t { server_only, client_owned };

/// Who may own a class's entities. A player is always owned by its own client.
enum class Ownership : std::uint8_t {
    server,  ///< No client.
    manual,  ///< The client that server code names with `Server::set_net_owner`.
};

/// What any field may say besides its type.
struct FieldOptions {
    Authority authority = Authority::server_only;
    /// For the position alone, in units a second. A client-owned position must have one, since the
    /// position decides what a client sees.
    std::optional<float> max_speed{};
    /// Replaces the `codec_id` that goes into the schema hash, to match another implementation.
    std::optional<std::uint16_t> codec_id{};
    /// False hashes the field as having no bounds, to match another implementation.
    bool hash_bounds = true;
};

/// One field. A new entity holds false, empty text, no rotation, or the legal number nearest to 0.
struct FieldInfo {
    std::string name{};
    FieldType type = FieldType::boolean;
    FieldOptions options{};
    std::int64_t int_min = 0, int_max = 0;   ///< Int, uint and enum; both ends are legal.
    std::vector<std::string> enumerators{};  ///< Enum: names for 0, 1, ... `int_max`, or none.
    Vec3 min{}, max{};                       ///< Vector3; a scalar uses `x` alone.
    std::uint32_t values_per_unit = 0;       ///< Scalar and vector3.
    std::uint32_t bits = 0;                  ///< Quaternion: 9, 10 or 15. Angle: 2 to 24.
    std::uint32_t max_length = 0;            ///< String and bytes, in bytes.
};

struct ClassInfo {
    std::string name{};
    std::uint32_t layout_version = 1;
    std::vector<FieldInfo> fields{};
    /// The vector3 field that places the entity. Without one it is seen by its whole dimension.
    std::optional<std::uint16_t> position{};
    /// The angle or quaternion field that turns it.
    std::optional<std::uint16_t> rotation{};
    Ownership ownership = Ownership::server;
    /// How much sooner its entities are sent when a client's budget is short: 0.01 to 100.
    float priority = 1;
};

using Digest = std::array<std::uint8_t, 16>;

class Schema {
public:
    /// Fails with `bad_schema`, naming the class and field, if any declaration is not legal.
    static Result<Schema> create(std::vector<ClassInfo> classes);

    std::span<const ClassInfo> classes() const;

    /// These four need an id that this schema gave out.
    const ClassInfo& info(ClassId id) const { return classes()[id.index]; }
    const FieldInfo& info(FieldId id) const { return info(id.class_id).fields[id.index]; }
    /// The class's `blake3-128/citadel.schema.v1` hash.
    const Digest& schema_hash(ClassId id) const;
    /// Covers what that hash leaves out and both ends must still agree on: exact types, per-axis
    /// ranges, enumerators, and which fields are the position and rotation.
    const Digest& codec_digest(ClassId id) const;

    Result<ClassId> find_class(std::string_view name) const;
    Result<FieldId> find_field(std::string_view class_name, std::string_view name) const;

    /// A typed handle. Fails with `wrong_type` if the field's values are not of type `T`.
    template <class T>
    Result<Field<T>> field(std::string_view class_name, std::string_view name) const {
        const auto id = find_field_holding(class_name, name, Field<T>::wrap(T{}));
        if (!id) return id.error();
        return Field<T>{*id};
    }

private:
    struct Tables;
    explicit Schema(std::shared_ptr<const Tables> tables);
    Result<FieldId> find_field_holding(std::string_view class_name, std::string_view name,
                                       const Value& sample) const;

    std::shared_ptr<const Tables> tables_;
};

/// The type's spelling in `schema.toml`: "bool", "int", "uint", "enum", "scalar" and so on.
std::string_view name_of(FieldType type);

}  // namespace ambit
