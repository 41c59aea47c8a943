#include "heap.hpp"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace ambit::bench {
namespace {

std::atomic<std::uint64_t>& allocation_count() {
    static constinit std::atomic<std::uint64_t> count{0};
    return count;
}

void* allocate(std::size_t bytes, std::size_t alignment) {
    allocation_count().fetch_add(1, std::memory_order_relaxed);
    void* memory = nullptr;
    const std::size_t legal_alignment = std::max(alignment, sizeof(void*));
    const int error = posix_memalign(&memory, legal_alignment, std::max<std::size_t>(bytes, 1));
    return error == 0 ? memory : nullptr;
}

void* allocate_or_throw(std::size_t bytes, std::size_t alignment) {
    void* memory = allocate(bytes, alignment);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

}  // namespace

std::uint64_t allocations() { return allocation_count().load(std::memory_order_relaxed); }

std::size_t heap_bytes() {
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

void tidy_heap() { malloc_trim(0); }

}  // namespace ambit::bench

// The standard library's other forms call these.
void* operator new(std::size_t bytes) {
    return ambit::bench::allocate_or_throw(bytes, alignof(std::max_align_t));
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return ambit::bench::allocate_or_throw(bytes, static_cast<std::size_t>(alignment));
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    return ambit::bench::allocate(bytes, alignof(std::max_align_t));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}
