#include "protocol/frame.hpp"

#include <algorithm>

namespace ambit::protocol {
namespace {

constexpr unsigned sequence_bits = 16;
constexpr unsigned horizon_order = 2;
constexpr unsigned range_order = 8;
constexpr unsigned count_order = 1;
constexpr unsigned rice_order_bits = 3;

constexpr Time held_unit{250};
constexpr unsigned held_order = 6;
constexpr std::uint32_t held_units_max = 65535;

// Far beyond any real tick, and small enough for `Confirmed` and for conversion to microseconds.
constexpr Tick tick_max = Tick{1} << 42U;

struct RiceChoice {
    unsigned order;
    std::size_t bits;
};

RiceChoice choose_rice(std::size_t count, std::size_t extent) {
    const std::size_t gaps = extent - count;
    unsigned order = 0;
    while (order < low_bits(rice_order_bits) && (gaps >> order) - (gaps >> (order + 1)) > count) {
        ++order;
    }
    return {order, count * (order + 1) + (gaps >> order)};
}

std::uint64_t expected_in(const Ledger& ledger, std::size_t word, SlotRange range) {
    return ledger.blocks()[word].expected & bits_within(word, range.first, range.end);
}

}  // namespace

void put_frame_header(BitWriter& out, const FrameHeader& header, Tick horizon_tick) {
    const Sequence datagrams = header.sequence - header.horizon;
    out.put_bit(false);
    out.put(header.sequence & low_bits(sequence_bits), sequence_bits);
    out.put_golomb(datagrams - 1, horizon_order);
    out.put_golomb(wire::zigzag(static_cast<std::int64_t>(header.tick - horizon_tick - datagrams)));
    out.put_bit(header.range == SlotRange{});
    if (header.range != SlotRange{}) {
        out.put_golomb(header.range.first, range_order);
        out.put_golomb(header.range.end - header.range.first, range_order);
    }
    out.put_bit(header.complete);
    if (header.complete) out.put_bit(header.recaps);
    out.put_bit(header.receipt.has_value());
    if (header.receipt) {
        out.put(header.receipt->sequence, sequence_bits);
        out.put_golomb(header.receipt->run);
        const auto held =
            std::clamp<std::int64_t>(header.receipt->held / held_unit, 0, held_units_max);
        out.put_golomb(static_cast<std::uint64_t>(held), held_order);
        const std::optional<std::int32_t> buffered = header.receipt->buffered;
        out.put_bit(buffered.has_value());
        if (buffered) out.put_golomb(wire::zigzag(*buffered), 1);
    }
}

std::size_t frame_header_bits(const FrameHeader& header, Tick horizon_tick) {
    std::array<std::uint8_t, 64> buffer;
    BitWriter out(buffer);
    put_frame_header(out, header, horizon_tick);
    return out.bits();
}

std::optional<Sequence> get_frame_sequence(BitReader& in, Sequence newest) {
    if (in.get_bit()) in.fail();
    const auto ahead = static_cast<std::int16_t>(in.get(sequence_bits) - newest);
    if (ahead <= 0) return std::nullopt;
    return newest + static_cast<Sequence>(ahead);
}

FrameHeader get_frame_header(BitReader& in, Sequence sequence, Ledger& ledger) {
    FrameHeader header;
    header.sequence = sequence;
    const Sequence datagrams = in.get_golomb_up_to(unacknowledged_max, horizon_order) + 1;
    header.horizon = sequence - datagrams;
    while (ledger.pending() > 0 && ledger.pending_sequence(0) <= header.horizon) {
        ledger.confirm_oldest();
    }
    header.tick =
        ledger.horizon_tick() + datagrams + static_cast<Tick>(wire::unzigzag(in.get_golomb()));
    if (!in.get_bit()) {
        header.range.first = in.get_golomb_up_to(slots_max, range_order);
        header.range.end =
            header.range.first + in.get_golomb_up_to(slots_max - header.range.first, range_order);
    }
    header.complete = in.get_bit();
    header.recaps = header.complete && in.get_bit();
    if (in.get_bit()) {
        Receipt& receipt = header.receipt.emplace();
        receipt.sequence = static_cast<std::uint16_t>(in.get(sequence_bits));
        receipt.run = in.get_golomb_up_to(Receipt::run_max);
        receipt.held = in.get_golomb_up_to(held_units_max, held_order) * held_unit;
        if (in.get_bit()) {
            receipt.buffered = static_cast<std::int32_t>(
                wire::unzigzag(in.get_golomb_up_to(2 * Receipt::buffered_max, 1)));
        }
    }
    if (ledger.horizon() != header.horizon || header.tick <= ledger.horizon_tick() ||
        header.tick > tick_max) {
        in.fail();
    }
    return header;
}

std::size_t presence_bits(std::size_t count, std::size_t extent) {
    const std::size_t list = count == 0 ? 0 : rice_order_bits + choose_rice(count, extent).bits;
    return 1 + wire::golomb_bits(count, count_order) + list;
}

void put_presence(BitWriter& out, std::span<const std::uint64_t> present, SlotRange range,
                  const Ledger& ledger) {
    const std::size_t first_word = range.first / word_bits;
    std::size_t records = 0;
    std::size_t differences = 0;
    for (std::size_t i = 0; i < present.size(); ++i) {
        records += count_bits(present[i]);
        differences += count_bits(present[i] ^ expected_in(ledger, first_word + i, range));
    }
    const bool relative = differences < records;
    const std::size_t count = relative ? differences : records;
    out.put_bit(relative);
    out.put_golomb(count, count_order);
    if (count == 0) return;

    const std::size_t end = std::min<std::size_t>(range.end, ledger.blocks().size() * word_bits);
    const unsigned order = choose_rice(count, end - range.first).order;
    out.put(order, rice_order_bits);
    Slot next = range.first;
    for (std::size_t i = 0; i < present.size(); ++i) {
        const std::uint64_t base = relative ? expected_in(ledger, first_word + i, range) : 0;
        for (const Slot slot : SetBits(present[i] ^ base, first_word + i)) {
            out.put_rice(slot - next, order);
            next = slot + 1;
        }
    }
}

void get_presence(BitReader& in, std::vector<std::uint64_t>& present, SlotRange range,
                  const Ledger& ledger) {
    const std::size_t first_word = range.first / word_bits;
    present.clear();
    if (in.get_bit()) {
        const std::size_t end_word = std::min(ledger.blocks().size(), words_for(range.end));
        for (std::size_t word = first_word; word < end_word; ++word) {
            present.push_back(expected_in(ledger, word, range));
        }
    }
    const std::uint32_t count = in.get_golomb_up_to(slots_max, count_order);
    const auto order = static_cast<unsigned>(count == 0 ? 0 : in.get(rice_order_bits));
    std::uint64_t slot = range.first;
    for (std::uint32_t i = 0; i < count; ++i, ++slot) {
        slot += in.get_rice(order);
        if (slot >= range.end) in.fail();
        if (!in.ok()) return;
        const auto word = static_cast<std::size_t>(slot / word_bits - first_word);
        if (word >= present.size()) present.resize(word + 1);
        present[word] ^= bit_of(static_cast<Slot>(slot));
    }
}

}  // namespace ambit::protocol
