// Seeded draws that are the same with any standard library, so a seed replays anywhere.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace ambit::test {

class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    std::uint64_t bits() { return engine_(); }
    /// `limit` is not included, and must not be 0.
    std::uint64_t below(std::uint64_t limit) { return bits() % limit; }
    /// Both ends are included.
    std::int64_t between(std::int64_t low, std::int64_t high) {
        const auto span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
        return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) +
                                         (span == 0 ? bits() : below(span)));
    }
    float real(float low, float high) { return static_cast<float>(low + unit() * (high - low)); }
    bool chance(double probability) { return unit() < probability; }

    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return pick(choices);
    }
    /// The range must not be empty.
    template <class Range>
    auto& pick(Range& range) {
        return *std::next(std::begin(range), static_cast<std::ptrdiff_t>(below(std::size(range))));
    }

private:
    double unit() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

    std::mt19937_64 engine_;
};

}  // namespace ambit::test
