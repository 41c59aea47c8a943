// Encodes each record once a tick, however many clients need it.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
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
        protocol::Confirmed confirmed_;
        std::uint64_t key_;
        bool keyed_;
    };

    void begin_tick(const interest::Faces& faces, Tick tick);

    Tick tick() const { return tick_; }

    /// A delta that is wanted at `out`, of an established slot.
    struct Request {
        Source source = 0;
        bool is_met = false;
        protocol::Confirmed confirmed;
        Encoded* out = nullptr;
    };
    /// Call before making up to `count` requests.
    void begin_deltas(std::size_t count);
    /// Room for some more.
    Request* request(std::size_t count) {
        return requests_.data() + std::exchange(request_count_, request_count_ + count);
    }
    /// Those that have been made since the last `finish_deltas`.
    std::span<Request> requests() { return {requests_.data(), request_count_}; }
    /// Forgets those that are met.
    void weed_requests();
    /// Meets all that are left, with absolute values where the baselines are too old, and returns
    /// their bits.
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

    // A key holds, from the top: 8 bits that tell ticks apart, 20 of age, two gaps of 4, and 28 of
    // source. No real gap is 15, which leaves room for the other kinds of record.
    static constexpr Tick keyed_age_max = low_bits(20);
    static constexpr std::uint32_t keyframe_gaps = 0xff, absolute_gaps = 0xfe,
                                   follow_up_gaps = 0xfd;
    static_assert(interest::source_bits == 28);

    static std::uint64_t key_for(Tick tick, const protocol::Baselines& baselines) {
        // Age 0 is never stored with these gaps, so an age too large for the key always misses.
        return key_for(tick, baselines.age <= keyed_age_max ? baselines.age : 0,
                       baselines.first_gap << 4U | baselines.second_gap);
    }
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
    std::size_t look_up_requests();
    void gather_materials();
    Encoded encode_delta(const protocol::Material& material, protocol::HeadStart start,
                         Source source, const protocol::Baselines& baselines);
    Encoded finish_delta(std::size_t index, Source source, const protocol::Baselines& baselines);
    template <class Write>
    Encoded encode(Write write);
    template <class Write>
    Encoded shared(Source source, Tick age, std::uint32_t gaps, Write write);

    std::vector<Entry> entries_;
    std::vector<Request> requests_;
    std::vector<protocol::Baselines> baselines_;
    std::vector<protocol::Material> materials_;
    std::vector<protocol::HeadStart> head_starts_;
    std::size_t request_count_ = 0;
    std::size_t index_mask_ = 0;
    const interest::Faces* faces_ = nullptr;
    Tick tick_ = 0;
    std::vector<std::uint8_t> long_records_;
    std::size_t long_bytes_ = 0;
};

inline RecordCache::Basis::Basis(protocol::Confirmed confirmed, Tick tick) : confirmed_(confirmed) {
    const protocol::Baselines baselines(confirmed, tick);
    keyed_ = baselines.age <= keyed_age_max;
    key_ = key_for(tick, baselines);
}

}  // namespace ambit::server
