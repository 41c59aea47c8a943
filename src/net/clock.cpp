#include "net/clock.hpp"

namespace ambit::net {

Time now() {
    return std::chrono::duration_cast<Time>(std::chrono::steady_clock::now().time_since_epoch());
}

}  // namespace ambit::net
