#include <array>
#include <cmath>

#include "capi/rig.hpp"

namespace ambit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::array<std::uint8_t, 16> some_hash{1, 2, 3};
constexpr std::array<std::uint8_t, 3> abc{'a', 'b', 'c'};
constexpr ambit_bytes abc_bytes{abc.data(), abc.size()};
constexpr std::array<float, 4> half_turn{0, 0, 1, 0};

ambit_rep_codec codec_of(ambit_rep_kind kind) {
    return {.int_min = -5,
            .int_max = 5,
            .min = {-8, -8, -8},
            .max = {8, 8, 8},
            .kind = kind,
            .item_kind = AMBIT_REP_BYTES,
            .values_per_unit = 8,
            .quat_bits = 15,
            .max_len = 3,
            .max_items = 2};
}

ambit_rep_op bytes_op(ambit_rep_operation op, std::uint32_t index, std::uint64_t key = 1) {
    return {op, index, 1, key, {AMBIT_REP_BYTES, {.bytes = abc_bytes}}};
}

ambit_status add_ops(ambit_rep_encoder* encoder, const std::vector<ambit_rep_op>& ops) {
    const ambit_rep_codec item = codec_of(AMBIT_REP_BYTES);
    return ambit_rep_encoder_add_collection(encoder, 6, &item, 2, {ops.data(), ops.size()});
}

ambit_rep_encoder* new_encoder() {
    return got<ambit_rep_encoder*>(ambit_rep_encoder_new, 42U, true, 7U, 0U, 7U);
}

TEST(CBunch, EveryKindIsWrittenAndReadByField) {
    ambit_rep_encoder* encoder = new_encoder();
    ok(add_ops(encoder, {bytes_op(AMBIT_REP_CHANGE, 4, 9), bytes_op(AMBIT_REP_REMOVE, 5)}));
    ok(ambit_rep_encoder_add_quat(encoder, 5, 15, half_turn.data()));
    ok(ambit_rep_encoder_add_vector3(encoder, 4, 8, std::array{1.5F, -2.0F, 99.0F}.data()));
    ok(ambit_rep_encoder_add_bytes(encoder, 3, 3, abc_bytes));
    ok(ambit_rep_encoder_add_scalar(encoder, 2, -8, 8, 8, 0.25F));
    ok(ambit_rep_encoder_add_int(encoder, 1, -5, 5, -9));
    ok(ambit_rep_encoder_set_schema(encoder, some_hash.data(), 3));
    const auto shorter = listed(got<ambit_bytes>(ambit_rep_encoder_finish, encoder));
    ok(ambit_rep_encoder_add_bool(encoder, 0, true));
    const auto body = got<ambit_bytes>(ambit_rep_encoder_finish, encoder);
    EXPECT_NE(listed(body), shorter);

    std::vector<ambit_rep_codec> codecs(7);
    for (ambit_rep_kind kind = 0; kind < codecs.size(); ++kind) codecs[kind] = codec_of(kind);
    auto* decoded =
        got<ambit_rep_decoded*>(ambit_rep_decode, body, some_hash.data(), 3U, codecs.data(), 7U);
    ok(ambit_rep_encoder_free(encoder));
    std::array<ambit_rep_field, 7> fields{};
    for (std::uint32_t i = 0; i < fields.size(); ++i) {
        ok(ambit_rep_decoded_field_at(decoded, i, &fields[i]));
        EXPECT_EQ(fields[i].field_id, i);
        EXPECT_EQ(fields[i].value.kind, i);
    }
    EXPECT_TRUE(fields[0].value.as.boolean);
    EXPECT_EQ(fields[1].value.as.integer, -5);
    EXPECT_EQ(fields[2].value.as.scalar, 0.25F);
    EXPECT_EQ(listed(got<ambit_bytes>(ambit_rep_decoded_field_bytes, decoded, 3U)),
              listed(abc_bytes));
    std::array<float, 4> floats{};
    ok(ambit_rep_decoded_field_floats(decoded, 5, floats.data()));
    EXPECT_THAT(floats, testing::Pointwise(testing::FloatNear(0.001F), half_turn));
    ok(ambit_rep_decoded_field_floats(decoded, 4, floats.data()));
    EXPECT_THAT(floats, ElementsAre(1.5F, -2.0F, 8.0F, 0.0F));
    EXPECT_EQ(got<std::uint32_t>(ambit_rep_decoded_collection_field_id, decoded, 6U), 6U);
    EXPECT_EQ(got<std::size_t>(ambit_rep_decoded_collection_count, decoded, 6U), 2U);
    EXPECT_EQ(got<ambit_rep_op>(ambit_rep_decoded_collection_at, decoded, 6U, 0U).index, 5U);
    EXPECT_EQ(got<ambit_rep_op>(ambit_rep_decoded_collection_at, decoded, 6U, 1U).key, 9U);
    EXPECT_EQ(listed(got<ambit_bytes>(ambit_rep_decoded_collection_op_bytes, decoded, 6U, 1U)),
              listed(abc_bytes));

    ambit_bytes bytes{};
    EXPECT_EQ(ambit_rep_decoded_field_at(decoded, 7, fields.data()), AMBIT_OUT_OF_RANGE);
    EXPECT_EQ(ambit_rep_decoded_field_at(decoded, 0, nullptr), AMBIT_BAD_ARGUMENT);
    EXPECT_EQ(ambit_rep_decoded_field_floats(decoded, 2, floats.data()), AMBIT_WRONG_TYPE);
    EXPECT_EQ(ambit_rep_decoded_field_bytes(decoded, 6, &bytes), AMBIT_WRONG_TYPE);
    EXPECT_EQ(ambit_rep_decoded_collection_op_bytes(decoded, 3, 0, &bytes), AMBIT_WRONG_TYPE);
    EXPECT_EQ(ambit_rep_decoded_collection_op_bytes(decoded, 6, 0, &bytes), AMBIT_WRONG_TYPE);
    EXPECT_EQ(ambit_rep_decoded_collection_op_bytes(decoded, 6, 2, &bytes), AMBIT_OUT_OF_RANGE);
    ok(ambit_rep_decoded_free(decoded));
    EXPECT_EQ(ambit_rep_decoded_field_bytes(decoded, 3, &bytes), AMBIT_BAD_ARGUMENT);
}

