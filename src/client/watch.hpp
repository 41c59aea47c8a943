// What the client looks for in each record of one class: changes that the game wants to hear of,
// and moves that are too fast to be drawn as such.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "base/bit_set.hpp"
#include "client/track.hpp"

namespace ambit::client {

/// A bit for each field of a class.
using FieldBits = std::array<std::uint64_t, words_for(fields_max)>;

class Watch {
public:
    /// The layout must outlive this.
    explicit Watch(const store::ClassLayout& layout);

    /// A muted field raises no `field_change`.
    void mute(std::uint16_t field, bool muted);
    bool is_muted(std::uint16_t field) const { return muted_[field]; }

    /// Adds to `changed` the fields that are not muted, and differ within the rows' first `words`.
    /// Gives whether there were any.
    bool mark_changes(const Word* before, const Word* after, std::size_t words,
                      FieldBits& changed) const {
        bool any = false;
        for (const Watched& watched : watched_) {
            if (watched.word >= words) break;
            const bool differs = before[watched.word] != after[watched.word];
            changed[watched.field / word_bits] |= std::uint64_t{differs}
                                                  << watched.field % word_bits;
            any |= differs;
        }
        return any;
    }

    /// The fastest move, in units a tick, that is not a jump.
    void limit_speed(double units_per_tick);
    bool is_too_fast(const Word* before, const Word* after, Tick ticks) const {
        // The way along the axes is no shorter than the straight one, and needs no root.
        std::int64_t steps = 0;
        for (std::size_t i = position_first_; i < position_end_; ++i)
            steps += std::abs(std::int64_t{after[i]} - before[i]);
        return steps > surely_slow_steps_ && is_too_far(before, after, ticks);
    }

private:
    struct Watched {
        std::uint16_t word, field;
    };

    void list_watched();
    bool is_too_far(const Word* before, const Word* after, Tick ticks) const;

    const store::ClassLayout* layout_;
    /// In the order of the row.
    std::vector<Watched> watched_;
    /// The position's words, if it is tracked.
    std::size_t position_first_ = 0, position_end_ = 0;
    std::int64_t surely_slow_steps_ = 0;
    double units_per_tick_ = 0;
    store::FieldMask muted_;
};

}  // namespace ambit::client
