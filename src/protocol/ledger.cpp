#include "protocol/ledger.hpp"

namespace ambit::protocol {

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

void Ledger::confirm_oldest() {
    const Datagram datagram = oldest();
    const auto [first, end] = datagram.range;
    const std::size_t first_word = first / word_bits;
    for (std::size_t word = first_word; word < std::min(blocks_.size(), words_for(end)); ++word) {
        Block& block = blocks_[word];
        const std::size_t offset = word - first_word;
        const std::uint64_t present =
            offset < datagram.present.size() ? datagram.present[offset] : 0;
        const std::uint64_t untouched = ~bits_within(word, first, end);
        block.expected = (block.expected & untouched) | (block.recent & present);
        block.recent = (block.recent & untouched) | present;
        for (const std::uint32_t bit : SetBits(present & block.established)) {
            block.confirmed[bit].add(datagram.tick);
        }
    }
    for (const Notice& notice : datagram.notices) {
        Block& block = blocks_[notice.slot / word_bits];
        const std::uint64_t bit = bit_of(notice.slot);
        block.established = notice.leave ? block.established & ~bit : block.established | bit;
        block.expected &= ~bit;
        block.confirmed[notice.slot % word_bits] = Confirmed(datagram.tick);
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
