#pragma once

#include <cstddef>
#include <span>

namespace ambit {

/// Asks for the memory ahead of its use. Only the start of a long span is fetched: the processor
/// follows on from there by itself.
template <class T>
void prefetch(std::span<T> items) {
    constexpr std::size_t line_bytes = 64;
    constexpr std::size_t bytes_max = 2048;
    const auto* bytes = reinterpret_cast<const char*>(items.data());
    const std::size_t size = items.size_bytes() < bytes_max ? items.size_bytes() : bytes_max;
    for (std::size_t at = 0; at < size; at += line_bytes) __builtin_prefetch(bytes + at);
    if (size > 0) __builtin_prefetch(bytes + size - 1);
}

}  // namespace ambit
