// Encodes each record once a tick, however many clients need it.
#pragma once

#include <cstdint>
#include <vector>

#include "protocol/record.hpp"
#include "store/store.hpp"

namespace ambit::server {

using store::EntityIndex;

/// A record's bits. Most fit in the handle itself; a longer one points into its cache.
class Record {
public:
    Record() = default;
    std::uint32_t bits() const {
        return static_cast<std::uint32_t>(packed_ & low_bits(length_bits));
    }

private:
    friend class RecordCache;
    static constexpr unsigned length_bits = 13;
    static constexpr unsigned inline_bits_max = 64 - length_bits;
    static_assert(protocol::record_bits_max < 1U << length_bits);

    Record(std::uint64_t content, std::size_t bits) : packed_(content << length_bits | bits) {}
    std::uint64_t content() const { return packed_ >> length_bits; }

    std::uint64_t packed_ = 0;
};

/// One thread's. Records last until the next `begin_tick`.
class RecordCache {
public:
    /// What deltas against the same baselines have in common.
    class Basis {
    public:
        Basis(protocol::Confirmed confirmed, const RecordCache& cache);
        protocol::Confirmed confirmed() const { return confirmed_; }

    private:
        friend class RecordCache;
        protocol::Confirmed confirmed_;
        protocol::Baselines baselines_;
        std::uint64_t key_;
        std::uint32_t offset_;
    };

    void begin_tick(const store::Store& store, Tick tick);

    /// For an established slot. It falls back on absolute values when the baselines are too old.
    /// A delta that is not in the cache yet leaves `out` empty until `finish_deltas`.
    void delta(EntityIndex entity, const Basis& basis, Record& out) {
        const Entry& entry = entry_for(entity, basis.offset_);
        if (entry.key == (basis.key_ | entity)) [[likely]] {
            out = entry.record;
        } else {
            out = {};
            misses_.push_back({entity, basis, &out, {}, {}});
        }
    }
    /// Returns their bits in all.
    std::size_t finish_deltas();
    Record keyframe(EntityIndex entity, std::uint32_t visit);
    /// For a slot whose keyframe of tick `since` is not confirmed yet.
    Record follow_up(EntityIndex entity, Tick since);
    Record leave(bool established, bool destroyed);

    /// Appends the records to what `out` has, and returns the bytes of the whole.
    std::size_t put_all(wire::BitWriter out, std::span<const Record> records) const;

private:
    struct Entry {
        std::uint64_t key = 0;
        Record record;
    };

    struct Miss {
        EntityIndex entity;
        Basis basis;
        Record* out;
        store::Snapshot now;
        protocol::BaselineRows rows;
    };

    // A key holds, from the top: 12 bits that tell ticks apart, 20 of age, two gaps of 4, and 24 of
    // entity. No real gap is 15, which leaves room for the other kinds of record.
    static constexpr Tick keyed_age_max = low_bits(20);
    static constexpr std::uint64_t stamp_max = low_bits(12);
    static constexpr std::uint32_t keyframe_gaps = 0xff, follow_up_gaps = 0xfe;

    std::uint64_t key_for(Tick age, std::uint32_t gaps) const {
        return stamp_ << 52U | (age & keyed_age_max) << 32U | std::uint64_t{gaps} << 24U;
    }
    // Neighbouring entities stay neighbours, and each basis starts somewhere else.
    static std::uint32_t offset_for(Tick age, std::uint32_t gaps) {
        return static_cast<std::uint32_t>((age << 8U | gaps) * 0x9e37'79b9'7f4a'7c15 >> 40U);
    }
    Entry& entry_for(EntityIndex entity, std::uint32_t offset) {
        return entries_[(entity + offset) & index_mask_];
    }

    Record encode_delta(const Miss& miss);
    template <class Write>
    Record encode(Write write);
    template <class Write>
    Record shared(EntityIndex entity, Tick age, std::uint32_t gaps, Write write);

    std::vector<Entry> entries_;
    std::vector<Miss> misses_;
    std::size_t index_mask_ = 0;
    std::uint64_t stamp_ = 0;
    const store::Store* store_ = nullptr;
    Tick tick_ = 0;
    std::vector<std::uint8_t> long_records_;
    std::size_t long_bytes_ = 0;
};

inline RecordCache::Basis::Basis(protocol::Confirmed confirmed, const RecordCache& cache)
    : confirmed_(confirmed), baselines_(confirmed, cache.tick_) {
    const std::uint32_t gaps = baselines_.first_gap << 4U | baselines_.second_gap;
    // Age 0 is never stored with these gaps, so an age too large for the key always misses.
    key_ = cache.key_for(baselines_.age > keyed_age_max ? 0 : baselines_.age, gaps);
    offset_ = offset_for(baselines_.age, gaps);
}

}  // namespace ambit::server
