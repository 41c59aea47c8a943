// Finds which virtual entities one view should gain, and which it should lose to a cap.
//
// A group that is dense enough to be capped has a layer of the grid to itself. A view that has its
// fill of that group then looks no farther than its farthest member, and usually only has to count.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "interest/caps.hpp"
#include "interest/grid.hpp"

namespace ambit::interest {

class View;
struct Surroundings;

class VirtualSearch {
public:
    /// Call after the view's survey. Adds to the scratch's newcomers, and gives the losers.
    std::span<const Candidate> run(const View& view, const Surroundings& around);
    void prefetch() const { ambit::prefetch(std::span(groups_)); }
    void note_added(std::uint32_t slot, world::Bucket group);

private:
    struct Tally {
        std::uint32_t members = 0, in_range = 0;
        /// Squared, and from the player.
        float farthest = 0;
    };
    using Tallies = std::array<Tally, Grid::layers_max>;

    void tally(const View& view, const Surroundings& around, Tallies& tallies) const;
    /// Lists what is near on each layer that has more than the view has. False if none has a cell
    /// near.
    static bool list_unsettled(const View& view, const Surroundings& around,
                               const Tallies& tallies);

    /// By slot.
    std::vector<world::Bucket> groups_;
    /// The last search found no cell at all around here.
    std::optional<Grid::Neighbourhood> barren_;
};

}  // namespace ambit::interest
