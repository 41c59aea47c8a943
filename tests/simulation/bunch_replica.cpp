#include "simulation/bunch_replica.hpp"

#include <cmath>
#include <numbers>

#include "simulation/world.hpp"

namespace ambit::simulation {
namespace {

std::vector<bunch::WireSchema> wire_schemas(const Schema& schema) {
    std::vector<bunch::WireSchema> schemas;
    for (ClassId id; id.index < schema.classes().size(); ++id.index) {
        schemas.push_back(bunch::WireSchema::of(schema, id).value());
    }
    return schemas;
}

/// These two take a `bunch::Item` or a `bunch::Payload`.
template <class Wire>
StoredValue value_of(const FieldInfo& part, const Wire& wire) {
    switch (part.type) {
        case FieldType::boolean: return std::get<bool>(wire);
        case FieldType::scalar: return std::get<float>(wire);
        case FieldType::vector3: return std::get<Vec3>(wire);
        case FieldType::quaternion: return std::get<Quat>(wire);
        case FieldType::bytes: return std::get<bunch::Buffer>(wire);
        case FieldType::angle: return radians_of(std::get<std::int64_t>(wire), part);
        case FieldType::reference:
            return EntityId{static_cast<ObjectId>(std::get<std::int64_t>(wire))};
        case FieldType::string: {
            const auto& text = std::get<bunch::Buffer>(wire);
            return std::string(text.begin(), text.end());
        }
        default: return std::get<std::int64_t>(wire);
    }
}

template <class Wire>
StoredValues values_of(const FieldInfo& info, const Wire& wire) {
    if (info.type != FieldType::record) return {value_of(info, wire)};
    std::vector<bunch::Item> members;
    if (const auto verdict = bunch::decode_record(info, std::get<bunch::Buffer>(wire), members);
        !verdict) {
        violate("gateway", "sent a record that does not decode:", verdict.error().message);
    }
    StoredValues values;
    for (std::size_t i = 0; i < members.size(); ++i) {
        values.push_back(value_of(info.members[i], members[i]));
    }
    return values;
}

void apply_lists(const FieldInfo& field, const bunch::CollectionDelta& delta, Items& items) {
    bool fits = true;
    for (const ItemId id : delta.removed) fits = items.erase(id) == 1 && fits;
    for (const auto* list : {&delta.added, &delta.changed}) {
        for (const bunch::Entry& entry : *list) {
            fits = fits && items.contains(entry.id) == (list == &delta.changed);
            items[entry.id] = values_of(field.members.front(), entry.value);
        }
    }
    if (!fits) violate("gateway", "sent edits to", field.name, "that do not fit the items held");
}

}  // namespace

BunchReplica::BunchReplica(const Model& model)
    : model_(&model), receiver_(wire_schemas(model.schema)) {}

const bunch::Bunch& BunchReplica::apply(const bunch::Envelope& envelope) {
    const bunch::Receipt receipt = receiver_.apply(envelope);
    if (receipt.outcome != bunch::Outcome::applied) {
        violate("gateway", "sent a bunch for object", receipt.object_id, "whose outcome was",
                static_cast<int>(receipt.outcome), name_of(receipt.verdict.fault()));
    }
    const ClassId class_id{static_cast<std::uint16_t>(receipt.schema_index)};
    const std::vector<FieldRule>& rules = model_->rules_of(class_id);
    const auto [entry, is_new] = objects.try_emplace(receipt.object_id, Object{class_id, {}});
    Object& object = entry->second;
    if (object.class_id != class_id) violate("gateway", "reused object id", receipt.object_id);
    if (is_new) {
        for (const FieldRule& rule : rules) object.fields.push_back(rule.initial);
    }
    const bunch::Bunch& applied = receiver_.bunch();
    for (const auto& [field, payload] : applied.changes) {
        const FieldRule& rule = rules[field];
        Content& content = object.fields[field];
        if (!rule.is_collection) {
            content.parts = values_of(*rule.info, payload);
            continue;
        }
        if (applied.header.is_full) content.items.clear();
        apply_lists(*rule.info, std::get<bunch::CollectionDelta>(payload), content.items);
    }
    return applied;
}

bunch::Buffer BunchReplica::ack_frame() const {
    bunch::Buffer body;
    receiver_.ack_body(body).check();
    return frame_of(bunch::kind_rep_ack, body);
}

bunch::Buffer frame_of(std::uint16_t kind, Bytes body) {
    bunch::Buffer frame;
    bunch::encode_frame({kind, body}, frame).check();
    return frame;
}

float radians_of(std::int64_t code, const FieldInfo& angle) {
    return static_cast<float>(static_cast<double>(code) * 2 * std::numbers::pi /
                              std::ldexp(1, static_cast<int>(angle.bits)));
}

}  // namespace ambit::simulation
