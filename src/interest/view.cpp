#include "interest/view.hpp"

#include <algorithm>

#include "base/headroom.hpp"
#include "base/sort_unique.hpp"

namespace ambit::interest {
namespace {

// Each `compare` takes two marks: the one that it is given, and the next for what is kept.
void start_marking(Scratch& scratch, std::size_t entities) {
    if ((scratch.mark += 2) == 0) {
        scratch.marks.clear();
        scratch.mark = 2;
    }
    if (scratch.marks.size() < entities) scratch.marks.resize(entities);
}

// Whether the entity is new to the view at hand.
bool mark(Scratch& scratch, EntityIndex entity) {
    if (scratch.marks[entity] >= scratch.mark) return false;
    scratch.marks[entity] = scratch.mark;
    return true;
}

}  // namespace

std::uint32_t View::slot_of(EntityIndex entity) const {
    for (std::size_t word = 0; word < blocks_.size(); ++word) {
        const auto& entities = blocks_[word].entities;
        const auto index =
            static_cast<std::size_t>(std::ranges::find(entities, entity) - entities.begin());
        if (index < word_bits) return static_cast<std::uint32_t>(word * word_bits + index);
    }
    return Candidate::no_slot;
}

void View::end_tick() {
    if (transitions_.empty()) return;
    for (Block& block : blocks_) block.entered = 0;
    transitions_.clear();
    transitions_taken_ = 0;
}

inline bool View::within(const world::Place& place, std::uint64_t extra) const {
    const std::uint64_t limit = place.reach() + extra;
    return distance_squared_to(place.at) <= limit * limit;
}

// What is always relevant comes before the rest, which go by distance.
inline std::uint64_t View::rank_of(const world::Place& place) const {
    return Candidate::kept + 1 +
           (place.reach() == world::Place::everywhere ? 0 : distance_squared_to(place.at));
}

void View::refresh(const Surroundings& around, std::span<const EntityIndex> owned, bool search) {
    open_eyes(around.world);
    const std::size_t in_range = drop_unseen(around);
    if (const IndexSet& regrouped = around.world.regrouped(); !regrouped.empty()) {
        each([&](std::uint32_t, EntityIndex member) {
            must_compare_ |= regrouped.contains(member);
        });
    }
    if (must_compare_ || (search && !has_as_many_as_are_near(around, in_range)))
        compare(around, owned);
}

void View::open_eyes(const world::World& world) {
    eye_ = world.places()[player_].at;
    other_eyes_.clear();
    for (const auto& [followed, at] : lookouts_) {
        if (!followed) {
            other_eyes_.push_back(at);
        } else if (world.store().contains(followed) && world.share_space(followed.index, player_)) {
            other_eyes_.push_back(world.places()[followed.index].at);
        }
    }
}

// Everything in the view that is in range is in the cells around it too. So if they hold no more
// than that, nothing has come into range, and on most ticks counting is all there is to do.
bool View::has_as_many_as_are_near(const Surroundings& around, std::size_t in_range) const {
    if (capped_ || !other_eyes_.empty()) return false;
    around.grid.cells_near(around.world.places()[player_].space, eye_, around.scratch.cells);
    std::size_t possible = 0;
    for (const auto cell : around.scratch.cells) possible += count_possibly_in_range(cell, eye_);
    return possible == in_range;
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
            const Claim claim = claim_of(around, entity(slot));
            if (claim == Claim::in_range) ++in_range;
            if (claim == Claim::none) drop(around.world, slot);
        }
        block.changed = block.live & seen.changed;
    }
    return in_range;
}

View::Claim View::claim_of(const Surroundings& around, EntityIndex entity) const {
    const world::World& world = around.world;
    const world::Place& place = world.places()[entity];
    if (!world.share_space(entity, player_)) return Claim::none;
    if (place.reach() == 0 && (!world.store().alive(entity) || world.traits()[entity].unseen)) {
        return entity == player_ ? Claim::margin : Claim::none;
    }
    if (within(place, 0)) return Claim::in_range;
    return within(place, around.rules.margin) || keeps(world, entity) ? Claim::margin : Claim::none;
}

bool View::keeps(const world::World& world, EntityIndex entity) const {
    const auto owns = [&](EntityIndex one) {
        return world.store().standing(one).owner.index == player_;
    };
    if (!world.traits()[entity].linked) return owns(entity);
    bool owns_any = false;
    world.families().each_from(world.families().root_of(entity),
                               [&](EntityIndex member) { owns_any = owns_any || owns(member); });
    return owns_any;
}

void View::compare(const Surroundings& around, std::span<const EntityIndex> owned) {
    Scratch& scratch = around.scratch;
    const auto places = around.world.places();
    start_marking(scratch, places.size());
    for (const Block& block : blocks_) {
        for (const EntityIndex entity : block.entities) scratch.marks[entity] = scratch.mark;
    }
    scratch.newcomers.clear();
    list_kept(around, owned);
    for (const EntityIndex entity : scratch.kept) {
        if (mark(scratch, entity)) scratch.newcomers.push_back({Candidate::kept, entity});
        scratch.marks[entity] = scratch.mark + 1;
    }
    if (must_compare_ && !around.world.families().empty()) consider_relatives(around);

    const std::span<const EntityIndex> near = list_near(around);
    if (around.rules.has_type_caps || around.world.groups().count() > 0 ||
        size_ + scratch.newcomers.size() + near.size() > around.rules.cap) {
        consider_within_caps(around, near);
    } else {
        capped_ = false;
        for (const EntityIndex entity : near) {
            if (scratch.marks[entity] < scratch.mark && within(places[entity], 0) &&
                mark(scratch, entity))
                scratch.newcomers.push_back({.entity = entity});
        }
    }

    must_compare_ = false;
    first_open_block_ = 0;
    const std::size_t capacity = blocks_.capacity();
    // The grid's order follows the order of writes, some of which may be hidden from this player.
    std::ranges::sort(scratch.newcomers, {}, &Candidate::entity);
    for (const Candidate& newcomer : scratch.newcomers) add(around, newcomer.entity);
    if (blocks_.capacity() != capacity) leave_headroom(blocks_);
}

