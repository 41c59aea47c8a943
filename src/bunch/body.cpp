#include "bunch/body.hpp"

#include <algorithm>
#include <limits>

namespace ambit::bunch {

void BodyWriter::put_zeros(std::size_t count) {
    for (; count > wire::step_bits_max; count -= wire::step_bits_max) put(0, wire::step_bits_max);
    put(0, static_cast<unsigned>(count));
}

void BodyWriter::put_bytes(Bytes bytes) {
    constexpr std::size_t step_bytes = wire::step_bits_max / 8;
    make_room(bytes.size());
    // A step loads a whole word, so the last few bytes go one at a time.
    for (; bytes.size() > step_bytes; bytes = bytes.subspan(step_bytes)) {
        window_.put(wire::load_big_endian(bytes.data()) >> 8U, wire::step_bits_max);
    }
    window_.put_bytes(bytes);
}

// The buffer may move, so a new window starts at the unfinished byte and is given its bits again.
void BodyWriter::grow(std::size_t bytes) {
    constexpr std::size_t growth_bytes_min = 64;
    const auto unfinished_bits = static_cast<unsigned>(window_.bits() % 8);
    const std::uint64_t unfinished = window_.last_bits() & low_bits(unfinished_bits);
    window_start_ += window_.bits() / 8;
    out_.resize(window_start_ + std::max({bytes, growth_bytes_min, window_start_ - start_}));
    window_ = wire::BitWriter(std::span(out_).subspan(window_start_));
    window_.put(unfinished, unfinished_bits);
}

std::uint64_t BodyReader::get_varint() {
    constexpr unsigned tenth_group_shift = 63;
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        const std::uint64_t group = get(8);
        const bool overlong = shift > 0 && group == 0;
        if (overlong || (shift == tenth_group_shift && group != 1)) return fail(Fault::varint);
        value |= (group & 0x7fU) << shift;
        if (group < 0x80) return value;
    }
}

std::uint32_t BodyReader::get_varint_u32() {
    const std::uint64_t value = get_varint();
    if (value > std::numeric_limits<std::uint32_t>::max()) return fail(Fault::varint);
    return static_cast<std::uint32_t>(value);
}

std::uint32_t BodyReader::get_count(std::uint32_t cap, unsigned bits_each) {
    const std::uint64_t count = get_varint();
    if (count > cap) return fail(Fault::over_cap);
    if (count * bits_each > bits_left_) return fail(Fault::truncated);
    return static_cast<std::uint32_t>(count);
}

std::uint32_t BodyReader::get_charged_count(std::uint32_t cap, unsigned bits_each) {
    const std::uint32_t count = get_count(cap, bits_each);
    if (count > budget_) return fail(Fault::over_budget);
    budget_ -= count;
    return count;
}

void BodyReader::get_bytes(std::span<std::uint8_t> bytes) {
    if (bytes.size() > bits_left_ / 8) {
        fail(Fault::truncated);
        return;
    }
    bits_left_ -= std::uint64_t{bytes.size()} * 8;
    bits_.get_bytes(bytes);
}

void BodyReader::get_counted_bytes(std::uint32_t cap, Buffer& out) {
    out.resize(get_charged_count(cap, 8));
    get_bytes(out);
}

}  // namespace ambit::bunch
