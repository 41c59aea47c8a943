#include "client/track.hpp"

#include <algorithm>

#include "base/prefetch.hpp"

namespace ambit::client {

void Track::restart(std::size_t words, std::size_t depth, Tick tick, const Word* row) {
    words_ = words;
    depth_ = depth;
    newest_ = 0;
    size_ = 1;
    samples_.assign(1, {tick, tick, false});
    values_.assign(row, row + words);
}

void Track::prefetch() const {
    constexpr std::size_t usual_age_max = 10;
    for (std::size_t age = 0; age < std::min(size_, usual_age_max); age += 2) {
        prefetch_line(&sample(age));
        prefetch_line(values(age));
    }
}

void Track::add(Tick tick, const Word* row, Tick held_until, bool jumped) {
    Sample& last = samples_[place(0)];
    // Keeping only changes means that this holds every baseline that the server's history does.
    if (std::equal(row, row + words_, values(0))) {
        last.until = tick;
        return;
    }
    last.until = std::max(last.until, held_until);
    // The ring has not wrapped while it can still grow, so growing moves nothing.
    if (size_ == samples_.size() && size_ < depth_) {
        samples_.resize(2 * size_);
        values_.resize(2 * size_ * words_);
    }
    ++newest_;
    size_ = std::min(size_ + 1, samples_.size());
    samples_[place(0)] = {tick, tick, jumped};
    std::copy_n(row, words_, &values_[place(0) * words_]);
}

}  // namespace ambit::client
