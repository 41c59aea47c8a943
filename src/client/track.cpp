#include "client/track.hpp"

#include <algorithm>

namespace ambit::client {

void Track::restart(std::size_t words, std::size_t depth, Tick tick, const Word* row) {
    words_ = static_cast<std::uint16_t>(words);
    depth_ = static_cast<std::uint16_t>(depth);
    newest_ = 0;
    size_ = capacity_ = run_ = 1;
    run_jumped_ = false;
    newest_tick_ = newest_until_ = tick;
    values_.assign(row, row + words);
}

void Track::begin_run(Tick held_until, bool jumped) {
    newest_until_ = std::max(newest_until_, held_until);
    samples_.resize(capacity_);
    for (std::size_t age = 0; age < run_; ++age) samples_[place(age)] = sample(age);
    run_ = 0;
    run_jumped_ = jumped;
}

// The ring has not wrapped while it can still grow, so no value changes its place.
void Track::grow() {
    constexpr std::uint32_t growth = 8;
    capacity_ = std::min<std::uint32_t>(growth * capacity_, depth_);
    values_.resize(std::size_t{capacity_} * words_);
}

}  // namespace ambit::client
