// Waiting for descriptors.
#pragma once

#include <sys/epoll.h>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "ambit/result.hpp"
#include "ambit/types.hpp"
#include "net/descriptor.hpp"

namespace ambit::net {

/// Many descriptors behind one, which is readable while any of them is ready.
class Poller {
public:
    /// Errors and hang-ups are reported whatever the interest.
    enum class Interest : std::uint32_t {
        nothing = 0,
        reading = EPOLLIN,
        writing = EPOLLOUT,
        reading_and_writing = EPOLLIN | EPOLLOUT,
    };

    /// Watches these, with the tag 0.
    static Result<Poller> of(std::initializer_list<int> descriptors);

    int descriptor() const { return descriptor_.get(); }

    /// Starts with `Interest::reading`.
    Status watch(int descriptor, std::uint32_t tag);
    /// Closing the descriptor is not enough while a forked child still holds it.
    void unwatch(int descriptor);
    void set_interest(int descriptor, std::uint32_t tag, Interest interest);
    /// The tags of up to `count_max` that are ready, in turn. Valid until the next call.
    std::span<const std::uint32_t> ready(std::size_t count_max);

private:
    explicit Poller(Descriptor descriptor) : descriptor_(std::move(descriptor)) {}

    Descriptor descriptor_;
    std::vector<epoll_event> events_;
    std::vector<std::uint32_t> tags_;
};

/// Returns when the descriptor is readable, a signal arrives, or the clock reads `deadline`.
void wait_until_readable(int descriptor, Time deadline);

}  // namespace ambit::net
