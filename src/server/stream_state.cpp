#include "server/stream_state.hpp"

#include "base/headroom.hpp"

namespace ambit::server {
namespace {

// After a loss, changes are repeated for this many ticks.
constexpr Tick wary_ticks = 256;
// Sparse baselines cost 6% more bytes. Among this many players, records are shared without.
constexpr std::uint32_t crowd_min = 200;

}  // namespace

std::size_t StreamState::apply(const protocol::Ack& ack, Tick now) {
    std::size_t lost = 0;
    auto gap = ack.gaps.begin();
    while (ledger_.pending() > 0 && ledger_.pending_sequence(0) <= ack.newest) {
        const protocol::Ledger::Datagram datagram = ledger_.oldest();
        while (gap != ack.gaps.end() && gap->end <= datagram.sequence) ++gap;
        if (gap != ack.gaps.end() && gap->first <= datagram.sequence) {
            note_lost(datagram);
            ledger_.discard_oldest();
            ++lost;
            continue;
        }
        for (const protocol::Notice& notice : datagram.notices) {
            if (!notice.leave) continue;
            view_->blocks()[notice.slot / word_bits].held &= ~bit_of(notice.slot);
            blocks_[notice.slot / word_bits].leaving &= ~bit_of(notice.slot);
        }
        ledger_.confirm_oldest();
    }
    if (lost > 0) repeat_until_ = now + wary_ticks;
    return lost;
}

void StreamState::note_lost(const protocol::Ledger::Datagram& datagram) {
    for (std::size_t i = 0; i < datagram.present.size(); ++i) {
        blocks_[datagram.range.first / word_bits + i].lost |= datagram.present[i];
    }
    for (const protocol::Notice& notice : datagram.notices) {
        const std::uint64_t bit = bit_of(notice.slot);
        Block& block = blocks_[notice.slot / word_bits];
        if (notice.leave) {
            block.leaving &= ~bit;
        } else if ((block.leaving & bit) == 0) {
            view_->blocks()[notice.slot / word_bits].held &= ~bit;
        }
    }
}

void StreamState::prefetch_changes(const DeltaSheets& sheets) const {
    const store::Store& store = sight_->faces().entities();
    for (std::size_t word = 0; word < blocks_.size(); ++word) {
        const interest::View::Block& seen = view_->blocks()[word];
        const protocol::Ledger::Block& known = ledger_.blocks()[word];
        const Block& block = blocks_[word];
        const std::uint64_t repeats =
            repeat_until_ > ledger_.horizon_tick() ? block.fresh[0] | block.fresh[1] : 0;
        ledger_.prefetch_slots(word, seen.changed | block.owed | repeats);
        for (const std::uint32_t index : SetBits(seen.changed & known.quiet()))
            sheets.prefetch_rest(seen.entities[index]);
        for (const Slot slot : SetBits(seen.entered, word)) {
            prefetch_line(&visits_[slot]);
            store.prefetch_row(view_->entity(slot));
        }
    }
}

void StreamState::note_entry(Slot slot) {
    ++visits_[slot].count;
    const EntityIndex entity = view_->entity(slot);
    const bool is_player = sight_->faces().entities().standing(entity).owner.index == entity;
    std::uint64_t& players = blocks_[slot / word_bits].players;
    players = is_player ? players | bit_of(slot) : players & ~bit_of(slot);
}

void StreamState::note_changes(Tick now) {
    const auto seen = view_->blocks();
    if (blocks_.size() < seen.size()) {
        grow_to(blocks_, seen.size());
        visits_.reserve(blocks_.capacity() * word_bits);
        visits_.resize(seen.size() * word_bits);
        ledger_.cover(seen.size());
    }
    std::uint32_t players = 0;
    for (std::size_t word = 0; word < seen.size(); ++word) {
        Block& block = blocks_[word];
        for (const Slot slot : SetBits(seen[word].entered, word)) note_entry(slot);
        players += count_bits(block.players & seen[word].live);

        const std::uint64_t introduced = seen[word].live & seen[word].held;
        const std::uint64_t changed = sight_->changed(word);
        const std::uint64_t fresh = changed | unconfirmed(word, block.lost & introduced & ~changed);
        block.owed = (block.owed | fresh) & introduced;
        block.lost = 0;
        const std::uint64_t idle = is_lossy(now) ? introduced & ~block.owed : 0;
        block.repeats = unconfirmed_since(word, block.fresh[0] & idle, now - 1) |
                        unconfirmed_since(word, block.fresh[1] & idle, now - 2);
        block.fresh = {fresh, block.fresh[0]};
    }
    sparse_ = is_lossy(now) && players < crowd_min;
}

// The tick of the newest record that later ones may build on.
Tick StreamState::known_tick(Slot slot) const {
    return established(slot) ? ledger_.confirmed(slot).newest() : visits_[slot].keyframe_tick;
}

// Leaves out the slots for which the client is known to have the entity's last change.
std::uint64_t StreamState::unconfirmed(std::size_t word, std::uint64_t slots) const {
    for (const Slot slot : SetBits(slots, word)) {
        if (known_tick(slot) >= sight_->last_change(slot)) slots &= ~bit_of(slot);
    }
    return slots;
}

// The same for changes that are no newer than `since`.
inline std::uint64_t StreamState::unconfirmed_since(std::size_t word, std::uint64_t slots,
                                                    Tick since) const {
    if (ledger_.horizon_tick() < since) return slots;
    for (const Slot slot : SetBits(slots, word))
        slots &= known_tick(slot) >= since ? ~bit_of(slot) : slots;
    return slots;
}

// For any slot, but slower than `encode` is for a plain delta.
void StreamState::add_unusual(Slot slot, RecordBatch& batch) const {
    const interest::View::Block& seen = view_->blocks()[slot / word_bits];
    const std::uint64_t bit = bit_of(slot);
    const bool steady = (ledger_.blocks()[slot / word_bits].steady & bit) != 0;
    const Source source = sight_->source(slot);
    const Tick switched_at = sight_->switched_at(slot);
    RecordCache& cache = batch.cache();
    if ((seen.live & bit) == 0) {
        StreamOutReason reason = StreamOutReason::out_of_range;
        if ((seen.hidden & bit) != 0) reason = StreamOutReason::hidden;
        if ((seen.destroyed & bit) != 0) reason = StreamOutReason::destroyed;
        batch.add(steady, cache.leave(established(slot), reason));
    } else if ((seen.held & bit) == 0) {
        batch.add(steady, cache.keyframe(source, view_->entity(slot), visits_[slot].count));
    } else if (established(slot) && ledger_.confirmed(slot).oldest() >= switched_at) {
        batch.add_delta(steady, source, ledger_.candidates(slot, sparse_));
    } else {
        const Tick since = known_tick(slot);
        batch.add(steady,
                  cache.absolute(source, since >= switched_at ? std::optional(since) : std::nullopt,
                                 established(slot)));
    }
}

inline std::uint64_t StreamState::plain_deltas(std::size_t word) const {
    return in_motion(word) & ~sight_->switched(word);
}

// Calls `add_deltas` with each stretch of plain deltas, and adds the records between them.
inline void StreamState::add_block(std::size_t word, std::uint64_t slots, RecordBatch& batch,
                                   const auto& add_deltas) const {
    for (std::uint64_t unusual = slots & ~plain_deltas(word);; unusual &= unusual - 1) {
        const std::uint64_t next = unusual & (0 - unusual);
        if (const std::uint64_t before = slots & (next - 1); before != 0) add_deltas(before);
        if (next == 0) [[likely]]
            return;
        add_unusual(*SetBits(next, word), batch);
        slots &= ~(next | (next - 1));
    }
}

bool StreamState::encode(std::span<const std::uint64_t> slots, std::size_t first_word,
                         RecordBatch& batch, RecordBatch::Joining joining,
                         std::size_t bits_max) const {
    batch.begin(words(), joining);
    std::size_t quiet = 0;
    for (std::size_t i = 0, word = first_word; i < slots.size() && !batch.exceeds(bits_max);
         ++i, ++word) {
        const protocol::Ledger::Block& known = ledger_.blocks()[word];
        add_block(word, slots[i] & ~known.steady, batch, [&](std::uint64_t some) {
            batch.add_others(some, sight_->sources(word), ledger_.own_ticks(word));
            quiet += count_bits(some & known.quiet());
        });
    }
    if (8 * quiet > batch.cache().requests().size()) batch.look_for_resting();
    protocol::Confirmed common;
    RecordCache::Basis basis(common, batch.cache().tick());
    std::size_t i = 0;
    for (std::size_t word = first_word; i < slots.size() && !batch.exceeds(bits_max); ++i, ++word) {
        const protocol::Ledger::Block& known = ledger_.blocks()[word];
        add_block(word, slots[i] & known.steady, batch, [&](std::uint64_t some) {
            if (std::exchange(common, known.common) != known.common)
                basis = {common.aligned(sparse_), batch.cache().tick()};
            batch.add_steady(word, some, sight_->sources(word), basis);
        });
    }
    batch.finish();
    return i == slots.size();
}

void StreamState::note_sent(protocol::Ledger::Datagram datagram,
                            std::vector<protocol::Notice>& notices) {
    notices.clear();
    for (std::size_t i = 0; i < datagram.present.size(); ++i) {
        const std::size_t word = datagram.range.first / word_bits + i;
        const std::uint64_t present = datagram.present[i];
        interest::View::Block& seen = view_->blocks()[word];
        for (const Slot slot : SetBits(present & (seen.live ^ seen.held), word)) {
            const bool leave = (seen.live & bit_of(slot)) == 0;
            notices.push_back({slot, leave});
            (leave ? last_leave_ : visits_[slot].keyframe_tick) = datagram.tick;
        }
        seen.held |= present;
        blocks_[word].leaving |= present & ~seen.live;
        blocks_[word].owed &= ~present;
    }
    datagram.notices = notices;
    ledger_.log(datagram);
}

}  // namespace ambit::server
