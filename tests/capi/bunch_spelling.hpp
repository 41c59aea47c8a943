// The spelling of the files of vectors, to and from the C interface's structs.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "ambit/c/bunch.h"
#include "bunch/conformance/spelling.hpp"

namespace ambit::test {

using conformance::Json;

inline std::uint32_t u32(const Json& json) {
    return conformance::integer_from<std::uint32_t>(json);
}
inline std::uint64_t u64(const Json& json) {
    return conformance::integer_from<std::uint64_t>(json);
}
inline std::int64_t i64(const Json& json) { return conformance::integer_from<std::int64_t>(json); }
inline std::string hex_of(ambit_bytes bytes) { return conformance::hex({bytes.data, bytes.size}); }

/// Makes structs, and keeps what they point to.
class CReader {
public:
    ambit_bytes bytes(const Json& json) {
        const auto& kept = bytes_.emplace_back(conformance::bytes_from(json));
        return {kept.data(), kept.size()};
    }
    /// A list of what `read` makes of each element.
    template <class List, class Read>
    List list(const Json& json, Read read) {
        const auto kept =
            std::make_shared<std::vector<decltype(read(json))>>(conformance::list_from(json, read));
        lists_.push_back(kept);
        return {kept->data(), kept->size()};
    }

    ambit_rep_layout layout(const Json& json) {
        const auto codecs = list<std::span<const ambit_rep_codec>>(json["fields"], codec);
        ambit_rep_layout made{{}, u32(json["layout_version"]), codecs.data(), codecs.size()};
        std::copy_n(bytes(json["hash"]).data, sizeof made.hash, made.hash);
        return made;
    }
    ambit_rep_bunch bunch(const Json& json) {
        const auto fields =
            list<std::span<const ambit_rep_field>>(json["changes"], [&](const Json& change) {
                return ambit_rep_field{u32(change["field"]), value(change)};
            });
        return {
            {u32(json["object_id"]), json["is_full"], u64(json["result_id"]), u64(json["base_id"])},
            fields.data(),
            fields.size()};
    }

    static ambit_vec3 vector(const Json& json) {
        using conformance::float_from;
        if (!json.is_array()) return {float_from(json), 0, 0};
        return {float_from(json[0]), float_from(json[1]), float_from(json[2])};
    }

    static constexpr std::array kinds{"bool",    "int",  "scalar",    "bytes",
                                      "vector3", "quat", "collection"};
    static constexpr std::array operations{"removed", "added", "changed"};

private:
    static ambit_rep_codec codec(const Json& json) {
        const std::string type = json["type"];
        ambit_rep_codec made{};
        if (type == "collection") {
            made = codec(json["item"]);
            made.item_kind = made.kind;
            made.max_items = u32(json["max_items"]);
        } else if (type == "int") {
            made.int_min = i64(json["min"]);
            made.int_max = i64(json["max"]);
        } else if (json.contains("values_per_unit")) {
            made.min = vector(json["min"]);
            made.max = vector(json["max"]);
            made.values_per_unit = u32(json["values_per_unit"]);
        } else {
            made.quat_bits = json.value("bits", 0U);
            made.max_len = json.value("max_len", 0U);
        }
        made.kind = static_cast<ambit_rep_kind>(std::ranges::find(kinds, type) - kinds.begin());
        return made;
    }

    ambit_rep_value value(const Json& json) {
        if (json.contains("bool")) return {AMBIT_REP_BOOL, {.boolean = json["bool"]}};
        if (json.contains("int")) return {AMBIT_REP_INT, {.integer = i64(json["int"])}};
        if (json.contains("scalar"))
            return {AMBIT_REP_SCALAR, {.scalar = vector(json["scalar"]).x}};
        if (json.contains("bytes")) return {AMBIT_REP_BYTES, {.bytes = bytes(json["bytes"])}};
        if (json.contains("vector3")) return {AMBIT_REP_VECTOR3, {.vec3 = vector(json["vector3"])}};
        if (json.contains("quat")) {
            const auto q = conformance::list_from(json["quat"], conformance::float_from);
            return {AMBIT_REP_QUAT, {.quat = {q[0], q[1], q[2], q[3]}}};
        }
        if (!json.contains("collection")) return {};
        // Backwards, since an encoder takes the operations in any order.
        auto& ops = ops_.emplace_back();
        for (const ambit_rep_operation op : {AMBIT_REP_CHANGE, AMBIT_REP_ADD, AMBIT_REP_REMOVE}) {
            for (const Json& entry : json["collection"][operations[op]]) {
                ops.push_back({op, u32(entry["index"]), u32(entry["generation"]),
                               u64(entry.value("key", "0")), value(entry)});
            }
        }
        return {AMBIT_REP_COLLECTION, {.ops = {ops.data(), ops.size()}}};
    }

    std::deque<std::vector<std::uint8_t>> bytes_;
    std::deque<std::vector<ambit_rep_op>> ops_;
    std::vector<std::shared_ptr<void>> lists_;
};

inline Json spell_ops(ambit_rep_ops ops);

inline Json with_c_value(Json json, const ambit_rep_value& value) {
    const auto& as = value.as;
    Json& spelled = json[CReader::kinds.at(value.kind)];
    switch (value.kind) {
        case AMBIT_REP_BOOL: spelled = as.boolean; break;
        case AMBIT_REP_INT: spelled = std::to_string(as.integer); break;
        case AMBIT_REP_SCALAR: spelled = as.scalar; break;
        case AMBIT_REP_BYTES: spelled = hex_of(as.bytes); break;
        case AMBIT_REP_VECTOR3: spelled = {as.vec3.x, as.vec3.y, as.vec3.z}; break;
        case AMBIT_REP_QUAT: spelled = {as.quat.x, as.quat.y, as.quat.z, as.quat.w}; break;
        default: spelled = spell_ops(as.ops);
    }
    return json;
}

inline Json spell_ops(ambit_rep_ops ops) {
    Json lists;
    for (const char* name : CReader::operations) lists[name] = Json::array();
    for (const ambit_rep_op& op : std::span(ops.data, ops.size)) {
        Json entry{{"index", op.index}, {"generation", op.generation}};
        if (op.op != AMBIT_REP_REMOVE) {
            entry["key"] = std::to_string(op.key);
            entry = with_c_value(entry, op.value);
        }
        lists[CReader::operations.at(op.op)].push_back(entry);
    }
    return lists;
}

inline Json spell_c_bunch(const ambit_rep_bunch& bunch) {
    const auto spell_field = [](const ambit_rep_field& field) {
        return with_c_value({{"field", field.field_id}}, field.value);
    };
    return {{"object_id", bunch.header.object_id},
            {"is_full", bunch.header.is_full},
            {"result_id", std::to_string(bunch.header.result_id)},
            {"base_id", std::to_string(bunch.header.base_id)},
            {"changes",
             conformance::spell_list(std::span(bunch.fields, bunch.field_count), spell_field)}};
}

}  // namespace ambit::test
