#include "net/poller.hpp"

#include <poll.h>
#include <sys/epoll.h>

#include <algorithm>
#include <vector>

#include "net/clock.hpp"
#include "net/descriptor.hpp"

namespace ambit::net {

struct Poller::State {
    Descriptor epoll{epoll_create1(EPOLL_CLOEXEC)};
    std::vector<epoll_event> events;
    std::vector<std::uint32_t> tags;
};

namespace {

Error cannot_watch() { return {Errc::network, "cannot watch sockets: " + last_error_text()}; }

std::uint32_t events_of(Poller::Interest interest) {
    switch (interest) {
        case Poller::Interest::nothing: break;
        case Poller::Interest::reading: return EPOLLIN;
        case Poller::Interest::writing: return EPOLLOUT;
        case Poller::Interest::reading_and_writing: return EPOLLIN | EPOLLOUT;
    }
    return 0;
}

}  // namespace

Poller::Poller(std::unique_ptr<State> state) : state_(std::move(state)) {}
Poller::Poller(Poller&&) noexcept = default;
Poller::~Poller() = default;

int Poller::descriptor() const { return state_->epoll.get(); }
Time Poller::next_look() { return never; }

Result<Poller> Poller::of(std::initializer_list<int> descriptors) {
    Poller poller(std::make_unique<State>());
    if (!poller.state_->epoll) return cannot_watch();
    for (const int descriptor : descriptors) {
        if (const Status watched = poller.watch(descriptor, 0); !watched) return watched.error();
    }
    return poller;
}

Status Poller::watch(int descriptor, std::uint32_t tag) {
    epoll_event event{EPOLLIN, {.u32 = tag}};
    if (epoll_ctl(state_->epoll.get(), EPOLL_CTL_ADD, descriptor, &event) != 0)
        return cannot_watch();
    return {};
}

void Poller::unwatch(int descriptor) {
    epoll_ctl(state_->epoll.get(), EPOLL_CTL_DEL, descriptor, nullptr);
}

void Poller::set_interest(int descriptor, std::uint32_t tag, Interest interest) {
    epoll_event event{events_of(interest), {.u32 = tag}};
    epoll_ctl(state_->epoll.get(), EPOLL_CTL_MOD, descriptor, &event);
}

std::span<const std::uint32_t> Poller::ready(std::size_t count_max) {
    state_->events.resize(count_max);
    const int count =
        epoll_wait(state_->epoll.get(), state_->events.data(), static_cast<int>(count_max), 0);
    state_->tags.clear();
    for (const epoll_event& event : std::span(state_->events).first(std::max(count, 0))) {
        state_->tags.push_back(std::uint32_t{event.data.u32});
    }
    return state_->tags;
}

void wait_until_readable(int descriptor, Time deadline) {
    const Time left = std::max(deadline - now(), Time::zero());
    const auto seconds = std::chrono::floor<std::chrono::seconds>(left);
    const timespec timeout{seconds.count(), std::chrono::nanoseconds(left - seconds).count()};
    pollfd readable{descriptor, POLLIN, 0};
    ppoll(&readable, 1, &timeout, nullptr);
}

}  // namespace ambit::net
