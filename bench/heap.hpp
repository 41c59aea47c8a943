// What the whole process has asked of the heap.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ambit::bench {

/// The calls to any `operator new` so far.
std::uint64_t allocations();

/// The bytes in use now, with the allocator's overhead on them.
std::size_t heap_bytes();

/// Merges and returns free memory, so that one pass does not leave its holes to the next.
void tidy_heap();

}  // namespace ambit::bench
