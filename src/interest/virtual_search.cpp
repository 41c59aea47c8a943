#include "interest/virtual_search.hpp"

#include <algorithm>

#include "base/headroom.hpp"
#include "interest/view.hpp"

namespace ambit::interest {

void VirtualSearch::note_added(std::uint32_t slot, Layer layer) {
    grow_to(layers_, (slot / word_bits + 1) * word_bits);
    layers_[slot] = layer;
}

void VirtualSearch::tally(const View& view, const Surroundings& around, Tallies& tallies) {
    if (std::exchange(layering_, around.grid.layering()) != around.grid.layering()) {
        view.each(&View::Block::virtuals, [&](std::uint32_t slot, EntityIndex member) {
            layers_[slot] = around.grid.layer_of(around.world.traits()[member]);
        });
    }
    // Neighbouring slots are mostly of one layer, whose tally then stays in registers.
    Layer layer = Grid::real_layer;
    Tally current;
    for (std::size_t word = 0; word < view.blocks().size(); ++word) {
        const View::Block& block = view.blocks()[word];
        const Survey& seen = around.scratch.surveys[word];
        for (const std::uint32_t slot : SetBits(block.virtuals, word)) {
            if (layers_[slot] != layer) {
                tallies[std::exchange(layer, layers_[slot])] = current;
                current = tallies[layer];
            }
            ++current.members;
            current.in_range += seen.in_range >> slot % word_bits & 1U;
            current.farthest = std::max(current.farthest, seen.distances[slot % word_bits]);
        }
    }
    tallies[layer] = current;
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
            around.grid.cells_near(layer, space, eye, cutoff, scratch.cells);
            any_cell = any_cell || !scratch.cells.empty();
            if (view.eyes().size() > 1 ||
                count_possibly_in_range(scratch.cells, eye) != tally.in_range)
                list_possibly_in_range(scratch.cells, eye, scratch.found);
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
        caps.enter({view.rank_of(places[member]), member, slot});
    });
    const std::span<const Candidate> losers = view.weigh_found(around);
    for (const world::Bucket group : caps.overfull()) {
        if (around.grid.could_give_layer(around.world, group)) scratch.crowded.push_back(group);
    }
    return losers;
}

}  // namespace ambit::interest
