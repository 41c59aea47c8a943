// Decides which of the entities in range of one view are left out by the caps.
#pragma once

#include <array>
#include <cstdint>
#include <span>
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

/// One thread's, reused for every view.
class Caps {
public:
    /// All three must last until `losers`.
    void begin(const world::World& world, const Rules& rules, EntityIndex player);
    void enter(const Candidate& candidate);
    /// Whether enough nearer ones have been entered for this one to lose whatever else is.
    bool is_hopeless(EntityIndex entity, std::uint64_t rank) const {
        const world::Traits traits = traits_[entity];
        const auto shut = [&](const Tally& tally) {
            return tally.count >= tally.cap && rank > tally.farthest;
        };
        const Tally& bucket = buckets_[traits.bucket];
        // A type's cap could yet take some of those nearer ones out of the total.
        return !traits.linked &&
               ((bucket.round == round_ && shut(bucket)) ||
                (!traits.is_virtual() && !rules_->has_type_caps && shut(totals_[0])));
    }
    /// From the farthest family inwards, those that exceed a cap on a type or group, and then those
    /// that exceed a total.
    std::span<const Candidate> losers();

private:
    struct Tally {
        std::uint64_t round = 0, farthest = 0;
        std::uint32_t count = 0, cap = 0;

        bool exceeded() const { return count > cap; }
    };
    struct Entry {
        Candidate candidate;
        EntityIndex root;
        world::Bucket bucket : 24;
        bool linked : 1, lost : 1;
    };

    Tally& total_of(world::Bucket bucket) {
        return totals_[bucket >= world::first_group_bucket ? 1 : 0];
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
    /// Real entities, and virtual ones.
    std::array<Tally, 2> totals_;
    std::vector<Entry> entries_;
    std::vector<Entry*> at_risk_;
    std::vector<Candidate> losers_;
};

}  // namespace ambit::interest
