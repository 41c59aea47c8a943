// The entities that one player streams, each in a numbered slot.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "interest/grid.hpp"

namespace ambit::interest {

struct Rules {
    std::uint32_t margin = 0;  ///< In units of the ground plane.
    std::uint32_t cap = 0;
    std::uint32_t slots_max = 0;
};

/// Memory that one thread reuses for every view.
struct Scratch {
    struct Candidate {
        std::uint64_t rank;  ///< Lower is nearer.
        EntityIndex entity;
        std::uint32_t slot;
    };

    std::vector<std::span<const Chunk>> cells;
    std::vector<EntityIndex> found;
    std::vector<Candidate> candidates;
    /// By entity: `mark` if the view at hand has it.
    std::vector<std::uint32_t> marks;
    std::uint32_t mark = 0;
};

struct Surroundings {
    const world::World& world;
    const Grid& grid;
    const Rules& rules;
    Scratch& scratch;
};

class View {
public:
    /// 64 slots.
    struct Block {
        std::uint64_t live = 0;
        /// Set and cleared by the view's reader: slots that must not be reused yet, live or not.
        std::uint64_t held = 0;
        /// Taken by a new entity since the reader last cleared this.
        std::uint64_t entered = 0;
        /// For a slot that is no longer live: its entity was destroyed.
        std::uint64_t destroyed = 0;
        /// Live, and changed in the tick of the last refresh.
        std::uint64_t changed = 0;
        /// 0 where the slot is not live.
        std::array<EntityIndex, word_bits> entities{};
    };

    explicit View(EntityIndex player) : player_(player) {}

    std::span<Block> blocks() { return blocks_; }
    std::span<const Block> blocks() const { return blocks_; }
    EntityIndex player() const { return player_; }
    EntityIndex entity(std::uint32_t slot) const {
        return blocks_[slot / word_bits].entities[slot % word_bits];
    }
    bool contains(EntityIndex entity) const;

    /// Drops what the player may no longer see and, if `search` is set, adds what it now may.
    /// `owned` is everything that the player owns, which is kept whatever the range and the cap.
    void refresh(const Surroundings& around, std::span<const EntityIndex> owned, bool search);
    /// Call when the player has gained something, which no search would find if it is far away.
    void note_new_owned() { must_compare_ = true; }

private:
    enum class Claim : std::uint8_t { none, margin, in_range };

    std::size_t drop_unseen(const Surroundings& around);
    Claim claim_of(const Surroundings& around, EntityIndex entity) const;
    bool owns(const world::World& world, EntityIndex entity) const;
    void compare(const Surroundings& around, std::span<const EntityIndex> owned);
    void keep_nearest(const Surroundings& around, std::span<const EntityIndex> owned);
    void add(const Surroundings& around, EntityIndex entity);
    void drop(std::uint32_t slot, bool destroyed);

    EntityIndex player_;
    std::uint32_t size_ = 0;
    /// No block before this one has a free slot. It holds for one `compare`.
    std::uint32_t first_open_block_ = 0;
    bool must_compare_ = true;
    std::vector<Block> blocks_;
};

}  // namespace ambit::interest
