#include "protocol/frame.hpp"

#include <algorithm>

namespace ambit::protocol {
namespace {

constexpr unsigned sequence_bits = 16;
constexpr unsigned horizon_order = 2;
constexpr unsigned range_order = 8;

constexpr Time held_unit{250};
constexpr unsigned held_order = 6;
constexpr std::uint32_t held_units_max = 65535;

// Far beyond any real tick, and small enough for `Confirmed` and for conversion to microseconds.
constexpr Tick tick_max = Tick{1} << 42U;

Sequence get_horizon(BitReader& in, Sequence sequence) {
    return sequence - in.get_golomb_up_to(unacknowledged_max, horizon_order) - 1;
}

// `Writer` is a `BitWriter` or a `BitCounter`.
template <class Writer>
[[gnu::always_inline]] inline void write_header(Writer& out, const FrameHeader& header,
                                                Tick horizon_tick) {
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
    out.put_bit(header.sparse);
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

struct BitCounter {
    std::size_t bits = 0;

    void put(std::uint64_t /*value*/, unsigned count) { bits += count; }
    void put_bit(bool /*bit*/) { ++bits; }
    void put_golomb(std::uint64_t value, unsigned order = 0) {
        bits += wire::golomb_bits(value, order);
    }
};

}  // namespace

void put_frame_header(BitWriter& out, const FrameHeader& header, Tick horizon_tick) {
    out.put_locally([&](BitWriter& local) { write_header(local, header, horizon_tick); });
}

std::size_t frame_header_bits(const FrameHeader& header, Tick horizon_tick) {
    BitCounter counter;
    write_header(counter, header, horizon_tick);
    return counter.bits;
}

std::optional<Sequence> get_frame_sequence(BitReader& in, Sequence newest) {
    if (in.get_bit()) in.fail();
    const auto ahead = static_cast<std::int16_t>(in.get(sequence_bits) - newest);
    if (ahead <= 0) return std::nullopt;
    return newest + static_cast<Sequence>(ahead);
}

FrameHeader get_frame_header(BitReader& in, Sequence sequence, Ledger& ledger) {
    BitReader ahead = in;
    const Sequence horizon = get_horizon(ahead, sequence);
    while (ledger.pending() > 0 && ledger.pending_sequence(0) <= horizon) ledger.confirm_oldest();
    return get_own_frame_header(in, sequence, ledger);
}

FrameHeader get_own_frame_header(BitReader& in, Sequence sequence, const Ledger& ledger) {
    FrameHeader header;
    header.sequence = sequence;
    header.horizon = get_horizon(in, sequence);
    const Sequence datagrams = sequence - header.horizon;
    header.tick =
        ledger.horizon_tick() + datagrams + static_cast<Tick>(wire::unzigzag(in.get_golomb()));
    if (!in.get_bit()) {
        header.range.first = in.get_golomb_up_to(slots_max, range_order);
        header.range.end =
            header.range.first + in.get_golomb_up_to(slots_max - header.range.first, range_order);
    }
    header.complete = in.get_bit();
    header.recaps = header.complete && in.get_bit();
    header.sparse = in.get_bit();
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

}  // namespace ambit::protocol
