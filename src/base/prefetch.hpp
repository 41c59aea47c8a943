#pragma once

#include <cstddef>
#include <span>

namespace ambit {

/// Asks for the memory ahead of its use.
inline void prefetch_line(const void* address) {
    __builtin_prefetch(address);
    // GCC takes a function that only prefetches to do nothing, and drops the calls to it.
    asm volatile("");
}

/// Only the start of a long run is fetched: the processor follows on from there by itself.
inline void prefetch_lines(const void* start, std::size_t bytes) {
    constexpr std::size_t line_bytes = 64;
    constexpr std::size_t bytes_max = 2048;
    const auto* first = static_cast<const char*>(start);
    const std::size_t size = bytes < bytes_max ? bytes : bytes_max;
    for (std::size_t at = 0; at < size; at += line_bytes) prefetch_line(first + at);
    if (size > 0) prefetch_line(first + size - 1);
}

template <class T>
void prefetch(std::span<T> items) {
    prefetch_lines(items.data(), items.size_bytes());
}

}  // namespace ambit
