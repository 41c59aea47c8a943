// The values that one entity's tracked words have taken. Deltas are decoded against them, and
// drawing interpolates between them.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "base/prefetch.hpp"
#include "store/layout.hpp"

namespace ambit::client {

using store::Word;

/// For a few words, which a call to `memcpy` would take longer over.
inline void copy_words(const Word* from, std::size_t count, Word* to) {
    std::size_t i = 0;
    for (; i + 2 <= count; i += 2) std::memcpy(to + i, from + i, 2 * sizeof(Word));
    if (i < count) to[i] = from[i];
}

/// Something on the move has a new value on every tick. The newest such *run* of values is told by
/// its end and its length, so that only older values need a `Sample` in memory.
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
    /// Only changes are kept, so that this holds every baseline that the server's history does.
    void add(Tick tick, const Word* row, Tick held_until, bool jumped) {
        const std::size_t words = words_;
        const Word* newest = values(0);
        std::size_t same = 0;
        while (same < words && row[same] == newest[same]) ++same;
        if (same == words) {
            newest_until_ = tick;
            return;
        }
        if (jumped || tick != newest_tick_ + 1) begin_run(held_until, jumped);
        if (size_ == capacity_ && size_ < depth_) grow();
        ++newest_;
        if (size_ < capacity_) ++size_;
        if (run_ < size_) {
            ++run_;
        } else {
            run_jumped_ = false;  // Its first value is being overwritten.
        }
        newest_tick_ = newest_until_ = tick;
        copy_words(row, words, values_.data() + place(0) * words);
    }

    /// Asks for the values that the next record will probably be decoded against, or replace.
    void prefetch() const {
        constexpr std::uint32_t usual_age_max = 10, usual_values_in_line = 4;
        for (std::uint32_t back = 0; back <= usual_age_max + 2; back += usual_values_in_line)
            prefetch_line(values(std::size_t{back} - 1));
        if (run_ < usual_age_max && run_ < size_) prefetch_line(&samples_[place(run_)]);
    }

    std::size_t size() const { return size_; }
    /// `age` counts values back from the newest.
    Sample sample(std::size_t age) const {
        if (age >= run_) return samples_[place(age)];
        const Tick from = newest_tick_ - age;
        return {from, age == 0 ? newest_until_ : from, run_jumped_ && age + 1 == run_};
    }
    const Word* values(std::size_t age) const { return values_.data() + place(age) * words_; }
    /// The age of the value that held at `tick`, or `size()` if it is forgotten. It is known to be
    /// at least `age`.
    std::size_t age_at(Tick tick, std::size_t age = 0) const {
        if (tick >= newest_tick_) return 0;
        if (newest_tick_ - tick < run_) return static_cast<std::size_t>(newest_tick_ - tick);
        if (age < run_) age = run_;
        while (age < size_ && samples_[place(age)].from > tick) ++age;
        return age;
    }

private:
    std::size_t place(std::size_t age) const { return (newest_ - age) & (capacity_ - 1); }
    void begin_run(Tick held_until, bool jumped);
    void grow();

    Tick newest_tick_ = 0, newest_until_ = 0;
    std::uint32_t newest_ = 0, size_ = 0, capacity_ = 1, run_ = 0;
    std::uint16_t words_ = 0, depth_ = 0;
    /// The run's first value was a jump.
    bool run_jumped_ = false;
    /// Two rings, with the same places.
    std::vector<Word> values_;
    std::vector<Sample> samples_;
};

}  // namespace ambit::client
