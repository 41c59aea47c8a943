// Decides which of the entities in range of one view are left out by the caps.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "world/world.hpp"

namespace ambit::interest {

using store::EntityIndex;

struct Rules {
    static constexpr std::uint32_t uncapped = ~std::uint32_t{0};

    std::uint32_t margin = 0;  ///< In units of the ground plane.
    std::uint32_t cap = 0;
    /// By `EntityType`.
    std::array<std::uint32_t, world::first_group_bucket> type_caps{};
    bool has_type_caps = false;
    std::uint32_t slots_max = 0;
};

struct Candidate {
    static constexpr std::uint32_t no_slot = ~std::uint32_t{0};
    /// The rank of what no cap may displace.
    static constexpr std::uint64_t kept = 0;

    /// Lower is nearer. A family has one rank.
    std::uint64_t rank = kept;
    EntityIndex entity = 0;
    std::uint32_t slot = no_slot;
};

/// For the caps on types and groups; a total alone has a quicker way. One thread's, reused for
/// every view.
class Caps {
public:
    /// A round is of real entities or of virtual ones. The arguments must last until `losers`.
    void begin_real(const world::World& world, const Rules& rules, EntityIndex player);
    void begin_virtual(const world::World& world);

    void enter(const Candidate& candidate) { enter(candidate, traits_[candidate.entity].bucket); }
    void enter(const Candidate& candidate, world::Bucket its_bucket) {
        total_.add(candidate.rank);
        if (candidate.entity == player_) return;
        Tally& bucket = buckets_[its_bucket];
        if (bucket.round != round_) [[unlikely]]
            open(its_bucket);
        if (bucket.count == bucket.cap) [[unlikely]]
            note_exceeded(its_bucket);
        bucket.add(candidate.rank);
        if (candidate.rank != Candidate::kept) entries_.push_back({candidate, its_bucket});
    }
    /// Whether enough nearer ones have been entered for this one to lose whatever else is.
    bool is_hopeless(EntityIndex entity, std::uint64_t rank) {
        const world::Traits& traits = traits_[entity];
        if (traits.linked) return false;
        Tally& bucket = buckets_[traits.bucket];
        if (bucket.round != round_ || !bucket.shuts_out(rank)) return false;
        note_overfull(traits.bucket);
        return true;
    }
    /// From the farthest family inwards, those that exceed a cap on a type or group, and then those
    /// that exceed a total.
    std::span<const Candidate> losers();
    /// The types or groups of this round whose caps have left something out.
    std::span<const world::Bucket> overfull() const { return overfull_; }

private:
    struct Tally {
        std::uint64_t round = 0, farthest = 0;
        std::uint32_t count = 0, cap = 0;
        bool overfull = false;

        void add(std::uint64_t rank) {
            ++count;
            farthest = std::max(farthest, rank);
        }
        bool exceeded() const { return count > cap; }
        bool shuts_out(std::uint64_t rank) const { return count >= cap && rank > farthest; }
    };
    struct Entry {
        /// Of entity 0 once it has lost.
        Candidate candidate;
        world::Bucket bucket;
    };
    struct AtRisk {
        std::uint64_t rank;
        EntityIndex root;
        std::uint32_t entry;
        auto operator<=>(const AtRisk&) const = default;
    };

    void begin(const world::World& world, std::uint32_t cap);
    void open(world::Bucket bucket);
    void note_exceeded(world::Bucket bucket);
    void note_overfull(world::Bucket bucket) {
        if (!std::exchange(buckets_[bucket].overfull, true)) overfull_.push_back(bucket);
    }
    template <class Exceeds, class Done>
    void trim(Exceeds exceeds, Done done);
    void lose(Entry& entry);

    const world::World* world_ = nullptr;
    const Rules* rules_ = nullptr;
    const world::Traits* traits_ = nullptr;
    EntityIndex player_ = 0;
    /// A bucket's tally counts only if it is of this round.
    std::uint64_t round_ = 0;
    std::vector<Tally> buckets_;
    std::size_t exceeded_buckets_ = 0;
    std::vector<world::Bucket> overfull_;
    Tally total_;
    bool has_families_ = false;
    std::vector<Entry> entries_;
    std::vector<Candidate> losers_;
    std::vector<AtRisk> at_risk_;
};

}  // namespace ambit::interest