// All that is in range, and rarely a little more. With several eyes, some come more than once.
std::span<const EntityIndex> View::list_near(const Surroundings& around) const {
    Scratch& scratch = around.scratch;
    std::size_t count = 0;
    const auto list_from = [&](world::Point eye) {
        around.grid.cells_near(around.world.places()[player_].space, eye, scratch.cells);
        for (const auto cell : scratch.cells) {
            grow_to(scratch.found, count + cell.size() * Chunk::size);
            count = static_cast<std::size_t>(
                list_possibly_in_range(cell, eye, &scratch.found[count]) - scratch.found.data());
        }
    };
    list_from(eye_);
    for (const world::Point eye : other_eyes_) list_from(eye);
    return std::span(scratch.found).first(count);
}

void View::list_kept(const Surroundings& around, std::span<const EntityIndex> owned) const {
    const world::World& world = around.world;
    Scratch& scratch = around.scratch;
    scratch.kept.clear();
    scratch.roots.clear();
    for (const EntityIndex entity : owned) {
        if (world.traits()[entity].linked) {
            scratch.roots.push_back(world.families().root_of(entity));
        } else {
            scratch.kept.push_back(entity);
        }
    }
    sort_unique(scratch.roots);
    for (const EntityIndex root : scratch.roots) {
        world.families().each_from(root, [&](EntityIndex member) {
            if (member == player_ || !world.traits()[member].unseen) scratch.kept.push_back(member);
        });
    }
}

// A family in the margin can gain a member, which no search would find.
void View::consider_relatives(const Surroundings& around) const {
    const world::World& world = around.world;
    Scratch& scratch = around.scratch;
    scratch.roots.clear();
    each([&](std::uint32_t, EntityIndex member) {
        if (world.traits()[member].linked)
            scratch.roots.push_back(world.families().root_of(member));
    });
    sort_unique(scratch.roots);
    for (const EntityIndex root : scratch.roots) {
        world.families().each_from(root, [&](EntityIndex member) {
            if (!world.traits()[member].unseen && mark(scratch, member))
                scratch.newcomers.push_back({rank_of(world.places()[member]), member});
        });
    }
}

// Ranks the view's entities together with the newcomers, and drops the losers from both.
void View::consider_within_caps(const Surroundings& around, std::span<const EntityIndex> near) {
    Scratch& scratch = around.scratch;
    Caps& caps = scratch.caps;
    const auto places = around.world.places();
    caps.begin(around.world, around.rules, player_);
    each([&](std::uint32_t slot, EntityIndex member) {
        const bool kept = scratch.marks[member] > scratch.mark;
        caps.enter({kept ? Candidate::kept : rank_of(places[member]), member, slot});
    });
    for (const Candidate& newcomer : scratch.newcomers) caps.enter(newcomer);

    capped_ = false;
    for (const EntityIndex entity : near) {
        if (scratch.marks[entity] >= scratch.mark) continue;
        const Candidate newcomer{rank_of(places[entity]), entity};
        if (caps.is_hopeless(entity, newcomer.rank)) {
            capped_ = true;
        } else if (within(places[entity], 0) && mark(scratch, entity)) {
            caps.enter(newcomer);
            scratch.newcomers.push_back(newcomer);
        }
    }
    for (const Candidate& loser : caps.losers()) {
        capped_ = true;
        scratch.marks[loser.entity] = 0;
        if (loser.slot != Candidate::no_slot) drop(around.world, loser.slot);
    }
    std::erase_if(scratch.newcomers,
                  [&](const Candidate& one) { return scratch.marks[one.entity] == 0; });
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
    const store::Store& store = around.world.store();
    transitions_.push_back({store.id_of(entity), first_open_block_ * word_bits + index,
                            store.layout_of(entity).id, true});
}

void View::drop(const world::World& world, std::uint32_t slot) {
    Block& block = blocks_[slot / word_bits];
    const std::uint64_t bit = bit_of(slot);
    const EntityIndex entity = std::exchange(block.entities[slot % word_bits], 0);
    const store::ClassLayout& layout = world.store().layout_of(entity);
    const bool hidden = layout.is_virtual && world.traits()[entity].withheld;
    block.live &= ~bit;
    block.entered &= ~bit;
    block.changed &= ~bit;
    block.destroyed = world.store().alive(entity) ? block.destroyed & ~bit : block.destroyed | bit;
    block.hidden = hidden ? block.hidden | bit : block.hidden & ~bit;
    --size_;
    transitions_.push_back({world.store().id_of(entity), slot, layout.id, false});
}

}  // namespace ambit::interest
