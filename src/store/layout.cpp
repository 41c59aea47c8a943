#include "store/layout.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "store/row.hpp"

namespace ambit::store {
namespace {

// With the schema's limit on numbers, these keep every keyframe within one datagram.
constexpr std::uint32_t short_text_bytes_max = 64;
constexpr std::uint32_t class_short_text_bytes_max = 256;

// Up to this width a whole value costs no more than a residual would.
constexpr unsigned plain_int_bits_max = 8;

std::vector<Lane> lanes_for(const FieldLayout& field) {
    std::vector<Lane> lanes;
    const auto add_word = [&](std::uint64_t largest) {
        lanes.push_back(
            {static_cast<std::uint8_t>(wire::width(largest)), static_cast<Word>(largest)});
    };
    const auto add_code = [&](std::uint64_t largest) {
        if (is_wide(largest)) add_word(largest >> 32U);
        add_word(std::min<std::uint64_t>(largest, std::numeric_limits<Word>::max()));
    };
    switch (field.type) {
        case FieldType::boolean: add_code(1); break;
        case FieldType::integer:
        case FieldType::unsigned_integer:
        case FieldType::enumeration: add_code(field.int_span); break;
        case FieldType::scalar: add_code(field.axes[0].steps()); break;
        case FieldType::vector3:
            for (const wire::ScalarCodec& axis : field.axes) add_code(axis.steps());
            break;
        case FieldType::quaternion:
            add_code(3);
            for (int i = 0; i < 3; ++i) add_code(low_bits(field.bits));
            break;
        case FieldType::angle: add_code(low_bits(field.bits)); break;
        default: break;
    }
    return lanes;
}

FieldLayout describe(const FieldInfo& info) {
    FieldLayout field;
    field.info = &info;
    field.type = info.type;
    field.bits = info.bits;
    field.max_length = info.max_length;
    field.int_min = info.int_min;
    field.int_span =
        static_cast<std::uint64_t>(info.int_max) - static_cast<std::uint64_t>(info.int_min);
    if (info.type == FieldType::scalar || info.type == FieldType::vector3) {
        field.axes[0] = {info.min.x, info.max.x, info.values_per_unit};
    }
    if (info.type == FieldType::vector3) {
        field.axes[1] = {info.min.y, info.max.y, info.values_per_unit};
        field.axes[2] = {info.min.z, info.max.z, info.values_per_unit};
    }
    field.lanes = lanes_for(field);
    for (const FieldInfo& member : info.members) field.members.push_back(describe(member));
    if (field.is_collection() || (field.is_text() && field.max_length > short_text_bytes_max)) {
        field.storage = Storage::large;
    }
    return field;
}

bool is_worth_tracking(const FieldLayout& field) {
    const bool counts =
        field.type == FieldType::integer || field.type == FieldType::unsigned_integer;
    return field.condition != Condition::initial_only &&
           (field.is_real() || (counts && wire::width(field.int_span) > plain_int_bits_max));
}

FieldLayout describe(const ClassInfo& info, std::uint16_t index) {
    const FieldOptions& options = info.fields[index].options;
    FieldLayout field = describe(info.fields[index]);
    field.index = index;
    field.is_position = info.position == index;
    field.is_rotation = info.rotation == index;
    field.condition = options.condition;
    field.predicted = options.predicted;
    field.client_owned = options.authority == Authority::client_owned;
    // An owner has to be told what has become of its writes.
    if (field.client_owned && field.condition == Condition::initial_only)
        field.condition = Condition::none;
    if (is_worth_tracking(field)) field.storage = Storage::tracked;
    return field;
}

// These two give the field its words from `next` on, and advance that.
void place_codes(FieldLayout& field, std::size_t& next) {
    field.first = static_cast<std::uint16_t>(next);
    if (field.type == FieldType::record) {
        for (FieldLayout& member : field.members) place_codes(member, next);
    }
    if (field.type == FieldType::reference) next += 2;
    if (field.is_text() && field.storage != Storage::large) {
        next += 1 + (field.max_length + sizeof(Word) - 1) / sizeof(Word);
    }
    next += field.lanes.size();
    field.words = static_cast<std::uint16_t>(next - field.first);
}

void place_exact(FieldLayout& field, std::size_t& next) {
    field.exact = static_cast<std::uint16_t>(next);
    if (field.type == FieldType::record) {
        for (FieldLayout& member : field.members) place_exact(member, next);
    }
    if (field.is_real()) ++next;
    if (field.type == FieldType::vector3) next += 2;
    if (field.type == FieldType::quaternion) next += 3;
    field.exact_words = static_cast<std::uint16_t>(next - field.exact);
}

// A field shares the last group only if all of it fits.
void add_to_groups(const FieldLayout& field, std::vector<LaneGroup>& groups) {
    const bool is_quaternion = field.type == FieldType::quaternion;
    for (std::size_t i = 0; i < field.words; ++i) {
        const std::size_t wanted = i == 0 ? field.words : 1;
        if (groups.empty() || groups.back().size + wanted > LaneGroup::size_max) {
            groups.push_back({.first = static_cast<std::uint16_t>(field.first + i),
                              .is_quaternion = is_quaternion});
        }
        LaneGroup& group = groups.back();
        group.spare_bits[group.size] = 32 - (is_quaternion ? field.bits : field.lanes[i].width);
        group.largest[group.size] = field.lanes[i].largest;
        group.accelerates[group.size] = field.type == FieldType::angle ? 0 : ~Word{0};
        ++group.size;
    }
}

bool has_wide_code(const FieldLayout& field) {
    return is_wide(field.int_span) ||
           std::ranges::any_of(field.axes, is_wide, &wire::ScalarCodec::steps);
}

void write_initial_value(const FieldLayout& field, Word* row) {
    const auto write = [&](const Value& value) { write_value(field, {row, nullptr}, value); };
    const auto& axes = field.axes;
    switch (field.type) {
        case FieldType::scalar: return write(axes[0].clamp(0));
        case FieldType::vector3:
            return write(Vec3{axes[0].clamp(0), axes[1].clamp(0), axes[2].clamp(0)});
        case FieldType::quaternion: return write(Quat{});
        case FieldType::integer:
        case FieldType::unsigned_integer:
        case FieldType::enumeration:
            return write(std::clamp<std::int64_t>(0, field.info->int_min, field.info->int_max));
        default: return;  // All zeros.
    }
}

}  // namespace

ClassLayout::ClassLayout(const Schema& schema, ClassId class_id, std::size_t field_count)
    : id(class_id),
      info(&schema.info(class_id)),
      type(info->entity_type()),
      is_virtual(info->is_virtual()) {
    std::uint32_t short_text_bytes = 0;
    while (fields.size() < std::min(field_count, info->fields.size())) {
        FieldLayout field = describe(*info, static_cast<std::uint16_t>(fields.size()));
        if (field.is_text() && field.storage == Storage::plain) {
            if (short_text_bytes + field.max_length <= class_short_text_bytes_max) {
                short_text_bytes += field.max_length;
            } else {
                field.storage = Storage::large;
            }
        }
        if (field.storage == Storage::large) {
            field.place = field.is_collection() ? collections++ : texts++;
            large_fields.push_back(field.index);
        }
        if (field.is_collection()) {
            std::size_t next = 0;
            place_codes(field.members.front(), next);
            place_exact(field.members.front(), next);
        }
        fields.push_back(std::move(field));
    }

    std::size_t next = 0;
    for (FieldLayout& field : fields) {
        if (field.storage != Storage::tracked) continue;
        place_codes(field, next);
        add_to_groups(field, groups);
        if (has_wide_code(field)) wide_fields.push_back(field.index);
    }
    tracked_words = static_cast<std::uint16_t>(next);
    for (FieldLayout& field : fields) {
        if (field.storage == Storage::plain) place_codes(field, next);
    }
    standing_first = static_cast<std::uint16_t>(next);
    next += (is_virtual ? virtual_standing_bytes : sizeof(Standing)) / sizeof(Word);
    coded_words = static_cast<std::uint16_t>(next);
    for (FieldLayout& field : fields) place_exact(field, next);

    initial_row.resize(next);
    for (const FieldLayout& field : fields) {
        for (const FieldLayout& part : field.parts()) write_initial_value(part, initial_row.data());
    }

    input = describe(info->input);
    next = 0;
    place_codes(input, next);
    place_exact(input, next);
    initial_input.resize(next);
    for (const FieldLayout& member : input.members)
        write_initial_value(member, initial_input.data());
}

void ClassLayout::set_standing(Word* row, const Standing& standing) const {
    std::memcpy(row + standing_first, &standing, (coded_words - standing_first) * sizeof(Word));
}

std::vector<ClassLayout> lay_out(const Schema& schema) {
    std::vector<ClassLayout> layouts;
    layouts.reserve(schema.classes().size());
    for (std::size_t i = 0; i < schema.classes().size(); ++i) {
        layouts.emplace_back(schema, ClassId{static_cast<std::uint16_t>(i)});
    }
    return layouts;
}

}  // namespace ambit::store
