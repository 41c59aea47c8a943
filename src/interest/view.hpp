// The entities that one player streams, each in a numbered slot.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "interest/caps.hpp"
#include "interest/fringe.hpp"
#include "interest/grid.hpp"
#include "interest/marks.hpp"
#include "interest/shared_surveys.hpp"
#include "interest/virtual_search.hpp"

namespace ambit::interest {

/// A candidate that could lose to the cap on the total.
struct Contender : Candidate {
    /// Of its family. It settles ties.
    EntityIndex root = 0;
};

/// Memory that one thread reuses for every view.
struct Scratch {
    /// By block of the view at hand. Distances are there for a block with virtual entities, and
    /// for all if a cap had cut the view short.
    std::vector<Survey> surveys;
    SharedSurveys shared_surveys;
    std::vector<CellView> cells;
    std::vector<EntityIndex> found, kept, roots;
    std::vector<Candidate> newcomers;
    std::vector<Contender> contenders;
    std::vector<std::uint32_t> lost_slots;
    Caps caps;
    /// What the view has or is considering; starred if it is kept.
    Marks marks;
    /// Groups that should get a layer of their own, once no thread reads the grid.
    std::vector<world::Bucket> crowded;
};

struct Surroundings {
    const world::World& world;
    const Grid& grid;
    const Rules& rules;
    Scratch& scratch;
};

/// One more place to see from: where `followed` is, or without one a fixed point.
struct Lookout {
    EntityId followed;
    world::Point at;
};

/// An entity has entered or left a view.
struct Transition {
    EntityId entity;
    std::uint32_t slot = 0;
    ClassId class_id;
    bool entered = false;
};

class View {
public:
    /// 64 slots.
    struct Block {
        std::uint64_t live = 0;
        /// Set and cleared by the view's reader: slots that must not be reused yet, live or not.
        std::uint64_t held = 0;
        /// Taken by a new entity in this tick.
        std::uint64_t entered = 0;
        /// For a slot that is no longer live: its entity was destroyed, or was virtual and hidden.
        std::uint64_t destroyed = 0, hidden = 0;
        /// Live, and with these flags on their places at the last refresh.
        std::uint64_t changed = 0, has_news = 0;
        /// Live, and virtual; and of a `nearest` class.
        std::uint64_t virtuals = 0, migrating = 0;
        /// 0 where the slot is not live.
        std::array<EntityIndex, word_bits> entities{};
    };

    explicit View(EntityIndex player) : player_(player) {}

    std::span<Block> blocks() { return blocks_; }
    std::span<const Block> blocks() const { return blocks_; }
    EntityIndex player() const { return player_; }
    /// Whether the player owned more than itself at the last refresh.
    bool owns_others() const { return owns_others_; }
    EntityIndex entity(std::uint32_t slot) const {
        return blocks_[slot / word_bits].entities[slot % word_bits];
    }
    /// `Candidate::no_slot` if the view lacks it.
    std::uint32_t slot_of(EntityIndex entity) const;
    bool contains(EntityIndex entity) const { return slot_of(entity) != Candidate::no_slot; }
    /// Calls `visit(slot, entity)` for every live slot, or for those in one of the blocks' masks.
    template <class Visit>
    void each(const Visit& visit) const {
        each(&Block::live, visit);
    }
    template <class Visit>
    void each(std::uint64_t Block::* mask, const Visit& visit) const {
        for (std::size_t word = 0; word < blocks_.size(); ++word) {
            for (const std::uint32_t slot : SetBits(blocks_[word].*mask, word))
                visit(slot, entity(slot));
        }
    }

    /// The places that it saw from at the last refresh, the player's first.
    std::span<const world::Point> eyes() const {
        return eyes_.empty() ? std::span(&eye_, 1) : eyes_;
    }
    /// From the nearest of them.
    std::uint64_t distance_squared_to(world::Point point) const {
        std::uint64_t nearest = distance_squared(point, eye_);
        for (const world::Point eye : eyes_)
            nearest = std::min(nearest, distance_squared(point, eye));
        return nearest;
    }
    /// What is always relevant comes before the rest, which go by distance.
    std::uint64_t rank_of(const world::Place& place) const {
        return Candidate::kept + 1 +
               (place.reach() == world::Place::everywhere ? 0 : distance_squared_to(place.at));
    }
    /// Enters in the scratch's caps those that it has found and not marked. The winners join its
    /// newcomers, and all the losers are given.
    std::span<const Candidate> weigh_found(const Surroundings& around) const;

