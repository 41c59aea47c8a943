// A schema as bytes. One description of the format both writes and reads it:
//
//   descriptor  "AMBS", format version, list of classes
//   class       name, layout version, list of fields, position?, rotation?, ownership, priority,
//               minimum layout version?, entity type?, seats, ownerless writes, input, hitbox?
//   field       name, codec, options
//   codec       type, then only the parameters that the type uses
//
// Whole numbers are LEB128, signed ones zigzagged first; floats are 4 bytes, little-endian. Lists
// and names start with their length, and what is marked ? with whether it is there.
#include <bit>
#include <concepts>
#include <limits>
#include <string>
#include <utility>

#include "ambit/schema.hpp"
#include "wire/bits.hpp"
#include "wire/text.hpp"

namespace ambit {
namespace {

constexpr std::string_view magic = "AMBS";
constexpr std::uint32_t format_version = 3;
/// A collection, its record, and that record's member. It bounds the recursion.
constexpr unsigned depth_max = 3;

class Writer {
public:
    void byte(std::uint8_t& value) { bytes_.push_back(value); }
    void number(std::uint64_t& value, std::uint64_t /*largest*/) {
        std::uint64_t rest = value;
        for (; rest >= 0x80; rest >>= 7U) bytes_.push_back(static_cast<std::uint8_t>(rest | 0x80U));
        bytes_.push_back(static_cast<std::uint8_t>(rest));
    }
    static bool ok() { return true; }

    std::vector<std::uint8_t> take() { return std::move(bytes_); }

private:
    std::vector<std::uint8_t> bytes_{magic.begin(), magic.end()};
};

/// After a failure every read gives 0.
class Reader {
public:
    explicit Reader(Bytes bytes) : bits_(bytes) {}

    void byte(std::uint8_t& value) { value = static_cast<std::uint8_t>(bits_.get(8)); }
    void number(std::uint64_t& value, std::uint64_t largest) {
        value = 0;
        for (unsigned shift = 0;; shift += 7) {
            const std::uint64_t group = bits_.get(8);
            const bool overflows = shift == 63 && group > 1;
            value |= (group & 0x7fU) << shift;
            if (overflows || value > largest) {
                value = bits_.fail();
                return;
            }
            if (group < 0x80) return;
        }
    }
    bool ok() const { return bits_.ok(); }

