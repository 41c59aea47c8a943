#include "client/track.hpp"

#include <algorithm>

#include "base/prefetch.hpp"

namespace ambit::client {

void Track::restart(std::size_t words, std::size_t depth, Tick tick, const Word* row) {
    words_ = words;
    depth_ = depth;
    newest_ = 0;
    size_ = unbroken_ = 1;
    newest_tick_ = tick;
    samples_.assign(1, {tick, tick, false});
    values_.assign(row, row + words);
}

void Track::prefetch() const {
    constexpr std::size_t usual_age_max = 10;
    for (std::size_t age = 0; age < std::min(size_, usual_age_max); age += 2) {
        if (age == 0 || unbroken_ < usual_age_max) prefetch_line(&sample(age));
        prefetch_line(values(age));
    }
}

void Track::add(Tick tick, const Word* row, Tick held_until, bool jumped) {
    Sample& last = samples_[place(0)];
    // Keeping only changes means that this holds every baseline that the server's history does.
    Word difference = 0;
    for (std::size_t i = 0; i < words_; ++i) difference |= row[i] ^ values(0)[i];
    if (difference == 0) {
        last.until = tick;
        return;
    }
    if (held_until > newest_tick_) last.until = std::max(last.until, held_until);
    // The ring has not wrapped while it can still grow, so growing moves nothing.
    if (size_ == samples_.size() && size_ < depth_) {
        samples_.resize(2 * size_);
        values_.resize(2 * size_ * words_);
    }
    ++newest_;
    size_ = std::min(size_ + 1, samples_.size());
    unbroken_ = tick == newest_tick_ + 1 ? std::min(unbroken_ + 1, size_) : 1;
    newest_tick_ = tick;
    samples_[place(0)] = {tick, tick, jumped};
    std::copy_n(row, words_, &values_[place(0) * words_]);
}

}  // namespace ambit::client
