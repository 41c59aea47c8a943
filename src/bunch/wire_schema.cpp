#include <string>
#include <utility>

#include "ambit/bunch_schema.hpp"
#include "bunch/field_coder.hpp"
#include "schema/field_entry.hpp"

namespace ambit::bunch {

WireCodec WireCodec::of(const FieldInfo& info) {
    using schema::TypeTag;
    const schema::BunchType type = schema::bunch_type(info);
    switch (type.tag) {
        case TypeTag::boolean: break;
        case TypeTag::integer:
        case TypeTag::unsigned_integer:
        case TypeTag::enumeration: return integer(type.bounds.int_min, type.bounds.int_max);
        case TypeTag::scalar: return scalar(info.min.x, info.max.x, info.values_per_unit);
        case TypeTag::vector3: return vector3(info.min, info.max, info.values_per_unit);
        case TypeTag::quaternion: return quaternion(info.bits);
        case TypeTag::bytes: return bytes(type.bounds.limit);
        case TypeTag::collection: return collection(of(info.members.front()), info.max_items);
    }
    return boolean();
}

struct WireSchema::Tables {
    Digest hash;
    std::uint32_t layout_version = 0;
    std::vector<WireCodec> codecs;
    std::vector<FieldCoder> coders;
};

WireSchema::WireSchema(std::shared_ptr<const Tables> tables) : tables_(std::move(tables)) {}

Result<WireSchema> WireSchema::create(const Digest& hash, std::uint32_t layout_version,
                                      std::vector<WireCodec> codecs) {
    if (const Status status = check_field_count(codecs.size()); !status) return status.error();
    std::vector<FieldCoder> coders;
    coders.reserve(codecs.size());
    for (const WireCodec& codec : codecs) {
        if (const std::string_view flaw = flaw_of(codec); !flaw.empty()) {
            return field_error(coders.size(), flaw);
        }
        coders.emplace_back(codec);
    }
    return WireSchema(std::make_shared<const Tables>(
        Tables{hash, layout_version, std::move(codecs), std::move(coders)}));
}

Result<WireSchema> WireSchema::of(const Schema& schema, ClassId class_id,
                                  std::optional<std::uint32_t> layout_version) {
    if (class_id.index >= schema.classes().size()) {
        return Error{Errc::unknown_class, "there is no class " + std::to_string(class_id.index)};
    }
    const ClassInfo& info = schema.info(class_id);
    const std::uint32_t version = layout_version.value_or(info.layout_version);
    const std::optional<Layout> layout = schema.layout(class_id, version);
    if (!layout) {
        return Error{
            Errc::update_needed,
            "class \"" + info.name + "\" does not admit layout version " + std::to_string(version)};
    }
    std::vector<WireCodec> codecs;
    codecs.reserve(layout->field_count);
    for (const FieldInfo& field : std::span(info.fields).first(layout->field_count)) {
        codecs.push_back(WireCodec::of(field));
    }
    return create(layout->schema_hash, version, std::move(codecs));
}

const Digest& WireSchema::hash() const { return tables_->hash; }

std::uint32_t WireSchema::layout_version() const { return tables_->layout_version; }

std::span<const WireCodec> WireSchema::codecs() const { return tables_->codecs; }

std::span<const FieldCoder> WireSchema::coders() const { return tables_->coders; }

}  // namespace ambit::bunch
