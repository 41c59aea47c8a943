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
/// What an item costs besides its value: its id and bookkeeping.
constexpr std::uint64_t item_overhead_bytes = 16;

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

Finding check_length(const FieldInfo& field, std::uint32_t limit) {
    if (field.max_length >= 1 && field.max_length <= limit) return {};
    return fault("maxLength", "the maximum length must be 1 to " + to_string(limit) +
                                  " bytes, not " + to_string(field.max_length));
}

Fault within(std::size_t member, const std::string& place, Fault found) {
    found.member_path.insert(found.member_path.begin(), member);
    found.message = place + ": " + found.message;
    return found;
}

Finding check_codec(const FieldInfo& field);

Finding check_member(const FieldInfo& member, Names& taken) {
    if (auto found = check_name(member.name, taken)) return found;
    if (member.type == FieldType::record || member.type == FieldType::collection)
        return fault("type", "a record cannot hold a " + std::string(name_of(member.type)));
    if (is_text(member.type)) {
        if (auto found = check_length(member, member_bytes_max)) return found;
    }
    return check_codec(member);
}

Finding check_record(const FieldInfo& record) {
    if (record.members.empty() || record.members.size() > members_max)
        return fault("members", "a record has 1 to " + to_string(members_max) + " members, not " +
                                    to_string(record.members.size()));
    Names taken;
    for (std::size_t index = 0; index < record.members.size(); ++index) {
        const FieldInfo& member = record.members[index];
        if (auto found = check_member(member, taken))
            return within(index, "member " + quoted_name(member.name), std::move(*found));
    }
    if (const std::size_t bits = longest_bits(record, reference_bits); bits > number_bits_max)
        return fault("members", "its members may take " + to_string(bits) + " bits; the limit is " +
                                    to_string(number_bits_max));
    return {};
}

Finding check_collection(const FieldInfo& field) {
    if (field.max_items < 1 || field.max_items > items_max)
        return fault("maxItems", "the maximum number of items must be 1 to " +
                                     to_string(items_max) + ", not " + to_string(field.max_items));
    if (field.members.size() != 1) return fault("item", "a collection needs exactly one item type");
    const FieldInfo& item = field.members.front();
    Finding found = item.type == FieldType::collection
                        ? fault("type", "a collection cannot hold a collection")
                        : check_codec(item);
    if (found) return within(0, "its item", std::move(*found));
    return {};
}

