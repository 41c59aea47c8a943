// The part of `View` that finds which real entities it should gain, and which it loses to a cap.
#include <algorithm>
#include <array>
#include <utility>

#include "base/sort_unique.hpp"
#include "interest/view.hpp"

namespace ambit::interest {
namespace {

constexpr std::uint64_t no_limit = ~std::uint64_t{0};

}  // namespace

bool View::fits_caps(const Surroundings& around, std::size_t more) const {
    return !around.rules.has_type_caps &&
           size_ + around.scratch.newcomers.size() + more <= around.rules.cap;
}

void View::mark_members(const Surroundings& around) const {
    Marks& marks = around.scratch.marks;
    marks.start(around.world.places().size());
    for (const Block& block : blocks_) {
        if (block.virtuals == 0) {
            // Entity 0 stands in the free slots, and no search finds it.
            marks.add(std::span(block.entities).first(wire::width(block.live)));
            continue;
        }
        for (const std::uint32_t slot : SetBits(block.live & ~block.virtuals))
            marks.add(block.entities[slot]);
    }
}

// False if it takes a full comparison.
bool View::admit_from_fringe(const Surroundings& around, const Eye& eye) {
    const world::World& world = around.world;
    Scratch& scratch = around.scratch;
    if (eyes().size() > 1 || !fringe_.holds(world, eye)) return false;
    scratch.found.clear();
    fringe_.list_jumpers(world, scratch.found);
    if (!scratch.found.empty()) {
        mark_members(around);
        scratch.marks.add(fringe_.entities());
        for (const EntityIndex jumper : scratch.found) {
            if (!scratch.marks.has(jumper)) fringe_.add(jumper);
            scratch.marks.add(jumper);
        }
    }
    fringe_.take_if(world, eye, [&](EntityIndex entity) {
        // A virtual entity may have been given the index of one that was destroyed.
        if (world.traits()[entity].is_virtual()) return true;
        if (claim_of(around, entity) != Claim::in_range) return false;
        scratch.newcomers.push_back({.entity = entity});
        return true;
    });
    if (scratch.newcomers.empty() || fits_caps(around, 0)) return true;
    scratch.newcomers.clear();
    return false;
}

void View::compare(const Surroundings& around, const Eye& eye, std::span<const EntityIndex> owned) {
    Scratch& scratch = around.scratch;
    const auto places = around.world.places();
    fringe_.stop();
    mark_members(around);
    list_kept(around, owned);
    for (const EntityIndex entity : scratch.kept) {
        if (!scratch.marks.has(entity)) scratch.newcomers.push_back({Candidate::kept, entity});
        scratch.marks.star(entity);
    }
    if (must_compare_ && !around.world.families().empty()) consider_relatives(around);
    if (cut_at_ != 0 && !around.rules.has_type_caps && cut_near_last_cut(around)) return;

    // Skins differ a little, so that views do not all outgrow theirs in the same tick.
    const std::uint32_t skin = around.grid.cell_size() / (7 + player_ % 4);
    const bool has_fringe = eyes().size() == 1 && cut_at_ == 0;
    find_unmarked(around, Chunk::no_cutoff, has_fringe ? skin : 0);
    if (has_fringe) fringe_.start(around.world, eye, skin);
    std::erase_if(scratch.found, [&](EntityIndex entity) {
        if (within(places[entity], 0)) return false;
        fringe_.add(entity);
        return true;
    });

    cut_at_ = 0;
    if (fits_caps(around, scratch.found.size())) {
        for (const EntityIndex entity : scratch.found) {
            if (!scratch.marks.has(entity)) scratch.newcomers.push_back({.entity = entity});
            scratch.marks.add(entity);
        }
    } else if (around.rules.has_type_caps) {
        consider_within_caps(around);
    } else {
        cut_within(around, no_limit);
    }
    if (cut_at_ != 0) fringe_.stop();
}

void View::find_unmarked(const Surroundings& around, float cutoff, std::uint32_t skin) const {
    Scratch& scratch = around.scratch;
    scratch.found.clear();
    for (const world::Point eye : eyes()) {
        around.grid.cells_near(Grid::real_layer, around.world.places()[player_].space, eye, cutoff,
                               skin, scratch.cells);
        list_possibly_in_range(scratch.cells, eye, skin, scratch.found);
    }
    scratch.marks.remove_from(scratch.found);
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
    each_real([&](std::uint32_t, EntityIndex member) {
        if (world.traits()[member].linked)
            scratch.roots.push_back(world.families().root_of(member));
    });
    sort_unique(scratch.roots);
    for (const EntityIndex root : scratch.roots) {
        world.families().each_from(root, [&](EntityIndex member) {
            if (world.traits()[member].unseen || scratch.marks.has(member)) return;
            scratch.marks.add(member);
            scratch.newcomers.push_back({rank_of(world.places()[member]), member});
        });
    }
}

// Where the cap cuts changes little from tick to tick, so only what is about as near is looked at.
bool View::cut_near_last_cut(const Surroundings& around) {
    // Ranks go with area, so this is expected to take in about a dozen more than the cap.
    const std::uint64_t limit = cut_at_ + cut_at_ / (1 + around.rules.cap / 12);
    return std::ranges::any_of(std::array{limit, 2 * limit}, [&](std::uint64_t rank) {
        find_unmarked(around, Chunk::bound_around(static_cast<float>(rank)), 0);
        return cut_within(around, rank);
    });
}

// Makes contenders of what has been found up to the rank `limit`, and gives the nearest one's rank.
std::uint64_t View::list_rivals(const Surroundings& around, std::uint64_t limit) const {
    Scratch& scratch = around.scratch;
    std::uint64_t nearest = limit;
    scratch.contenders.clear();
    for (const EntityIndex entity : scratch.found) {
        const world::Place& place = around.world.places()[entity];
        const std::uint64_t rank = rank_of(place);
        if (rank > limit || !within(place, 0) || scratch.marks.has(entity)) continue;
        scratch.marks.add(entity);
        scratch.contenders.push_back({{rank, entity}});
        nearest = std::min(nearest, rank);
    }
    return nearest;
}

// Applies the cap on the total, given all that is in range up to the rank `limit`. False, with
// nothing changed, if too few are that near to be sure that the rest would lose.
bool View::cut_within(const Surroundings& around, std::uint64_t limit) {
    const world::World& world = around.world;
    Scratch& scratch = around.scratch;
    std::vector<Contender>& contenders = scratch.contenders;
    const std::uint64_t nearest_rival = list_rivals(around, limit);
    const std::size_t rivals = contenders.size();
    const std::size_t total = size_ + scratch.newcomers.size() + rivals;

    // If the rest fit the cap, no member that is nearer than every rival can lose.
    const bool some_are_safe = limit != no_limit && fits_caps(around, 0);
    const float safe_below = Chunk::bound_below(static_cast<float>(nearest_rival - 1));
    for (std::size_t word = 0; word < blocks_.size(); ++word) {
        std::uint64_t at_risk = blocks_[word].live & ~blocks_[word].virtuals;
        if (some_are_safe) at_risk &= scratch.surveys[word].at_least(safe_below);
        for (const std::uint32_t slot : SetBits(at_risk, word)) {
            const EntityIndex member = entity(slot);
            if (!scratch.marks.starred(member))
                contenders.push_back({{rank_of(world.places()[member]), member, slot}});
        }
    }
    for (const Candidate& newcomer : scratch.newcomers) {
        if (newcomer.rank != Candidate::kept) contenders.push_back({newcomer});
    }
    const auto beyond = static_cast<std::size_t>(
        std::ranges::count_if(contenders, [&](const Contender& one) { return one.rank > limit; }));
    if (limit != no_limit && total - beyond <= around.rules.cap) {
        for (const Contender& rival : std::span(contenders).first(rivals))
            scratch.marks.remove(rival.entity);
        return false;
    }
    std::erase_if(scratch.newcomers,
                  [](const Candidate& one) { return one.rank != Candidate::kept; });
    cut_off(around, total - std::min<std::size_t>(total, around.rules.cap));
    return true;
}

// The farthest `excess` contenders lose, and a family loses as one. The rest stay or come in.
void View::cut_off(const Surroundings& around, std::size_t excess) {
    const world::World& world = around.world;
    std::vector<Contender>& contenders = around.scratch.contenders;
    const auto order = [](const Contender& one) { return std::pair(one.rank, one.root); };
    for (Contender& one : contenders) {
        const bool linked = !world.families().empty() && world.traits()[one.entity].linked;
        one.root = linked ? world.families().root_of(one.entity) : one.entity;
    }
    std::pair<std::uint64_t, EntityIndex> cut(no_limit, 0);
    cut_at_ = 0;
    if (excess != 0 && !contenders.empty()) {
        const auto first_loser =
            contenders.end() - static_cast<std::ptrdiff_t>(std::min(excess, contenders.size()));
        std::ranges::nth_element(contenders, first_loser, {}, order);
        cut = order(*first_loser);
        cut_at_ = first_loser->rank;
    }
    std::vector<std::uint32_t>& lost = around.scratch.lost_slots;
    lost.clear();
    for (const Contender& one : contenders) {
        const bool is_member = one.slot != Candidate::no_slot;
        if (order(one) < cut) {
            if (!is_member) around.scratch.newcomers.push_back(one);
        } else if (is_member) {
            lost.push_back(one.slot);
        }
    }
    // Their order so far follows the grid's.
    std::ranges::sort(lost);
    for (const std::uint32_t slot : lost) drop(world, slot);
}

void View::consider_within_caps(const Surroundings& around) {
    Scratch& scratch = around.scratch;
    const auto places = around.world.places();
    scratch.caps.begin_real(around.world, around.rules, player_);
    each_real([&](std::uint32_t slot, EntityIndex member) {
        scratch.caps.enter(
            {scratch.marks.starred(member) ? Candidate::kept : rank_of(places[member]), member,
             slot});
    });
    for (const Candidate& newcomer : scratch.newcomers) scratch.caps.enter(newcomer);
    const std::span<const Candidate> losers = weigh_found(around);
    if (!losers.empty() || !scratch.caps.overfull().empty()) cut_at_ = Candidate::kept + 1;
    drop(around.world, losers);
    std::erase_if(scratch.newcomers,
                  [&](const Candidate& one) { return !scratch.marks.has(one.entity); });
}

std::span<const Candidate> View::weigh_found(const Surroundings& around) const {
    Scratch& scratch = around.scratch;
    const auto places = around.world.places();
    const auto earlier = std::ssize(scratch.newcomers);
    for (const EntityIndex entity : scratch.found) {
        if (scratch.marks.has(entity) || !within(places[entity], 0)) continue;
        const Candidate newcomer{rank_of(places[entity]), entity};
        if (scratch.caps.is_hopeless(entity, newcomer.rank)) continue;
        scratch.marks.add(entity);
        scratch.caps.enter(newcomer);
        scratch.newcomers.push_back(newcomer);
    }
    const std::span<const Candidate> losers = scratch.caps.losers();
    for (const Candidate& loser : losers) scratch.marks.remove(loser.entity);
    const auto has_lost = [&](const Candidate& one) { return !scratch.marks.has(one.entity); };
    scratch.newcomers.erase(
        std::remove_if(scratch.newcomers.begin() + earlier, scratch.newcomers.end(), has_lost),
        scratch.newcomers.end());
    return losers;
}

}  // namespace ambit::interest
