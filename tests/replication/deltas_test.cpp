// The delta codes by themselves: any values against any baselines, and what steady motion costs.
#include <gtest/gtest.h>

#include <cmath>

#include "ambit/schema_builder.hpp"
#include "protocol/record.hpp"
#include "store/row.hpp"
#include "support/random.hpp"

namespace ambit::test {
namespace {

using store::Word;
using Words = std::vector<Word>;
using Encoding = std::vector<std::uint8_t>;
/// An entity now, and at each baseline.
using Moments = std::array<Words, 4>;

struct Gaps {
    std::uint32_t age, first, second;

    std::array<std::uint32_t, 4> ticks_ago() const {
        return {0, age, age + first, age + first + second};
    }
    protocol::Predictor predictor() const { return protocol::Predictor(baselines()); }
    protocol::Baselines baselines() const {
        protocol::Baselines baselines;
        baselines.age = age;
        baselines.first_gap = first;
        baselines.second_gap = second;
        return baselines;
    }
};

Gaps any_gaps(Random& random) {
    const auto up_to = [&](std::uint64_t most) {
        return static_cast<std::uint32_t>(random.below(most + 1));
    };
    const std::uint32_t first = up_to(15);
    const std::uint32_t second = first == 0 ? 0 : up_to(15);
    return {1 + up_to(store::history_depth - 2 - first - second), first, second};
}

class Coder {
public:
    explicit Coder(void (*declare)(ClassBuilder&))
        : schema_(build(declare)), layout(schema_, ClassId{0}) {}

    protocol::Material material(const Moments& moments) const {
        return {{&layout, moments[0].data(), nullptr, 0},
                {moments[1].data(), moments[2].data(), moments[3].data()}};
    }

    Encoding encode(const Moments& moments, Gaps gaps, protocol::HeadStart head_start = {}) {
        Encoding bytes(protocol::record_buffer_bytes);
        wire::BitWriter out(bytes);
        const auto [now, rows] = material(moments);
        if (protocol::is_whole_delta(head_start, {now, rows}, 1)) {
            out.put(head_start.bits, head_start.length);
        } else {
            protocol::put_delta(out, now, rows, gaps.predictor(), 1, head_start);
        }
        last_bits = out.bits();
        return {out.bytes().begin(), out.bytes().end()};
    }

    /// Nothing if the bytes do not start with a delta.
    std::optional<Words> decode(const Encoding& bytes, const Moments& moments, Gaps gaps) {
        wire::BitReader in(bytes);
        const auto kind = protocol::get_record_kind(in, true);
        if (kind != protocol::RecordKind::delta && kind != protocol::RecordKind::delta_with_list)
            return std::nullopt;
        Words row = layout.initial_row;
        protocol::get_delta(in, layout, kind, material(moments).rows, gaps.predictor(), row.data());
        last_bits = in.bits();
        return in.ok() ? std::optional(row) : std::nullopt;
    }

    /// Each field rests, starts, drifts, leaps, or jumps between its ends.
    Moments any_moments(Gaps gaps, Random& random) const {
        Moments moments;
        moments.fill(layout.initial_row);
        const bool calm = random.chance(0.5);
        for (const store::FieldLayout& field : layout.fields) {
            if (field.storage != store::Storage::tracked) continue;
            const std::uint64_t manner = random.below(calm ? 3 : 5);
            for (std::size_t lane = 0; lane < field.words; ++lane) {
                const std::uint64_t codes = std::uint64_t{field.lanes[lane].largest} + 1;
                const std::uint64_t start = random.below(codes);
                const std::uint64_t pace = random.below(1U << random.below(calm ? 6 : 30));
                for (std::size_t i = 0; i < moments.size(); ++i) {
                    const std::array<std::uint64_t, 5> by_manner{
                        start, start + (i == 0 ? pace : 0),
                        start + pace * gaps.ticks_ago()[i] + random.below(2), random.bits(),
                        random.one_of({std::uint64_t{0}, codes / 2, codes - 1})};
                    moments[i][field.first + lane] = static_cast<Word>(by_manner[manner] % codes);
                }
            }
            for (Words& row : moments) {
                if (!store::legal(field, {row.data(), nullptr}))
                    std::fill_n(&row[field.first], field.words, 0);
            }
        }
        if (gaps.first == 0) moments[2] = moments[1];
        if (gaps.second == 0) moments[3] = moments[2];
        return moments;
    }

