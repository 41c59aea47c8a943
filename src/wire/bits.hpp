// Bit strings. Each byte fills from its top bit down, and numbers go most significant bit first.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "ambit/types.hpp"
#include "base/bit_set.hpp"

namespace ambit::wire {

static_assert(std::endian::native == std::endian::little);

/// The most bits that one `put` or `get` moves.
inline constexpr unsigned step_bits_max = 56;

/// The bits that a code of at most `largest` takes.
constexpr unsigned width(std::uint64_t largest) {
    return static_cast<unsigned>(std::bit_width(largest));
}

constexpr std::size_t bytes_for(std::size_t bits) { return (bits + 7) / 8; }

/// Maps 0, -1, 1, -2 ... to 0, 1, 2, 3 ...
constexpr std::uint64_t zigzag(std::int64_t value) {
    return static_cast<std::uint64_t>(value) << 1U ^ static_cast<std::uint64_t>(value >> 63U);
}

constexpr std::int64_t unzigzag(std::uint64_t code) {
    return static_cast<std::int64_t>(code >> 1U ^ (0 - (code & 1U)));
}

/// The length of `BitWriter::put_golomb`'s code.
constexpr unsigned golomb_bits(std::uint64_t value, unsigned order = 0) {
    return 2 * width(value + (std::uint64_t{1} << order)) - 1 - order;
}

inline std::uint64_t load_big_endian(const std::uint8_t* from) {
    std::uint64_t word = 0;
    std::memcpy(&word, from, sizeof word);
    return __builtin_bswap64(word);
}

/// Writes into a buffer that the caller has sized for the worst case plus `slack_bytes`.
class BitWriter {
public:
    /// Every step stores a whole word, so that it needs no branch.
    static constexpr std::size_t slack_bytes = 8;

    explicit BitWriter(std::span<std::uint8_t> buffer) : buffer_(buffer), at_(buffer.data()) {}

    /// Calls `write(writer)` on a copy, which stays in registers whatever bytes it stores.
    template <class Write>
    void put_locally(const Write& write) {
        BitWriter local(buffer_);
        local.go_to(*this);
        write(local);
        go_to(local);
    }

    /// `value` must fit in `count` bits.
    void put(std::uint64_t value, unsigned count) {
        assert(count <= step_bits_max && value >> count == 0);
        assert(at_ + slack_bytes <= buffer_.data() + buffer_.size());
        recent_ = recent_ << count | value;
        pending_ += count;
        const std::uint64_t word = __builtin_bswap64(recent_ << (63 - pending_) << 1U);
        std::memcpy(at_, &word, sizeof word);
        at_ += pending_ / 8;
        pending_ %= 8;
    }

    void put_bit(bool bit) { put(bit ? 1 : 0, 1); }

    /// Exponential Golomb: `value + 2^order`, after as many zeros as it has bits beyond `order +
    /// 1`. The sum must fit one step.
    void put_golomb(std::uint64_t value, unsigned order = 0) {
        const std::uint64_t code = value + (std::uint64_t{1} << order);
        unsigned count = golomb_bits(value, order);
        if (count > step_bits_max) [[unlikely]] {
            put(0, count - step_bits_max);
            count = step_bits_max;
        }
        put(code, count);
    }

    /// Rice: as many zeros as `value >> order`, a one, then the low `order` bits.
    void put_rice(std::uint32_t value, unsigned order) {
        std::uint32_t zeros = value >> order;
        for (; zeros > 32; zeros -= 32) put(0, 32);
        put((value & low_bits(order)) | 1U << order, zeros + 1 + order);
    }

    void put_bytes(Bytes bytes) {
        for (const std::uint8_t byte : bytes) put(byte, 8);
    }

    /// Appends what another writer left at `from`, whose slack must be readable.
    void put_bits(const std::uint8_t* from, std::size_t count) {
        for (; count > step_bits_max; count -= step_bits_max, from += step_bits_max / 8) {
            put(load_big_endian(from) >> (64 - step_bits_max), step_bits_max);
        }
        put(load_big_endian(from) >> (63 - count) >> 1U, static_cast<unsigned>(count));
    }

