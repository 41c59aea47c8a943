#include "net/poller.hpp"

#include <poll.h>

#include <algorithm>

#include "net/clock.hpp"

namespace ambit::net {
namespace {

Error cannot_watch() { return {Errc::network, "cannot watch sockets: " + errno_text()}; }

}  // namespace

Result<Poller> Poller::of(std::initializer_list<int> descriptors) {
    Poller poller(Descriptor(epoll_create1(EPOLL_CLOEXEC)));
    if (!poller.descriptor_) return cannot_watch();
    for (const int descriptor : descriptors) {
        if (const Status watched = poller.watch(descriptor, 0); !watched) return watched.error();
    }
    return poller;
}

Status Poller::watch(int descriptor, std::uint32_t tag) {
    epoll_event event{EPOLLIN, {.u32 = tag}};
    if (epoll_ctl(descriptor_.get(), EPOLL_CTL_ADD, descriptor, &event) != 0) return cannot_watch();
    return {};
}

void Poller::unwatch(int descriptor) {
    epoll_ctl(descriptor_.get(), EPOLL_CTL_DEL, descriptor, nullptr);
}

void Poller::set_interest(int descriptor, std::uint32_t tag, Interest interest) {
    epoll_event event{static_cast<std::uint32_t>(interest), {.u32 = tag}};
    epoll_ctl(descriptor_.get(), EPOLL_CTL_MOD, descriptor, &event);
}

std::span<const std::uint32_t> Poller::ready(std::size_t count_max) {
    events_.resize(count_max);
    const int count = epoll_wait(descriptor_.get(), events_.data(), static_cast<int>(count_max), 0);
    tags_.clear();
    for (const epoll_event& event : std::span(events_).first(std::max(count, 0))) {
        tags_.push_back(std::uint32_t{event.data.u32});
    }
    return tags_;
}

void wait_until_readable(int descriptor, Time deadline) {
    const Time left = std::max(deadline - now(), Time::zero());
    const auto seconds = std::chrono::floor<std::chrono::seconds>(left);
    const timespec timeout{seconds.count(), std::chrono::nanoseconds(left - seconds).count()};
    pollfd readable{descriptor, POLLIN, 0};
    ppoll(&readable, 1, &timeout, nullptr);
}

}  // namespace ambit::net
