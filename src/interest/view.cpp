#include "interest/view.hpp"

#include <algorithm>

#include "base/headroom.hpp"

namespace ambit::interest {

std::uint32_t View::slot_of(EntityIndex entity) const {
    for (std::size_t word = 0; word < blocks_.size(); ++word) {
        const std::uint32_t index = index_of(blocks_[word].entities, entity);
        if (index < word_bits) return static_cast<std::uint32_t>(word * word_bits + index);
    }
    return Candidate::no_slot;
}

void View::clear() {
    View empty(player_);
    empty.lookouts_ = std::move(lookouts_);
    *this = std::move(empty);
}

void View::end_tick() {
    if (transitions_.empty()) return;
    for (Block& block : blocks_) block.entered = 0;
    // A join or a teleport brings far more than any other tick.
    constexpr std::size_t usual_max = 16;
    if (transitions_.size() > 4 * usual_max) std::vector<Transition>(usual_max).swap(transitions_);
    transitions_.clear();
    transitions_taken_ = 0;
}

void View::refresh(const Surroundings& around, std::span<const EntityIndex> owned, bool search) {
    owns_others_ = owned.size() > 1;
    const Eye eye = open_eyes(around.world);
    drop_unseen(around, eye);
    if (const IndexSet& regrouped = around.world.regrouped(); !regrouped.empty()) {
        each(&Block::has_news, [&](std::uint32_t, EntityIndex member) {
            must_compare_ |= regrouped.contains(member);
        });
    }
    if (!search && !must_compare_) return;
    around.scratch.newcomers.clear();
    if (must_compare_ || !admit_from_fringe(around, eye)) compare(around, eye, owned);
    if (around.grid.virtual_layers() != 0) drop(around.world, virtual_search_.run(*this, around));
    must_compare_ = false;
    if (!around.scratch.newcomers.empty()) add_newcomers(around);
}

Eye View::open_eyes(const world::World& world) {
    eye_ = world.places()[player_].at;
    eyes_.clear();
    if (!lookouts_.empty()) eyes_.push_back(eye_);
    for (const auto& [followed, at] : lookouts_) {
        if (!followed) {
            eyes_.push_back(at);
        } else if (world.store().contains(followed) && world.share_space(followed.index, player_)) {
            eyes_.push_back(world.places()[followed.index].at);
        }
    }
    const world::Space space = world.places()[player_].space;
    return {eye_, space, world.matches().global_of(space)};
}

void View::drop_unseen(const Surroundings& around, const Eye& eye) {
    Scratch& scratch = around.scratch;
    grow_to(scratch.surveys, blocks_.size());
    if (is_numbered_) scratch.shared_surveys.cover(blocks_.size());
    for (std::size_t word = 0; word < blocks_.size(); ++word) {
        Block& block = blocks_[word];
        Survey& seen = scratch.surveys[word];
        const bool needs_distances = cut_at_ != 0 || block.virtuals != 0;
        if (needs_distances || !is_numbered_ ||
            !scratch.shared_surveys.look_up(around.world, eye, word, block.live, block.entities,
                                            seen)) {
            survey(block.entities.data(), wire::width(block.live), around.world.places().data(),
                   eye, seen);
        }
        for (const std::uint32_t slot : SetBits(block.live & ~seen.in_range, word)) {
            const Claim claim = claim_of(around, entity(slot));
            if (claim == Claim::in_range) seen.in_range |= bit_of(slot);
            if (claim == Claim::none) drop(around.world, slot);
        }
        block.changed = block.live & seen.changed;
        block.has_news = block.live & seen.has_news;
    }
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
    if (world.traits()[entity].is_virtual()) return false;
    const auto owns = [&](EntityIndex one) {
        return world.store().standing(one).owner.index == player_;
    };
    if (!world.traits()[entity].linked) return owns(entity);
    bool owns_any = false;
    world.families().each_from(world.families().root_of(entity),
                               [&](EntityIndex member) { owns_any = owns_any || owns(member); });
    return owns_any;
}

void View::drop(const world::World& world, std::span<const Candidate> losers) {
    for (const Candidate& loser : losers) {
        if (loser.slot != Candidate::no_slot) drop(world, loser.slot);
    }
}

// A view that sees most of its space keeps this many slots for the entities of the same number.
std::uint32_t View::numbered_slots(const Surroundings& around) const {
    const world::World& world = around.world;
    const world::Space space = world.places()[player_].space;
    const std::size_t population = world.numbering().population(space);
    const auto is_real = [&](const Candidate& one) {
        return !world.traits()[one.entity].is_virtual();
    };
    const std::size_t size =
        size_ + static_cast<std::size_t>(std::ranges::count_if(around.scratch.newcomers, is_real));
    if (4 * size < 3 * population) return 0;
    const std::size_t wanted =
        std::min<std::size_t>(world.numbering().limit(space), 2 * population);
    const std::size_t slots = words_for(wanted) * word_bits;
    return slots <= around.rules.slots_max / 4 ? static_cast<std::uint32_t>(slots) : 0;
}

bool View::is_open(std::uint32_t slot) const {
    if (slot / word_bits >= blocks_.size()) return true;
    const Block& block = blocks_[slot / word_bits];
    return ((block.live | block.held) & bit_of(slot)) == 0;
}

// From the start of the block of `from`.
std::uint32_t View::first_open_slot(std::uint32_t from) const {
    std::size_t word = from / word_bits;
    for (; word < blocks_.size(); ++word) {
        const std::uint64_t open = ~(blocks_[word].live | blocks_[word].held);
        if (open != 0) return *SetBits(open, word);
    }
    return static_cast<std::uint32_t>(word * word_bits);
}

void View::add_newcomers(const Surroundings& around) {
    const world::World& world = around.world;
    const std::size_t capacity = blocks_.capacity();
    const std::uint32_t numbered = numbered_slots(around);
    is_numbered_ = numbered != 0;
    const auto own_slot = [&](EntityIndex entity) {
        const bool has_number = is_numbered_ && !world.traits()[entity].is_virtual() &&
                                world.places()[entity].space == world.places()[player_].space;
        return has_number ? world.numbering().number_of(entity) : Candidate::no_slot;
    };
    // The grid's order follows the order of writes, some of which may be hidden from this player.
    std::ranges::sort(around.scratch.newcomers, {}, &Candidate::entity);
    std::uint32_t next = numbered;
    for (const Candidate& newcomer : around.scratch.newcomers) {
        std::uint32_t slot = own_slot(newcomer.entity);
        if (slot >= numbered || !is_open(slot)) slot = next = first_open_slot(next);
        if (slot < around.rules.slots_max) {
            add(world, newcomer.entity, slot);
        } else {
            // Every slot awaits an ack. The entity streams in when one comes free.
            must_compare_ = true;
        }
    }
    if (blocks_.capacity() != capacity) leave_headroom(blocks_);
}

void View::add(const world::World& world, EntityIndex entity, std::uint32_t slot) {
    if (slot / word_bits >= blocks_.size()) blocks_.resize(slot / word_bits + 1);
    Block& block = blocks_[slot / word_bits];
    const std::uint32_t index = slot % word_bits;
    block.entities[index] = entity;
    block.live |= bit_of(index);
    block.entered |= bit_of(index);
    const world::Traits traits = world.traits()[entity];
    if (world.places()[entity].has_news) block.has_news |= bit_of(index);
    if (traits.migrates) block.migrating |= bit_of(index);
    if (traits.is_virtual()) {
        block.virtuals |= bit_of(index);
        virtual_search_.note_added(slot, traits.bucket);
    } else {
        ++size_;
    }
    const store::Store& store = world.store();
    transitions_.push_back({store.id_of(entity), slot, store.layout_of(entity).id, true});
}

void View::drop(const world::World& world, std::uint32_t slot) {
    Block& block = blocks_[slot / word_bits];
    const std::uint64_t bit = bit_of(slot);
    const EntityIndex entity = std::exchange(block.entities[slot % word_bits], 0);
    const store::ClassLayout& layout = world.store().layout_of(entity);
    const bool hidden = layout.is_virtual && world.traits()[entity].withheld;
    for (std::uint64_t* mask : {&block.live, &block.entered, &block.changed, &block.has_news,
                                &block.virtuals, &block.migrating})
        *mask &= ~bit;
    block.destroyed = world.store().alive(entity) ? block.destroyed & ~bit : block.destroyed | bit;
    block.hidden = hidden ? block.hidden | bit : block.hidden & ~bit;
    if (!layout.is_virtual) {
        --size_;
        if (world.store().alive(entity)) fringe_.add(entity);
    }
    transitions_.push_back({world.store().id_of(entity), slot, layout.id, false});
}

}  // namespace ambit::interest
