#include "interest/virtual_search.hpp"

#include <algorithm>

#include "base/headroom.hpp"
#include "interest/view.hpp"

namespace ambit::interest {

void VirtualSearch::note_added(std::uint32_t slot, world::Bucket group) {
    grow_to(groups_, std::size_t{slot / word_bits + 1} * word_bits);
    groups_[slot] = group;
}

void VirtualSearch::tally(const View& view, const Surroundings& around, Tallies& tallies) const {
    // Neighbouring slots are mostly of one group, whose tally then stays in registers.
    world::Bucket group = 0;
    Tally current;
    for (std::size_t word = 0; word < view.blocks().size(); ++word) {
        const View::Block& block = view.blocks()[word];
        const Survey& seen = around.scratch.surveys[word];
        for (const std::uint32_t slot : SetBits(block.virtuals, word)) {
            if (groups_[slot] != group) {
                tallies[around.grid.layer_of(std::exchange(group, groups_[slot]))] = current;
                current = tallies[around.grid.layer_of(group)];
            }
            ++current.members;
            current.in_range += seen.in_range >> slot % word_bits & 1U;
            current.farthest = std::max(current.farthest, seen.distances[slot % word_bits]);
        }
    }
    tallies[around.grid.layer_of(group)] = current;
}

bool VirtualSearch::list_unsettled(const View& view, const Surroundings& around,
                                   const Tallies& tallies) {
    Scratch& scratch = around.scratch;
    const world::Space space = around.world.places()[view.player()].space;
    bool any_cell = false;
    for (const std::uint32_t number : SetBits(around.grid.virtual_layers())) {
        const auto layer = static_cast<Layer>(number);
        const Tally& tally = tallies[layer];
        const float cutoff = tally.members >= around.grid.cap_of(layer)
                                 ? Chunk::bound_around(tally.farthest)
                                 : Chunk::no_cutoff;
        for (const world::Point eye : view.eyes()) {
            around.grid.cells_near(layer, space, eye, cutoff, 0, scratch.cells);
            any_cell = any_cell || !scratch.cells.empty();
            if (view.eyes().size() > 1 ||
                count_possibly_in_range(scratch.cells, eye) != tally.in_range)
                list_possibly_in_range(scratch.cells, eye, 0, scratch.found);
        }
    }
    return any_cell;
}

std::span<const Candidate> VirtualSearch::run(const View& view, const Surroundings& around) {
    const Grid::Neighbourhood here =
        around.grid.neighbourhood(around.world.places()[view.player()]);
    if (barren_ == here && view.eyes().size() == 1) return {};
    Scratch& scratch = around.scratch;
    Tallies tallies;
    tally(view, around, tallies);
    scratch.found.clear();
    const bool any_cell = list_unsettled(view, around, tallies);
    // With members, it may not have looked at all the cells around it.
    const bool has_members = std::ranges::any_of(
        view.blocks(), [](const View::Block& block) { return block.virtuals != 0; });
    barren_ = any_cell || has_members ? std::nullopt : std::optional(here);
    if (scratch.found.empty()) return {};

    const auto places = around.world.places();
    Caps& caps = scratch.caps;
    scratch.marks.start(places.size());
    caps.begin_virtual(around.world);
    view.each(&View::Block::virtuals, [&](std::uint32_t slot, EntityIndex member) {
        scratch.marks.add(member);
        caps.enter({view.rank_of(places[member]), member, slot}, groups_[slot]);
    });
    const std::span<const Candidate> losers = view.weigh_found(around);
    for (const world::Bucket group : caps.overfull()) {
        if (around.grid.could_give_layer(around.world, group)) scratch.crowded.push_back(group);
    }
    return losers;
}

}  // namespace ambit::interest
