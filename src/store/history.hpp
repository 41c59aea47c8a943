// The recent values of entities' tracked words. It is kept by change and not by tick, so an entity
// at rest costs nothing and keeps its last value however old that is.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "base/bit_set.hpp"
#include "base/prefetch.hpp"
#include "store/layout.hpp"

namespace ambit::store {

/// How many values of one entity are kept, the newest included.
inline constexpr std::uint32_t history_depth = 32;

/// When one entity's tracked words changed.
struct Trail {
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    Tick newest = 0;
    /// Bit n: there was a change at `newest - n`.
    std::uint64_t changes = 0;
    /// The newest change that no longer fits in `changes`.
    Tick forgotten = 0;
    /// Where its first value is, counted in values.
    std::uint32_t ring = none;
    std::uint32_t head = 0;
};

/// The rings of one class.
class History {
public:
    explicit History(std::size_t words) : words_(words) {}

    /// Gives the entity a ring, which starts with the value that it has had until `tick`.
    void start(Trail& trail, Tick tick, const Word* row) {
        if (free_.empty()) {
            const auto first = static_cast<std::uint32_t>(values_.size() / words_);
            values_.resize(values_.size() + std::size_t{rings_per_page} * history_depth * words_);
            for (std::uint32_t i = rings_per_page; i > 0; --i) free_.push_back(first + i - 1);
        }
        trail.head = static_cast<std::uint32_t>(tick);
        trail.ring = free_.back();
        free_.pop_back();
        std::copy_n(row, words_, &values_[offset(trail, 0)]);
    }

    void stop(const Trail& trail) {
        if (trail.ring != Trail::none) free_.push_back(trail.ring);
    }

    void record(Trail& trail, Tick tick, const Word* row) {
        const Tick gap = tick - trail.newest;
        const std::uint64_t lost =
            gap < word_bits ? trail.changes >> (word_bits - gap) : trail.changes;
        if (lost != 0) {
            trail.forgotten = trail.newest - (gap < word_bits ? word_bits - gap : 0) -
                              static_cast<Tick>(std::countr_zero(lost));
        }
        trail.changes = (gap < word_bits ? trail.changes << gap : 0) | 1U;
        trail.newest = tick;
        ++trail.head;
        Word* to = &values_[offset(trail, 0)];
        // Overlapping copies of one size are much quicker than a call or a loop for so few words.
        constexpr std::size_t step = 4;
        if (words_ < step) {
            for (const std::size_t i : {std::size_t{0}, words_ / 2, words_ - 1}) to[i] = row[i];
            return;
        }
        for (std::size_t i = 0;; i = std::min(i + step, words_ - step)) {
            std::memcpy(to + i, row + i, step * sizeof(Word));
            if (i == words_ - step) return;
        }
    }

    /// The tracked words as they were at `tick`, or null if that is too many changes ago.
    const Word* at(const Trail& trail, Tick tick, const Word* row) const {
        return tick >= trail.newest ? row : before_newest(trail, tick);
    }

    /// The newest value, and the same for three ticks, newest first.
    std::pair<const Word*, std::array<const Word*, 3>> recall(const Trail& trail,
                                                              const std::array<Tick, 3>& ticks,
                                                              const Word* row) const {
        const Tick oldest_age = trail.newest - ticks[2];
        if (ticks[0] < trail.newest && oldest_age < history_depth) [[likely]] {
            const Word* ring = &values_[trail.ring * words_];
            const auto back = [ring, head = trail.head,
                               step = rings_per_page * words_](std::uint32_t changes) {
                return ring + (head - changes) % history_depth * step;
            };
            const auto find = [&](Tick tick) {
                return back(count_bits(trail.changes & low_bits(trail.newest - tick)));
            };
            return {back(0), {find(ticks[0]), find(ticks[1]), find(ticks[2])}};
        }
        return {row,
                {at(trail, ticks[0], row), at(trail, ticks[1], row), at(trail, ticks[2], row)}};
    }

    /// As `at`, but without what has been written since the last `record`.
    const Word* sealed_at(const Trail& trail, Tick tick, const Word* row) const {
        if (trail.ring == Trail::none) return row;
        return at(trail, tick, &values_[offset(trail, 0)]);
    }

private:
    const Word* before_newest(const Trail& trail, Tick tick) const {
        const Tick age = trail.newest - tick;
        const std::uint32_t since =
            count_bits(age < word_bits ? trail.changes & low_bits(age) : trail.changes);
        if (since >= history_depth || tick < trail.forgotten) return nullptr;
        return &values_[offset(trail, since)];
    }

    // A page interleaves its rings. Those of entities that change on every tick keep in step, so
    // one tick's values are written and read as whole cache lines.
    static constexpr std::uint32_t rings_per_page = 16;
    std::size_t offset(const Trail& trail, std::uint32_t changes_ago) const {
        return (trail.ring + (trail.head - changes_ago) % history_depth * rings_per_page) * words_;
    }

    std::size_t words_;
    std::vector<Word> values_;
    std::vector<std::uint32_t> free_;
};

}  // namespace ambit::store
