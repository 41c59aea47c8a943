// What a run exchanged, without the contents, so that the echo can exchange the same.
#pragma once

#include <cstdint>
#include <vector>

namespace ambit::bench {

struct Tape {
    struct Message {
        std::uint32_t client = 0;
        std::uint32_t bytes = 0;
    };
    struct Exchange {
        std::vector<Message> up, down;
    };

    std::vector<Exchange> ticks;
};

}  // namespace ambit::bench
