#pragma once

#include <cstddef>
#include <vector>

namespace ambit {

/// Leaves room for as much again, so that a size which wanders about its mean stops allocating.
template <class T>
void leave_headroom(std::vector<T>& items) {
    items.reserve(2 * (items.size() + 1));
}

template <class T>
void grow_to(std::vector<T>& items, std::size_t size) {
    if (size > items.capacity()) items.reserve(2 * (size + 1));
    if (size > items.size()) items.resize(size);
}

}  // namespace ambit
