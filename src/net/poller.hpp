// Waiting for descriptors.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>

#include "ambit/result.hpp"
#include "ambit/types.hpp"

namespace ambit::net {

/// Many descriptors behind one, which is readable while any of them is ready. Windows has no such
/// thing, so there the one is the first that was watched, and `next_look` covers the others.
class Poller {
public:
    /// Errors and hang-ups are reported whatever the interest.
    enum class Interest { nothing, reading, writing, reading_and_writing };

    /// Watches these, with the tag 0.
    static Result<Poller> of(std::initializer_list<int> descriptors);

    Poller(Poller&&) noexcept;
    ~Poller();

    int descriptor() const;
    /// When to ask what is `ready`, even if `descriptor` has not become readable.
    static Time next_look();

    /// Starts with `Interest::reading`.
    Status watch(int descriptor, std::uint32_t tag);
    /// Closing the descriptor is not enough while a forked child still holds it.
    void unwatch(int descriptor);
    void set_interest(int descriptor, std::uint32_t tag, Interest interest);
    /// The tags of up to `count_max` that are ready, in turn. Valid until the next call.
    std::span<const std::uint32_t> ready(std::size_t count_max);

private:
    struct State;
    explicit Poller(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

/// Returns when the descriptor is readable, a signal arrives, or the clock reads `deadline`.
void wait_until_readable(int descriptor, Time deadline);

}  // namespace ambit::net
