#include "server/frame_writer.hpp"

#include <algorithm>
#include <span>

#include "base/headroom.hpp"
#include "protocol/presence.hpp"
#include "server/limits.hpp"

namespace ambit::server {
namespace {

using protocol::presence_bits;
using Joining = RecordBatch::Joining;

}  // namespace

// One client's frame of one tick, while it is being written.
class FrameWriter::Frame {
public:
    Frame(FrameWriter& writer, StreamState& stream, const FrameOrder& order, Workspace& workspace)
        : writer_(writer),
          stream_(stream),
          order_(order),
          work_(workspace),
          words_(stream.words()),
          header_{writer.sequence_ + 1, stream.ledger().horizon(), order.tick,        {}, true,
                  order.receipt,        stream.recaps(order.tick), stream.is_sparse()},
          presence_({}, {}, stream.ledger(), order.tick) {
        work_.chosen.resize(words_);
    }

    std::size_t records() const { return presence_.records(); }
    bool fits() const { return bytes_at_most() <= order_.bytes_max; }

    /// Chooses everything whose turn it is, and returns whether that fits.
    bool choose_all() {
        const bool repeats = !writer_.rota_.is_in_force();
        for (std::size_t word = 0; word < words_; ++word)
            work_.chosen[word] = candidates(word) | (repeats ? stream_.repeats(word) : 0);
        encode(Joining::allowed, 8 * order_.bytes_max);
        return fits();
    }

    void choose_none() {
        std::ranges::fill(work_.chosen, 0);
        encode(Joining::allowed);
    }

    /// Whether `choose_all` would be wasted, as it would have been on the last frame.
    bool is_hopeless() const {
        if (!writer_.overflowed_) return false;
        std::size_t count = 0;
        for (std::size_t word = 0; word < words_; ++word) count += count_bits(candidates(word));
        return count > worth_encoding();
    }

    /// Returns whether all fit after all. It stops at the first that does not, which keeps small
    /// records from starving a large one.
    bool choose_by_priority(const world::World& world) {
        const std::span<const Slot> waiting = rank_waiting(world);
        // The choice must not depend on how far `choose_all` got, which follows what this thread
        // had encoded for others.
        if (waiting.size() <= worth_encoding() && waiting.size() == records() && is_whole_ &&
            !work_.records.has_runs()) {
            index_records();
        } else {
            measure_most_urgent(waiting);
        }
        while (records() > 0 && !fits()) {
            const Slot slot = waiting[records() - 1];
            work_.chosen[slot / word_bits] &= ~bit_of(slot);
            presence_.note_removed(slot);
            work_.records.remove(work_.record_of_slot[slot]);
        }
        for (const Slot slot : waiting.first(records())) writer_.priorities_[slot] = 0;
        return records() == waiting.size();
    }

    /// Notes that this may not be all, and returns how many records have to wait.
    std::size_t hold_back_the_rest() {
        std::size_t count = 0;
        for (std::size_t word = 0; word < words_; ++word) {
            count += count_bits(stream_.due(word) & ~work_.chosen[word]);
            writer_.rota_.note_late(word, candidates(word) & ~work_.chosen[word]);
        }
        header_.complete = count == 0;
        header_.recaps = false;
        return count;
    }

    /// Returns the bytes sent.
    std::size_t send() {
        if (single_datagram_bytes() <= order_.datagram_bytes)
            return send_datagram(header_, work_.chosen, presence_);
        measure();
        grow_to(work_.bits_by_slot, words_ * word_bits);
        each_record(work_.chosen, 0, stream_.ledger(), [&](Slot slot) {
            work_.bits_by_slot[slot] =
                static_cast<std::uint16_t>(work_.records[work_.record_of_slot[slot]].bits());
        });
        const std::size_t room = part_room();
        const std::size_t list_bits_max = presence_bits(records(), words_ * word_bits);
        std::size_t bytes = 0;
        std::size_t count = 0;
        std::size_t bits = 0;
        Slot first = 0;
        for (std::size_t word = 0; word < words_; ++word) {
            for (const Slot slot : SetBits(work_.chosen[word], word)) {
                bits += work_.bits_by_slot[slot];
                ++count;
                if (count == 1 || bits + list_bits_max <= room ||
                    bits + presence_bits(count, words_ * word_bits - first) <= room)
                    continue;
                bytes += send_part({std::exchange(first, slot), slot});
                count = 1;
                bits = work_.bits_by_slot[slot];
            }
        }
        return bytes + send_part({first, protocol::slots_max});
    }

private:
    std::uint64_t candidates(std::size_t word) const {
        return stream_.due(word) & ~writer_.rota_.resting(stream_, word, order_.tick);
    }

    // Only a few more than will fit.
    std::size_t worth_encoding() const { return 8 + writer_.last_records_ * 5 / 4; }

    std::span<const Slot> rank_waiting(const world::World& world) {
        std::vector<float>& priorities = writer_.priorities_;
        priorities.resize(words_ * word_bits);
        const interest::View& view = stream_.view();
        work_.waiting.clear();
        for (std::size_t word = 0; word < words_; ++word) {
            for (const Slot slot : SetBits(view.blocks()[word].entered, word)) priorities[slot] = 0;
            for (const Slot slot : SetBits(candidates(word), word)) {
                priorities[slot] += weight_of(world, view, slot);
                work_.waiting.add(slot, priorities[slot]);
            }
        }
        return work_.waiting.ranked();
    }