/// `call(encoder, given...)` must fail with this message, and so must all that follows it.
template <class Call, class... Given>
void expect_spoils(const std::string& message, Call call, const Given&... given) {
    SCOPED_TRACE(message);
    ambit_rep_encoder* encoder = new_encoder();
    ok(ambit_rep_encoder_add_bool(encoder, 0, true));
    const ambit_status status = call(encoder, given...);
    EXPECT_NE(status, AMBIT_OK);
    EXPECT_EQ(ambit_rep_encoder_add_bool(encoder, 2, true), status);
    EXPECT_EQ(ambit_rep_encoder_add_quat(encoder, 5, 9, nullptr), status);
    ambit_bytes body{};
    EXPECT_EQ(ambit_rep_encoder_finish(encoder, &body), status);
    EXPECT_THAT(ambit_error(), HasSubstr(message));
    EXPECT_EQ(body.data, nullptr);
    ok(ambit_rep_encoder_free(encoder));
}

TEST(CBunch, OneBadCallFailsTheWholeBunch) {
    const float* floats = half_turn.data();
    expect_spoils("duplicate_field", ambit_rep_encoder_add_bool, 0U, true);
    expect_spoils("field_range", ambit_rep_encoder_add_bool, 7U, true);
    expect_spoils("field 1: min is above max", ambit_rep_encoder_add_int, 1U, 5, 4, 4);
    expect_spoils("a range needs", ambit_rep_encoder_add_scalar, 1U, 0.0F, 1.0F, 0U, 0.0F);
    expect_spoils("not_a_number", ambit_rep_encoder_add_scalar, 1U, 0.0F, 1.0F, 1U, NAN);
    expect_spoils("over_cap", ambit_rep_encoder_add_bytes, 1U, 2U, abc_bytes);
    expect_spoils("over_cap", ambit_rep_encoder_add_bytes, 1U, ~0U,
                  ambit_bytes{abc.data(), SIZE_MAX});
    expect_spoils("is null", ambit_rep_encoder_add_bytes, 1U, 2U, ambit_bytes{nullptr, 1});
    expect_spoils("a range needs", ambit_rep_encoder_add_vector3, 1U, -1.0F, floats);
    expect_spoils("a range needs", ambit_rep_encoder_add_vector3, 1U, NAN, floats);
    expect_spoils("the value is null", ambit_rep_encoder_add_vector3, 1U, 0.0F, nullptr);
    expect_spoils("9, 10 or 15", ambit_rep_encoder_add_quat, 1U, 11U, floats);
    expect_spoils("the value is null", ambit_rep_encoder_add_quat, 1U, 9U, nullptr);
    expect_spoils("the hash is null", ambit_rep_encoder_set_schema, nullptr, 1U);

    const ambit_rep_codec whole = codec_of(AMBIT_REP_INT), unknown = codec_of(256);
    const ambit_rep_codec list = codec_of(AMBIT_REP_COLLECTION);
    const ambit_rep_value no{}, odd{9, {}};
    expect_spoils("the codec is null", ambit_rep_encoder_add, 1U, nullptr, &no);
    expect_spoils("the value is null", ambit_rep_encoder_add, 1U, &whole, nullptr);
    expect_spoils("wrong_kind", ambit_rep_encoder_add, 1U, &whole, &no);
    expect_spoils("256 is no ambit_rep_kind", ambit_rep_encoder_add, 1U, &unknown, &no);
    expect_spoils("9 is no ambit_rep_kind (field 1)", ambit_rep_encoder_add, 1U, &whole, &odd);

    const auto add = ambit_rep_encoder_add_collection;
    expect_spoils("the codec is null", add, 1U, nullptr, 1U, ambit_rep_ops{});
    expect_spoils("cannot be a collection", add, 1U, &list, 1U, ambit_rep_ops{});
    expect_spoils("is null", add, 1U, &whole, 1U, ambit_rep_ops{nullptr, 1});
    const ambit_rep_op first = bytes_op(AMBIT_REP_ADD, 1);
    expect_spoils("wrong_kind", add, 1U, &whole, 1U, ambit_rep_ops{&first, 1});
    expect_spoils("over_cap", add, 1U, &whole, 1U, ambit_rep_ops{&first, SIZE_MAX});
    expect_spoils("duplicate_id", add_ops, std::vector{first, bytes_op(AMBIT_REP_REMOVE, 1)});
    expect_spoils("key is 0", add_ops, std::vector{bytes_op(AMBIT_REP_CHANGE, 1, 0)});
    expect_spoils("3 is no ambit_rep_operation", add_ops, std::vector{bytes_op(3, 1)});
}

