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
/// A name is UTF-8, is not empty, and has no control characters.
inline constexpr std::size_t name_bytes_max = 64;
/// The codes of one class's bools, numbers, references (64 each) and record fields together, so
/// that they fit one datagram. A text member counts as its `max_length` and one byte more. A
/// collection's record has the same limit to itself.
inline constexpr std::size_t number_bits_max = 4096;
/// The `max_length` of one class's strings and bytes together, plus its collections when full: each
/// item counts as its longest encoding and 16 bytes more.
inline constexpr std::size_t text_bytes_max = std::size_t{4} << 20U;
/// The `max_length` of one string or bytes field, which is at least 1.
inline constexpr std::uint32_t field_bytes_max = 1U << 20U;

inline constexpr std::uint32_t items_max = 65'536;  ///< In one collection.
inline constexpr std::size_t members_max = 32;      ///< In one record.
/// The `max_length` of a string or bytes member of a record.
inline constexpr std::uint32_t member_bytes_max = 64;
/// The codes of an input's members together, so that a datagram can repeat several.
inline constexpr std::size_t input_bits_max = 256;
inline constexpr std::uint32_t cooldown_ms_max = 3'600'000;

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
    angle,       ///< Radians. Any finite value is legal; clients read it wrapped into [0, 2π).
    reference,   ///< Another entity, or null. It reads null on a client that lacks that entity.
    record,      ///< A few named values of the types above, which change and travel together.
    collection,  ///< Items of any type above, each with an id.
};

/// Which clients get a field. To the others it reads as it does in a new entity, and nothing that
/// they are sent depends on it. The numbers go into the schema hash.
enum class Condition : std::uint8_t {
    none = 0,
    owner_only = 1,
    skip_owner = 2,
    /// Sent with every keyframe, and never as a change. It has no effect on a client-owned field.
    initial_only = 3,
    /// Everyone but an owner for which the entity is autonomous; see `Server::set_autonomous`.
    simulated_only = 4,
    /// Only such an owner.
    autonomous_only = 5,
    /// Nobody, until `Server::set_visible` or `Server::set_visible_to` says so.
    custom = 6,
    never = 7,
};

/// Who may write a field. The server always may.
enum class Authority : std::uint8_t { server_only, client_owned };

/// Who may own a class's entities. A player is always owned by its own client.
enum class Ownership : std::uint8_t {
    server,   ///< No client.
    manual,   ///< The client that server code names with `Server::set_net_owner`.
    nearest,  ///< Its driver, or else a player nearby, unless server code says otherwise.
};

/// What kind of thing a class's entities are, for caps, queries and scripts.
enum class EntityType : std::uint8_t {
    player = 0,
    vehicle = 1,
    ped = 2,
    object = 3,
    /// Made with `Server::create_virtual_entity`. Its class has a position and `Ownership::server`,
    /// and no seats or client-owned fields.
    virtual_entity = 9,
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
    Condition condition = Condition::none;
    /// For a field bound to a plain member of a game's struct: the game promises to mark each
    /// change, so the member is not compared on every tick. See `Binding`.
    bool push_based = false;
    /// The least time between two changes by a client, up to an hour. Not for collections.
    std::uint32_t cooldown_ms = 0;
    /// The layout version that added the field: not above the class's, and not below that of the
    /// field before it.
    std::uint32_t since_version = 0;
    /// A `Step` may write it, so its owner runs it ahead of the server. It must be a bool, a number
    /// or a rotation that only the server writes and the owner gets, in a class with an input.
    bool predicted = false;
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
    /// Record: its members. Collection: exactly one, the item. Their options are not used.
    std::vector<FieldInfo> members{};
    std::uint32_t max_items = 0;  ///< Collection.
};

/// The bounds that a field's entry in the schema hash declares.
struct Bounds {
    enum class Kind : std::uint8_t { none, int_range, scalar_range, max_length, max_items };
    Kind kind = Kind::none;
    std::int64_t int_min = 0, int_max = 0;
    float min = 0, max = 0;
    std::uint32_t values_per_unit = 0;
    std::uint32_t limit = 0;  ///< Of the length or the items.
};

/// A field as the schema hash and the bunch format see it. There a string or a record is bytes,
/// and an angle or a reference (0 to 2^32 - 1) is a uint.
struct FieldEntry {
    std::uint16_t field_id = 0;
    /// Bool 1, Int 2, Uint 3, Scalar 4, Vector3 5, Quat 6, Bytes 7, Enum 8, Collection 9.
    std::uint16_t type_tag = 0;
    std::uint16_t codec_id = 0;
    Condition condition = Condition::none;
    Authority authority = Authority::server_only;
    Bounds bounds{};
    bool push_based = false;
};

