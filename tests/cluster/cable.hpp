// A TCP relay on loopback that can fall silent, as a network does.
#pragma once

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <thread>
#include <vector>

namespace ambit::test {

class Cable {
public:
    explicit Cable(std::uint16_t far_port) : far_port_(far_port) {
        sockaddr_in near = loopback(0);
        socklen_t size = sizeof near;
        EXPECT_EQ(bind(ends_[0].fd, reinterpret_cast<sockaddr*>(&near), size), 0);
        EXPECT_EQ(::listen(ends_[0].fd, 16), 0);
        getsockname(ends_[0].fd, reinterpret_cast<sockaddr*>(&near), &size);
        port_ = ntohs(near.sin_port);
        thread_ = std::jthread([this](const std::stop_token& stop) {
            while (!stop.stop_requested()) carry();
            for (const pollfd& end : ends_) close(end.fd);
        });
    }

    std::uint16_t port() const { return port_; }
    /// What is sent meanwhile waits.
    void set_cut(bool cut) { is_cut_ = cut; }

private:
    static sockaddr_in loopback(std::uint16_t port) {
        return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    }
    static pollfd new_end() { return {socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), POLLIN, 0}; }

    void carry() {
        if (is_cut_) return std::this_thread::sleep_for(std::chrono::milliseconds(10));
        poll(ends_.data(), ends_.size(), 10);
        for (std::size_t from = 1; from < ends_.size(); ++from) {
            if (ends_[from].revents == 0 || ends_[from].fd < 0) continue;
            pollfd& to = ends_[from % 2 == 1 ? from + 1 : from - 1];
            std::array<char, 4096> bytes{};
            const ssize_t count = read(ends_[from].fd, bytes.data(), bytes.size());
            if (count > 0 &&
                send(to.fd, bytes.data(), static_cast<std::size_t>(count), MSG_NOSIGNAL) == count)
                continue;
            close(std::exchange(ends_[from].fd, -1));
            close(std::exchange(to.fd, -1));
        }
        if (ends_[0].revents == 0) return;
        ends_.push_back({accept4(ends_[0].fd, nullptr, nullptr, SOCK_CLOEXEC), POLLIN, 0});
        const sockaddr_in far = loopback(far_port_);
        EXPECT_EQ(connect(ends_.emplace_back(new_end()).fd, reinterpret_cast<const sockaddr*>(&far),
                          sizeof far),
                  0);
    }

    std::uint16_t far_port_, port_ = 0;
    /// The listener, and then pairs.
    std::vector<pollfd> ends_{new_end()};
    std::atomic<bool> is_cut_ = false;
    std::jthread thread_;
};

}  // namespace ambit::test