TEST(CBunch, IllegalParametersAreNamed) {
    ambit_rep_encoder* encoder = nullptr;
    EXPECT_EQ(ambit_rep_encoder_new(1, false, 2, 0, 1, &encoder), AMBIT_MALFORMED);
    EXPECT_THAT(ambit_error(), StartsWith("zero_token"));
    EXPECT_EQ(ambit_rep_encoder_new(1, true, 2, 0, SIZE_MAX, &encoder), AMBIT_BAD_SCHEMA);
    EXPECT_EQ(encoder, nullptr);

    std::uint64_t code = 0;
    float value = 0;
    EXPECT_EQ(ambit_quantize_scalar(1, 1, 1, 1, &code), AMBIT_BAD_SCHEMA);
    EXPECT_EQ(ambit_quantize_scalar(0, 1, 1, NAN, &code), AMBIT_OUT_OF_RANGE);
    EXPECT_EQ(ambit_dequantize_scalar(0, 4, 1, 5, &value), AMBIT_OUT_OF_RANGE);
    EXPECT_THAT(ambit_error(), StartsWith("code_range"));

    const std::array<ambit_schema_field, 2> same_id{};
    std::array<std::uint8_t, 16> hash{};
    EXPECT_EQ(ambit_schema_hash(1, same_id.data(), 2, hash.data()), AMBIT_BAD_SCHEMA);
    EXPECT_THAT(ambit_error(), HasSubstr("strictly increase"));
}

TEST(CBunch, AResultOutlivesAFailureAndMayBeTheNextInput) {
    const auto inner = got<ambit_bytes>(ambit_rep_frame_encode, std::uint16_t{1}, abc_bytes);
    ambit_bytes outer{};
    EXPECT_EQ(ambit_rep_frame_encode(2, {abc.data(), 1U << 23U}, &outer), AMBIT_MALFORMED);
    ok(ambit_rep_frame_encode(2, inner, &outer));
    EXPECT_THAT(listed(outer), ElementsAre(0, 0, 0, 11, 0, 2, 0, 0, 0, 5, 0, 1, 'a', 'b', 'c'));
}

