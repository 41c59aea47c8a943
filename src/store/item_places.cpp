#include "store/item_places.hpp"

#include <algorithm>

#include "base/bit_set.hpp"

namespace ambit::store {

std::uint32_t ItemPlaces::find_sparse(std::uint32_t index) const {
    const auto found = sparse_.find(index);
    return found == sparse_.end() ? none : found->second;
}

void ItemPlaces::add(std::uint32_t index, std::uint32_t place) {
    constexpr std::uint32_t spare = 16;
    if (index >= dense_.size() && index < 2 * place + spare) dense_.resize(index + 1, none);
    (index < dense_.size() ? dense_[index] : sparse_[index]) = place;
    if (index / word_bits < free_.size()) free_[index / word_bits] &= ~bit_of(index);
}

void ItemPlaces::move(std::uint32_t index, std::uint32_t place) {
    (index < dense_.size() && dense_[index] != none ? dense_[index] : sparse_[index]) = place;
}

void ItemPlaces::remove(std::uint32_t index) {
    if (sparse_.erase(index) == 0) dense_[index] = none;
    if (index >= next_) return;
    free_.resize(words_for(next_));
    free_[index / word_bits] |= bit_of(index);
    first_free_word_ = std::min(first_free_word_, index / word_bits);
}

std::uint32_t ItemPlaces::reserve() {
    for (; first_free_word_ < free_.size(); ++first_free_word_) {
        std::uint64_t& word = free_[first_free_word_];
        if (word == 0) continue;
        const std::uint32_t index = *SetBits(word, first_free_word_);
        word &= ~bit_of(index);
        return index;
    }
    while (find(next_) != none) ++next_;
    return next_++;
}

}  // namespace ambit::store