    void prefetch() const {
        ambit::prefetch(blocks());
        prefetch_line(transitions_.data());
        fringe_.prefetch();
        virtual_search_.prefetch();
    }

    void set_lookouts(std::vector<Lookout> lookouts) { lookouts_ = std::move(lookouts); }
    /// Forgets all but the lookouts, with no transition.
    void clear();
    /// Drops what the player may no longer see and, if `search` is set, adds what it now may.
    /// `owned` is everything that the player owns, which is kept with its families whatever the
    /// range and the caps.
    void refresh(const Surroundings& around, std::span<const EntityIndex> owned, bool search);
    /// Call when the player has gained or lost something, or the rules have changed: watching what
    /// comes into range would show neither.
    void unsettle() { must_compare_ = true; }

    /// This tick's, in order.
    std::span<const Transition> transitions() const { return transitions_; }
    /// Those of them that no earlier call gave.
    std::span<const Transition> take_transitions() {
        return transitions().subspan(std::exchange(transitions_taken_, transitions_.size()));
    }
    /// Its readers have seen what entered and left.
    void end_tick();

private:
    enum class Claim : std::uint8_t { none, margin, in_range };

    template <class Visit>
    void each_real(const Visit& visit) const {
        for (std::size_t word = 0; word < blocks_.size(); ++word) {
            for (const std::uint32_t slot :
                 SetBits(blocks_[word].live & ~blocks_[word].virtuals, word))
                visit(slot, entity(slot));
        }
    }
    Eye open_eyes(const world::World& world);
    bool within(const world::Place& place, std::uint64_t extra) const {
        const std::uint64_t limit = place.reach() + extra;
        return distance_squared_to(place.at) <= limit * limit;
    }
    void drop_unseen(const Surroundings& around, const Eye& eye);
    Claim claim_of(const Surroundings& around, EntityIndex entity) const;
    bool keeps(const world::World& world, EntityIndex entity) const;

    bool fits_caps(const Surroundings& around, std::size_t more) const;
    void mark_members(const Surroundings& around) const;
    bool admit_from_fringe(const Surroundings& around, const Eye& eye);
    void compare(const Surroundings& around, const Eye& eye, std::span<const EntityIndex> owned);
    void find_unmarked(const Surroundings& around, float cutoff, std::uint32_t skin) const;
    void list_kept(const Surroundings& around, std::span<const EntityIndex> owned) const;
    void consider_relatives(const Surroundings& around) const;
    bool cut_near_last_cut(const Surroundings& around);
    std::uint64_t list_rivals(const Surroundings& around, std::uint64_t limit) const;
    bool cut_within(const Surroundings& around, std::uint64_t limit);
    void cut_off(const Surroundings& around, std::size_t excess);
    void consider_within_caps(const Surroundings& around);

    void add_newcomers(const Surroundings& around);
    std::uint32_t numbered_slots(const Surroundings& around) const;
    std::uint32_t first_open_slot(std::uint32_t from) const;
    bool is_open(std::uint32_t slot) const;
    void drop(const world::World& world, std::span<const Candidate> losers);
    void add(const world::World& world, EntityIndex entity, std::uint32_t slot);
    void drop(const world::World& world, std::uint32_t slot);

    EntityIndex player_;
    /// Virtual entities apart.
    std::uint32_t size_ = 0;
    bool must_compare_ = true, owns_others_ = false;
    /// Its last newcomers got their numbers as slots, so other views may have the same blocks.
    bool is_numbered_ = false;
    /// 0 unless a cap has left out a real entity. Under a total alone, the nearest such one's rank.
    std::uint64_t cut_at_ = 0;
    world::Point eye_;
    std::vector<Block> blocks_;
    std::vector<Transition> transitions_;
    std::size_t transitions_taken_ = 0;
    std::vector<Lookout> lookouts_;
    /// Empty without lookouts.
    std::vector<world::Point> eyes_;
    Fringe fringe_;
    VirtualSearch virtual_search_;
};

}  // namespace ambit::interest
