#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>

#include "ambit/bunch_frames.hpp"
#include "bunch/body.hpp"
#include "bunch/collection_payload.hpp"
#include "bunch/example.hpp"
#include "bunch/header.hpp"

namespace ambit::bunch {
namespace {

constexpr Header delta{42, false, 2, 1};
constexpr std::uint32_t u32_max = std::numeric_limits<std::uint32_t>::max();

Fault encoding_fault(const WireSchema& schema, const Bunch& bunch) {
    Buffer out{7};
    const Verdict verdict = encode(schema, bunch, out);
    if (!verdict) {
        EXPECT_EQ(out, Buffer{7});
    }
    return verdict.fault();
}

Fault decoding_fault(const WireSchema& schema, Bytes body) {
    Bunch out{delta, {{0, true}}};
    const Verdict verdict = decode(schema, body, out);
    if (!verdict) {
        EXPECT_EQ(out, Bunch{});
    }
    return verdict.fault();
}

TEST(Bunch, MatchesTheWorkedExamples) {
    const WireSchema schema = example();
    EXPECT_EQ(hex(schema.hash()), "99a08b41fa4e8b2a13bd910fcc49eee5");
    const std::vector<std::pair<const char*, Bunch>> examples{
        {full_hex, {{42, true, 1, 0}, {{alive, true}, {health, 100}, {items, CollectionDelta{}}}}},
        {health_hex, {delta, {{health, 73}}}},
        {item_hex, {{42, false, 300, 2}, {{items, CollectionDelta{.added = {{{3, 1}, 1, 200}}}}}}}};
    for (const auto& [text, bunch] : examples) {
        EXPECT_EQ(hex(encoded(schema, bunch)), text);
        EXPECT_EQ(decoded(schema, unhex(text)), bunch);
    }
}

TEST(Bunch, WritesVarintsInTheirShortestForm) {
    const std::vector<std::pair<std::uint64_t, const char*>> examples{
        {0, "00"}, {127, "7f"}, {128, "8001"}, {300, "ac02"}, {~0ULL, "ffffffffffffffffff01"}};
    for (const auto& [value, text] : examples) {
        Buffer body;
        BodyWriter writer(body);
        writer.put_varint(value);
        writer.finish();
        EXPECT_EQ(hex(body), text);
        EXPECT_EQ(BodyReader(body).get_varint(), value);
    }
}

TEST(Bunch, NamesWhatIsWrongWithABody) {
    const WireSchema schema = example();
    const Buffer full = unhex(full_hex);
    for (std::size_t size = 0; size < full.size(); ++size) {
        EXPECT_EQ(decoding_fault(schema, Bytes(full).first(size)), Fault::truncated) << size;
    }
    Buffer other_hash = full;
    other_hash[10] ^= 1U;
    EXPECT_EQ(decoding_fault(schema, other_hash), Fault::schema_mismatch);
    EXPECT_EQ(decoding_fault(schema, unhex("0000002a0100a92000")), Fault::padding);
    EXPECT_EQ(decoding_fault(schema, unhex("0000002a0100a921")), Fault::padding);
    EXPECT_EQ(decoding_fault(schema, unhex("0000002a0000a920")), Fault::zero_token);
    EXPECT_EQ(decoding_fault(schema, unhex("0000002a410000a920")), Fault::varint);

    Bunch out;
    const Error error = decode(schema, unhex("0000002a0100afe0"), out).error();
    EXPECT_EQ(error.code, Errc::out_of_range);
    EXPECT_EQ(error.message, "code_range: a code is above its codec's largest (field 1)");
}

TEST(Bunch, TakesFieldsInAnyOrderButOnlyOnce) {
    const WireSchema schema = example();
    EXPECT_EQ(encoded(schema, {delta, {{health, 5}, {alive, true}}}),
              encoded(schema, {delta, {{alive, true}, {health, 5}}}));
    EXPECT_EQ(encoding_fault(schema, {delta, {{health, 5}, {alive, true}, {health, 6}}}),
              Fault::duplicate_field);
}

TEST(WireSchema, RefusesIllegalCodecsByField) {
    const std::vector<WireCodec> illegal{
        WireCodec::integer(1, 0),
        WireCodec::scalar(0, 1, 0),
        WireCodec::scalar(0, INFINITY, 1),
        WireCodec::scalar(0, 0x1p64F, 1),
        WireCodec::vector3({0, 0, 1}, {1, 1, 1}, 1),
        WireCodec::quaternion(11),
        WireCodec::collection(WireCodec::integer(1, 0), 1),
        WireCodec::collection(WireCodec::collection(WireCodec::boolean(), 1), 1)};
    for (const WireCodec& codec : illegal) {
        const auto schema = WireSchema::create({}, 1, {WireCodec::world_vector3(), codec});
        ASSERT_FALSE(schema);
        EXPECT_EQ(schema.error().code, Errc::bad_schema);
        EXPECT_TRUE(schema.error().message.starts_with("field 1: "));
    }
}

TEST(WireSchema, ComesFromAClassAtAnyAdmittedVersion) {
    SchemaBuilder builder;
    ClassBuilder thing = builder.add_class("thing");
    thing.layout_version(3).min_layout_version(2);
    thing.angle("yaw", 8);
    thing.reference("target", {.since_version = 3});
    const Schema schema = builder.build().value();

    const WireSchema current = WireSchema::of(schema, {}).value();
    EXPECT_EQ(current.hash(), schema.schema_hash({}));
    EXPECT_EQ(current.codecs()[0].int_max, 255);
    EXPECT_EQ(current.codecs()[1].int_max, u32_max);
    const WireSchema older = WireSchema::of(schema, {}, 2).value();
    EXPECT_EQ(older.hash(), schema.layout({}, 2)->schema_hash);
    EXPECT_EQ(older.codecs().size(), 1U);
    EXPECT_EQ(WireSchema::of(schema, {}, 1).error().code, Errc::update_needed);
    EXPECT_EQ(WireSchema::of(schema, {1}).error().code, Errc::unknown_class);
}

TEST(Record, IsItsMembersBackToBack) {
    const FieldInfo record =
        codec::record("slot", codec::boolean("worn"), codec::unsigned_integer("count", 5),
                      codec::string("name", 4))
            .info;
    const std::vector<Item> members{true, 5, Buffer{'a'}};
    Buffer value;
    ASSERT_TRUE(encode_record(record, members, value));
    EXPECT_EQ(hex(value), "d01610");
    std::vector<Item> out;
    ASSERT_TRUE(decode_record(record, value, out));
    EXPECT_EQ(out, members);

    EXPECT_EQ(decode_record(record, unhex("f01610"), out).field(), 1U);
    EXPECT_EQ(decode_record(record, unhex("d01611"), out).fault(), Fault::padding);
    EXPECT_TRUE(out.empty());
    EXPECT_EQ(encode_record(record, {{true, 5, Buffer(5)}}, value).fault(), Fault::over_cap);
    EXPECT_EQ(encode_record(record, {{true, 5}}, value).fault(), Fault::wrong_kind);
    EXPECT_EQ(hex(value), "d01610");
}

// ---- The limits, each at its edge ----

/// A delta with every field masked, and whatever payloads `write` gives it.
template <class Write>
Buffer forged(const WireSchema& schema, Write write) {
    Buffer body;
    BodyWriter writer(body);
    write_preamble({delta}, writer);
    for (std::size_t i = 0; i < schema.codecs().size(); ++i) writer.put_bit(true);
    write(writer);
    writer.finish();
    return body;
}

TEST(Limits, OfFieldsInASchema) {
    const WireSchema widest = schema_with(std::vector<WireCodec>(wire_fields_max));
    const Bunch bunch{delta, {{0, true}, {64, false}, {65'535, true}}};
    EXPECT_EQ(decoded(widest, encoded(widest, bunch)), bunch);
    EXPECT_FALSE(WireSchema::create({}, 1, std::vector<WireCodec>(wire_fields_max + 1)));
}

TEST(Limits, OfOneBytesValue) {
    const WireSchema schema = schema_with({WireCodec::bytes(u32_max)});
    const Bunch longest{delta, {{0, Buffer(value_bytes_max, 0xa5)}}};
    EXPECT_TRUE(decoded(schema, encoded(schema, longest)) == longest);
    EXPECT_EQ(encoding_fault(schema, {delta, {{0, Buffer(value_bytes_max + 1)}}}), Fault::over_cap);

    const auto claiming = [&](std::uint64_t length) {
        return decoding_fault(schema, forged(schema, [&](auto& out) { out.put_varint(length); }));
    };
    EXPECT_EQ(claiming(value_bytes_max), Fault::truncated);
    EXPECT_EQ(claiming(value_bytes_max + 1), Fault::over_cap);
}

TEST(Limits, OfEntriesInACollectionPayload) {
    const WireSchema schema = schema_with({WireCodec::collection(WireCodec::boolean(), u32_max)});
    CollectionDelta lists;
    for (std::uint32_t i = 0; i < entries_max / 2; ++i) {
        lists.removed.push_back({i, 1});
        lists.added.push_back({{i, 2}, 1, true});
    }
    const Bunch fullest{delta, {{0, lists}}};
    EXPECT_TRUE(decoded(schema, encoded(schema, fullest)) == fullest);

    const auto expect_both_ways = [&](Fault fault) {
        EXPECT_EQ(encoding_fault(schema, {delta, {{0, lists}}}), fault);
        const auto write = [&](auto& out) { write_collection(schema.coders()[0], lists, out); };
        EXPECT_EQ(decoding_fault(schema, forged(schema, write)), fault);
    };
    lists.changed.push_back({{7, 1}, 1, true});
    expect_both_ways(Fault::over_cap);
    lists.added.pop_back();
    expect_both_ways(Fault::duplicate_id);
}

TEST(Limits, OfTheDecodeBudget) {
    std::vector<WireCodec> codecs(4, WireCodec::bytes(value_bytes_max));
    codecs.push_back(WireCodec::collection(WireCodec::boolean(), 1));
    const WireSchema schema = schema_with(codecs);
    Bunch costly{delta};
    for (std::uint32_t i = 0; i < 4; ++i) costly.changes.push_back({i, Buffer(value_bytes_max)});
    EXPECT_EQ(decoding_fault(schema, encoded(schema, costly)), Fault::none);

    const Bunch one_more{delta, {{4, CollectionDelta{.removed = {{0, 1}}}}}};
    Buffer body;
    ASSERT_TRUE(encode_coalesced(schema, std::vector{costly, one_more}, body));
    std::vector<Bunch> out;
    EXPECT_EQ(decode_coalesced(schema, body, out).fault(), Fault::over_budget);
    EXPECT_TRUE(out.empty());

    costly.changes.push_back(one_more.changes[0]);
    EXPECT_EQ(decoding_fault(schema, encoded(schema, costly)), Fault::over_budget);
}

/// The most entries go there and back, and one more is refused in both directions.
template <class T, class Encode, class Decode>
void expect_list_limit(const T& entry, std::uint32_t limit, Encode encode, Decode decode) {
    std::vector<T> list(limit, entry), out;
    Buffer body;
    ASSERT_TRUE(encode(list, body));
    ASSERT_TRUE(decode(body, out));
    EXPECT_TRUE(out == list);
    ++body[0];
    EXPECT_EQ(decode(body, out).fault(), Fault::over_cap);
    EXPECT_TRUE(out.empty());
    list.push_back(entry);
    EXPECT_EQ(encode(list, body).fault(), Fault::over_cap);
}

TEST(Limits, OfLists) {
    expect_list_limit(Ack{1, {2, 3}}, 8192, encode_acks, decode_acks);
    expect_list_limit(TableEntry{1, {2}, 3}, 8192, encode_table, decode_table);
    const WireSchema schema = example();
    expect_list_limit(
        Bunch{delta}, 4096,
        [&](const auto& list, Buffer& out) { return encode_coalesced(schema, list, out); },
        [&](Bytes body, auto& out) { return decode_coalesced(schema, body, out); });
}

TEST(Limits, OfAFrame) {
    Buffer body(frame_length_max - 2), frame;
    ASSERT_TRUE(encode_frame({1, body}, frame));
    Bytes stream = frame;
    std::optional<Envelope> envelope;
    ASSERT_TRUE(take_frame(stream, envelope) && envelope);
    EXPECT_EQ(envelope->body.size(), body.size());
    body.push_back(0);
    EXPECT_EQ(encode_frame({1, body}, frame).fault(), Fault::length);
}

// ---- Seeded properties ----

/// Makes values that their codecs hold exactly. Rotations have none such, and so are left to the
/// vectors.
class Inventor {
public:
    explicit Inventor(std::uint64_t seed) : random_(seed) {}

    std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }

    WireSchema schema() {
        std::vector<WireCodec> codecs(1 + below(80));
        for (WireCodec& codec : codecs) {
            codec = below(5) == 0 ? WireCodec::collection(item_codec(), 40) : item_codec();
        }
        return schema_with(codecs);
    }

    Bunch bunch(const WireSchema& schema) {
        const bool full = below(2) == 0;
        Bunch bunch{{below(u32_max), full, of_any_width() | 1U, full ? 0 : of_any_width() | 1U}};
        for (std::uint32_t field = 0; field < schema.codecs().size(); ++field) {
            const WireCodec& codec = schema.codecs()[field];
            if (below(3) != 0) continue;
            bunch.changes.push_back({field, codec.kind == Kind::collection
                                                ? lists(codec)
                                                : value<Payload>(codec.kind, codec)});
        }
        return bunch;
    }

private:
    std::uint64_t of_any_width() {
        const std::uint32_t shift = below(64);
        return random_() >> shift;
    }
    float real() { return static_cast<float>(below(801)) / 4 - 100; }

    WireCodec item_codec() {
        const auto reach = static_cast<std::int64_t>(of_any_width() / 2);
        const std::array codecs{WireCodec::boolean(), WireCodec::integer(-reach, reach),
                                WireCodec::scalar(-100, 100, 4), WireCodec::world_vector3(),
                                WireCodec::bytes(below(200))};
        return codecs[below(codecs.size())];
    }

    template <class Variant>
    Variant value(Kind kind, const WireCodec& codec) {
        if (kind == Kind::boolean) return below(2) == 0;
        if (kind == Kind::scalar) return real();
        if (kind == Kind::vector3) return Vec3{real(), real(), real()};
        if (kind == Kind::integer) {
            return std::clamp(wire::unzigzag(of_any_width()), codec.int_min, codec.int_max);
        }
        Buffer bytes(below(codec.max_length + 1));
        for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(below(256));
        return bytes;
    }

    Payload lists(const WireCodec& codec) {
        CollectionDelta lists;
        for (std::uint32_t left = below(41); left > 0; --left) {
            const Entry entry{
                {left, below(u32_max)}, of_any_width(), value<Item>(codec.item_kind, codec)};
            if (below(3) == 0) {
                lists.removed.push_back(entry.id);
            } else {
                (below(2) == 0 ? lists.added : lists.changed).push_back(entry);
            }
        }
        return lists;
    }

    std::mt19937_64 random_;
};

TEST(Property, BunchesComeBackAsTheyWent) {
    Bunch reused;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        Inventor inventor(seed);
        const WireSchema schema = inventor.schema();
        const std::vector bunches{inventor.bunch(schema), inventor.bunch(schema)};
        ASSERT_TRUE(decode(schema, encoded(schema, bunches[0]), reused)) << seed;
        ASSERT_EQ(reused, bunches[0]) << seed;

        Buffer body{0xff};
        std::vector<Bunch> out;
        ASSERT_TRUE(encode_coalesced(schema, bunches, body)) << seed;
        ASSERT_TRUE(decode_coalesced(schema, Bytes(body).subspan(1), out)) << seed;
        ASSERT_EQ(out, bunches) << seed;
    }
}

TEST(Property, DamagedBytesAreRefusedOrAreTheOnlySpellingOfABunch) {
    int accepted = 0, refused = 0;
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        Inventor inventor(seed);
        const WireSchema schema = inventor.schema();
        const Buffer intact = encoded(schema, inventor.bunch(schema));
        for (int attempt = 0; attempt < 20; ++attempt) {
            Buffer body = intact;
            for (std::uint32_t left = 1 + inventor.below(3); left > 0; --left) {
                const auto noise = static_cast<std::uint8_t>(inventor.below(256));
                body[inventor.below(body.size())] = noise;
            }
            if (decoding_fault(schema, body) != Fault::none) {
                ++refused;
                continue;
            }
            ++accepted;
            ASSERT_EQ(encoded(schema, decoded(schema, body)), body) << seed;
        }
    }
    EXPECT_GT(accepted, 100);
    EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace ambit::bunch
