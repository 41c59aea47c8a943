// Sets of small numbers, kept as 64-bit words.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>

namespace ambit {

inline constexpr std::uint32_t word_bits = 64;

constexpr std::size_t words_for(std::size_t bits) { return (bits + word_bits - 1) / word_bits; }

/// The bit that stands for `index` within its word.
constexpr std::uint64_t bit_of(std::uint32_t index) {
    return std::uint64_t{1} << index % word_bits;
}

/// The lowest `count` bits, for a count below 64.
constexpr std::uint64_t low_bits(std::uint64_t count) { return (std::uint64_t{1} << count) - 1; }

/// The bits of word number `word` that stand for indices in [first, end).
constexpr std::uint64_t bits_within(std::size_t word, std::uint32_t first, std::uint32_t end) {
    const auto below = [base = word * word_bits](std::size_t limit) {
        if (limit <= base) return std::uint64_t{0};
        return limit - base >= word_bits ? ~std::uint64_t{0} : low_bits(limit - base);
    };
    return below(end) & ~below(first);
}

constexpr std::uint32_t count_bits(std::uint64_t word) {
    return static_cast<std::uint32_t>(std::popcount(word));
}

/// Iterates over the indices that the set bits of word number `word` stand for, in rising order.
class SetBits {
public:
    constexpr explicit SetBits(std::uint64_t bits, std::size_t word = 0)
        : bits_(bits), base_(static_cast<std::uint32_t>(word * word_bits)) {}

    constexpr SetBits begin() const { return *this; }
    static constexpr std::default_sentinel_t end() { return {}; }
    constexpr bool operator==(std::default_sentinel_t /*end*/) const { return bits_ == 0; }
    constexpr void operator++() { bits_ &= bits_ - 1; }
    constexpr std::uint32_t operator*() const {
        return base_ + static_cast<std::uint32_t>(std::countr_zero(bits_));
    }

private:
    std::uint64_t bits_;
    std::uint32_t base_;
};

}  // namespace ambit
