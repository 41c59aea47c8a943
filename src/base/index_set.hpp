#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/bit_set.hpp"
#include "base/headroom.hpp"

namespace ambit {

/// A set of small numbers that is quick to test, and whose other costs follow its size.
class IndexSet {
public:
    bool empty() const { return members_.empty(); }
    /// In the order of their insertion.
    std::span<const std::uint32_t> members() const { return members_; }
    bool contains(std::uint32_t index) const {
        return index / word_bits < words_.size() &&
               (words_[index / word_bits] & bit_of(index)) != 0;
    }

    void insert(std::uint32_t index) {
        if (contains(index)) return;
        grow_to(words_, index / word_bits + 1);
        words_[index / word_bits] |= bit_of(index);
        members_.push_back(index);
    }
    void clear() {
        for (const std::uint32_t index : members_) words_[index / word_bits] = 0;
        clear_and_trim(members_);
    }

private:
    std::vector<std::uint64_t> words_;
    std::vector<std::uint32_t> members_;
};

}  // namespace ambit
