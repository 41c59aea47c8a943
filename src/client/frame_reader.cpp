#include "client/frame_reader.hpp"

#include "protocol/presence.hpp"

namespace ambit::client {

using protocol::RecordKind;

Result<std::optional<protocol::FrameHeader>> FrameReader::read(Bytes datagram, Replica& replica) {
    wire::BitReader in(datagram);
    const auto sequence = protocol::get_frame_sequence(in, newest_sequence_);
    if (in.ok() && !sequence) return std::optional<protocol::FrameHeader>();

    const auto header = protocol::get_frame_header(in, sequence.value_or(0), ledger_);
    if (header.tick < newest_tick_ || header.tick <= replica.settled_tick()) in.fail();
    protocol::get_presence(in, present_, header.range, ledger_, header.tick);
    const std::size_t first_word = header.range.first / word_bits;
    ledger_.cover(first_word + present_.size());
    sparse_ = header.sparse;
    notices_.clear();
    slots_.clear();
    each_record(present_, first_word, ledger_, [&](Slot slot) { slots_.push_back(slot); });
    for (std::size_t i = 0; i < slots_.size() && in.ok(); ++i) {
#ifndef __wasm__  // It has no instruction for this.
        replica.prefetch_ahead(slots_, i);
#endif
        read_record(in, slots_[i], header.tick, replica);
    }
    if (!in.finished()) return Error{Errc::malformed, "a datagram from the server does not decode"};

    ledger_.log({header.sequence, header.tick, header.range, present_, notices_});
    whole_so_far_ =
        header.range.first == 0 ||
        (whole_so_far_ && header.sequence == newest_sequence_ + 1 && header.tick == newest_tick_);
    newest_sequence_ = header.sequence;
    newest_tick_ = header.tick;
    if (leaves_nothing_out(header, replica.settled_tick())) replica.settle(header.tick);
    return std::optional(header);
}

bool FrameReader::leaves_nothing_out(const protocol::FrameHeader& header, Tick settled) const {
    if (!header.complete) return false;
    // The server has made up for every loss before the horizon, and there has been none since.
    if (ledger_.pending() == header.sequence - header.horizon) return true;
    return whole_so_far_ &&
           header.tick - settled <= 1 + (header.recaps ? protocol::recapped_ticks : 0);
}

void FrameReader::read_record(wire::BitReader& in, Slot slot, Tick tick, Replica& replica) {
    const protocol::Ledger::Block& known = ledger_.blocks()[slot / word_bits];
    const bool established = (known.established & bit_of(slot)) != 0;
    const Entity* entity = replica.at(slot);
    const RecordKind kind = protocol::get_record_kind(in, established);
    if (kind == RecordKind::leave) {
        notices_.push_back({slot, true});
        replica.remove(slot, protocol::get_leave(in));
        return;
    }

    const store::ClassLayout* layout = entity == nullptr ? nullptr : entity->layout;
    if (!established) layout = protocol::get_class(in, classes_);
    const bool fits_slot = entity == nullptr || (kind != RecordKind::keyframe &&
                                                 entity->layout == layout && entity->tick < tick);
    if (layout == nullptr || !fits_slot) return static_cast<void>(in.fail());
    // Most records are of this kind, which needs no copy of the rest of the row.
    if (kind == RecordKind::delta && entity != nullptr) {
        if (row_.size() < layout->tracked_words) row_.resize(layout->tracked_words);
        read_delta(in, kind, *entity, ledger_.candidates(slot, sparse_), tick);
        if (in.ok()) replica.move(slot, tick, row_.data());
        return;
    }
    row_ = entity == nullptr ? layout->initial_row : entity->row;

    if (kind == RecordKind::keyframe) {
        const protocol::Identity identity = protocol::get_keyframe(in, *layout, row_.data());
        // Prediction reads the player's row by the class that the welcome named.
        if (identity.entity == replica.player() && layout != replica.player_layout()) in.fail();
        notices_.push_back({slot, false});
        if (in.ok()) replica.introduce(slot, *layout, identity, tick, row_.data());
        return;
    }
    if (kind == RecordKind::absolute) {
        protocol::get_absolute(in, *layout, row_.data());
    } else if (entity != nullptr) {
        read_delta(in, kind, *entity, ledger_.candidates(slot, sparse_), tick);
    }
    // With no entity, the keyframe was lost and a fresh one will come.
    if (in.ok() && entity != nullptr) replica.update(slot, tick, row_.data());
}

void FrameReader::read_delta(wire::BitReader& in, RecordKind kind, const Entity& entity,
                             protocol::Confirmed confirmed, Tick tick) {
    if (basis_.confirmed != confirmed || basis_.tick != tick) basis_ = {confirmed, tick};
    const protocol::Baselines& baselines = basis_.baselines;
    const Track& track = entity.track;
    const Tick middle_tick = confirmed.newest() - baselines.first_gap;
    const std::size_t newest = track.age_at(confirmed.newest());
    const std::size_t middle = track.age_at(middle_tick, newest);
    const std::size_t oldest = track.age_at(middle_tick - baselines.second_gap, middle);
    if (oldest == track.size()) return static_cast<void>(in.fail());
    protocol::get_delta(in, *entity.layout, kind,
                        {track.values(newest), track.values(middle), track.values(oldest)},
                        basis_.predictor, row_.data());
}

}  // namespace ambit::client
