// The values that one entity's tracked words have taken. Deltas are decoded against them, and
// drawing interpolates between them.
#pragma once

#include <cstdint>
#include <vector>

#include "store/layout.hpp"

namespace ambit::client {

using store::Word;

class Track {
public:
    struct Sample {
        /// The first and the last tick at which the value is known to have held.
        Tick from = 0, until = 0;
        /// The entity was put here, and did not travel.
        bool jumped = false;
    };

    /// Forgets everything. It will keep up to `depth` values, a power of two.
    void restart(std::size_t words, std::size_t depth, Tick tick, const Word* row);

    /// The entity had `row` at `tick`, and had kept its previous value at least until `held_until`.
    void add(Tick tick, const Word* row, Tick held_until, bool jumped);

    /// Asks for the values that the next record will probably be decoded against.
    void prefetch() const;

    std::size_t size() const { return size_; }
    /// `age` counts values back from the newest.
    const Sample& sample(std::size_t age) const { return samples_[place(age)]; }
    const Word* values(std::size_t age) const { return values_.data() + place(age) * words_; }
    /// The age of the value that held at `tick`, or `size()` if it is forgotten.
    std::size_t age_at(Tick tick, std::size_t age = 0) const {
        // Something on the move has a value for every tick, and then no sample need be fetched.
        if (newest_tick_ - tick < unbroken_) return static_cast<std::size_t>(newest_tick_ - tick);
        while (age < size_ && sample(age).from > tick) ++age;
        return age;
    }

private:
    std::size_t place(std::size_t age) const { return (newest_ - age) & (samples_.size() - 1); }

    std::vector<Sample> samples_;
    std::vector<Word> values_;
    std::size_t words_ = 0, depth_ = 0, newest_ = 0, size_ = 0;
    /// The newest sample's `from`, and how many of the newest samples are of consecutive ticks.
    Tick newest_tick_ = 0;
    std::size_t unbroken_ = 0;
};

}  // namespace ambit::client