    void encode(Joining joining, std::size_t bits_max = SIZE_MAX) {
        is_whole_ = stream_.encode(work_.chosen, 0, work_.records, joining, bits_max);
        presence_ = {work_.chosen, {}, stream_.ledger(), order_.tick};
    }

    void measure() {
        encode(Joining::never);
        index_records();
    }

    void index_records() {
        grow_to(work_.record_of_slot, words_ * word_bits);
        std::uint16_t next = 0;
        each_record(work_.chosen, 0, stream_.ledger(),
                    [&](Slot slot) { work_.record_of_slot[slot] = next++; });
    }

    // Those worth encoding, and more while they fit.
    void measure_most_urgent(std::span<const Slot> waiting) {
        std::ranges::fill(work_.chosen, 0);
        std::size_t count = worth_encoding();
        do {
            for (const Slot slot : waiting.first(std::min(count, waiting.size())))
                work_.chosen[slot / word_bits] |= bit_of(slot);
            measure();
        } while (fits() && std::exchange(count, 2 * count) < waiting.size());
    }

    std::size_t single_datagram_bytes() const {
        return wire::bytes_for(header_bits_ + presence_.bits() + work_.records.bits());
    }
    std::size_t part_overhead() const { return header_bits_ + protocol::part_bits_max; }
    std::size_t part_room() const { return order_.datagram_bytes * 8 - part_overhead(); }

    std::size_t bytes_at_most() const {
        const std::size_t single = single_datagram_bytes();
        if (single <= order_.datagram_bytes) return single;
        // Any two neighbouring parts hold more than one could.
        const std::size_t list = presence_bits(records(), words_ * word_bits);
        const std::size_t parts =
            1 + 2 * work_.records.bits() / (part_room() - std::min(list, part_room() / 2));
        return single + wire::bytes_for(parts * part_overhead());
    }

    std::size_t send_part(protocol::SlotRange range) {
        work_.part.clear();
        for (std::size_t word = range.first / word_bits;
             word < std::min(words_, words_for(range.end)); ++word) {
            work_.part.push_back(work_.chosen[word] & bits_within(word, range.first, range.end));
        }
        stream_.encode(work_.part, range.first / word_bits, work_.records, Joining::allowed);
        protocol::FrameHeader header = header_;
        header.range = range;
        header.complete = header.complete && range.end == protocol::slots_max;
        header_.receipt.reset();
        const std::size_t bytes =
            send_datagram(header, work_.part, {work_.part, range, stream_.ledger(), order_.tick});
        ++header_.sequence;
        return bytes;
    }

    std::size_t send_datagram(const protocol::FrameHeader& header,
                              std::span<const std::uint64_t> slots,
                              const protocol::Presence& presence) {
        writer_.sequence_ = header.sequence;
        wire::BitWriter out(
            work_.dispatch.room(order_.datagram_bytes + wire::BitWriter::slack_bytes));
        protocol::put_frame_header(out, header, stream_.ledger().horizon_tick());
        presence.put(out);
        work_.records.put(out);
        const std::size_t bytes = out.bytes().size();
        assert(bytes <= order_.datagram_bytes);
        work_.dispatch.send(order_.connection, Channel::datagram, bytes);
        stream_.note_sent({header.sequence,
                           header.tick,
                           header.range,
                           presence.records() == 0 ? slots.first(0) : slots,
                           {}},
                          work_.notices);
        return bytes;
    }

    FrameWriter& writer_;
    StreamState& stream_;
    const FrameOrder& order_;
    Workspace& work_;
    std::size_t words_;
    protocol::FrameHeader header_;
    std::size_t header_bits_ = frame_header_bits(header_, stream_.ledger().horizon_tick());
    /// Of the chosen slots.
    protocol::Presence presence_;
    /// The batch has them all: an attempt that is too large may stop early.
    bool is_whole_ = false;
};

FrameOutcome FrameWriter::write(StreamState& stream, const world::World& world,
                                const FrameOrder& order, Workspace& workspace,
                                TrafficStats& stats) {
    rota_.review(stream, world, workspace.rota);
    Frame frame(*this, stream, order, workspace);
    const bool room_in_flight = stream.ledger().pending() < datagrams_in_flight_max;
    const bool all = room_in_flight && !frame.is_hopeless() && frame.choose_all();
    overflowed_ = false;
    if (all) {
        priorities_.clear();
    } else if (room_in_flight) {
        overflowed_ = !frame.choose_by_priority(world);
    } else {
        frame.choose_none();
    }
    const std::size_t waiting = all && !rota_.is_in_force() ? 0 : frame.hold_back_the_rest();
    stats.records_deferred += waiting;
    if (!frame.fits() || stream.ledger().pending() >= protocol::unacknowledged_max) {
        return {0, true, true};
    }
    const protocol::Sequence before = sequence_;
    const std::size_t bytes = frame.send();
    rota_.note_frame({1, all ? 0U : 1U, frame.records(), bytes, order.budget}, waiting > 0);
    last_records_ = frame.records();
    stats.datagrams_sent += sequence_ - before;
    stats.records_sent += frame.records();
    return {bytes, !all && waiting > 0 && frame.records() == 0, waiting > 0, rota_.is_in_force()};
}

}  // namespace ambit::server
