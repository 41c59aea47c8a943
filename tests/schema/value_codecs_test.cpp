#include "wire/value_codecs.hpp"

#include <gmock/gmock.h>

#include <limits>
#include <numbers>
#include <random>
#include <vector>

#include "schema/vector_files.hpp"

namespace ambit::wire {
namespace {

using test::Json;

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr double turn = 2 * std::numbers::pi;

/// Codes side by side with the top bit first, as the vectors give them.
struct PackedCodes {
    std::vector<std::uint8_t> bytes;
    unsigned bits = 0;

    void add(std::uint64_t code, unsigned code_bits) {
        for (unsigned bit = code_bits; bit-- > 0; ++bits) {
            if (bits % 8 == 0) bytes.push_back(0);
            bytes.back() |= static_cast<std::uint8_t>((code >> bit & 1U) << (7 - bits % 8));
        }
    }
};

PackedCodes packed(const QuatCodes& codes, unsigned bits) {
    PackedCodes result;
    for (std::size_t i = 0; i < codes.size(); ++i) result.add(codes[i], i == 0 ? 2 : bits);
    return result;
}

void expect_bits(const PackedCodes& codes, const Json& vector) {
    EXPECT_EQ(codes.bits, vector.at("bit_len").get<unsigned>());
    EXPECT_EQ(test::hex(codes.bytes), vector.at("bytes_hex").get<std::string>());
}

Quat quat_of(const Json& list) {
    const auto at = [&](std::size_t i) {
        return list[i].is_null() ? not_a_number : list[i].get<float>();
    };
    return {at(0), at(1), at(2), at(3)};
}

TEST(ValueCodecs, MatchEveryScalarVector) {
    const auto file = test::read_vectors("wire_vectors.json");
    if (!file) return;
    ASSERT_FALSE(file->at("scalar").empty());
    for (const Json& vector : file->at("scalar")) {
        SCOPED_TRACE(vector.dump());
        const ScalarCodec codec(vector["min"], vector["max"], vector["values_per_unit"]);
        const std::uint64_t code = codec.encode(codec.clamp(vector["value"]));
        EXPECT_EQ(codec.steps() + 1, vector["code_count"].get<std::uint64_t>());
        EXPECT_EQ(code, vector["code"].get<std::uint64_t>());
        EXPECT_EQ(codec.decode(code), vector["decoded"].get<float>());
        PackedCodes codes;
        codes.add(code, width(codec.steps()));
        expect_bits(codes, vector);
    }
}

TEST(ValueCodecs, MatchEveryVector3Vector) {
    const auto file = test::read_vectors("wire_vectors.json");
    if (!file) return;
    ASSERT_FALSE(file->at("vector").empty());
    for (const Json& vector : file->at("vector")) {
        SCOPED_TRACE(vector.dump());
        PackedCodes codes;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const ScalarCodec codec(vector["bounds_min"][axis], vector["bounds_max"][axis],
                                    vector["values_per_unit"]);
            const std::uint64_t code = codec.encode(vector["position"][axis]);
            EXPECT_EQ(codec.decode(code), vector["decoded"][axis].get<float>());
            codes.add(code, width(codec.steps()));
        }
        expect_bits(codes, vector);
    }
}

TEST(ValueCodecs, MatchEveryQuaternionVector) {
    const auto file = test::read_vectors("wire_vectors.json");
    if (!file) return;
    ASSERT_FALSE(file->at("quat").empty());
    for (const Json& vector : file->at("quat")) {
        SCOPED_TRACE(vector.dump());
        const unsigned bits = (vector["total_bits"].get<unsigned>() - 2) / 3;
        const QuatCodes codes = encode_quat(quat_of(vector["input"]), bits);
        const Json& kept = vector["component_codes"];
        EXPECT_EQ(codes, (QuatCodes{vector["dropped_index"], kept[0], kept[1], kept[2]}));
        EXPECT_EQ(decode_quat(codes, bits), quat_of(vector["decoded"]));
        expect_bits(packed(codes, bits), vector);
    }
}

TEST(ValueCodecs, WidthIsTheBitLength) {
    EXPECT_THAT((std::array{width(0), width(1), width(255), width(256), width(~0ULL)}),
                testing::ElementsAre(0, 1, 8, 9, 64));
}

TEST(ValueCodecs, MatchTheWorkedExamples) {
    const ScalarCodec codec(-100, 100, 10);
    EXPECT_EQ(codec.steps(), 2000U);
    EXPECT_EQ(codec.encode(37.3F), 0b10101011101U);
    EXPECT_EQ(width(ScalarCodec(-262144, 262144, 8).steps()), 23U);
    EXPECT_EQ(width(ScalarCodec(-32768, 32768, 8).steps()), 20U);

    const QuatCodes identity = encode_quat({}, 10);
    EXPECT_EQ(test::hex(packed(identity, 10).bytes), "e0080200");
    EXPECT_NEAR(decode_quat(identity, 10).x, 0.00069, 0.00001);
}

TEST(ValueCodecs, ScalarHalvesRoundUpAndARangeHasAtLeastOneStep) {
    const ScalarCodec codec(0, 4, 1);
    EXPECT_EQ(codec.encode(0.5F), 1U);
    EXPECT_EQ(codec.encode(2.5F), 3U);
    EXPECT_EQ(ScalarCodec(0, 0.001F, 1).steps(), 1U);
    EXPECT_FALSE(codec.contains(not_a_number));
    EXPECT_EQ(codec.clamp(infinity), 4);
}

TEST(ValueCodecs, ScalarsComeBackWithinHalfAStep) {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> unit(0, 1);
    for (int round = 0; round < 20'000; ++round) {
        const float min = (unit(random) - 0.5F) * 2e5F;
        const float max = min + 0.1F + std::pow(1e5F, unit(random));
        const auto values_per_unit = static_cast<std::uint32_t>(1 + random() % 1000);
        const ScalarCodec codec(min, max, values_per_unit);
        const float value = codec.clamp(min + unit(random) * (max - min));
        ASSERT_EQ(codec.encode(min), 0U);
        ASSERT_EQ(codec.encode(max), codec.steps());
        ASSERT_NEAR(codec.decode_exactly(codec.encode(value)), value, 0.500001 / values_per_unit);
    }
}

TEST(ValueCodecs, AnglesWrapAndComeBackWithinHalfAStep) {
    std::mt19937 random(2);
    std::uniform_real_distribution<float> radians(-100, 100);
    for (unsigned bits = 2; bits <= 24; ++bits) {
        EXPECT_EQ(encode_angle(-1e-30F, bits), 0U);
        EXPECT_LT(encode_angle(std::numeric_limits<float>::max(), bits), 1U << bits);
        EXPECT_LT(decode_angle((1U << bits) - 1, bits), turn);
        for (int round = 0; round < 1000; ++round) {
            const float angle = radians(random);
            const double decoded = decode_angle(encode_angle(angle, bits), bits);
            ASSERT_GE(decoded, 0);
            ASSERT_NEAR(std::remainder(decoded - angle, turn), 0, turn / (2U << bits) + 3e-7);
        }
    }
}

TEST(ValueCodecs, QuaternionsComeBackAsTheSameRotation) {
    std::mt19937 random(3);
    std::normal_distribution<float> normal;
    for (const unsigned bits : {9U, 10U, 15U}) {
        for (int round = 0; round < 5000; ++round) {
            const Quat q{normal(random), normal(random), normal(random), normal(random)};
            const QuatCodes codes = encode_quat(q, bits);
            ASSERT_EQ(encode_quat({-q.x, -q.y, -q.z, -q.w}, bits), codes);

            const Quat back = decode_quat(codes, bits);
            const float scale = q.x * back.x + q.y * back.y + q.z * back.z + q.w * back.w;
            const float distance =
                std::hypot(std::hypot(q.x / scale - back.x, q.y / scale - back.y),
                           std::hypot(q.z / scale - back.z, q.w / scale - back.w));
            ASSERT_LT(distance, 2.5 / (1U << bits));
        }
    }
}

TEST(ValueCodecs, EveryQuaternionCodeDecodesToUnitLength) {
    std::mt19937 random(4);
    const auto code = [&](unsigned count) { return static_cast<std::uint32_t>(random() % count); };
    for (int round = 0; round < 5000; ++round) {
        const Quat q = decode_quat({code(4), code(512), code(512), code(512)}, 9);
        ASSERT_NEAR(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w, 1, 1e-6);
    }
}

TEST(ValueCodecs, WhatIsNotARotationEncodesAsTheIdentity) {
    for (const Quat q : {Quat{0, 0, 0, 0}, Quat{not_a_number, 0, 0, 1}, Quat{0, infinity, 0, 1}}) {
        EXPECT_FALSE(is_rotation(q));
        EXPECT_EQ(encode_quat(q, 10), encode_quat({}, 10));
    }
}

}  // namespace
}  // namespace ambit::wire
