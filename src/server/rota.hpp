// Thins out a client's moving entities while its budget is short for long.
//
// Each gets a turn on every first, second, fourth or eighth tick, at a rate that follows its
// weight. Choosing freely on every tick would cost more time, and the irregular gaps would cost
// bytes: turns that come round are guessed by the ledger, and keep baselines evenly spaced.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "server/stream_state.hpp"

namespace ambit::server {

/// How fast a slot's waiting record gains priority, by class, distance and ownership.
float weight_of(const world::World& world, const interest::View& view, Slot slot);

class Rota {
public:
    struct Scratch {
        std::vector<std::int32_t> grades;
    };
    /// One frame, or the sum of several.
    struct Usage {
        std::size_t frames = 0, overflows = 0, records = 0, bytes = 0, budget = 0;
    };

    /// Call before each frame.
    void review(const StreamState& stream, const world::World& world, Scratch& scratch);
    bool is_in_force() const { return !blocks_.empty(); }
    /// The slots of one block whose turn it is not.
    std::uint64_t resting(const StreamState& stream, std::size_t word, Tick tick) const {
        if (word >= blocks_.size()) return 0;
        // Until its keyframe is confirmed, an entity's records would be whole values.
        const interest::View::Block& seen = stream.view().blocks()[word];
        const std::uint64_t moving = stream.in_motion(word);
        return (blocks_[word].resting[tick % period_max] & ~blocks_[word].late & moving) |
               (seen.live & seen.held & ~moving);
    }
    /// For those whose turn it was, and which did not fit: it stays their turn.
    void note_late(std::size_t word, std::uint64_t slots) {
        if (word < blocks_.size()) blocks_[word].late = slots;
    }
    /// Call after each frame.
    void note_frame(const Usage& frame, bool held_back);

private:
    static constexpr unsigned halvings_max = 3;
    static constexpr std::uint32_t period_max = 1U << halvings_max;

    struct Block {
        std::array<std::uint64_t, period_max> resting{};
        std::uint64_t late = 0;
    };

    bool is_due_for_review(EntityIndex player) const;
    static unsigned halvings(std::int32_t grade, std::int32_t bar);
    static std::int32_t find_bar(std::span<const std::int32_t> grades, double affordable);
    void add_newcomers(const StreamState& stream, const world::World& world);
    void draw_up(const StreamState& stream, const world::World& world, double affordable,
                 Scratch& scratch);

    std::vector<Block> blocks_;
    std::int32_t bar_ = 0;
    /// Since it was last drawn up, or since anything was first held back.
    Usage usage_;
};

}  // namespace ambit::server
