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

constexpr std::size_t standing_words = sizeof(Standing) / sizeof(Word);

FieldLayout describe(const FieldInfo& info) {
    FieldLayout field;
    field.type = info.type;
    field.client_owned = info.options.authority == Authority::client_owned;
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
    const bool counts = info.type == FieldType::integer || info.type == FieldType::unsigned_integer;
    if (field.is_real() || (counts && wire::width(field.int_span) > plain_int_bits_max)) {
        field.storage = Storage::tracked;
    }
    return field;
}

void add_lanes(const FieldLayout& field, std::vector<Lane>& lanes) {
    const auto add_word = [&](std::uint64_t largest) {
        lanes.push_back({static_cast<Word>(largest),
                         static_cast<std::uint8_t>(wire::width(largest)),
                         field.type == FieldType::angle});
    };
    const auto add_code = [&](std::uint64_t largest) {
        if (is_wide(largest)) add_word(largest >> 32U);
        add_word(std::min<std::uint64_t>(largest, std::numeric_limits<Word>::max()));
    };
    switch (field.type) {
        case FieldType::boolean: return add_code(1);
        case FieldType::integer:
        case FieldType::unsigned_integer:
        case FieldType::enumeration: return add_code(field.int_span);
        case FieldType::scalar: return add_code(field.axes[0].steps());
        case FieldType::vector3:
            for (const wire::ScalarCodec& axis : field.axes) add_code(axis.steps());
            return;
        case FieldType::quaternion:
            add_code(3);
            for (int i = 0; i < 3; ++i) add_code(low_bits(field.bits));
            return;
        case FieldType::angle: return add_code(low_bits(field.bits));
        case FieldType::bytes:
        case FieldType::string:
            add_code(field.max_length);
            lanes.resize(lanes.size() + (field.max_length + sizeof(Word) - 1) / sizeof(Word));
            return;
    }
}

std::size_t exact_words(const FieldLayout& field) {
    if (field.type == FieldType::vector3) return 3;
    if (field.type == FieldType::quaternion) return 4;
    return field.is_real() ? 1 : 0;
}

Value initial_value(const FieldInfo& info, const FieldLayout& field) {
    const auto& axes = field.axes;
    switch (field.type) {
        case FieldType::boolean: return false;
        case FieldType::scalar: return axes[0].clamp(0);
        case FieldType::vector3: return Vec3{axes[0].clamp(0), axes[1].clamp(0), axes[2].clamp(0)};
        case FieldType::quaternion: return Quat{};
        case FieldType::angle: return 0.0F;
        default: return std::clamp<std::int64_t>(0, info.int_min, info.int_max);
    }
}

}  // namespace

ClassLayout::ClassLayout(const Schema& schema, ClassId class_id)
    : id(class_id), info(&schema.info(class_id)) {
    std::uint32_t short_text_bytes = 0;
    for (const FieldInfo& declared : info->fields) {
        FieldLayout field = describe(declared);
        field.index = static_cast<std::uint16_t>(fields.size());
        field.is_position = info->position == field.index;
        if (field.is_text()) {
            if (field.max_length <= short_text_bytes_max &&
                short_text_bytes + field.max_length <= class_short_text_bytes_max) {
                short_text_bytes += field.max_length;
            } else {
                field.storage = Storage::large;
                field.exact = static_cast<std::uint16_t>(large_fields.size());
                large_fields.push_back(field.index);
            }
        }
        fields.push_back(field);
    }

    const auto place = [&](Storage storage) {
        for (FieldLayout& field : fields) {
            if (field.storage != storage) continue;
            field.first = static_cast<std::uint16_t>(lanes.size());
            add_lanes(field, lanes);
            field.words = static_cast<std::uint16_t>(lanes.size() - field.first);
        }
        return static_cast<std::uint16_t>(lanes.size());
    };
    tracked_words = place(Storage::tracked);
    coded_words = static_cast<std::uint16_t>(place(Storage::plain) + standing_words);

    initial_row.resize(coded_words);
    for (FieldLayout& field : fields) {
        if (field.is_text()) continue;
        field.exact = static_cast<std::uint16_t>(initial_row.size());
        initial_row.resize(initial_row.size() + exact_words(field));
        write_value(field, {initial_row.data(), nullptr},
                    initial_value(info->fields[field.index], field));
    }
}

Standing ClassLayout::standing(const Word* row) const {
    Standing result;
    std::memcpy(static_cast<void*>(&result), row + lanes.size(), sizeof result);
    return result;
}

void ClassLayout::set_standing(Word* row, const Standing& standing) const {
    std::memcpy(row + lanes.size(), &standing, sizeof standing);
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