    std::size_t bits() const {
        return static_cast<std::size_t>(at_ - buffer_.data()) * 8 + pending_;
    }
    /// The last 64 bits written, or all of them if there are fewer.
    std::uint64_t last_bits() const { return recent_; }
    /// Everything written so far, with zeros filling the last byte.
    Bytes bytes() const { return buffer_.first(bytes_for(bits())); }

private:
    // Member by member: a copy of the whole would wait for the stores that have just set them.
    void go_to(const BitWriter& other) {
        at_ = other.at_;
        recent_ = other.recent_;
        pending_ = other.pending_;
    }

    std::span<std::uint8_t> buffer_;
    std::uint8_t* at_;
    std::uint64_t recent_ = 0;
    unsigned pending_ = 0;
};

/// Reads bytes that may be hostile. After a failure every read gives 0, so callers may check once.
class BitReader {
public:
    explicit BitReader(Bytes bytes) : bytes_(bytes) {}

    std::uint64_t get(unsigned count) {
        assert(count <= step_bits_max);
        const std::uint64_t value = peek() >> (63 - count) >> 1U;
        at_ += count;
        return value;
    }

    bool get_bit() { return get(1) != 0; }

    /// At least the next 57 bits, at the top of the word; zeros past the end.
    std::uint64_t peek() const {
        const std::size_t byte = at_ / 8;
        if (byte + 8 <= bytes_.size()) [[likely]] {
            return load_big_endian(bytes_.data() + byte) << at_ % 8;
        }
        return peek_near_end();
    }
    void skip(unsigned count) { at_ += count; }

    std::uint64_t get_golomb(unsigned order = 0) {
        const std::uint64_t word = peek();
        const auto zeros = static_cast<unsigned>(std::countl_zero(word));
        const unsigned count = zeros + 1 + order;
        if (zeros + count <= step_bits_max) [[likely]] {
            at_ += zeros + count;
            return (word >> (64 - zeros - count)) - (std::uint64_t{1} << order);
        }
        if (count > step_bits_max) return fail();
        at_ += zeros;
        return get(count) - (std::uint64_t{1} << order);
    }

    /// The same, but a value above `largest` is a failure.
    std::uint32_t get_golomb_up_to(std::size_t largest, unsigned order = 0) {
        const std::uint64_t value = get_golomb(order);
        return value <= largest ? static_cast<std::uint32_t>(value) : fail();
    }

    std::uint64_t get_rice(unsigned order) {
        std::uint64_t zeros = 0;
        for (; peek() >> 32U == 0; zeros += 32, at_ += 32) {
            if (!ok()) return 0;
        }
        const auto rest = static_cast<unsigned>(std::countl_zero(peek()));
        at_ += rest + 1;
        return (zeros + rest) << order | get(order);
    }

    void get_bytes(std::span<std::uint8_t> bytes) {
        for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(get(8));
    }

    /// Skips the zeros that fill the current byte, and takes `count` bytes without copying them.
    Bytes get_aligned_bytes(std::size_t count) {
        const bool padded = get((8 - at_ % 8) % 8) == 0;
        if (!padded || !ok() || count > bytes_.size() - at_ / 8) {
            fail();
            return {};
        }
        const Bytes taken = bytes_.subspan(at_ / 8, count);
        at_ += count * 8;
        return taken;
    }

    /// Returns 0, for the read that failed.
    std::uint32_t fail() {
        at_ = bytes_.size() * 8 + 1;
        return 0;
    }
    std::size_t bits() const { return at_; }
    bool ok() const { return at_ <= bytes_.size() * 8; }
    /// Nothing has failed, and all that is left is the zeros that fill the last byte.
    bool finished() const { return ok() && bytes_.size() * 8 - at_ < 8 && peek() == 0; }

private:
    std::uint64_t peek_near_end() const {
        if (at_ >= bytes_.size() * 8) return 0;
        if (bytes_.size() >= 8) {
            const std::size_t last_word = bytes_.size() - 8;
            return load_big_endian(bytes_.data() + last_word) << (at_ - last_word * 8);
        }
        const std::size_t byte = at_ / 8;
        std::uint64_t word = 0;
        for (std::size_t i = byte; i < bytes_.size(); ++i) {
            word |= std::uint64_t{bytes_[i]} << (56 - 8 * (i - byte));
        }
        return word << at_ % 8;
    }

    Bytes bytes_;
    std::size_t at_ = 0;
};

}  // namespace ambit::wire
