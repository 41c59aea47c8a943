#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "ambit/bunch_session.hpp"
#include "bunch/conformance/cases.hpp"
#include "bunch/conformance/spelling.hpp"
#include "bunch/example.hpp"
#include "support/shared_files.hpp"

namespace ambit::bunch {
namespace {

using conformance::integer_from;
using conformance::Json;

TEST(Vectors, OfBunchesAllPass) {
    const auto path = test::shared_file("vectors/bunch_vectors.json");
    if (!path) return;
    const std::size_t count = Json::parse(std::ifstream(*path)).at("cases").size();
    std::ifstream file(*path);
    std::ostringstream report;
    EXPECT_TRUE(conformance::run_cases(file, report));
    EXPECT_EQ(report.str(), std::to_string(count) + " passed, 0 failed\n");
}

TEST(Vectors, OfAckWindowsAllPass) {
    const auto path = test::shared_file("vectors/wire_vectors.json");
    if (!path) return;
    const Json vectors = Json::parse(std::ifstream(*path)).at("ack");
    ASSERT_FALSE(vectors.empty());
    for (const Json& vector : vectors) {
        AckWindow window;
        for (const Token token : vector.at("acks")) window.record(token);
        EXPECT_EQ(window, (AckWindow{vector.at("latest"), vector.at("history")})) << vector;
    }
}

/// The cross-engine file gives reals as they were before quantisation.
void expect_near(const std::vector<float>& actual, const Json& expected) {
    ASSERT_EQ(actual.size(), expected.size());
    for (std::size_t i = 0; i < actual.size(); ++i) EXPECT_NEAR(actual[i], expected[i], 0.002);
}

CollectionDelta lists_from(const Json& json) {
    const auto id = [](const Json& each) { return ItemId{each["index"], each["generation"]}; };
    const auto entry = [&](const Json& each) {
        return Entry{id(each["id"]), integer_from<std::uint64_t>(each["key"]),
                     each["value"].get<std::int64_t>()};
    };
    return {conformance::list_from(json["removed"], id),
            conformance::list_from(json["added"], entry),
            conformance::list_from(json["changed"], entry)};
}

void expect_value(const Payload& value, const Json& expected) {
    if (const auto* v = std::get_if<Vec3>(&value)) return expect_near({v->x, v->y, v->z}, expected);
    if (const auto* q = std::get_if<Quat>(&value)) {
        return expect_near({q->x, q->y, q->z, q->w}, expected);
    }
    if (const auto* real = std::get_if<float>(&value)) {
        return expect_near({*real}, Json::array({expected}));
    }
    if (expected.is_boolean()) {
        EXPECT_EQ(value, Payload(expected.get<bool>()));
    } else if (expected.is_number()) {
        EXPECT_EQ(value, Payload(expected.get<std::int64_t>()));
    } else if (expected.contains("bytes_hex")) {
        EXPECT_EQ(value, Payload(conformance::bytes_from(expected["bytes_hex"])));
    } else {
        EXPECT_EQ(value, Payload(lists_from(expected)));
    }
}

TEST(Vectors, AcrossEnginesAllPass) {
    const auto path = test::shared_file("vectors/networkpeer-cross-engine-v1.json");
    if (!path) return;
    const Json file = Json::parse(std::ifstream(*path));
    Digest hash{};
    std::ranges::copy(conformance::bytes_from(file["schema"]["hash_hex"]), hash.begin());
    Receiver receiver(
        WireSchema::create(
            hash, file["schema"]["layout_version"],
            {WireCodec::boolean(), WireCodec::integer(-10, 10), WireCodec::scalar(-100, 100, 10),
             WireCodec::vector3({-100, -100, -100}, {100, 100, 100}, 10), WireCodec::quaternion(10),
             WireCodec::bytes(32), WireCodec::collection(WireCodec::integer(0, 100), 4)})
            .value());

    ASSERT_FALSE(file["golden_vectors"].empty());
    for (const Json& vector : file["golden_vectors"]) {
        SCOPED_TRACE(vector["id"].get<std::string>());
        const Buffer body = conformance::bytes_from(vector["encoded_hex"]);
        const Receipt receipt = receiver.apply(body);
        if (vector.contains("expected_error")) {
            EXPECT_EQ(receipt.verdict.fault(), Fault::varint);
            continue;
        }
        ASSERT_EQ(receipt.outcome, Outcome::applied);
        EXPECT_EQ(receiver.apply(body).outcome, Outcome::stale);
        const Json& expected = vector["expected"];
        EXPECT_EQ(receiver.bunch().header, (Header{expected["object_id"], expected["is_full"],
                                                   integer_from<Token>(expected["result_id"]),
                                                   integer_from<Token>(expected["base_id"])}));
        EXPECT_EQ(receiver.bunch().changes.size(), expected["changes"].size());
        for (const Change& change : receiver.bunch().changes) {
            expect_value(change.value, expected["changes"].at(std::to_string(change.field)));
        }
    }
}

std::string report_on(const std::string& text) {
    std::istringstream file(text);
    std::ostringstream report;
    EXPECT_FALSE(conformance::run_cases(file, report));
    return report.str();
}

TEST(Conformance, NamesEveryCaseThatFails) {
    EXPECT_EQ(report_on(R"({"format": "bunch-vectors/1", "cases": [
        {"id": "good", "op": "ack_decode", "input": {"hex": "00"}, "expect": {"entries": []}},
        {"id": "wrong", "op": "ack_encode", "input": {"entries": []}, "expect": {"hex": "01"}},
        {"id": "blank", "op": "ack_encode", "input": {"entries": []}, "expect": {}},
        {"id": "legal", "op": "ack_decode", "input": {"hex": "00"}, "reject": "padding"},
        {"id": "cut", "op": "ack_decode", "input": {"hex": "01"}, "expect": {"entries": []}},
        {"id": "typo", "op": "ack_decode", "input": {"hex": "0"}, "reject": "truncated"},
        {"id": "new", "op": "dance", "input": {}, "reject": "bad_value"},
        7]})"),
              "FAIL wrong: expect/hex is \"00\", not \"01\"\n"
              "FAIL blank: expect is {\"hex\":\"00\"}, not {}\n"
              "FAIL legal: it was accepted\n"
              "FAIL cut: truncated: the input ends too soon\n"
              "FAIL typo: bytes must be pairs of lowercase hex digits\n"
              "FAIL new: there is no op dance\n"
              "FAIL case 8: a case needs either expect or reject\n"
              "1 passed, 7 failed\n");
}

TEST(Conformance, FailsAFileThatHoldsNoCases) {
    for (const char* text : {"", "[]", R"({"format": "bunch-vectors/1", "cases": []})"}) {
        EXPECT_TRUE(report_on(text).ends_with("\n0 passed, 1 failed\n")) << text;
    }
}

}  // namespace
}  // namespace ambit::bunch