    /// The mean bits of a delta on a clean link, while the first field follows `value_at`.
    double mean_bits(auto value_at) {
        constexpr Gaps gaps{4, 3, 3};
        constexpr int ticks = 600;
        double bits = 0;
        for (int tick = 10; tick < 10 + ticks; ++tick) {
            Moments moments;
            for (std::size_t i = 0; i < moments.size(); ++i) {
                moments[i] = layout.initial_row;
                store::write_value(layout.fields[0], {moments[i].data(), nullptr},
                                   value_at(tick - static_cast<int>(gaps.ticks_ago()[i])));
            }
            encode(moments, gaps);
            bits += static_cast<double>(last_bits);
        }
        return bits / ticks;
    }

private:
    static Schema build(void (*declare)(ClassBuilder&)) {
        SchemaBuilder builder;
        ClassBuilder only = builder.add_class("thing");
        declare(only);
        return builder.build().value();
    }

    Schema schema_;

public:
    store::ClassLayout layout;
    std::size_t last_bits = 0;
};

constexpr std::array<void (*)(ClassBuilder&), 6> shapes{
    [](ClassBuilder& c) { c.boolean("lit"); },
    [](ClassBuilder& c) { c.unsigned_integer("full", 0xffff'ffff); },
    [](ClassBuilder& c) {
        c.position();
        c.angle("yaw", 10);
    },
    [](ClassBuilder& c) {
        c.quaternion("fine", 15);
        c.quaternion("coarse", 9);
    },
    [](ClassBuilder& c) {
        c.position();
        c.quaternion("rot");
        c.angle("narrow", 2);
        c.angle("wide", 24);
    },
    [](ClassBuilder& c) {
        c.vector3("vast", {-1e9, -1e9, -1e9}, {1e9, 1e9, 1e9}, 1000);
        c.integer("any", std::numeric_limits<std::int64_t>::min(),
                  std::numeric_limits<std::int64_t>::max());
        c.integer("odd", -300, 700);
    }};

TEST(Deltas, CarryAnyValuesAgainstAnyBaselines) {
    Random random(1);
    std::uint64_t hash = 0;
    for (const auto shape : shapes) {
        Coder coder(shape);
        for (int i = 0; i < 3000; ++i) {
            const Gaps gaps = any_gaps(random);
            const Moments moments = coder.any_moments(gaps, random);
            const Encoding bytes = coder.encode(moments, gaps);
            const std::size_t bits = coder.last_bits;
            ASSERT_EQ(coder.decode(bytes, moments, gaps), moments[0]) << i;
            ASSERT_EQ(coder.last_bits, bits) << i;
            for (const std::uint8_t byte : bytes) hash = hash * 1'000'003 + byte;
        }
    }
    // Every compiler and processor must give the same bits.
    EXPECT_EQ(hash, 18049723249610157406U);
}

TEST(Deltas, AreTheSameWithAHeadStart) {
    Random random(2);
    std::vector<Coder> coders;
    coders.reserve(shapes.size());
    for (const auto shape : shapes) coders.emplace_back(shape);
    std::size_t head_starts_made = 0;
    for (int round = 0; round < 300; ++round) {
        const bool shares_gaps = round % 2 == 0;
        Gaps gaps = any_gaps(random);
        std::vector<std::tuple<Coder*, Gaps, Moments>> entities;
        while (entities.size() < 30) {
            Coder& coder = random.pick(coders);
            for (auto left = 1 + random.below(12); left > 0; --left) {
                if (!shares_gaps) gaps = any_gaps(random);
                entities.emplace_back(&coder, gaps, coder.any_moments(gaps, random));
            }
        }
        std::vector<protocol::Material> materials;
        std::vector<protocol::Baselines> baselines;
        for (const auto& [coder, own_gaps, moments] : entities) {
            materials.push_back(coder->material(moments));
            baselines.push_back(own_gaps.baselines());
        }
        const std::size_t forgotten = random.below(materials.size());
        materials[forgotten].rows[2] = nullptr;

        std::vector<protocol::HeadStart> head_starts(materials.size());
        if (shares_gaps) {
            protocol::make_head_starts(materials, gaps.predictor(), head_starts.data());
        } else {
            protocol::make_head_starts(materials, baselines.data(), head_starts.data());
        }
        EXPECT_EQ(head_starts[forgotten].length, 0);
        for (std::size_t i = 0; i < entities.size(); ++i) {
            const auto& [coder, own_gaps, moments] = entities[i];
            ASSERT_EQ(coder->encode(moments, own_gaps, head_starts[i]),
                      coder->encode(moments, own_gaps));
            head_starts_made += head_starts[i].length != 0 ? 1 : 0;
        }
    }
    EXPECT_GT(head_starts_made, 2000U);
}

TEST(Deltas, DamagedOnesFailOrGiveLegalValues) {
    Random random(3);
    std::size_t failures = 0;
    for (const auto shape : shapes) {
        Coder coder(shape);
        for (int i = 0; i < 2000; ++i) {
            const Gaps gaps = any_gaps(random);
            const Moments moments = coder.any_moments(gaps, random);
            Encoding bytes = coder.encode(moments, gaps);
            bytes.resize(random.chance(0.5) ? bytes.size() : 1 + random.below(60));
            random.pick(bytes) = static_cast<std::uint8_t>(random.bits());
            const auto row = coder.decode(Encoding(bytes), moments, gaps);
            failures += row ? 0 : 1;
            for (const store::FieldLayout& field : coder.layout.fields)
                ASSERT_TRUE(!row || store::legal(field, {row->data(), nullptr})) << i;
        }
    }
    EXPECT_GT(failures, 1000U);
}

// At 0.2 radians a tick, the largest component changes about every ten ticks.
TEST(Deltas, ASteadySpinIsCheapAtAnyPrecision) {
    const auto spun = [](int tick) {
        const auto [sine, cosine] = std::pair(std::sin(tick * 0.1), std::cos(tick * 0.1));
        const auto part = [&](double first, double second) {
            return static_cast<float>(first * cosine + second * sine);
        };
        return Quat{part(0.6, 0.48), part(0.8, -0.36), part(0, 0.64), part(0, 0.48)};
    };
    EXPECT_LE(Coder([](ClassBuilder& c) { c.quaternion("rot", 9); }).mean_bits(spun), 9);
    EXPECT_LE(Coder([](ClassBuilder& c) { c.quaternion("rot", 15); }).mean_bits(spun), 12);
}

TEST(Deltas, ACounterCostsTheSameAtAnyPace) {
    Coder coder([](ClassBuilder& c) { c.unsigned_integer("count", 0xffff'ffff); });
    for (const std::int64_t pace : {1, 33, 1000}) {
        EXPECT_LE(coder.mean_bits([&](int tick) { return tick * pace; }), 2) << pace;
    }
}

TEST(Deltas, AFallCostsLittleMoreForBeingFinelyMeasured) {
    const auto fallen = [](int tick) {
        const double seconds = tick / 30.0;
        return Vec3{0, 0, static_cast<float>(1000 - 4.9 * seconds * seconds)};
    };
    EXPECT_LE(Coder([](ClassBuilder& c) { c.position(); }).mean_bits(fallen), 5);
    EXPECT_LE(Coder([](ClassBuilder& c) {
                  c.vector3("pos", {-1e3, -1e3, -1e3}, {1e3, 1e3, 1e3}, 1000);
              }).mean_bits(fallen),
              6);
}

}  // namespace
}  // namespace ambit::test