    bool finished() const { return bits_.finished(); }

private:
    wire::BitReader bits_;
};

template <class Stream, std::unsigned_integral T>
void transfer(Stream& stream, T& value) {
    std::uint64_t wide = value;
    stream.number(wide, std::numeric_limits<T>::max());
    value = static_cast<T>(wide);
}

template <class Stream, class Enum>
    requires std::is_enum_v<Enum>
void transfer(Stream& stream, Enum& value) {
    auto number = static_cast<std::uint8_t>(value);
    stream.byte(number);
    value = static_cast<Enum>(number);
}

template <class Stream>
void transfer(Stream& stream, std::int64_t& value) {
    std::uint64_t code = wire::zigzag(value);
    transfer(stream, code);
    value = wire::unzigzag(code);
}

template <class Stream>
void transfer(Stream& stream, float& value) {
    auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof value>>(value);
    for (std::uint8_t& byte : bytes) stream.byte(byte);
    value = std::bit_cast<float>(bytes);
}

template <class Stream>
void transfer(Stream& stream, Hitbox& hitbox) {
    transfer(stream, hitbox.shape);
    for (float* number : {&hitbox.radius, &hitbox.height, &hitbox.size.x, &hitbox.size.y,
                          &hitbox.size.z, &hitbox.offset.x, &hitbox.offset.y, &hitbox.offset.z})
        transfer(stream, *number);
}

template <class Stream, class T>
void transfer(Stream& stream, std::optional<T>& value) {
    bool present = value.has_value();
    transfer(stream, present);
    if (!present) return;
    if (!value) value = T{};
    transfer(stream, *value);
}

/// A list grows only as its elements are read, so a false length allocates nothing.
template <class Stream, class List, class Each>
void transfer_list(Stream& stream, List& list, std::uint64_t size_max, const Each& each) {
    std::uint64_t size = list.size();
    stream.number(size, size_max);
    for (std::size_t index = 0; index < size && stream.ok(); ++index) {
        if (index == list.size()) list.push_back({});
        each(list[index]);
    }
}

template <class Stream>
void transfer(Stream& stream, std::string& name) {
    transfer_list(stream, name, name_bytes_max, [&](char& letter) {
        auto byte = static_cast<std::uint8_t>(letter);
        stream.byte(byte);
        letter = static_cast<char>(byte);
    });
}

template <class Stream, class... Parts>
void transfer_all(Stream& stream, Parts&... parts) {
    (transfer(stream, parts), ...);
}

template <class Stream>
void transfer_codec(Stream& stream, FieldInfo& codec, unsigned depth) {
    const std::size_t room = depth < depth_max ? members_max : 0;
    transfer(stream, codec.type);
    switch (codec.type) {
        case FieldType::boolean:
        case FieldType::reference: break;
        case FieldType::enumeration:
            transfer_list(stream, codec.enumerators, std::numeric_limits<std::uint32_t>::max(),
                          [&](std::string& name) { transfer(stream, name); });
            [[fallthrough]];
        case FieldType::integer:
        case FieldType::unsigned_integer: transfer_all(stream, codec.int_min, codec.int_max); break;
        case FieldType::vector3:
            transfer_all(stream, codec.min.y, codec.max.y, codec.min.z, codec.max.z);
            [[fallthrough]];
        case FieldType::scalar:
            transfer_all(stream, codec.min.x, codec.max.x, codec.values_per_unit);
            break;
        case FieldType::quaternion:
        case FieldType::angle: transfer(stream, codec.bits); break;
        case FieldType::bytes:
        case FieldType::string: transfer(stream, codec.max_length); break;
        case FieldType::record:
            transfer_list(stream, codec.members, room, [&](FieldInfo& member) {
                transfer(stream, member.name);
                transfer_codec(stream, member, depth + 1);
            });
            break;
        case FieldType::collection:
            transfer(stream, codec.max_items);
            transfer_list(stream, codec.members, room,
                          [&](FieldInfo& item) { transfer_codec(stream, item, depth + 1); });
            break;
    }
}

template <class Stream>
void transfer_field(Stream& stream, FieldInfo& field) {
    transfer(stream, field.name);
    transfer_codec(stream, field, 1);
    FieldOptions& options = field.options;
    transfer_all(stream, options.authority, options.max_speed, options.codec_id,
                 options.hash_bounds, options.condition, options.push_based, options.cooldown_ms,
                 options.since_version, options.predicted);
}

template <class Stream>
void transfer_classes(Stream& stream, std::vector<ClassInfo>& classes) {
    transfer_list(stream, classes, classes_max, [&](ClassInfo& info) {
        transfer_all(stream, info.name, info.layout_version);
        transfer_list(stream, info.fields, fields_max,
                      [&](FieldInfo& field) { transfer_field(stream, field); });
        transfer_all(stream, info.position, info.rotation, info.ownership, info.priority,
                     info.min_layout_version, info.type, info.seats, info.ownerless_writes);
        transfer_codec(stream, info.input, 2);
        transfer(stream, info.hitbox);
    });
}

}  // namespace

std::vector<std::uint8_t> Schema::descriptor() const {
    Writer writer;
    std::uint32_t version = format_version;
    std::vector<ClassInfo> copy(classes().begin(), classes().end());
    transfer(writer, version);
    transfer_classes(writer, copy);
    return writer.take();
}

Result<Schema> Schema::from_descriptor(Bytes descriptor) {
    if (!wire::text_of(descriptor).starts_with(magic))
        return Error{Errc::bad_schema, "these bytes are not a schema descriptor"};
    Reader reader(descriptor.subspan(magic.size()));
    std::uint32_t version = 0;
    transfer(reader, version);
    if (reader.ok() && version != format_version)
        return Error{Errc::bad_schema, "the schema descriptor has format " +
                                           std::to_string(version) + ", and this build reads " +
                                           std::to_string(format_version) + "; generate it again"};
    std::vector<ClassInfo> classes;
    transfer_classes(reader, classes);
    if (!reader.finished())
        return Error{Errc::bad_schema, "the schema descriptor is cut short or damaged"};
    return create(std::move(classes));
}

}  // namespace ambit
