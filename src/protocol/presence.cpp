#include "protocol/presence.hpp"

#include <algorithm>

namespace ambit::protocol {
namespace {

constexpr unsigned guess_bits = wire::width(Ledger::guess_count - 1);
constexpr unsigned listed_order = 1;
constexpr unsigned rice_order_bits = 3;

// The lowest order at which a higher one would save no more bits than it adds.
unsigned rice_order(std::size_t count, std::size_t extent) {
    const std::size_t gaps = extent - count;
    const unsigned order = wire::width(gaps) - std::min(wire::width(gaps), wire::width(2 * count));
    return std::min<unsigned>(order + ((gaps >> order) > 2 * count ? 1 : 0),
                              low_bits(rice_order_bits));
}

}  // namespace

std::size_t presence_bits(std::size_t count, std::size_t extent) {
    const unsigned order = rice_order(count, extent);
    const std::size_t list = rice_order_bits + count * (order + 1) + ((extent - count) >> order);
    return guess_bits + wire::golomb_bits(count, listed_order) + (count == 0 ? 0 : list);
}

Presence::Presence(std::span<const std::uint64_t> slots, SlotRange range, const Ledger& ledger,
                   Tick tick)
    : slots_(slots), range_(range), ledger_(&ledger), tick_(tick) {
    for (std::size_t i = 0; i < slots.size(); ++i) {
        const auto guesses = ledger.guesses(range.first / word_bits + i, range, tick);
        for (std::size_t guess = 0; guess < guesses.size(); ++guess)
            differences_[guess] += count_bits(slots[i] ^ guesses[guess]);
    }
}

void Presence::note_removed(Slot slot) {
    const auto guesses = ledger_->guesses(slot / word_bits, range_, tick_);
    for (std::size_t guess = 0; guess < guesses.size(); ++guess)
        (guesses[guess] & bit_of(slot)) != 0 ? ++differences_[guess] : --differences_[guess];
}

std::size_t Presence::best_guess() const {
    // The number rides in the low bits, so that finding the least needs no branch.
    std::uint32_t least = differences_[0] << guess_bits;
    for (std::uint32_t guess = 1; guess < differences_.size(); ++guess)
        least = std::min(least, differences_[guess] << guess_bits | guess);
    return least & low_bits(guess_bits);
}

std::size_t Presence::extent() const {
    return std::min<std::size_t>(range_.end, ledger_->blocks().size() * word_bits) - range_.first;
}

void Presence::put(BitWriter& out) const {
    const std::size_t guess = best_guess();
    const std::size_t count = differences_[guess];
    out.put(guess, guess_bits);
    out.put_golomb(count, listed_order);
    if (count == 0) return;
    out.put_locally([&, order = rice_order(count, extent())](BitWriter& local) {
        local.put(order, rice_order_bits);
        Slot next = range_.first;
        for (std::size_t i = 0; i < slots_.size(); ++i) {
            const std::size_t word = range_.first / word_bits + i;
            const std::uint64_t guessed = ledger_->guesses(word, range_, tick_)[guess];
            for (const Slot slot : SetBits(slots_[i] ^ guessed, word)) {
                local.put_rice(slot - next, order);
                next = slot + 1;
            }
        }
    });
}

void get_presence(BitReader& in, std::vector<std::uint64_t>& slots, SlotRange range,
                  const Ledger& ledger, Tick tick) {
    const std::size_t first_word = range.first / word_bits;
    slots.clear();
    if (const auto guess = static_cast<std::size_t>(in.get(guess_bits)); guess != 0) {
        const std::size_t end_word = std::min(ledger.blocks().size(), words_for(range.end));
        for (std::size_t word = first_word; word < end_word; ++word)
            slots.push_back(ledger.guesses(word, range, tick)[guess]);
    }
    const std::uint32_t count = in.get_golomb_up_to(slots_max, listed_order);
    const auto order = static_cast<unsigned>(count == 0 ? 0 : in.get(rice_order_bits));
    std::uint64_t slot = range.first;
    for (std::uint32_t i = 0; i < count; ++i, ++slot) {
        slot += in.get_rice(order);
        if (slot >= range.end) in.fail();
        if (!in.ok()) return;
        const auto word = static_cast<std::size_t>(slot / word_bits - first_word);
        if (word >= slots.size()) slots.resize(word + 1);
        slots[word] ^= bit_of(static_cast<Slot>(slot));
    }
}

}  // namespace ambit::protocol
