#include "capi/bunch_values.hpp"

#include "bunch/field_coder.hpp"

namespace ambit::capi {
namespace {

using bunch::CollectionDelta;

ambit_status take_kind(ambit_rep_kind number, bunch::Kind& kind) {
    if (number > AMBIT_REP_COLLECTION) return fail_enumerator(number, "ambit_rep_kind");
    kind = static_cast<bunch::Kind>(number);
    return AMBIT_OK;
}

/// `out` is an item or a payload.
template <class Variant>
ambit_status take_single(const ambit_rep_value& given, Variant& out) {
    const auto& as = given.as;
    switch (given.kind) {
        case AMBIT_REP_BOOL: out = as.boolean; break;
        case AMBIT_REP_INT: out = as.integer; break;
        case AMBIT_REP_SCALAR: out = as.scalar; break;
        case AMBIT_REP_VECTOR3: out = Vec3{as.vec3.x, as.vec3.y, as.vec3.z}; break;
        case AMBIT_REP_QUAT: out = Quat{as.quat.x, as.quat.y, as.quat.z, as.quat.w}; break;
        case AMBIT_REP_BYTES: {
            const auto [data, size] = as.bytes;
            if (const auto status = check_list(data, size, bunch::value_bytes_max)) return status;
            bunch::FieldCoder::holding<bunch::Buffer>(out).assign(data, data + size);
            break;
        }
        case AMBIT_REP_COLLECTION: return report(bunch::Fault::wrong_kind);
        default: return fail_enumerator(given.kind, "ambit_rep_kind");
    }
    return AMBIT_OK;
}

ambit_status take_op(const ambit_rep_op& given, CollectionDelta& delta) {
    if (given.op > AMBIT_REP_CHANGE) return fail_enumerator(given.op, "ambit_rep_operation");
    const ItemId id{given.index, given.generation};
    if (given.op == AMBIT_REP_REMOVE) {
        delta.removed.push_back(id);
        return AMBIT_OK;
    }
    bunch::Entry& entry = (given.op == AMBIT_REP_ADD ? delta.added : delta.changed).emplace_back();
    entry.id = id;
    entry.key = given.key;
    return take(given.value, entry.value);
}

/// Leaves a collection empty.
template <class Variant>
ambit_rep_value c_single(const Variant& variant) {
    ambit_rep_value value{.kind = static_cast<ambit_rep_kind>(variant.index()), .as = {}};
    auto& as = value.as;
    if (const auto* held = std::get_if<bool>(&variant)) as.boolean = *held;
    if (const auto* held = std::get_if<std::int64_t>(&variant)) as.integer = *held;
    if (const auto* held = std::get_if<float>(&variant)) as.scalar = *held;
    if (const auto* held = std::get_if<bunch::Buffer>(&variant)) as.bytes = c_bytes(*held);
    if (const auto* held = std::get_if<Vec3>(&variant)) as.vec3 = c_vec3(*held);
    if (const auto* held = std::get_if<Quat>(&variant)) as.quat = c_quat(*held);
    return value;
}

std::size_t op_count(const bunch::Payload& payload) {
    const auto* delta = std::get_if<CollectionDelta>(&payload);
    if (delta == nullptr) return 0;
    return delta->removed.size() + delta->added.size() + delta->changed.size();
}

}  // namespace

static_assert(AMBIT_REP_BYTES == static_cast<int>(bunch::Kind::bytes));
static_assert(AMBIT_REP_COLLECTION == static_cast<int>(bunch::Kind::collection));

ambit_status report(bunch::Verdict verdict) { return verdict ? AMBIT_OK : fail(verdict.error()); }

ambit_status check_list(const void* data, std::size_t size, std::size_t limit) {
    if (data == nullptr && size != 0) return fail_null("the data of a list or of bytes");
    return size <= limit ? AMBIT_OK : report(bunch::Fault::over_cap);
}

ambit_status take(const ambit_rep_codec& given, bunch::WireCodec& codec) {
    codec = {.int_min = given.int_min,
             .int_max = given.int_max,
             .min = {given.min.x, given.min.y, given.min.z},
             .max = {given.max.x, given.max.y, given.max.z},
             .values_per_unit = given.values_per_unit,
             .bits = given.quat_bits,
             .max_length = given.max_len,
             .max_items = given.max_items};
    if (const ambit_status status = take_kind(given.kind, codec.kind)) return status;
    return given.kind == AMBIT_REP_COLLECTION ? take_kind(given.item_kind, codec.item_kind)
                                              : AMBIT_OK;
}

ambit_status take(const ambit_rep_value& given, bunch::Item& item) {
    return take_single(given, item);
}

ambit_status take(const ambit_rep_value& given, bunch::Payload& payload) {
    if (given.kind != AMBIT_REP_COLLECTION) return take_single(given, payload);
    const auto [ops, count] = given.as.ops;
    auto& delta = payload.emplace<CollectionDelta>();
    ambit_status status = check_list(ops, count, bunch::entries_max);
    for (std::size_t i = 0; i < count && status == AMBIT_OK; ++i) status = take_op(ops[i], delta);
    return status;
}

ambit_status take(const ambit_rep_field& given, bunch::Change& change) {
    change.field = given.field_id;
    const ambit_status status = take(given.value, change.value);
    if (status == AMBIT_OK) return status;
    Error error = last_failure(status);
    error.message.append(" (field ").append(std::to_string(change.field)).append(")");
    return fail(error);
}

ambit_status take(const ambit_rep_bunch& given, bunch::Bunch& whole) {
    whole.header = header_from(given.header);
    return take_each(given.fields, given.field_count, bunch::wire_fields_max, whole.changes);
}

ambit_status take(const ambit_rep_ack& given, bunch::Ack& ack) {
    ack = {given.object_id, {given.window.latest, given.window.history}};
    return AMBIT_OK;
}

ambit_status take(const ambit_rep_table_entry& given, bunch::TableEntry& entry) {
    entry = {given.class_id, digest_from(given.hash), given.layout_version};
    return AMBIT_OK;
}

ambit_status take(const ambit_rep_layout& given, std::optional<bunch::WireSchema>& schema) {
    const std::size_t count = given.codec_count;
    std::vector<bunch::WireCodec> codecs;
    if (const ambit_status status = report(bunch::check_field_count(count))) return status;
    if (const ambit_status status = take_each(given.codecs, count, count, codecs)) return status;
    auto made =
        bunch::WireSchema::create(digest_from(given.hash), given.layout_version, std::move(codecs));
    if (!made) return fail(made.error());
    schema = std::move(*made);
    return AMBIT_OK;
}

ambit_rep_codec c_codec(const bunch::WireCodec& codec) {
    return {.int_min = codec.int_min,
            .int_max = codec.int_max,
            .min = c_vec3(codec.min),
            .max = c_vec3(codec.max),
            .kind = static_cast<ambit_rep_kind>(codec.kind),
            .item_kind = static_cast<ambit_rep_kind>(codec.item_kind),
            .values_per_unit = codec.values_per_unit,
            .quat_bits = codec.bits,
            .max_len = codec.max_length,
            .max_items = codec.max_items};
}

ambit_rep_value c_item(const bunch::Item& item) { return c_single(item); }

ambit_rep_bunches BunchViews::show(std::span<const bunch::Bunch> bunches) {
    bunches_.clear();
    fields_.clear();
    ops_.clear();
    // The arrays are pointed into as they fill, so they must not move.
    std::size_t fields = 0, ops = 0;
    for (const bunch::Bunch& whole : bunches) {
        fields += whole.changes.size();
        for (const bunch::Change& change : whole.changes) ops += op_count(change.value);
    }
    fields_.reserve(fields);
    ops_.reserve(ops);
    for (const bunch::Bunch& whole : bunches) {
        bunches_.push_back(
            {c_header(whole.header), fields_.data() + fields_.size(), whole.changes.size()});
        for (const bunch::Change& change : whole.changes) {
            fields_.push_back({change.field, show_payload(change.value)});
        }
    }
    return {bunches_.data(), bunches_.size()};
}

ambit_rep_value BunchViews::show_payload(const bunch::Payload& payload) {
    ambit_rep_value value = c_single(payload);
    const auto* delta = std::get_if<CollectionDelta>(&payload);
    if (delta == nullptr) return value;
    value.as.ops = {ops_.data() + ops_.size(), op_count(payload)};
    for (const ItemId id : delta->removed) {
        ops_.push_back({AMBIT_REP_REMOVE, id.index, id.generation, 0, {}});
    }
    for (const ambit_rep_operation op : {AMBIT_REP_ADD, AMBIT_REP_CHANGE}) {
        for (const auto& [id, key, item] : op == AMBIT_REP_ADD ? delta->added : delta->changed) {
            ops_.push_back({op, id.index, id.generation, key, c_item(item)});
        }
    }
    return value;
}

WireSchemaObject::WireSchemaObject(bunch::WireSchema source) : schema(std::move(source)) {
    for (const bunch::WireCodec& codec : schema.codecs()) codecs.push_back(c_codec(codec));
}

}  // namespace ambit::capi
