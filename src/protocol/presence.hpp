// Which slots have a record in a datagram.
//
//   guess  2 bits: which of the ledger's guesses the list corrects
//   count  of the slots that differ from it
//   list   unless that is 0: a Rice order, then the gaps between those slots
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "protocol/field_codes.hpp"
#include "protocol/ledger.hpp"

namespace ambit::protocol {

/// An upper bound on the bits of a presence list that names `count` slots out of `extent`.
std::size_t presence_bits(std::size_t count, std::size_t extent);

class Presence {
public:
    /// `slots` starts at the word that holds `range.first`, and reaches the end of the range or of
    /// the ledger's blocks. Both must outlive this.
    Presence(std::span<const std::uint64_t> slots, SlotRange range, const Ledger& ledger,
             Tick tick);

    std::size_t records() const { return differences_[0]; }
    /// An upper bound.
    std::size_t bits() const { return presence_bits(differences_[best_guess()], extent()); }
    /// Call when a slot has been taken out of `slots`.
    void note_removed(Slot slot);

    void put(BitWriter& out) const;

private:
    std::size_t best_guess() const;
    std::size_t extent() const;

    std::span<const std::uint64_t> slots_;
    SlotRange range_;
    const Ledger* ledger_;
    Tick tick_;
    std::array<std::uint32_t, Ledger::guess_count> differences_{};
};

void get_presence(BitReader& in, std::vector<std::uint64_t>& slots, SlotRange range,
                  const Ledger& ledger, Tick tick);

/// Calls `visit(slot)` in the order of the records: the ledger's steady slots, and then the others.
/// The first kind are the same bits for many clients, and so are best kept together.
template <class Visit>
void each_record(std::span<const std::uint64_t> slots, std::size_t first_word, const Ledger& ledger,
                 const Visit& visit) {
    for (const std::uint64_t others : {std::uint64_t{0}, ~std::uint64_t{0}}) {
        for (std::size_t i = 0; i < slots.size(); ++i) {
            const std::uint64_t steady = ledger.blocks()[first_word + i].steady;
            for (const Slot slot : SetBits(slots[i] & (steady ^ others), first_word + i))
                visit(slot);
        }
    }
}

}  // namespace ambit::protocol
