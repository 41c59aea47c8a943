// A datagram from the server. One tick's datagrams make a frame.
//
//   kind      a 0 bit; see `notes.hpp` for the other
//   sequence  16 bits
//   horizon   how many datagrams lie between the newest acknowledged one and this
//   tick      as a difference from one tick for each datagram since the horizon
//   range     a bit: all slots; if not, the first slot and the number of slots
//   complete  a bit; if set, another: recaps
//   sparse    a bit
//   receipt   a bit; if set, the receipt
//   presence  the slots that have a record; see `presence.hpp`
//   records   one for each of those
#pragma once

#include <cstdint>
#include <optional>

#include "protocol/field_codes.hpp"
#include "protocol/ledger.hpp"

namespace ambit::protocol {

/// The most datagrams that may await an ack. It keeps 16 bits of the sequence unambiguous.
inline constexpr Sequence unacknowledged_max = 16384;

/// On a link that loses datagrams, a change is repeated on this many more ticks.
inline constexpr Tick recapped_ticks = 2;

/// Tells the client which of its datagrams arrived.
struct Receipt {
    static constexpr std::uint32_t run_max = 63;
    static constexpr std::int32_t buffered_max = 1024;

    std::uint16_t sequence = 0;  ///< The low bits of the newest.
    std::uint32_t run = 0;       ///< How many directly before it arrived too.
    Time held{};                 ///< How long ago it arrived, for measuring the round trip.
    /// For a client that sends inputs: how far its newest was beyond this tick, at its turn.
    std::optional<std::int32_t> buffered{};
};

struct FrameHeader {
    Sequence sequence = 0;
    Sequence horizon = 0;
    Tick tick = 0;
    SlotRange range;
    /// This ends the tick's frame, and nothing was held back from it.
    bool complete = false;
    std::optional<Receipt> receipt;
    /// The frame is complete, and also says all that the `recapped_ticks` before it did.
    bool recaps = false;
    /// For `Confirmed::aligned`.
    bool sparse = false;
};

/// An upper bound on the bits that a range, a presence list's own header and padding add.
inline constexpr std::size_t part_bits_max = 96;

void put_frame_header(BitWriter& out, const FrameHeader& header, Tick horizon_tick);
std::size_t frame_header_bits(const FrameHeader& header, Tick horizon_tick);

/// The sequence nearest to `newest`, or nothing if that is not after it.
std::optional<Sequence> get_frame_sequence(BitReader& in, Sequence newest);
/// Reads the rest, and confirms the ledger's datagrams up to the header's horizon.
FrameHeader get_frame_header(BitReader& in, Sequence sequence, Ledger& ledger);
/// The same for the sender, whose ledger is at that horizon already.
FrameHeader get_own_frame_header(BitReader& in, Sequence sequence, const Ledger& ledger);

}  // namespace ambit::protocol
