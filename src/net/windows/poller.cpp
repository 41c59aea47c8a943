#include "net/poller.hpp"

#include <algorithm>
#include <vector>

#include "net/clock.hpp"
#include "net/windows/api.hpp"

namespace ambit::net {

struct Poller::State {
    std::ptrdiff_t place_of(int descriptor) const {
        return std::ranges::find(sockets, static_cast<SOCKET>(descriptor), &WSAPOLLFD::fd) -
               sockets.begin();
    }

    std::vector<WSAPOLLFD> sockets;
    /// One for each socket.
    std::vector<std::uint32_t> tags;
    std::vector<std::uint32_t> ready_tags;
};

namespace {

/// Short beside a tick, and long beside a look at a few hundred sockets.
constexpr Time look_interval = std::chrono::milliseconds(4);

SHORT events_of(Poller::Interest interest) {
    switch (interest) {
        case Poller::Interest::nothing: break;
        case Poller::Interest::reading: return POLLRDNORM;
        case Poller::Interest::writing: return POLLWRNORM;
        case Poller::Interest::reading_and_writing: return POLLRDNORM | POLLWRNORM;
    }
    return 0;
}

}  // namespace

Poller::Poller(std::unique_ptr<State> state) : state_(std::move(state)) {}
Poller::Poller(Poller&&) noexcept = default;
Poller::~Poller() = default;

int Poller::descriptor() const { return static_cast<int>(state_->sockets.front().fd); }
Time Poller::next_look() { return now() + look_interval; }

Result<Poller> Poller::of(std::initializer_list<int> descriptors) {
    Poller poller(std::make_unique<State>());
    for (const int descriptor : descriptors) poller.watch(descriptor, 0).check();
    return poller;
}

Status Poller::watch(int descriptor, std::uint32_t tag) {
    state_->sockets.push_back({static_cast<SOCKET>(descriptor), POLLRDNORM, 0});
    state_->tags.push_back(tag);
    return {};
}

void Poller::unwatch(int descriptor) {
    const std::ptrdiff_t place = state_->place_of(descriptor);
    state_->sockets.erase(state_->sockets.begin() + place);
    state_->tags.erase(state_->tags.begin() + place);
}

void Poller::set_interest(int descriptor, std::uint32_t tag, Interest interest) {
    const std::ptrdiff_t place = state_->place_of(descriptor);
    state_->sockets[place].events = events_of(interest);
    state_->tags[place] = tag;
}

std::span<const std::uint32_t> Poller::ready(std::size_t count_max) {
    auto& [sockets, tags, ready_tags] = *state_;
    ready_tags.clear();
    if (WSAPoll(sockets.data(), static_cast<ULONG>(sockets.size()), 0) <= 0) return {};
    for (std::size_t i = 0; i < sockets.size() && ready_tags.size() < count_max; ++i) {
        if (sockets[i].revents != 0) ready_tags.push_back(tags[i]);
    }
    return ready_tags;
}

void wait_until_readable(int descriptor, Time deadline) {
    // Waits otherwise end on a grid of 15.6 ms, which is half a tick.
    [[maybe_unused]] static const MMRESULT outcome = timeBeginPeriod(1);
    const Time left = std::clamp<Time>(deadline - now(), Time::zero(), std::chrono::hours(1));
    WSAPOLLFD readable{static_cast<SOCKET>(descriptor), POLLRDNORM, 0};
    WSAPoll(&readable, 1,
            static_cast<INT>(std::chrono::ceil<std::chrono::milliseconds>(left).count()));
}

}  // namespace ambit::net
