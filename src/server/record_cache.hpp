// Encodes each record once a tick, however many clients need it.
#pragma once

#include <cstdint>
#include <vector>

#include "base/prefetch.hpp"
#include "interest/faces.hpp"
#include "protocol/record.hpp"

namespace ambit::server {

using interest::Source;
using store::EntityIndex;

/// A record's bits. Most fit in the handle itself; a longer one points into its cache.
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

    void begin_tick(const interest::Faces& faces, Tick tick);

    /// For an established slot. It falls back on absolute values when the baselines are too old.
    /// A delta that is not in the cache yet leaves `out` empty until `finish_deltas`.
    void delta(Source source, const Basis& basis, Encoded& out) {
        const Entry& entry = entry_for(source, basis.offset_);
        if (entry.key == (basis.key_ | source)) [[likely]] {
            out = entry.record;
        } else {
            out = {};
            note_miss(source, basis, out);
        }
    }
    void prefetch(Source source, const Basis& basis) {
        prefetch_line(&entry_for(source, basis.offset_));
    }
    /// Returns their bits in all.
    std::size_t finish_deltas();
    Encoded keyframe(Source source, EntityIndex entity, std::uint32_t visit);
    /// With the plain fields that changed after `since`, or with all of them.
    Encoded absolute(Source source, std::optional<Tick> since, bool established);
    Encoded leave(bool established, StreamOutReason reason);

    /// Appends the records to what `out` has, and returns the bytes of the whole.
    std::size_t put_all(wire::BitWriter out, std::span<const Encoded> records) const;

private:
    struct Entry {
        std::uint64_t key = 0;
        Encoded record;
    };

    struct Miss {
        Source source = 0;
        Basis basis;
        Encoded* out = nullptr;
        store::Snapshot now{};
        protocol::BaselineRows rows{};
    };

    // A key holds, from the top: 8 bits that tell ticks apart, 20 of age, two gaps of 4, and 28 of
    // source. No real gap is 15, which leaves room for the other kinds of record.
    static constexpr Tick keyed_age_max = low_bits(20);
    static constexpr std::uint64_t stamp_max = low_bits(8);
    static constexpr std::uint32_t keyframe_gaps = 0xff, absolute_gaps = 0xfe,
                                   follow_up_gaps = 0xfd;
    static_assert(interest::source_bits == 28);

    std::uint64_t key_for(Tick age, std::uint32_t gaps) const {
        return stamp_ << 56U | (age & keyed_age_max) << 36U | std::uint64_t{gaps} << 28U;
    }
    // Neighbouring entities stay neighbours, and each basis starts somewhere else.
    static std::uint32_t offset_for(Tick age, std::uint32_t gaps) {
        return static_cast<std::uint32_t>((age << 8U | gaps) * 0x9e37'79b9'7f4a'7c15 >> 40U);
    }
    Entry& entry_for(Source source, std::uint32_t offset) {
        // Faces are numbered apart from entities, so the top bits must count too.
        return entries_[(source + (source >> 12U) + offset) & index_mask_];
    }

    store::Snapshot snapshot(Source source) const {
        return faces_->store_of(source).snapshot(interest::Faces::index_of(source));
    }
    std::size_t class_count() const { return faces_->entities().class_count(); }
    void note_miss(Source source, const Basis& basis, Encoded& out) {
        if (miss_count_ == misses_.size()) [[unlikely]]
            misses_.push_back({.basis = basis});
        Miss& miss = misses_[miss_count_++];
        miss.source = source;
        miss.basis = basis;
        miss.out = &out;
        faces_->store_of(source).prefetch(interest::Faces::index_of(source));
    }
    Encoded encode_delta(const Miss& miss);
    template <class Write>
    Encoded encode(Write write);
    template <class Write>
    Encoded shared(Source source, Tick age, std::uint32_t gaps, Write write);

    std::vector<Entry> entries_;
    std::vector<Miss> misses_;
    std::size_t miss_count_ = 0;
    std::size_t index_mask_ = 0;
    std::uint64_t stamp_ = 0;
    const interest::Faces* faces_ = nullptr;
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
