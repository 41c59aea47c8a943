// Every golden vector of the bunch format, through the C interface.
#include <cmath>
#include <fstream>
#include <map>

#include "capi/bunch_spelling.hpp"
#include "capi/rig.hpp"
#include "support/shared_files.hpp"

namespace ambit::test {
namespace {

using conformance::float_from;
using conformance::spell_list;

struct Refusal : std::runtime_error {
    Refusal() : std::runtime_error(ambit_error()) {}
};

void require(ambit_status status) {
    if (status != AMBIT_OK) throw Refusal();
}

template <class Out, class Call, class... Given>
Out required(Call call, Given... given) {
    Out out{};
    require(call(given..., &out));
    return out;
}

template <class Handle, class Call, class... Given>
auto owned(ambit_status (*free)(Handle*), Call call, Given... given) {
    return std::unique_ptr<Handle, decltype(free)>(required<Handle*>(call, given...), free);
}

auto wire_of(CReader& in, const Json& input) {
    const ambit_rep_layout layout = in.layout(input["schema"]);
    return owned(ambit_rep_schema_free, ambit_rep_schema_new, &layout);
}

std::uint8_t place_of(const Json& name, std::initializer_list<const char*> names) {
    return static_cast<std::uint8_t>(std::ranges::find(names, name.get<std::string>()) -
                                     names.begin());
}

std::string hash_of(const Json& input, const std::vector<ambit_schema_field>& fields) {
    std::array<std::uint8_t, 16> hash{};
    require(
        ambit_schema_hash(u32(input["layout_version"]), fields.data(), fields.size(), hash.data()));
    return conformance::hex(hash);
}

Json layout_hash(CReader& /*in*/, const Json& input) {
    std::vector<ambit_schema_field> fields;
    Json shapes = Json::array();
    for (const Json& field : input["fields"]) {
        const Json& given = field["bounds"];
        ambit_bounds bounds{};
        bounds.kind = place_of(given["kind"],
                               {"None", "IntRange", "ScalarRange", "MaxLen", "MaxCardinality"});
        bounds.limit = given.value("max_len", given.value("max_items", 0U));
        if (bounds.kind == AMBIT_BOUNDS_INT_RANGE) {
            bounds.int_min = i64(given["min"]);
            bounds.int_max = i64(given["max"]);
        } else if (bounds.kind == AMBIT_BOUNDS_SCALAR_RANGE) {
            bounds.min = float_from(given["min"]);
            bounds.max = float_from(given["max"]);
            bounds.values_per_unit = u32(given["values_per_unit"]);
        }
        const std::string name = field["name"];
        fields.push_back(
            {static_cast<std::uint16_t>(fields.size()),
             place_of(field["type"], {"", "Bool", "Int", "Uint", "Scalar", "Vector3", "Quat",
                                      "Bytes", "Enum", "Collection"}),
             field["codec_id"],
             place_of(field["cond"], {"None", "OwnerOnly", "SkipOwner", "InitialOnly",
                                      "SimulatedOnly", "AutonomousOnly", "Custom", "Never"}),
             place_of(field["authority"], {"ServerOnly", "ClientOwned"}),
             required<std::uint64_t>(ambit_bounds_shape, ambit_text{name.data(), name.size()},
                                     &bounds)});
        shapes.push_back(std::to_string(fields.back().bounds_shape));
    }
    return {{"hash", hash_of(input, fields)}, {"bounds_shapes", shapes}};
}

Json decode_whole(CReader& in, const Json& input) {
    const auto bunch = required<ambit_rep_bunch>(ambit_rep_bunch_decode, wire_of(in, input).get(),
                                                 in.bytes(input["hex"]));
    return {{"decoded", spell_c_bunch(bunch)}};
}

Json decode_by_field(CReader& in, const Json& input) {
    const ambit_rep_layout layout = in.layout(input["schema"]);
    const auto decoded =
        owned(ambit_rep_decoded_free, ambit_rep_decode, in.bytes(input["hex"]), layout.hash,
              layout.layout_version, layout.codecs, layout.codec_count);
    std::vector<ambit_rep_field> fields(
        got<std::size_t>(ambit_rep_decoded_field_count, decoded.get()));
    for (std::size_t i = 0; i < fields.size(); ++i) {
        ok(ambit_rep_decoded_field_at(decoded.get(), i, &fields[i]));
    }
    const auto header = got<ambit_rep_header>(ambit_rep_decoded_header, decoded.get());
    return {{"decoded", spell_c_bunch({header, fields.data(), fields.size()})}};
}

using Operation = Json (*)(CReader&, const Json&);

/// What an encoding case expects: the bytes, and what they decode to.
Json with_decoded(CReader& in, const Json& input, ambit_bytes body, Operation decode) {
    Json result = decode(in, {{"schema", input["schema"]}, {"hex", hex_of(body)}});
    result["hex"] = hex_of(body);
    return result;
}

Json encode_whole(CReader& in, const Json& input) {
    const ambit_rep_bunch bunch = in.bunch(input["bunch"]);
    return with_decoded(
        in, input, required<ambit_bytes>(ambit_rep_bunch_encode, wire_of(in, input).get(), &bunch),
        decode_whole);
}

/// Only `finish` is asked whether all went well.
Json encode_by_field(CReader& in, const Json& input) {
    const ambit_rep_layout layout = in.layout(input["schema"]);
    const auto [header, fields, count] = in.bunch(input["bunch"]);
    const auto encoder =
        owned(ambit_rep_encoder_free, ambit_rep_encoder_new, header.object_id, header.is_full,
              header.result_id, header.base_id, layout.codec_count);
    ambit_rep_encoder_set_schema(encoder.get(), layout.hash, layout.layout_version);
    for (const auto& [id, value] : std::span(fields, count)) {
        const ambit_rep_codec codec =
            id < layout.codec_count ? layout.codecs[id] : ambit_rep_codec{};
        ambit_rep_encoder_add(encoder.get(), id, &codec, &value);
    }
    return with_decoded(in, input, required<ambit_bytes>(ambit_rep_encoder_finish, encoder.get()),
                        decode_by_field);
}

Json coalesced_decode(CReader& in, const Json& input) {
    const auto bunches = required<ambit_rep_bunches>(
        ambit_rep_coalesced_decode, wire_of(in, input).get(), in.bytes(input["hex"]));
    return {{"decoded", spell_list(listed(bunches), spell_c_bunch)}};
}

Json coalesced_encode(CReader& in, const Json& input) {
    const auto bunches = in.list<ambit_rep_bunches>(
        input["bunches"], [&](const Json& bunch) { return in.bunch(bunch); });
    return with_decoded(
        in, input,
        required<ambit_bytes>(ambit_rep_coalesced_encode, wire_of(in, input).get(), bunches),
        coalesced_decode);
}

Json ack_encode(CReader& in, const Json& input) {
    const auto acks = in.list<ambit_rep_acks>(input["entries"], [](const Json& ack) {
        return ambit_rep_ack{u32(ack["object_id"]),
                             {u64(ack["acked_result_id"]), u32(ack["history"])}};
    });
    return {{"hex", hex_of(required<ambit_bytes>(ambit_rep_acks_encode, acks))}};
}

Json ack_decode(CReader& in, const Json& input) {
    const auto acks = required<ambit_rep_acks>(ambit_rep_acks_decode, in.bytes(input["hex"]));
    return {{"entries", spell_list(listed(acks), [](const ambit_rep_ack& ack) {
                 return conformance::spell_ack(
                     {ack.object_id, {ack.window.latest, ack.window.history}});
             })}};
}

Json table_encode(CReader& in, const Json& input) {
    const auto table = in.list<ambit_rep_table>(input["entries"], [&](const Json& given) {
        ambit_rep_table_entry entry{u32(given["class_id"]), {}, u32(given["layout_version"])};
        std::copy_n(in.bytes(given["hash"]).data, sizeof entry.hash, entry.hash);
        return entry;
    });
    return {{"hex", hex_of(required<ambit_bytes>(ambit_rep_table_encode, table))}};
}

Json table_decode(CReader& in, const Json& input) {
    const auto table = required<ambit_rep_table>(ambit_rep_table_decode, in.bytes(input["hex"]));
    return {{"entries", spell_list(listed(table), [](const ambit_rep_table_entry& entry) {
                 return conformance::spell_table_entry(
                     {entry.class_id, std::to_array(entry.hash), entry.layout_version});
             })}};
}

Json ack_window(CReader& /*in*/, const Json& input) {
    ambit_rep_window window{};
    for (const Json& token : input["ids"]) ok(ambit_rep_window_record(&window, u64(token)));
    Json acked = Json::array();
    for (std::uint64_t age = 0; age < window.latest && age < 40; ++age) {
        const std::uint64_t token = window.latest - age;
        if (got<bool>(ambit_rep_window_contains, &window, token)) {
            acked.push_back(std::to_string(token));
        }
    }
    return {
        {"latest", std::to_string(window.latest)}, {"history", window.history}, {"acked", acked}};
}

Json receive(CReader& in, const Json& input) {
    const auto wire = wire_of(in, input);
    const ambit_rep_schema* const only = wire.get();
    const auto receiver = owned(ambit_rep_receiver_free, ambit_rep_receiver_new, &only, 1U);
    const Json outcomes = spell_list(input["bodies"], [&](const Json& body) {
        ambit_rep_receipt receipt{};
        if (ambit_rep_receiver_apply(receiver.get(), in.bytes(body), &receipt) != AMBIT_OK) {
            return "malformed";
        }
        return std::array{"applied", "stale", "needs_full"}.at(receipt.outcome);
    });
    const auto acks = got<ambit_rep_acks>(ambit_rep_receiver_acks, receiver.get());
    return {{"outcomes", outcomes},
            {"ack_hex", hex_of(got<ambit_bytes>(ambit_rep_acks_encode, acks))}};
}

Json envelope_encode(CReader& in, const Json& input) {
    const std::uint16_t kind = input["kind"];
    const ambit_bytes body = in.bytes(input["body"]);
    return {{"stream_hex", hex_of(required<ambit_bytes>(ambit_rep_frame_encode, kind, body))},
            {"datagram_hex", hex_of(required<ambit_bytes>(ambit_rep_datagram_encode, kind, body))}};
}

Json spell_c_envelope(const ambit_rep_envelope& envelope) {
    return {{"kind", envelope.kind}, {"body", hex_of(envelope.body)}};
}

Json stream_decode(CReader& in, const Json& input) {
    ambit_bytes stream = in.bytes(input["hex"]);
    Json envelopes = Json::array();
    ambit_rep_envelope envelope{};
    while (const auto taken = required<std::size_t>(ambit_rep_frame_decode, stream, &envelope)) {
        envelopes.push_back(spell_c_envelope(envelope));
        stream = {stream.data + taken, stream.size - taken};
    }
    return {{"envelopes", envelopes}, {"unconsumed", stream.size}};
}

Json datagram_decode(CReader& in, const Json& input) {
    return spell_c_envelope(
        required<ambit_rep_envelope>(ambit_rep_datagram_decode, in.bytes(input["hex"])));
}

void narrow_floats(Json& json) {
    if (json.is_number_float()) json = json.get<float>();
    if (json.is_structured()) std::for_each(json.begin(), json.end(), narrow_floats);
}

void run_vector(const Json& vector, Operation operation) {
    // The one input that the format allows and an encoder does not.
    const bool has_key_0 = operation == encode_by_field &&
                           vector["input"].dump().find(R"("key":"0")") != std::string::npos;
    CReader in;
    if (vector.contains("reject") || has_key_0) {
        EXPECT_THROW(operation(in, vector["input"]), Refusal);
        return;
    }
    Json expected = vector["expect"];
    narrow_floats(expected);
    // Steps on the way to `bounds_shapes`, which C does not show.
    expected.erase("name_keys");
    expected.erase("base_shapes");
    EXPECT_NO_THROW(EXPECT_EQ(operation(in, vector["input"]), expected));
}

TEST(CBunchVectors, AllPassWholeAndByField) {
    const auto path = shared_file("vectors/bunch_vectors.json");
    if (!path) return;
    const std::map<std::string, std::vector<Operation>> ways{
        {"layout_hash", {layout_hash}},
        {"bunch_encode", {encode_whole, encode_by_field}},
        {"bunch_decode", {decode_whole, decode_by_field}},
        {"coalesced_encode", {coalesced_encode}},
        {"coalesced_decode", {coalesced_decode}},
        {"ack_encode", {ack_encode}},
        {"ack_decode", {ack_decode}},
        {"table_encode", {table_encode}},
        {"table_decode", {table_decode}},
        {"ack_window", {ack_window}},
        {"receiver", {receive}},
        {"envelope_encode", {envelope_encode}},
        {"stream_decode", {stream_decode}},
        {"datagram_decode", {datagram_decode}}};
    const Json cases = Json::parse(std::ifstream(*path))["cases"];
    ASSERT_FALSE(cases.empty());
    for (const Json& vector : cases) {
        SCOPED_TRACE(vector["id"].get<std::string>());
        for (const Operation operation : ways.at(vector["op"])) run_vector(vector, operation);
    }
}

void expect_scalar(const Json& vector) {
    const float min = vector["min"], max = vector["max"], value = vector["value"];
    const std::uint32_t per_unit = vector["values_per_unit"];
    const auto code = got<std::uint64_t>(ambit_quantize_scalar, min, max, per_unit, value);
    EXPECT_EQ(code, u64(vector["code"])) << vector;
    EXPECT_EQ(got<float>(ambit_dequantize_scalar, min, max, per_unit, code),
              float_from(vector["decoded"]));
}

void expect_quaternion(const Json& vector) {
    const auto bits = (u32(vector["total_bits"]) - 2) / 3;
    auto quat = conformance::list_from(
        vector["input"], [](const Json& part) { return part.is_null() ? NAN : float_from(part); });
    std::uint8_t index = 9;
    std::array<std::uint64_t, 3> codes{};
    ok(ambit_quat_encode_components(quat.data(), bits, &index, codes.data()));
    EXPECT_EQ(index, u32(vector["dropped_index"])) << vector;
    EXPECT_EQ(Json(codes), vector["component_codes"]);
    codes[1] |= 1U << bits;
    ok(ambit_quat_decode_components(index | 4U, codes.data(), bits, quat.data()));
    EXPECT_EQ(quat, conformance::list_from(vector["decoded"], float_from));
}

void expect_world_vector(const Json& vector) {
    const auto codec = got<ambit_rep_codec>(ambit_rep_vector3_codec, 0.0F);
    const auto position = conformance::list_from(vector["position"], float_from);
    const auto encoder =
        owned(ambit_rep_encoder_free, ambit_rep_encoder_new, 1U, false, 2U, 1U, 1U);
    ok(ambit_rep_encoder_add_vector3(encoder.get(), 0, 0, position.data()));
    const std::array<std::uint8_t, 16> hash{};
    const auto decoded = owned(ambit_rep_decoded_free, ambit_rep_decode,
                               got<ambit_bytes>(ambit_rep_encoder_finish, encoder.get()),
                               hash.data(), 0U, &codec, 1U);
    std::vector<float> floats(4);
    ok(ambit_rep_decoded_field_floats(decoded.get(), 0, floats.data()));
    floats.pop_back();
    EXPECT_EQ(floats, conformance::list_from(vector["decoded"], float_from)) << vector;
}

void expect_hash(const Json& vector) {
    const auto fields = conformance::list_from(vector["fields"], [](const Json& field) {
        return ambit_schema_field{field["field_id"], field["type_tag"],  field["codec_id"],
                                  field["cond"],     field["authority"], field["bounds_shape"]};
    });
    EXPECT_EQ(hash_of(vector, fields), vector["digest_hex"].get<std::string>());
}

TEST(CBunchVectors, OfSingleCodesAndHashesAllPass) {
    const auto path = shared_file("vectors/wire_vectors.json");
    if (!path) return;
    const Json file = Json::parse(std::ifstream(*path));
    const auto each = [](const Json& vectors, void (*expect)(const Json&)) {
        EXPECT_FALSE(vectors.empty());
        std::for_each(vectors.begin(), vectors.end(), expect);
    };
    each(file["scalar"], expect_scalar);
    each(file["quat"], expect_quaternion);
    each(file["vector"], expect_world_vector);
    each(file["schema_hash"]["vectors"], expect_hash);
}

}  // namespace
}  // namespace ambit::test
