#include "protocol/ledger.hpp"

namespace ambit::protocol {

void Ledger::cover(std::size_t block_count) {
    if (block_count <= blocks_.size()) return;
    grow_to(blocks_, block_count);
    grow_to(confirmed_, block_count);
    // Room for the datagrams of a slow link, so that a steady tick allocates nothing.
    constexpr std::size_t pending_usual = 32;
    entries_.reserve(pending_usual);
    present_.reserve(pending_usual * blocks_.capacity());
    notices_.reserve(2 * pending_usual);
}

void Ledger::log(const Datagram& datagram) {
    entries_.push({datagram.sequence, datagram.tick, datagram.range,
                   static_cast<std::uint32_t>(datagram.present.size()),
                   static_cast<std::uint32_t>(datagram.notices.size())});
    present_.append(datagram.present);
    if (!datagram.notices.empty()) notices_.append(datagram.notices);
}

Ledger::Datagram Ledger::oldest() const {
    const Entry& entry = entries_.front();
    return {entry.sequence, entry.tick, entry.range, present_.items().first(entry.words),
            notices_.items().first(entry.notices)};
}

void Ledger::prefetch_oldest() const {
    if (entries_.empty()) return;
    const Datagram datagram = oldest();
    for (std::size_t i = 0; i < datagram.present.size(); ++i)
        prefetch_slots(datagram.range.first / word_bits + i, datagram.present[i]);
}

inline void Ledger::confirm_records(std::size_t word, std::uint64_t slots, Tick tick) {
    Block& block = blocks_[word];
    auto& ticks = confirmed_[word].ticks;
    // A frame's datagrams may share a block.
    if (block.common.newest() != tick) {
        for (const std::uint32_t index : SetBits(block.steady & ~slots))
            ticks[index] = block.common;
        block.steady &= slots;
        block.common.add(tick);
    }
    const Confirmed common = block.common;
    std::uint64_t steady = block.steady;
    for (const std::uint32_t index : SetBits(slots & ~steady)) {
        ticks[index].add(tick);
        steady |= ticks[index] == common ? bit_of(index) : 0;
    }
    block.steady = steady;
}

void Ledger::confirm_oldest() {
    const Datagram datagram = oldest();
    const std::size_t first_word = datagram.range.first / word_bits;
    const std::size_t end_word = std::min(blocks_.size(), words_for(datagram.range.end));
    for (std::size_t word = first_word; word < end_word; ++word) {
        Block& block = blocks_[word];
        const std::size_t offset = word - first_word;
        const std::uint64_t present =
            offset < datagram.present.size() ? datagram.present[offset] : 0;
        std::uint64_t& beat = block.beats[datagram.tick % block.beats.size()];
        beat = (beat & ~datagram.range.bits_of(word)) | present;
        // The two ends cover a block at different times, so nothing else may move `common`.
        if ((present & block.established) != 0)
            confirm_records(word, present & block.established, datagram.tick);
    }
    for (const Notice& notice : datagram.notices) {
        Block& block = blocks_[notice.slot / word_bits];
        const std::uint64_t bit = bit_of(notice.slot);
        block.established = notice.leave ? block.established & ~bit : block.established | bit;
        block.steady &= ~bit;
        if (notice.leave) {
            for (std::uint64_t& beat : block.beats) beat &= ~bit;
        }
        confirmed_[notice.slot / word_bits].ticks[notice.slot % word_bits] =
            Confirmed(datagram.tick);
    }
    horizon_ = datagram.sequence;
    horizon_tick_ = datagram.tick;
    discard_oldest();
}

void Ledger::discard_oldest() {
    present_.pop(entries_.front().words);
    notices_.pop(entries_.front().notices);
    entries_.pop();
}

}  // namespace ambit::protocol