/// What rays and ranges into the past meet. It moves and turns with its entity.
struct Hitbox {
    enum class Shape : std::uint8_t { sphere, capsule, box };
    Shape shape = Shape::sphere;
    /// Sphere and capsule.
    float radius = 0;
    /// Capsule: from end to end, along the entity's up axis. At least twice the radius.
    float height = 0;
    /// Box: the lengths of its sides.
    Vec3 size{};
    /// From the entity's position to the middle.
    Vec3 offset{};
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
    /// Admits clients whose layout is as old as this: the fields whose `since_version` is no later
    /// than their version. Without it a client must have exactly `layout_version`. The position
    /// must be in the oldest layout; the rotation may come later.
    std::optional<std::uint32_t> min_layout_version{};
    /// Without one, a class named "player" is a player and any other an object.
    std::optional<EntityType> type{};
    /// How many can sit in one of its entities, up to `seats_max`. Seats need a position.
    Seat seats = 0;
    /// With `Ownership::nearest`, which needs a position: while an entity has no owner, any client
    /// that streams it may write its position and rotation, if those are client-owned.
    bool ownerless_writes = true;
    /// What a player of this class sends for each tick: a record of bools, numbers and rotations.
    /// With no members there is no input.
    FieldInfo input{.name = "input", .type = FieldType::record};
    /// It needs a position.
    std::optional<Hitbox> hitbox{};

    bool has_input() const { return !input.members.empty(); }
    EntityType entity_type() const {
        return type.value_or(name == "player" ? EntityType::player : EntityType::object);
    }
    bool is_virtual() const { return type == EntityType::virtual_entity; }
    bool takes_ownerless_writes() const {
        return ownership == Ownership::nearest && ownerless_writes;
    }
};

using Digest = std::array<std::uint8_t, 16>;

/// One version of a class: its first `field_count` fields.
struct Layout {
    std::uint32_t version = 0;
    std::uint16_t field_count = 0;
    Digest schema_hash{}, codec_digest{};
};

class Schema {
public:
    /// Fails with `bad_schema`, naming the class and field, if any declaration is not legal.
    static Result<Schema> create(std::vector<ClassInfo> classes);

    /// Every declaration in a compact, versioned form, as generated code embeds it.
    std::vector<std::uint8_t> descriptor() const;
    /// Takes any bytes, and fails with `bad_schema` unless they describe a legal schema.
    static Result<Schema> from_descriptor(Bytes descriptor);

    std::span<const ClassInfo> classes() const;

    /// These need an id that this schema gave out.
    const ClassInfo& info(ClassId id) const { return classes()[id.index]; }
    const FieldInfo& info(FieldId id) const { return info(id.class_id).fields[id.index]; }
    /// The class's `blake3-128/citadel.schema.v1` hash.
    const Digest& schema_hash(ClassId id) const;
    /// Covers what that hash leaves out and both ends must still agree on: exact types, per-axis
    /// ranges, enumerators, members, items, which fields are the position and rotation, the
    /// entity type, whether the class takes ownerless writes, its input, and what is predicted.
    const Digest& codec_digest(ClassId id) const;

    /// The class's fields, by `field_id`.
    std::span<const FieldEntry> field_table(ClassId id) const;
    /// Nothing for a version that the class does not admit. An older one costs one short hash.
    std::optional<Layout> layout(ClassId id, std::uint32_t version) const;

    Result<ClassId> find_class(std::string_view name) const;
    Result<FieldId> find_field(std::string_view class_name, std::string_view name) const;

    /// A typed handle. Fails with `wrong_type` if the field's values are not of type `T`.
    template <class T>
    Result<Field<T>> field(std::string_view class_name, std::string_view name) const {
        const auto id = find_field_like(class_name, name, static_cast<Field<T>*>(nullptr));
        if (!id) return id.error();
        return Field<T>{*id};
    }

    /// A handle for a member of the class's input. It fails as `field` does.
    template <class T>
    Result<InputField<T>> input(std::string_view class_name, std::string_view name) const {
        const auto index = find_input(class_name, name, Field<T>::wrap(T{}));
        if (!index) return index.error();
        return InputField<T>{*index};
    }

private:
    struct Tables;
    explicit Schema(std::shared_ptr<const Tables> tables);

    /// What a handle's type says of its field: one sample value for each part.
    struct Shape {
        bool collection = false, record = false;
        Values samples;
    };
    Result<FieldId> find_field_holding(std::string_view class_name, std::string_view name,
                                       const Shape& shape) const;

    Result<std::uint16_t> find_input(std::string_view class_name, std::string_view name,
                                     const Value& sample) const;

    template <class T>
    Result<FieldId> find_field_like(std::string_view class_name, std::string_view name,
                                    Field<T>* /*handle*/, bool collection = false) const {
        const bool record = requires { std::tuple_size<T>::value; };
        return find_field_holding(class_name, name, {collection, record, Parts<T>::wrap(T{})});
    }
    template <class T>
    Result<FieldId> find_field_like(std::string_view class_name, std::string_view name,
                                    Field<Collection<T>>* /*handle*/) const {
        return find_field_like(class_name, name, static_cast<Field<T>*>(nullptr), true);
    }

    std::shared_ptr<const Tables> tables_;
};

/// The type's spelling in `schema.toml`: "bool", "int", "uint", "enum", "scalar" and so on.
std::string_view name_of(FieldType type);

}  // namespace ambit
