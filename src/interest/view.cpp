#include "interest/view.hpp"

#include <algorithm>
#include <tuple>

#include "base/headroom.hpp"

namespace ambit::interest {
namespace {

constexpr std::uint32_t no_slot = ~std::uint32_t{0};

// What the player owns comes first, then what is always relevant, then the rest by distance.
constexpr std::uint64_t owned_rank = 0;

std::uint64_t rank_of(const world::Place& place, const world::Place& eye) {
    return 1 + (place.reach() == world::Place::everywhere ? 0 : distance_squared(place.at, eye.at));
}

bool within(const world::Place& place, const world::Place& eye, std::uint64_t extra) {
    const std::uint64_t limit = place.reach() + extra;
    return distance_squared(place.at, eye.at) <= limit * limit;
}

std::uint32_t next_mark(Scratch& scratch, std::size_t entities) {
    if (++scratch.mark == 0) {
        scratch.marks.clear();
        scratch.mark = 1;
    }
    if (scratch.marks.size() < entities) scratch.marks.resize(entities);
    return scratch.mark;
}

}  // namespace

bool View::contains(EntityIndex entity) const {
    return std::ranges::any_of(blocks_, [&](const Block& block) {
        return std::ranges::find(block.entities, entity) != block.entities.end();
    });
}

void View::refresh(const Surroundings& around, std::span<const EntityIndex> owned, bool search) {
    const std::size_t in_range = drop_unseen(around);
    if (!search && !must_compare_) return;

    // Everything in the view that is in range is in these cells too. So if they hold no more than
    // that, nothing has come into range, and on most ticks counting is all there is to do.
    const world::Place& eye = around.world.places()[player_];
    around.grid.cells_near(eye, around.scratch.cells);
    std::size_t possible = 0;
    for (const auto cell : around.scratch.cells) possible += count_possibly_in_range(cell, eye.at);
    if (possible != in_range || must_compare_ || size_ > around.rules.cap) compare(around, owned);
}

std::size_t View::drop_unseen(const Surroundings& around) {
    const auto places = around.world.places();
    std::size_t in_range = 0;
    for (std::size_t word = 0; word < blocks_.size(); ++word) {
        Block& block = blocks_[word];
        const Survey seen =
            survey(block.entities.data(), wire::width(block.live), places.data(), places[player_]);
        in_range += count_bits(block.live & seen.surely_in_range);
        for (const std::uint32_t slot : SetBits(block.live & ~seen.surely_in_range, word)) {
            const EntityIndex doubtful = entity(slot);
            const Claim claim = claim_of(around, doubtful);
            if (claim == Claim::in_range) ++in_range;
            if (claim == Claim::none) drop(slot, !around.world.store().alive(doubtful));
        }
        block.changed = block.live & seen.changed;
    }
    return in_range;
}

View::Claim View::claim_of(const Surroundings& around, EntityIndex entity) const {
    const world::Place& place = around.world.places()[entity];
    const world::Place& eye = around.world.places()[player_];
    if (!around.world.share_space(entity, player_)) return Claim::none;
    if (place.reach() == 0 && !around.world.store().alive(entity)) return Claim::none;
    if (within(place, eye, 0)) return Claim::in_range;
    const bool kept = within(place, eye, around.rules.margin) || owns(around.world, entity);
    return kept ? Claim::margin : Claim::none;
}

bool View::owns(const world::World& world, EntityIndex entity) const {
    return world.store().standing(entity).owner.index == player_;
}

void View::compare(const Surroundings& around, std::span<const EntityIndex> owned) {
    Scratch& scratch = around.scratch;
    const auto places = around.world.places();
    const world::Place& eye = places[player_];
    const std::uint32_t mark = next_mark(scratch, places.size());
    std::uint32_t* marks = scratch.marks.data();
    for (const Block& block : blocks_) {
        for (const EntityIndex entity : block.entities) marks[entity] = mark;
    }

    scratch.candidates.clear();
    for (const EntityIndex entity : owned) {
        if (marks[entity] != mark) scratch.candidates.push_back({owned_rank, entity, no_slot});
        marks[entity] = mark;
    }
    std::size_t lanes = 0;
    for (const auto cell : scratch.cells) lanes += cell.size() * Chunk::size;
    grow_to(scratch.found, lanes);
    EntityIndex* end = scratch.found.data();
    for (const auto cell : scratch.cells) end = list_possibly_in_range(cell, eye.at, end);
    for (const EntityIndex entity : std::span(scratch.found.data(), end)) {
        if (marks[entity] == mark || !within(places[entity], eye, 0)) continue;
        scratch.candidates.push_back({rank_of(places[entity], eye), entity, no_slot});
    }

    if (size_ + scratch.candidates.size() > around.rules.cap) keep_nearest(around, owned);
    must_compare_ = false;
    first_open_block_ = 0;
    const std::size_t capacity = blocks_.capacity();
    // The grid's order follows the order of writes, some of which may be hidden from this player.
    std::erase_if(scratch.candidates, [](const auto& one) { return one.slot != no_slot; });
    std::ranges::sort(scratch.candidates, {}, &Scratch::Candidate::entity);
    for (const Scratch::Candidate& newcomer : scratch.candidates) add(around, newcomer.entity);
    if (blocks_.capacity() != capacity) leave_headroom(blocks_);
}

// Ranks the view's entities together with the newcomers, and drops the losers from both.
void View::keep_nearest(const Surroundings& around, std::span<const EntityIndex> owned) {
    Scratch& scratch = around.scratch;
    const auto places = around.world.places();
    const std::uint32_t owned_mark = next_mark(scratch, places.size());
    for (const EntityIndex entity : owned) scratch.marks[entity] = owned_mark;

    auto& candidates = scratch.candidates;
    for (std::size_t word = 0; word < blocks_.size(); ++word) {
        for (const std::uint32_t slot : SetBits(blocks_[word].live, word)) {
            const EntityIndex member = entity(slot);
            const bool is_owned = scratch.marks[member] == owned_mark;
            candidates.push_back(
                {is_owned ? owned_rank : rank_of(places[member], places[player_]), member, slot});
        }
    }
    const std::size_t kept = std::max<std::size_t>(around.rules.cap, owned.size());
    const auto losers = candidates.begin() + static_cast<std::ptrdiff_t>(kept);
    std::nth_element(candidates.begin(), losers, candidates.end(),
                     [](const auto& a, const auto& b) {
                         return std::tie(a.rank, a.entity) < std::tie(b.rank, b.entity);
                     });
    for (const Scratch::Candidate& loser : std::span(losers, candidates.end())) {
        if (loser.slot != no_slot) drop(loser.slot, false);
    }
    candidates.resize(kept);
}

void View::add(const Surroundings& around, EntityIndex entity) {
    const auto open = [](const Block& block) { return ~(block.live | block.held); };
    while (first_open_block_ < blocks_.size() && open(blocks_[first_open_block_]) == 0) {
        ++first_open_block_;
    }
    if (first_open_block_ == blocks_.size()) {
        // Every slot awaits an ack. The entity streams in when one comes free.
        must_compare_ = blocks_.size() * word_bits >= around.rules.slots_max;
        if (must_compare_) return;
        blocks_.emplace_back();
    }
    Block& block = blocks_[first_open_block_];
    const auto index = static_cast<std::uint32_t>(std::countr_zero(open(block)));
    block.entities[index] = entity;
    block.live |= bit_of(index);
    block.entered |= bit_of(index);
    ++size_;
}

void View::drop(std::uint32_t slot, bool destroyed) {
    Block& block = blocks_[slot / word_bits];
    const std::uint64_t bit = bit_of(slot);
    block.entities[slot % word_bits] = 0;
    block.live &= ~bit;
    block.entered &= ~bit;
    block.changed &= ~bit;
    block.destroyed = destroyed ? block.destroyed | bit : block.destroyed & ~bit;
    --size_;
}

}  // namespace ambit::interest
