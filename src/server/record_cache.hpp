// Encodes each record once a tick, however many clients need it.
#pragma once

#include <cstdint>
#include <vector>

#include "interest/faces.hpp"
#include "protocol/record.hpp"

namespace ambit::server {

using interest::Source;
using store::EntityIndex;

/// The bits of a record, or of several in a row. Most fit in the handle itself; a longer one points
/// into its cache.
class Encoded {
public:
    Encoded() = default;
    std::uint32_t bits() const {
        return static_cast<std::uint32_t>(packed_ & low_bits(length_bits));
    }

private:
    friend class RecordCache;
    static constexpr unsigned length_bits = 13;
    static constexpr unsigned inline_bits_max = 64 - length_bits;
    static_assert(protocol::record_bits_max < 1U << length_bits);

    Encoded(std::uint64_t content, std::size_t bits) : packed_(content << length_bits | bits) {}
    std::uint64_t content() const { return packed_ >> length_bits; }
    /// No bits if it points into its cache, where no other could read it.
    Encoded if_portable() const { return bits() <= inline_bits_max ? *this : Encoded(); }

    std::uint64_t packed_ = 0;
};

/// One thread's. Records last until the next `begin_tick`.
class RecordCache {
public:
    /// What deltas against the same baselines have in common.
    class Basis {
    public:
        Basis(protocol::Confirmed confirmed, Tick tick);
        protocol::Confirmed confirmed() const { return confirmed_; }
        /// Equal only for the same baselines in the same tick. The low `source_bits` are 0.
        std::uint64_t key() const { return key_; }
        bool is_keyed() const { return keyed_; }

    private:
        friend class RecordCache;
        protocol::Confirmed confirmed_;
        std::uint64_t key_;
        bool keyed_;
    };

    void begin_tick(const interest::Faces& faces, Tick tick);

    Tick tick() const { return tick_; }

    /// Call before asking for up to `count` deltas.
    void begin_deltas(std::size_t count);
    /// Writes one to `out_of(index)` for each of a block's established `slots`, against
    /// `basis_of(index)`, or absolute values where that is too old. Returns their bits so far:
    /// `finish_deltas` completes both.
    template <class BasisOf, class OutOf>
    std::size_t deltas(const Source* sources, std::uint64_t slots, BasisOf basis_of, OutOf out_of);
    /// Encodes those that were not in the cache, and returns their bits.
    std::size_t finish_deltas();

    // These two are for any thread's use, so a record that is too long for that has no bits.
    /// Writes the deltas of those that have moved, by their indices.
    void encode_ahead(std::span<const EntityIndex> entities, protocol::Confirmed confirmed,
                      Encoded* by_entity);
    /// The delta with only this tick's changes, of an entity that has not moved in it.
    Encoded encode_at_rest(EntityIndex entity);

    Encoded keyframe(Source source, EntityIndex entity, std::uint32_t visit);
    /// With the plain fields that changed after `since`, or with all of them.
    Encoded absolute(Source source, std::optional<Tick> since, bool established);
    Encoded leave(bool established, StreamOutReason reason);
    /// The records in a row, or no bits if they are more than one handle can hold.
    Encoded join(std::span<const Encoded> records);

    void put_all(wire::BitWriter& out, std::span<const Encoded> records) const;

private:
    struct Entry {
        std::uint64_t key = ~std::uint64_t{0};
        Encoded record;
    };

    struct Miss {
        std::uint64_t key = 0;
        protocol::Confirmed confirmed;
        Encoded* out = nullptr;

        Source source() const { return static_cast<Source>(key & low_bits(interest::source_bits)); }
    };

    // A key holds, from the top: 8 bits that tell ticks apart, 20 of age, two gaps of 4, and 28 of
    // source. No real gap is 15, which leaves room for the other kinds of record.
    static constexpr Tick keyed_age_max = low_bits(20);
    static constexpr std::uint32_t keyframe_gaps = 0xff, absolute_gaps = 0xfe,
                                   follow_up_gaps = 0xfd;
    static_assert(interest::source_bits == 28);

    static std::uint64_t key_for(Tick tick, Tick age, std::uint32_t gaps) {
        return tick << 56U | (age & keyed_age_max) << 36U | std::uint64_t{gaps} << 28U;
    }
    // Neighbouring entities stay neighbours, and each basis starts somewhere else. Faces are
    // numbered apart from entities, so a source's top bits must count too.
    static std::size_t place_of(std::uint64_t key) {
        return key + ((key >> 12U & low_bits(44)) * 0x9e37'79b9'7f4a'7c15 >> 40U);
    }

    store::Snapshot snapshot(Source source) const {
        return faces_->store_of(source).snapshot(interest::Faces::index_of(source));
    }
    std::size_t class_count() const { return faces_->entities().class_count(); }
    wire::BitWriter next_writer() {
        return wire::BitWriter({&long_records_[long_bytes_], protocol::record_buffer_bytes});
    }
    protocol::Material material_for(Source source, const std::array<Tick, 3>& ticks) const;
    void gather_materials();
    Encoded encode_delta(const protocol::Material& material, protocol::HeadStart start,
                         Source source, const protocol::Baselines& baselines);
    Encoded finish_delta(std::size_t index, Source source, const protocol::Baselines& baselines);
    template <class Write>
    Encoded encode(Write write);
    template <class Write>
    Encoded shared(Source source, Tick age, std::uint32_t gaps, Write write);

    std::vector<Entry> entries_;
    std::vector<Miss> misses_;
    std::vector<protocol::Baselines> baselines_;
    std::vector<protocol::Material> materials_;
    std::vector<protocol::HeadStart> head_starts_;
    std::size_t miss_count_ = 0;
    std::size_t index_mask_ = 0;
    const interest::Faces* faces_ = nullptr;
    Tick tick_ = 0;
    std::vector<std::uint8_t> long_records_;
    std::size_t long_bytes_ = 0;
};

inline RecordCache::Basis::Basis(protocol::Confirmed confirmed, Tick tick) : confirmed_(confirmed) {
    const protocol::Baselines baselines(confirmed, tick);
    keyed_ = baselines.age <= keyed_age_max;
    // Age 0 is never stored with these gaps, so an age too large for the key always misses.
    key_ =
        key_for(tick, keyed_ ? baselines.age : 0, baselines.first_gap << 4U | baselines.second_gap);
}

// Whether a record is there is a coin toss on a lossy network, so nothing branches on it.
template <class BasisOf, class OutOf>
std::size_t RecordCache::deltas(const Source* sources, std::uint64_t slots, BasisOf basis_of,
                                OutOf out_of) {
    const Entry* entries = entries_.data();
    const std::size_t index_mask = index_mask_;
    Miss* miss = misses_.data() + miss_count_;
    std::size_t bits = 0;
    for (const std::uint32_t index : SetBits(slots)) {
        const Basis basis = basis_of(index);
        const std::uint64_t key = basis.key_ | sources[index];
        const Entry entry = entries[place_of(key) & index_mask];
        const std::uint64_t missed = entry.key != key ? 1 : 0;
        Encoded* out = out_of(index);
        *miss = {key, basis.confirmed_, out};
        miss += missed;
        out->packed_ = entry.record.packed_;
        bits += entry.record.bits() & (missed - 1);
    }
    miss_count_ = static_cast<std::size_t>(miss - misses_.data());
    return bits;
}

}  // namespace ambit::server
