#include "interest/caps.hpp"

#include <algorithm>
#include <tuple>

namespace ambit::interest {

void Caps::begin(const world::World& world, const Rules& rules, EntityIndex player) {
    world_ = &world;
    rules_ = &rules;
    traits_ = world.traits().data();
    player_ = player;
    ++round_;
    buckets_.resize(world.groups().bucket_limit());
    exceeded_buckets_ = 0;
    totals_ = {Tally{.cap = rules.cap}, Tally{.cap = virtual_entities_streamed_max}};
    entries_.clear();
    losers_.clear();
}

void Caps::enter(const Candidate& candidate) {
    const world::Traits traits = traits_[candidate.entity];
    const auto add_to = [&](Tally& tally) {
        ++tally.count;
        tally.farthest = std::max(tally.farthest, candidate.rank);
    };
    add_to(total_of(traits.bucket));
    if (candidate.entity == player_) return;

    Tally& bucket = buckets_[traits.bucket];
    if (bucket.round != round_) {
        bucket = {.round = round_,
                  .cap = traits.is_virtual()
                             ? world_->groups().at(traits.bucket).settings.max_entities_in_stream
                             : rules_->type_caps[traits.bucket]};
    }
    if (bucket.count == bucket.cap) ++exceeded_buckets_;
    add_to(bucket);
    if (candidate.rank == Candidate::kept) return;
    const EntityIndex root =
        traits.linked ? world_->families().root_of(candidate.entity) : candidate.entity;
    entries_.push_back({candidate, root, traits.bucket, traits.linked, false});
}

void Caps::lose(Entry& entry) {
    Tally& bucket = buckets_[entry.bucket];
    if (--bucket.count == bucket.cap) --exceeded_buckets_;
    --total_of(entry.bucket).count;
    entry.lost = true;
    losers_.push_back(entry.candidate);
}

template <class Exceeds, class Done>
void Caps::trim(Exceeds exceeds, Done done) {
    if (done()) return;
    at_risk_.clear();
    for (Entry& entry : entries_) {
        if (!entry.lost && (entry.linked || exceeds(&entry))) at_risk_.push_back(&entry);
    }
    // Usually only a few lose, so a heap is cheaper than a sort.
    const auto nearer = [](const Entry* a, const Entry* b) {
        return std::tie(a->candidate.rank, a->root) < std::tie(b->candidate.rank, b->root);
    };
    std::ranges::make_heap(at_risk_, nearer);
    for (auto end = at_risk_.end(); end != at_risk_.begin() && !done();) {
        const auto family_end = end;
        const EntityIndex root = at_risk_.front()->root;
        while (end != at_risk_.begin() && at_risk_.front()->root == root)
            std::pop_heap(at_risk_.begin(), end--, nearer);
        if (std::none_of(end, family_end, exceeds)) continue;
        for (Entry* member : std::span(end, family_end)) lose(*member);
    }
}

std::span<const Candidate> Caps::losers() {
    trim([&](const Entry* entry) { return buckets_[entry->bucket].exceeded(); },
         [&] { return exceeded_buckets_ == 0; });
    trim([&](const Entry* entry) { return total_of(entry->bucket).exceeded(); },
         [&] { return std::ranges::none_of(totals_, &Tally::exceeded); });
    return losers_;
}

}  // namespace ambit::interest
