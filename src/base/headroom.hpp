#pragma once

#include <cstddef>
#include <vector>

namespace ambit {

/// Leaves room for as much again, so that a size which wanders about its mean stops allocating.
template <class T>
void leave_headroom(std::vector<T>& items) {
    items.reserve(2 * (items.size() + 1));
}

/// Clears a list that is filled on every tick, and gives back what only a storm needed.
template <class T>
void clear_and_trim(std::vector<T>& items) {
    constexpr std::size_t spare_max = 16'384;
    if (items.capacity() > spare_max + 8 * items.size()) std::vector<T>().swap(items);
    items.clear();
}

template <class T>
void grow_to(std::vector<T>& items, std::size_t size) {
    if (size > items.capacity()) items.reserve(2 * (size + 1));
    if (size > items.size()) items.resize(size);
}

}  // namespace ambit
