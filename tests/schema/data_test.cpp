// `Data`, and `cell_key`.
#include "ambit/data.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <random>

#include "ambit/virtual_entities.hpp"
#include "support/printing.hpp"
#include "wire/text.hpp"

namespace ambit {
namespace {

using Kind = Data::Kind;
using Int = std::numeric_limits<std::int64_t>;
using Real = std::numeric_limits<double>;

constexpr EntityId taxi{0x010203, 7};

std::string hex(const Data& data) {
    return absl::BytesToHexString(std::string(wire::text_of(data.msgpack())));
}

Result<Data> parse(const std::string& spaced_hex) {
    const std::string bytes = absl::HexStringToBytes(absl::StrReplaceAll(spaced_hex, {{" ", ""}}));
    return Data::from_msgpack(wire::bytes_of(bytes));
}

template <class Outcome>
std::string_view legality(const Outcome& outcome) {
    return outcome ? "legal" : name_of(outcome.error().code);
}

Data nested(std::size_t depth, Data inner = 1) {
    for (std::size_t level = 0; level < depth; ++level)
        inner = level % 2 == 0 ? Data::list({inner}) : Data::object({{"k", inner}});
    return inner;
}

Data every_kind() {
    return Data::object({{"z", Data::list({nullptr, true, -300, 0.1, 2.0})},
                         {"", Data::object({{"car", taxi}, {"none", Data::list({})}})},
                         {"name", "Zoë"},
                         {"raw", wire::bytes_of("\x01\xff")}});
}

TEST(Data, HasTheShortestStandardEncoding) {
    const std::vector<std::pair<Data, std::string>> cases{
        {nullptr, "c0"},
        {false, "c2"},
        {true, "c3"},
        {127, "7f"},
        {128, "cc80"},
        {-32, "e0"},
        {-33, "d0df"},
        {65'536, "ce00010000"},
        {Int::min(), "d38000000000000000"},
        {Int::max(), "cf7fffffffffffffff"},
        {std::uint64_t{1} << 63U, "ca5f000000"},
        {1.0, "ca3f800000"},
        {-0.0, "ca80000000"},
        {0.1, "cb3fb999999999999a"},
        {0x1p200, "cb4c70000000000000"},
        {-Real::infinity(), "caff800000"},
        {-Real::quiet_NaN(), "ca7fc00000"},
        {"", "a0"},
        {std::string_view(), "a0"},
        {"é", "a2c3a9"},
        {Bytes(), "c400"},
        {taxi, "d7010000000003010204"},
        {EntityId{5, 0}, "c0"},
        {Data::list({1, nullptr}), "9201c0"},
        {Data::object({{"a", Data::object({})}}), "81a16180"},
    };
    for (const auto& [value, bytes] : cases) {
        EXPECT_EQ(hex(value), bytes);
        EXPECT_EQ(parse(bytes).value(), value) << bytes;
    }
}

TEST(Data, LongTextListsAndObjectsReadBack) {
    for (const std::size_t size : {15U, 16U, 31U, 32U, 255U, 256U, 65'535U, 65'536U}) {
        const std::string text(size, 'x');
        Data::Members members;
        for (std::size_t index = 0; index < size; ++index)
            members.emplace_back(std::to_string(index), index);
        const Data::List parts{text, wire::bytes_of(text), Data::list(Data::List(size, 3)),
                               Data::object(members)};
        const Data::List read = Data::from_msgpack(Data::list(parts).msgpack()).value().items();
        ASSERT_TRUE(read == parts) << size;
        EXPECT_EQ(read[0].as_text(), text);
        EXPECT_EQ(read[1].as_bytes()->size(), size);
        EXPECT_EQ(read[2].items().size(), size);
        EXPECT_TRUE(read[3].members() == members);
    }
}

TEST(Data, GivesAValueOnlyAsItsOwnKind) {
    const Data::List values{nullptr,
                            true,
                            7,
                            0.5,
                            "a",
                            wire::bytes_of("a"),
                            taxi,
                            Data::list({1}),
                            Data::object({{"a", 1}})};
    for (std::size_t index = 0; index < values.size(); ++index) {
        const Data& value = values[index];
        const auto kind = static_cast<Kind>(index);
        EXPECT_EQ(value.kind(), kind);
        EXPECT_EQ(value.as_bool() == true, kind == Kind::boolean);
        EXPECT_EQ(value.as_integer().has_value(), kind == Kind::integer);
        EXPECT_EQ(value.as_real().has_value(), kind == Kind::integer || kind == Kind::real);
        EXPECT_EQ(value.as_text().has_value(), kind == Kind::text);
        EXPECT_EQ(value.as_bytes().has_value(), kind == Kind::bytes);
        EXPECT_EQ(value.as_entity() == taxi, kind == Kind::entity);
        EXPECT_EQ(value.items().size(), kind == Kind::list ? 1U : 0U);
        EXPECT_EQ(value.members().size(), kind == Kind::object ? 1U : 0U);
        EXPECT_EQ(value["a"], kind == Kind::object ? Data(1) : Data());
    }
}

TEST(Data, AWholeRealReadsAsAnIntegerButIsNotOne) {
    EXPECT_NE(Data(1.0), Data(1));
    EXPECT_EQ(Data(-3).as_real(), -3.0);
    EXPECT_EQ(Data(-3.0).as_integer(), -3);
    EXPECT_EQ(Data(-0x1p63).as_integer(), Int::min());
    for (const double real : {0.5, 0x1p63, Real::infinity(), Real::quiet_NaN()})
        EXPECT_EQ(Data(real).as_integer(), std::nullopt) << real;
}

TEST(Data, MembersKeepTheirOrderAndAreFoundOnlyAtTheirOwnLevel) {
    const Data value = every_kind();
    using testing::Key;
    EXPECT_THAT(value.members(), testing::ElementsAre(Key("z"), Key(""), Key("name"), Key("raw")));
    EXPECT_EQ(value[""]["car"], Data(taxi));
    EXPECT_EQ(value["name"], Data("Zoë"));
    EXPECT_EQ(value["z"].items().front(), Data());
    EXPECT_EQ(value["car"], Data());
    EXPECT_EQ(value["Zoë"], Data());
}

TEST(Data, IsNullOnceMovedFrom) {
    for (const Data& original : {Data(1), every_kind()}) {
        Data::List values(3, original);
        const Data constructed = std::move(values[0]);
        values[2] = std::move(values[1]);
        EXPECT_EQ(values, (Data::List{nullptr, nullptr, constructed}));
        EXPECT_EQ(hex(values[0]), "c0");
    }
}

TEST(Data, CheckRefusesBadTextRepeatedKeysAndDepth) {
    EXPECT_EQ(legality(every_kind().check()), "legal");
    EXPECT_EQ(legality(nested(3, "a\xff").check()), "bad_text");
    EXPECT_EQ(legality(Data::object({{"\xed\xa0\x80", 1}}).check()), "bad_text");
    for (const int count : {1, 15, 16, 300}) {
        Data::Members members;
        for (int key = 0; key < count; ++key)
            members.emplace_back(std::to_string(key), Data::object({{"0", 1}}));
        EXPECT_EQ(legality(Data::object(members).check()), "legal");
        members.emplace_back("0", 2);
        EXPECT_EQ(Data::object(members).check().error().message,
                  R"(the value has the key "0" twice)");
    }
    EXPECT_EQ(legality(Data(1).check(0)), "legal");
    EXPECT_EQ(legality(nested(32).check()), "legal");
    EXPECT_EQ(legality(nested(32, Data::list({})).check()), "out_of_range");
    EXPECT_EQ(legality(nested(64).check(1000)), "legal");
    EXPECT_EQ(legality(nested(65).check(1000)), "out_of_range");
}

TEST(Data, FromMsgpackShortensWhatOthersWrote) {
    const Data read = parse(
                          "dd00000007 d30000000000000005 cb3ff0000000000000 db0000000161 c50000"
                          "c708010000000003010204 d7010000000000000000 df00000001 d90161 ccff")
                          .value();
    EXPECT_EQ(read, Data::list({5, 1.0, "a", Bytes(), taxi, nullptr, Data::object({{"a", 255}})}));
    EXPECT_EQ(parse("d7010000000000000000").value(), Data());
    EXPECT_EQ(parse("d7010020000000000000").value(), Data()) << "no id is as large as 2^53";
}

TEST(Data, FromMsgpackRefusesAllElse) {
    for (const char* bytes :
         {"", "c1", "0101", "9201", "81a161", "810102", "81c40001", "819001", "cf8000000000000000",
          "d7020000000100000001", "d60100000001", "d7ff0000000100000001", "c70001", "c9ffffffff01",
          "ddffffffff01", "dfffffffffa0", "dbffffffff61", "c6ffffffff"}) {
        EXPECT_EQ(legality(parse(bytes)), "malformed") << bytes;
    }
    EXPECT_EQ(legality(parse("a1ff")), "bad_text");
    EXPECT_EQ(legality(parse("82 a161 01 d90161 02")), "out_of_range");
    EXPECT_EQ(legality(Data::from_msgpack(nested(64).msgpack())), "legal");
    const std::string abyss = std::string(100'000, '\x91') + '\x01';
    EXPECT_EQ(legality(Data::from_msgpack(wire::bytes_of(abyss))), "out_of_range");

    const Data whole = every_kind();
    for (std::size_t size = 0; size < whole.msgpack().size(); ++size)
        EXPECT_EQ(legality(Data::from_msgpack(whole.msgpack().first(size))), "malformed") << size;
}

Data rebuilt(const Data& value) {
    Data::List items = value.items();
    for (Data& item : items) item = rebuilt(item);
    Data::Members members = value.members();
    for (auto& [key, member] : members) member = rebuilt(member);
    switch (value.kind()) {
        case Kind::null: return {};
        case Kind::boolean: return *value.as_bool();
        case Kind::integer: return *value.as_integer();
        case Kind::real: return *value.as_real();
        case Kind::text: return *value.as_text();
        case Kind::bytes: return *value.as_bytes();
        case Kind::entity: return *value.as_entity();
        case Kind::list: return Data::list(items);
        case Kind::object: break;
    }
    return Data::object(members);
}

TEST(Data, DamageGivesAnErrorOrAValueThatCouldHaveBeenBuilt) {
    const Data intact = every_kind();
    std::mt19937 random(1);
    int accepted = 0;
    for (int round = 0; round < 10'000; ++round) {
        std::vector<std::uint8_t> bytes(intact.msgpack().begin(), intact.msgpack().end());
        for (int hit = 0; hit <= round % 3; ++hit)
            bytes[random() % bytes.size()] = static_cast<std::uint8_t>(random());
        const Result<Data> read = Data::from_msgpack(bytes);
        if (!read) continue;
        ++accepted;
        ASSERT_EQ(hex(*read), hex(rebuilt(*read))) << round;
    }
    EXPECT_GT(accepted, 1000);
}

TEST(Data, EntitiesAreFoundAndReplacedAtAnyDepth) {
    const Data packed_taxi = taxi;
    const Data lookalike = packed_taxi.msgpack();
    const EntityId bus{4, 1};
    const Data value = Data::list({bus, lookalike, nested(100, taxi), 9});
    std::vector<EntityId> found{bus};
    value.find_entities(found);
    EXPECT_EQ(found, (std::vector{bus, bus, taxi}));

    const auto replace = [&](EntityId id) {
        return id == taxi ? Data::list({bus, "car"}) : Data();
    };
    EXPECT_EQ(value.with_entities(replace),
              Data::list({nullptr, lookalike, nested(100, replace(taxi)), 9}));
    EXPECT_EQ(Data(bus).with_entities(replace), Data());
    EXPECT_EQ(Data("plain").with_entities(replace), Data("plain"));
}

TEST(Data, PrintsOnOneLine) {
    EXPECT_EQ(every_kind().to_string(),
              R"({"z": [null, true, -300, 0.1, 2.0], "": {"car": entity(50397700), "none": []}, )"
              R"("name": "Zoë", "raw": bytes(01ff)})");
    EXPECT_EQ(Data("\"\\\n\x1b\x7f\xc2\x9b£").to_string(), R"("\"\\\n\u001b\u007f\u009b£")");
    EXPECT_EQ(Data("a\xc2").to_string(), R"("a\xc2")");
    EXPECT_EQ(Data::list({1e300, -0.0, Real::quiet_NaN()}).to_string(), "[1e+300, -0.0, nan]");
}

TEST(CellKey, FloorsAndRefusesWhatHasNoCell) {
    EXPECT_EQ(cell_key(250, 99.9).value(), "2:0");
    EXPECT_EQ(cell_key(-0.1, -100).value(), "-1:-1");
    EXPECT_EQ(cell_key(-0.0, 1, 0.25).value(), "0:4");
    EXPECT_EQ(cell_key(-0x1p63, 0, 1).value(), "-9223372036854775808:0");
    for (const double size : {0.0, -1.0, Real::quiet_NaN(), 1e-300})
        EXPECT_EQ(legality(cell_key(1, 1, size)), "out_of_range") << size;
    for (const double y : {0x1p63, -Real::infinity(), Real::quiet_NaN()})
        EXPECT_EQ(legality(cell_key(1, y, 1)), "out_of_range") << y;
}

}  // namespace
}  // namespace ambit
