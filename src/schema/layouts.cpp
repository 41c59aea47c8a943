#include "schema/layouts.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "schema/field_entry.hpp"
#include "schema/preimage.hpp"

namespace ambit::schema {
namespace {

void add_name(Preimage& preimage, std::string_view name) {
    preimage.add(static_cast<std::uint8_t>(name.size())).add(name);
}

/// Only the parameters that the type uses, so that leftovers in the others cannot part two ends.
void add_codec(Preimage& preimage, const FieldInfo& field) {
    preimage.add(static_cast<std::uint8_t>(field.type));
    switch (field.type) {
        case FieldType::boolean:
        case FieldType::reference: break;
        case FieldType::integer:
        case FieldType::unsigned_integer:
        case FieldType::enumeration:
            preimage.add(field.int_min).add(field.int_max);
            preimage.add(static_cast<std::uint32_t>(field.enumerators.size()));
            for (const std::string& name : field.enumerators) add_name(preimage, name);
            break;
        case FieldType::vector3:
            preimage.add(field.min.y).add(field.max.y).add(field.min.z).add(field.max.z);
            [[fallthrough]];
        case FieldType::scalar:
            preimage.add(field.min.x).add(field.max.x).add(field.values_per_unit);
            break;
        case FieldType::quaternion:
        case FieldType::angle: preimage.add(field.bits); break;
        case FieldType::bytes:
        case FieldType::string: preimage.add(field.max_length); break;
        case FieldType::record:
            preimage.add(static_cast<std::uint8_t>(field.members.size()));
            for (const FieldInfo& member : field.members) {
                add_name(preimage, member.name);
                add_codec(preimage, member);
            }
            break;
        case FieldType::collection:
            preimage.add(field.max_items);
            add_codec(preimage, field.members.front());
            break;
    }
}

Digest codec_digest(const ClassInfo& info, std::size_t field_count) {
    const auto if_present = [&](std::optional<std::uint16_t> index) {
        constexpr std::uint16_t no_field = 0xffff;
        return index && *index < field_count ? *index : no_field;
    };
    Preimage preimage;
    preimage.add("ambit.codecs.v2");
    preimage.add(if_present(info.position)).add(if_present(info.rotation));
    preimage.add(static_cast<std::uint8_t>(info.entity_type()));
    preimage.add(static_cast<std::uint8_t>(info.takes_ownerless_writes()));
    for (const FieldInfo& field : std::span(info.fields).first(field_count))
        add_codec(preimage, field);
    if (info.has_input()) {
        add_codec(preimage, info.input);
        for (const FieldInfo& field : std::span(info.fields).first(field_count))
            preimage.add(static_cast<std::uint8_t>(field.options.predicted));
    }
    return preimage.blake3_128();
}

}  // namespace

Layouts::Layouts(const ClassInfo& info) {
    const std::uint32_t oldest = info.min_layout_version.value_or(info.layout_version);
    std::set<std::uint32_t> versions{oldest, info.layout_version};
    for (const FieldInfo& field : info.fields) {
        const FieldEntry entry = field_entry(field, static_cast<std::uint16_t>(tuples_.size()));
        field_table_.push_back(entry);
        tuples_.push_back({.field_id = entry.field_id,
                           .type_tag = static_cast<TypeTag>(entry.type_tag),
                           .codec_id = entry.codec_id,
                           .condition = entry.condition,
                           .authority = entry.authority,
                           .bounds_shape = bounds_shape(base_shape(entry.bounds), field.name)});
        versions.insert(std::max(oldest, field.options.since_version));
    }
    for (const std::uint32_t version : versions) {
        const auto count = static_cast<std::uint16_t>(std::ranges::count_if(
            info.fields, [&](const FieldInfo& f) { return f.options.since_version <= version; }));
        stages_.push_back({version, count, hash(version, count), codec_digest(info, count)});
    }
}

std::optional<Layout> Layouts::find(std::uint32_t version) const {
    if (version < stages_.front().version || version > current().version) return std::nullopt;
    Layout layout = *std::prev(std::ranges::upper_bound(stages_, version, {}, &Layout::version));
    if (layout.version != version) {
        layout.version = version;
        layout.schema_hash = hash(version, layout.field_count);
    }
    return layout;
}

Digest Layouts::hash(std::uint32_t version, std::size_t field_count) const {
    return layout_hash(version, std::span(tuples_).first(field_count));
}

}  // namespace ambit::schema
