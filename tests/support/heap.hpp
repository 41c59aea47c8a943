#pragma once

#include <malloc.h>

#include <cstdint>

namespace ambit::test {

/// In bytes. It does not see AddressSanitizer's allocator.
inline std::int64_t heap_in_use() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}

}  // namespace ambit::test
