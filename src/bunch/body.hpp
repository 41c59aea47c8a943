// A body is a bit string of numbers up to 64 bits wide, varints and bytes, none of them aligned.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "ambit/bunch.hpp"
#include "wire/bits.hpp"

namespace ambit::bunch {

/// Appends one body to a buffer, which is in no fit state to read until `finish` or `abandon`.
class BodyWriter {
public:
    explicit BodyWriter(Buffer& out) : out_(out), start_(out.size()), window_start_(out.size()) {}
    /// Writes from the start of a buffer that is used again and again. Take the body up to `end`,
    /// without a `finish`, and the buffer is never cleared or resized once it is large enough.
    static BodyWriter overwriting(Buffer& out) { return {out, wire::BitWriter(out)}; }

    /// `value` must fit in `count` bits.
    void put(std::uint64_t value, unsigned count) {
        make_room(sizeof value);
        if (count > wire::step_bits_max) [[unlikely]] {
            window_.put(value >> 32U, count - 32);
            window_.put(value & low_bits(32), 32);
        } else {
            window_.put(value, count);
        }
    }
    void put_bit(bool bit) { put(bit ? 1 : 0, 1); }
    void put_zeros(std::size_t count);
    void put_varint(std::uint64_t value) {
        std::uint64_t groups = 0;
        unsigned count = 0;
        for (; value >= 0x80; value >>= 7U) {
            groups = groups << 8U | 0x80U | (value & 0x7fU);
            count += 8;
            if (count == wire::step_bits_max)
                put(std::exchange(groups, 0), std::exchange(count, 0));
        }
        put(groups << 8U | value, count + 8);
    }
    void put_bytes(Bytes bytes);
    /// The length, then the bytes.
    void put_counted_bytes(Bytes bytes) {
        put_varint(bytes.size());
        put_bytes(bytes);
    }

    std::size_t end() const { return window_start_ + wire::bytes_for(window_.bits()); }
    void finish() { out_.resize(end()); }
    void abandon() { out_.resize(start_); }

private:
    BodyWriter(Buffer& out, wire::BitWriter window)
        : out_(out), start_(0), window_start_(0), window_(window) {}

    void make_room(std::size_t bytes) {
        const std::size_t needed = bytes + 1 + wire::BitWriter::slack_bytes;
        if (window_start_ + window_.bits() / 8 + needed > out_.size()) [[unlikely]] {
            grow(needed);
        }
    }
    void grow(std::size_t bytes);

    Buffer& out_;
    std::size_t start_;
    std::size_t window_start_;
    wire::BitWriter window_{{}};
};

/// Reads a body that may be hostile. The first fault is kept, and from then on every read gives 0,
/// so callers may check once.
class BodyReader {
public:
    explicit BodyReader(Bytes body, std::uint32_t budget = decode_budget)
        : bits_(body), bits_left_(std::uint64_t{body.size()} * 8), budget_(budget) {}

    std::uint64_t get(unsigned count) {
        if (count > bits_left_) return fail(Fault::truncated);
        bits_left_ -= count;
        if (count <= wire::step_bits_max) [[likely]] {
            return bits_.get(count);
        }
        const std::uint64_t high = bits_.get(count - 32);
        return high << 32U | bits_.get(32);
    }
    bool get_bit() { return get(1) != 0; }
    std::uint32_t get_u32() { return static_cast<std::uint32_t>(get(32)); }
    std::uint64_t get_code(std::uint64_t largest) {
        const std::uint64_t code = get(wire::width(largest));
        return code <= largest ? code : fail(Fault::code_range);
    }
    std::uint64_t get_varint();
    std::uint32_t get_varint_u32();
    /// A count of things that take at least `bits_each`. It is safe to allocate that many.
    std::uint32_t get_count(std::uint32_t cap, unsigned bits_each);
    /// The same, for things that are charged to the decode budget.
    std::uint32_t get_charged_count(std::uint32_t cap, unsigned bits_each);
    void get_bytes(std::span<std::uint8_t> bytes);
    /// Reads a length and that many bytes, which replace `out`.
    void get_counted_bytes(std::uint32_t cap, Buffer& out);
    /// The last element has been read, so only the zeros that fill its byte may be left.
    void expect_end() {
        if (ok() && !bits_.finished()) fail(Fault::padding);
    }

    /// Returns 0, for the read that failed.
    std::uint32_t fail(Fault fault) {
        if (ok()) fault_ = fault;
        bits_left_ = 0;
        return 0;
    }
    bool ok() const { return fault_ == Fault::none; }
    Fault fault() const { return fault_; }
    std::uint64_t bits_left() const { return bits_left_; }
    std::uint32_t budget() const { return budget_; }

private:
    wire::BitReader bits_;
    std::uint64_t bits_left_;
    std::uint32_t budget_;
    Fault fault_ = Fault::none;
};

}  // namespace ambit::bunch