Finding check_codec(const FieldInfo& field) {
    if (field.type != FieldType::record && field.type != FieldType::collection &&
        !field.members.empty())
        return fault("members", "only a record or a collection has members");
    if (field.type != FieldType::enumeration && !field.enumerators.empty())
        return fault("values", "only an enum has enumerators");
    switch (field.type) {
        case FieldType::boolean:
        case FieldType::reference: return {};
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
        case FieldType::string: return check_length(field, field_bytes_max);
        case FieldType::record: return check_record(field);
        case FieldType::collection: return check_collection(field);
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

Finding check_options(const FieldInfo& field) {
    const FieldOptions& options = field.options;
    if (options.authority > Authority::client_owned)
        return fault("authority", "there is no such authority");
    if (options.condition > Condition::never)
        return fault("condition", "there is no such condition");
    if (options.cooldown_ms > cooldown_ms_max)
        return fault("cooldown", "the cooldown must be at most an hour (" +
                                     to_string(cooldown_ms_max) + " ms)");
    if (options.cooldown_ms > 0 && field.type == FieldType::collection)
        return fault("cooldown", "a collection cannot have a cooldown");
    return {};
}

Finding check_since(const ClassInfo& info, std::size_t index) {
    const std::uint32_t since = info.fields[index].options.since_version;
    if (since > info.layout_version)
        return fault("since", "it is marked as added in version " + to_string(since) +
                                  ", but the class's layout version is " +
                                  to_string(info.layout_version));
    if (const FieldInfo* before = index > 0 ? &info.fields[index - 1] : nullptr;
        before != nullptr && since < before->options.since_version)
        return fault("since", "it follows " + quoted_name(before->name) + ", which version " +
                                  to_string(before->options.since_version) +
                                  " added, so it cannot be older; new fields go at the end");
    if (info.position == index && info.min_layout_version && since > *info.min_layout_version)
        return fault("since", "the position must be in the oldest admitted layout, version " +
                                  to_string(*info.min_layout_version));
    return {};
}

/// What a step can work on.
bool is_steppable(FieldType type) {
    return !is_text(type) && type != FieldType::reference && type != FieldType::record &&
           type != FieldType::collection;
}

Finding check_predicted(const ClassInfo& info, const FieldInfo& field) {
    const Condition condition = field.options.condition;
    if (!info.has_input()) return fault("predicted", "only a class with an input is predicted");
    if (!is_steppable(field.type))
        return fault("predicted", "a " + std::string(name_of(field.type)) + " cannot be predicted");
    if (field.options.authority != Authority::server_only)
        return fault("predicted", "a client-owned field cannot be predicted too");
    if (condition != Condition::none && condition != Condition::owner_only &&
        condition != Condition::autonomous_only)
        return fault("condition", "the owner must get every change to a predicted field");
    return {};
}

Finding check_input(const ClassInfo& info) {
    const FieldInfo& input = info.input;
    if (input.type != FieldType::record) return fault("input", "the input must be a record");
    if (!info.has_input()) return {};
    if (input.members.size() > members_max)
        return fault("input", "an input has at most " + to_string(members_max) + " members");
    Names taken;
    for (std::size_t index = 0; index < input.members.size(); ++index) {
        const FieldInfo& member = input.members[index];
        Finding found =
            is_steppable(member.type)
                ? check_member(member, taken)
                : fault("type", "an input cannot hold a " + std::string(name_of(member.type)));
        if (found) return within(index, "input " + quoted_name(member.name), std::move(*found));
    }
    if (const std::size_t bits = longest_bits(input, reference_bits); bits > input_bits_max)
        return fault("input", "its input takes " + to_string(bits) + " bits; the limit is " +
                                  to_string(input_bits_max));
    return {};
}

Finding check_hitbox(const ClassInfo& info) {
    const Hitbox& hitbox = *info.hitbox;
    const auto is_length = [](float length) { return length > 0 && length <= coordinate_max; };
    if (!info.position) return fault("hitbox", "a hitbox needs a position");
    if (hitbox.shape > Hitbox::Shape::box) return fault("hitbox", "there is no such shape");
    if (!std::isfinite(hitbox.offset.x + hitbox.offset.y + hitbox.offset.z))
        return fault("hitbox", "the hitbox's offset must be finite");
    if (hitbox.shape == Hitbox::Shape::box) {
        if (is_length(hitbox.size.x) && is_length(hitbox.size.y) && is_length(hitbox.size.z))
            return {};
        return fault("hitbox", "each side of the hitbox must be above 0, and at most 1e9");
    }
    if (!is_length(hitbox.radius))
        return fault("hitbox", "the hitbox's radius must be above 0, and at most 1e9");
    if (hitbox.shape == Hitbox::Shape::capsule &&
        !(is_length(hitbox.height) && hitbox.height >= 2 * hitbox.radius))
        return fault("hitbox", "a capsule's height must be at least twice its radius");
    return {};
}

Finding check_field(const ClassInfo& info, std::size_t index, Names& taken) {
    const FieldInfo& field = info.fields[index];
    if (auto found = check_name(field.name, taken)) return found;
    if (auto found = check_codec(field)) return found;
    if (auto found = check_options(field)) return found;
    if (auto found = check_since(info, index)) return found;
    if (auto found = field.options.predicted ? check_predicted(info, field) : Finding())
        return found;
    if (info.is_virtual() && field.options.authority != Authority::server_only)
        return fault("authority", "a virtual entity's fields cannot be client-owned");
    if (info.rotation == index && field.type != FieldType::angle &&
        field.type != FieldType::quaternion)
        return fault("", "the rotation must be an angle or a quaternion, not " +
                             std::string(name_of(field.type)));
    if (info.position == index) return check_position(field);
    if (field.options.max_speed)
        return fault("maxSpeed", "only the class's position has a maximum speed");
    return {};
}

Finding check_virtual(const ClassInfo& info) {
    if (!info.position) return fault("type", "a virtual entity needs a position");
    if (info.ownership != Ownership::server)
        return fault("ownership", "a virtual entity's ownership must be \"server\"");
    if (info.seats > 0) return fault("seats", "a virtual entity cannot have seats");
    return {};
}

Finding check_role(const ClassInfo& info) {
    if (info.ownership > Ownership::nearest)
        return fault("ownership", "there is no such ownership");
    if (info.is_virtual()) return check_virtual(info);
    if (info.entity_type() > EntityType::object)
        return fault("type", "there is no such entity type");
    if (info.ownership == Ownership::nearest && !info.position)
        return fault("ownership", "ownership by the nearest player needs a position");
    if (info.seats > seats_max)
        return fault("seats", "it has " + to_string(info.seats) + " seats; the limit is " +
                                  to_string(seats_max));
    if (info.seats > 0 && !info.position) return fault("seats", "seats need a position");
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
    if (auto found = check_role(info)) return found;
    if (auto found = check_input(info)) return found;
    if (auto found = info.hitbox ? check_hitbox(info) : Finding()) return found;
    if (std::isnan(info.priority) || info.priority < 0.01F || info.priority > 100)
        return fault("priority", "the priority must be 0.01 to 100");
    if (info.min_layout_version && *info.min_layout_version > info.layout_version)
        return fault("minLayoutVersion",
                     "the minimum layout version " + to_string(*info.min_layout_version) +
                         " is above the layout version " + to_string(info.layout_version));
    return {};
}

Finding check_totals(const ClassInfo& info) {
    std::size_t number_bits = 0;
    std::uint64_t text_bytes = 0;
    for (const FieldInfo& field : info.fields) {
        if (field.type == FieldType::collection) {
            const std::size_t item_bits = longest_bits(field.members.front(), reference_bits);
            text_bytes += field.max_items * (wire::bytes_for(item_bits) + item_overhead_bytes);
        } else if (is_text(field.type)) {
            text_bytes += field.max_length;
        } else {
            number_bits += longest_bits(field, reference_bits);
        }
    }
    if (number_bits > number_bits_max)
        return fault("", "its bools, numbers, references and records take " +
                             to_string(number_bits) + " bits; the limit is " +
                             to_string(number_bits_max));
    if (text_bytes > text_bytes_max)
        return fault("", "its strings, bytes and collections may take " + to_string(text_bytes) +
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