TEST(CBunch, AReceiverTellsTheClassesOfASchemaApart) {
    ambit_schema* schema = make_c_schema();
    const auto table = listed(got<ambit_rep_table>(ambit_rep_table_of, schema));
    std::vector<ambit_rep_schema*> wires;
    wires.reserve(table.size());
    for (const ambit_rep_table_entry& entry : table) {
        wires.push_back(
            got<ambit_rep_schema*>(ambit_rep_schema_of, schema, entry.class_id, nullptr));
    }
    ambit_rep_schema* unmade = nullptr;
    const std::uint32_t future = 99;
    EXPECT_EQ(ambit_rep_schema_of(schema, 0, &future, &unmade), AMBIT_UPDATE_NEEDED);
    EXPECT_EQ(ambit_rep_schema_of(schema, 4, nullptr, &unmade), AMBIT_UNKNOWN_CLASS);
    const auto weight = static_cast<std::uint16_t>(
        got<ambit_field>(ambit_schema_find_field, schema, text("crate"), text("weight")));
    ok(ambit_schema_destroy(schema));
    ambit_rep_schema* crate = wires.at(3);
    EXPECT_EQ(got<ambit_rep_layout>(ambit_rep_schema_layout, crate).codecs[weight].int_min, -5);

    auto* receiver = got<ambit_rep_receiver*>(ambit_rep_receiver_new, wires.data(), wires.size());
    const ambit_rep_field heavy{weight, {AMBIT_REP_INT, {.integer = 1LL << 39U}}};
    const auto body_of = [&](ambit_rep_header header) {
        const ambit_rep_bunch bunch{header, &heavy, 1};
        return got<ambit_bytes>(ambit_rep_bunch_encode, crate, &bunch);
    };
    const auto apply = [&](ambit_rep_header header) {
        return got<ambit_rep_receipt>(ambit_rep_receiver_apply, receiver, body_of(header));
    };
    EXPECT_EQ(apply({8, false, 3, 2}).outcome, AMBIT_REP_NEEDS_FULL);
    EXPECT_EQ(apply({8, true, 2, 0}).outcome, AMBIT_REP_APPLIED);
    const ambit_rep_receipt receipt = apply({8, false, 3, 2});
    EXPECT_EQ(receipt.schema_index, 3U);
    ASSERT_EQ(receipt.bunch.field_count, 1U);
    EXPECT_EQ(receipt.bunch.fields->value.as.integer, heavy.value.as.integer);
    EXPECT_EQ(apply({8, true, 2, 0}).outcome, AMBIT_REP_STALE);

    const ambit_bytes later = body_of({8, true, 4, 0});
    const auto preamble = got<ambit_rep_preamble>(ambit_rep_peek, later);
    EXPECT_EQ(std::to_array(preamble.hash), std::to_array(table[3].hash));
    ambit_rep_receipt unset{};
    EXPECT_EQ(ambit_rep_receiver_apply_envelope(receiver, AMBIT_KIND_REP_ACK, later, &unset),
              AMBIT_WRONG_TYPE);
    EXPECT_EQ(ambit_rep_receiver_apply(receiver, later, nullptr), AMBIT_BAD_ARGUMENT);
    EXPECT_EQ(got<std::uint64_t>(ambit_rep_receiver_baseline, receiver, 8U), 3U);
    EXPECT_EQ(got<std::uint64_t>(ambit_rep_receiver_baseline, receiver, 9U), 0U);
    ok(ambit_rep_receiver_free(receiver));
    for (ambit_rep_schema* wire : wires) ok(ambit_rep_schema_free(wire));
    EXPECT_EQ(ambit_rep_receiver_new(wires.data(), 1, &receiver), AMBIT_BAD_ARGUMENT);
}

TEST(CBunch, RecordsTravelAsBytes) {
    ambit_schema* schema = make_c_schema();
    const auto loot =
        got<ambit_field>(ambit_schema_find_field, schema, text("crate"), text("loot"));
    const std::array<ambit_rep_value, 2> members{
        {{AMBIT_REP_BYTES, {.bytes = abc_bytes}}, {AMBIT_REP_INT, {.integer = 9}}}};
    const ambit_rep_values given{members.data(), members.size()};
    auto value = got<ambit_bytes>(ambit_rep_record_encode, schema, loot, given);
    EXPECT_THAT(listed(value), ElementsAre(3, 'a', 'b', 'c', 0x90));
    const auto read = listed(got<ambit_rep_values>(ambit_rep_record_decode, schema, loot, value));
    ASSERT_EQ(read.size(), 2U);
    EXPECT_EQ(listed(read[0].as.bytes), listed(abc_bytes));
    EXPECT_EQ(read[1].as.integer, 9);

    EXPECT_EQ(ambit_rep_record_encode(schema, loot - 1, given, &value), AMBIT_WRONG_TYPE);
    EXPECT_EQ(ambit_rep_record_encode(schema, loot + 1, given, &value), AMBIT_UNKNOWN_FIELD);
    EXPECT_EQ(ambit_rep_record_encode(schema, 4U << 16U, given, &value), AMBIT_UNKNOWN_FIELD);
    ok(ambit_schema_destroy(schema));
}

}  // namespace
}  // namespace ambit::test
