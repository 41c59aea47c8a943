// The recent values of entities' tracked words. It is kept by change and not by tick, so an entity
// at rest costs nothing and keeps its last value however old that is.
#pragma once

#include <algorithm>
#include <cstdint>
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
    std::uint32_t ring = none;
    std::uint32_t head = 0;
};

/// The rings of one class.
class History {
public:
    explicit History(std::size_t words) : words_(words) {}

    /// Gives the entity a ring, which starts with the value that it has had so far.
    void start(Trail& trail, const Word* row) {
        if (free_.empty()) {
            free_.push_back(static_cast<std::uint32_t>(values_.size() / (history_depth * words_)));
            values_.resize(values_.size() + history_depth * words_);
        }
        trail.ring = free_.back();
        free_.pop_back();
        std::copy_n(row, words_, &values_[offset(trail, 0)]);
    }

    void stop(const Trail& trail) {
        if (trail.ring != Trail::none) free_.push_back(trail.ring);
    }

    /// Where the next `record` will write.
    void prefetch_next(Trail trail) const {
        ++trail.head;
        if (trail.ring != Trail::none)
            prefetch_lines(&values_[offset(trail, 0)], words_ * sizeof(Word));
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
        for (std::size_t i = 0; i < words_; ++i) to[i] = row[i];
    }

    /// The tracked words as they were at `tick`, or null if that is too many changes ago.
    const Word* at(const Trail& trail, Tick tick, const Word* row) const {
        return tick >= trail.newest ? row : before_newest(trail, tick);
    }

    /// The same, but without what has been written since the last `record`.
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

    std::size_t offset(const Trail& trail, std::uint32_t changes_ago) const {
        return (std::size_t{trail.ring} * history_depth +
                (trail.head - changes_ago) % history_depth) *
               words_;
    }

    std::size_t words_;
    std::vector<Word> values_;
    std::vector<std::uint32_t> free_;
};

}  // namespace ambit::store
