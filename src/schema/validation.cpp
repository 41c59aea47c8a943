#include "schema/validation.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "schema/code_width.hpp"
#include "wire/text.hpp"
#include "wire/value_codecs.hpp"

namespace ambit::schema {
namespace {

using std::to_string;
using Finding = std::optional<Fault>;
using Names = std::set<std::string_view>;

/// Keeps grid cells within 32 bits at the smallest streaming distance.
constexpr float coordinate_max = 1e9F;

Fault fault(std::string_view key, std::string message) {
    return {.key = key, .message = std::move(message)};
}

Finding check_name(std::string_view name, Names& taken) {
    if (name.empty()) return fault("", "the name is empty");
    if (name.size() > name_bytes_max)
        return fault("", "the name is longer than " + to_string(name_bytes_max) + " bytes");
    if (!wire::is_utf8(name)) return fault("", "the name is not UTF-8");
    if (wire::printable(name) != name) return fault("", "the name has a control character");
    if (!taken.insert(name).second) return fault("", "the name is used twice");
    return {};
}

Finding check_int_range(const FieldInfo& field) {
    if (field.int_min > field.int_max)
        return fault(
            "max", "max " + to_string(field.int_max) + " is below min " + to_string(field.int_min));
    if (field.type == FieldType::unsigned_integer && field.int_min < 0)
        return fault("min", "a uint cannot go below 0; use an int");
    return {};
}

Finding check_enumeration(const FieldInfo& field) {
    if (field.enumerators.empty()) {
        if (field.int_min == 0 && field.int_max == -1)
            return fault("values", "an enum needs at least one value");
        return check_int_range(field);
    }
    const std::size_t last = field.enumerators.size() - 1;
    if (field.int_min != 0 || std::cmp_not_equal(field.int_max, last))
        return fault("values", "with these enumerators the range must be 0 to " + to_string(last));
    Names taken;
    for (const std::string& name : field.enumerators) {
        if (const Finding found = check_name(name, taken))
            return fault("values", "enumerator " + quoted_name(name) + ": " + found->message);
    }
    return {};
}

Finding check_axis(float min, float max, std::uint32_t values_per_unit, const std::string& axis) {
    if (values_per_unit == 0) return fault("valuesPerUnit", "values per unit must be at least 1");
    if (!std::isfinite(min)) return fault("min", "min must be finite" + axis);
    if (!std::isfinite(max)) return fault("max", "max must be finite" + axis);
    if (min >= max) return fault("max", "max must be above min" + axis);
    if (!wire::ScalarCodec::legal(min, max, values_per_unit))
        return fault("", "the range takes more than 64 bits at this many values per unit" + axis);
    return {};
}

Finding check_vector(const FieldInfo& field) {
    const Vec3 min = field.min, max = field.max;
    if (auto found = check_axis(min.x, max.x, field.values_per_unit, " on x")) return found;
    if (auto found = check_axis(min.y, max.y, field.values_per_unit, " on y")) return found;
    return check_axis(min.z, max.z, field.values_per_unit, " on z");
}

Finding check_codec(const FieldInfo& field) {
    if (field.type != FieldType::enumeration && !field.enumerators.empty())
        return fault("values", "only an enum has enumerators");
    switch (field.type) {
        case FieldType::boolean: return {};
        case FieldType::integer:
        case FieldType::unsigned_integer: return check_int_range(field);
        case FieldType::enumeration: return check_enumeration(field);
        case FieldType::scalar:
            return check_axis(field.min.x, field.max.x, field.values_per_unit, "");
        case FieldType::vector3: return check_vector(field);
        case FieldType::quaternion:
            if (field.bits == 9 || field.bits == 10 || field.bits == 15) return {};
            return fault("bits", "a quaternion has 9, 10 or 15 bits, not " + to_string(field.bits));
        case FieldType::angle:
            if (field.bits >= 2 && field.bits <= 24) return {};
            return fault("bits", "an angle has 2 to 24 bits, not " + to_string(field.bits));
        case FieldType::bytes:
        case FieldType::string:
            if (field.max_length >= 1 && field.max_length <= field_bytes_max) return {};
            return fault("maxLength", "the maximum length must be 1 to " +
                                          to_string(field_bytes_max) + " bytes, not " +
                                          to_string(field.max_length));
    }
    return fault("type", "there is no such type");
}

Finding check_position(const FieldInfo& field) {
    if (field.type != FieldType::vector3)
        return fault("", "the position must be a vector3, not " + std::string(name_of(field.type)));
    if (std::min({field.min.x, field.min.y, field.min.z}) < -coordinate_max)
        return fault("min", "a position must lie within 1e9 of 0");
    if (std::max({field.max.x, field.max.y, field.max.z}) > coordinate_max)
        return fault("max", "a position must lie within 1e9 of 0");

    const std::optional<float> speed = field.options.max_speed;
    if (!speed && field.options.authority == Authority::client_owned)
        return fault("",
                     "a client-owned position needs a maximum speed, which may be unlimited "
                     "(maxSpeed in schema.toml, max_speed in C++)");
    if (speed && (std::isnan(*speed) || *speed <= 0))
        return fault("maxSpeed", "the maximum speed must be above 0");
    return {};
}

Finding check_field(const ClassInfo& info, std::size_t index, Names& taken) {
    const FieldInfo& field = info.fields[index];
    if (auto found = check_name(field.name, taken)) return found;
    if (auto found = check_codec(field)) return found;
    if (field.options.authority > Authority::client_owned)
        return fault("authority", "there is no such authority");
    if (info.rotation == index && field.type != FieldType::angle &&
        field.type != FieldType::quaternion)
        return fault("", "the rotation must be an angle or a quaternion, not " +
                             std::string(name_of(field.type)));
    if (info.position == index) return check_position(field);
    if (field.options.max_speed)
        return fault("maxSpeed", "only the class's position has a maximum speed");
    return {};
}

Finding check_class(const ClassInfo& info, Names& taken) {
    if (auto found = check_name(info.name, taken)) return found;
    if (info.fields.size() > fields_max)
        return fault("", "it has " + to_string(info.fields.size()) + " fields; the limit is " +
                             to_string(fields_max));
    if (info.position && *info.position >= info.fields.size())
        return fault("position", "the position is not a field of this class");
    if (info.rotation && *info.rotation >= info.fields.size())
        return fault("rotation", "the rotation is not a field of this class");
    if (info.ownership > Ownership::manual) return fault("ownership", "there is no such ownership");
    if (std::isnan(info.priority) || info.priority < 0.01F || info.priority > 100)
        return fault("priority", "the priority must be 0.01 to 100");
    return {};
}

Finding check_totals(const ClassInfo& info) {
    std::size_t number_bits = 0;
    std::size_t text_bytes = 0;
    for (const FieldInfo& field : info.fields) {
        number_bits += code_width(field);
        if (field.type == FieldType::string || field.type == FieldType::bytes)
            text_bytes += field.max_length;
    }
    if (number_bits > number_bits_max)
        return fault("", "its bools and numbers take " + to_string(number_bits) +
                             " bits; the limit is " + to_string(number_bits_max));
    if (text_bytes > text_bytes_max)
        return fault("", "its strings and bytes may take " + to_string(text_bytes) +
                             " bytes; the limit is " + to_string(text_bytes_max));
    return {};
}

Finding check_class_and_fields(const ClassInfo& info, Names& class_names) {
    if (auto found = check_class(info, class_names)) return found;
    Names field_names;
    for (std::size_t index = 0; index < info.fields.size(); ++index) {
        if (auto found = check_field(info, index, field_names)) {
            found->field_index = index;
            return found;
        }
    }
    return check_totals(info);
}

}  // namespace

std::optional<Fault> find_fault(std::span<const ClassInfo> classes) {
    Names names;
    for (std::size_t index = 0; index < classes.size(); ++index) {
        const ClassInfo& info = classes[index];
        Finding found =
            index < classes_max
                ? check_class_and_fields(info, names)
                : fault("", "a schema has at most " + to_string(classes_max) + " classes");
        if (!found) continue;

        std::string place = "class " + quoted_name(info.name);
        if (const auto field = found->field_index)
            place += ", field " + quoted_name(info.fields[*field].name);
        found->class_index = index;
        found->message = place + ": " + found->message;
        return found;
    }
    return {};
}

std::string quoted_name(std::string_view name) {
    return '"' + wire::printable(name, name_bytes_max) + '"';
}

}  // namespace ambit::schema
