// Where each item of a collection is kept, by its index, and which indices are free.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace ambit::store {

class ItemPlaces {
public:
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    std::uint32_t find(std::uint32_t index) const {
        if (index < dense_.size() && dense_[index] != none) return dense_[index];
        return sparse_.empty() ? none : find_sparse(index);
    }
    /// The index must be free. Places are below the number of items, so `place` tells how many
    /// there are.
    void add(std::uint32_t index, std::uint32_t place);
    /// These two are for an index that is taken.
    void move(std::uint32_t index, std::uint32_t place);
    void remove(std::uint32_t index);

    /// The lowest free index that no earlier call gave, unless it has been added and removed since.
    std::uint32_t reserve();

private:
    std::uint32_t find_sparse(std::uint32_t index) const;

    /// By index, for those that were not far above the number of items when they were added.
    std::vector<std::uint32_t> dense_;
    /// The rest. A client may choose any index, even ones that would collide in a hash.
    std::map<std::uint32_t, std::uint32_t> sparse_;
    /// The free indices below `next_`, as a bit set that has none before `first_free_word_`.
    std::vector<std::uint64_t> free_;
    std::uint32_t first_free_word_ = 0, next_ = 0;
};

}  // namespace ambit::store
