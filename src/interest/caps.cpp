#include "interest/caps.hpp"

namespace ambit::interest {

void Caps::begin(const world::World& world, std::uint32_t cap) {
    world_ = &world;
    traits_ = world.traits().data();
    ++round_;
    buckets_.resize(world.groups().bucket_limit());
    exceeded_buckets_ = 0;
    total_ = {.cap = cap};
    overfull_.clear();
    entries_.clear();
    losers_.clear();
}

void Caps::begin_real(const world::World& world, const Rules& rules, EntityIndex player) {
    begin(world, rules.cap);
    rules_ = &rules;
    player_ = player;
    has_families_ = !world.families().empty();
}

void Caps::begin_virtual(const world::World& world) {
    begin(world, virtual_entities_streamed_max);
    player_ = 0;
    has_families_ = false;
}

void Caps::open(world::Bucket bucket) {
    buckets_[bucket] = {.round = round_,
                        .cap = bucket < world::first_group_bucket
                                   ? rules_->type_caps[bucket]
                                   : world_->groups().at(bucket).settings.max_entities_in_stream};
}

void Caps::note_exceeded(world::Bucket bucket) {
    ++exceeded_buckets_;
    note_overfull(bucket);
}

void Caps::lose(Entry& entry) {
    Tally& bucket = buckets_[entry.bucket];
    if (--bucket.count == bucket.cap) --exceeded_buckets_;
    --total_.count;
    losers_.push_back(std::exchange(entry.candidate, {}));
}

template <class Exceeds, class Done>
void Caps::trim(Exceeds exceeds, Done done) {
    if (done()) return;
    at_risk_.clear();
    for (std::uint32_t i = 0; i < entries_.size(); ++i) {
        const auto [rank, entity, slot] = entries_[i].candidate;
        if (has_families_ && traits_[entity].linked) {
            at_risk_.push_back({rank, world_->families().root_of(entity), i});
        } else if (entity != 0 && exceeds(entries_[i])) {
            at_risk_.push_back({rank, entity, i});
        }
    }
    // Usually only a few lose, so a heap is cheaper than a sort.
    std::make_heap(at_risk_.begin(), at_risk_.end());
    for (auto end = at_risk_.end(); end != at_risk_.begin() && !done();) {
        const auto family_end = end;
        const EntityIndex root = at_risk_.front().root;
        while (end != at_risk_.begin() && at_risk_.front().root == root)
            std::pop_heap(at_risk_.begin(), end--);
        const std::span family(end, family_end);
        if (std::ranges::none_of(family,
                                 [&](const AtRisk& one) { return exceeds(entries_[one.entry]); }))
            continue;
        for (const AtRisk& member : family) lose(entries_[member.entry]);
    }
}

std::span<const Candidate> Caps::losers() {
    trim([&](const Entry& entry) { return buckets_[entry.bucket].exceeded(); },
         [&] { return exceeded_buckets_ == 0; });
    trim([](const Entry&) { return true; }, [&] { return !total_.exceeded(); });
    return losers_;
}

}  // namespace ambit::interest
