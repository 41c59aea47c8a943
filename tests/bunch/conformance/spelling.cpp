#include "spelling.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace ambit::conformance {
namespace {

using bunch::WireCodec;

/// In the order of `bunch::Kind`.
constexpr std::array kind_names{"bool", "int", "scalar", "bytes", "vector3", "quat", "collection"};

std::uint32_t u32_at(const Json& json, const char* key) {
    return integer_from<std::uint32_t>(json.at(key));
}

std::uint64_t u64_at(const Json& json, const char* key) {
    return integer_from<std::uint64_t>(json.at(key));
}

std::vector<float> floats_from(const Json& json, std::size_t count) {
    if (json.size() != count) throw std::invalid_argument(json.dump() + " has the wrong length");
    return list_from(json, float_from);
}

Vec3 vector_from(const Json& json) {
    const std::vector<float> axes = floats_from(json, 3);
    return {axes[0], axes[1], axes[2]};
}

Digest digest_from(const Json& json) {
    const bunch::Buffer bytes = bytes_from(json);
    Digest digest{};
    if (bytes.size() != digest.size()) throw std::invalid_argument("a hash has 16 bytes");
    std::ranges::copy(bytes, digest.begin());
    return digest;
}

WireCodec codec_from(const Json& json) {
    const std::string type = json.at("type");
    if (type == "bool") return WireCodec::boolean();
    if (type == "int") {
        return WireCodec::integer(integer_from<std::int64_t>(json.at("min")),
                                  integer_from<std::int64_t>(json.at("max")));
    }
    if (type == "scalar") {
        return WireCodec::scalar(float_from(json.at("min")), float_from(json.at("max")),
                                 u32_at(json, "values_per_unit"));
    }
    if (type == "vector3") {
        return WireCodec::vector3(vector_from(json.at("min")), vector_from(json.at("max")),
                                  u32_at(json, "values_per_unit"));
    }
    if (type == "quat") return WireCodec::quaternion(u32_at(json, "bits"));
    if (type == "bytes") return WireCodec::bytes(u32_at(json, "max_len"));
    if (type == "collection") {
        return WireCodec::collection(codec_from(json.at("item")), u32_at(json, "max_items"));
    }
    throw std::invalid_argument("there is no codec type " + type);
}

/// `Variant` is an item or a payload.
template <class Variant>
Variant value_from(const Json& json) {
    if (json.contains("bool")) return json.at("bool").get<bool>();
    if (json.contains("int")) return integer_from<std::int64_t>(json.at("int"));
    if (json.contains("scalar")) return float_from(json.at("scalar"));
    if (json.contains("bytes")) return bytes_from(json.at("bytes"));
    if (json.contains("vector3")) return vector_from(json.at("vector3"));
    const std::vector<float> q = floats_from(json.at("quat"), 4);
    return Quat{q[0], q[1], q[2], q[3]};
}

ItemId id_from(const Json& json) { return {u32_at(json, "index"), u32_at(json, "generation")}; }

bunch::Entry entry_from(const Json& json) {
    return {id_from(json), u64_at(json, "key"), value_from<bunch::Item>(json)};
}

bunch::Change change_from(const Json& json) {
    const std::uint32_t field = u32_at(json, "field");
    if (!json.contains("collection")) return {field, value_from<bunch::Payload>(json)};
    const Json& lists = json.at("collection");
    return {field, bunch::CollectionDelta{list_from(lists.at("removed"), id_from),
                                          list_from(lists.at("added"), entry_from),
                                          list_from(lists.at("changed"), entry_from)}};
}

Json spell(bool value) { return value; }
Json spell(std::int64_t value) { return std::to_string(value); }
Json spell(float value) { return value; }
Json spell(const bunch::Buffer& value) { return hex(value); }
Json spell(Vec3 value) { return {value.x, value.y, value.z}; }
Json spell(Quat value) { return {value.x, value.y, value.z, value.w}; }
Json spell(const bunch::CollectionDelta& delta);

template <class Variant>
Json with_value(Json json, const Variant& value) {
    json[kind_names[value.index()]] =
        std::visit([](const auto& held) { return spell(held); }, value);
    return json;
}

Json spell_id(ItemId id) { return {{"index", id.index}, {"generation", id.generation}}; }

Json spell_entry(const bunch::Entry& entry) {
    Json json = spell_id(entry.id);
    json["key"] = std::to_string(entry.key);
    return with_value(std::move(json), entry.value);
}

Json spell(const bunch::CollectionDelta& delta) {
    return {{"removed", spell_list(delta.removed, spell_id)},
            {"added", spell_list(delta.added, spell_entry)},
            {"changed", spell_list(delta.changed, spell_entry)}};
}

Json spell_change(const bunch::Change& change) {
    return with_value({{"field", change.field}}, change.value);
}

}  // namespace

float float_from(const Json& json) {
    using Limits = std::numeric_limits<float>;
    if (json == "nan") return Limits::quiet_NaN();
    if (json == "inf") return Limits::infinity();
    if (json == "-inf") return -Limits::infinity();
    if (!json.is_number()) throw std::invalid_argument(json.dump() + " is not a float");
    return static_cast<float>(json.get<double>());
}

bunch::Buffer bytes_from(const Json& json) { return unhex(json.get_ref<const std::string&>()); }

Result<bunch::WireSchema> schema_from(const Json& json) {
    return bunch::WireSchema::create(digest_from(json.at("hash")), u32_at(json, "layout_version"),
                                     list_from(json.at("fields"), codec_from));
}

bunch::Bunch bunch_from(const Json& json) {
    return {{u32_at(json, "object_id"), json.at("is_full").get<bool>(), u64_at(json, "result_id"),
             u64_at(json, "base_id")},
            list_from(json.at("changes"), change_from)};
}

bunch::Ack ack_from(const Json& json) {
    return {u32_at(json, "object_id"), {u64_at(json, "acked_result_id"), u32_at(json, "history")}};
}

bunch::TableEntry table_entry_from(const Json& json) {
    return {u32_at(json, "class_id"), digest_from(json.at("hash")), u32_at(json, "layout_version")};
}

Json spell_bunch(const bunch::Bunch& bunch) {
    return {{"object_id", bunch.header.object_id},
            {"is_full", bunch.header.is_full},
            {"result_id", std::to_string(bunch.header.result_id)},
            {"base_id", std::to_string(bunch.header.base_id)},
            {"changes", spell_list(bunch.changes, spell_change)}};
}

Json spell_ack(const bunch::Ack& ack) {
    return {{"object_id", ack.object_id},
            {"acked_result_id", std::to_string(ack.window.latest)},
            {"history", ack.window.history}};
}

Json spell_table_entry(const bunch::TableEntry& entry) {
    return {{"class_id", entry.class_id},
            {"hash", hex(entry.hash)},
            {"layout_version", entry.layout_version}};
}

Json spell_envelope(const bunch::Envelope& envelope) {
    return {{"kind", envelope.kind}, {"body", hex(envelope.body)}};
}

}  // namespace ambit::conformance
