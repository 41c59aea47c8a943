// A game's traffic over real QUIC, on a path with delay, loss and a bottleneck, in simulated time.
#pragma once

#include <algorithm>
#include <deque>
#include <random>

#include "net/loopback.hpp"
#include "net/simulated_clock.hpp"

namespace ambit::test {

struct Weather {
    Time round_trip{};
    /// Of packets, in each direction.
    double loss = 0;
    /// Towards the client; 0 is no limit. A packet that would wait over 100 ms for it is dropped.
    std::size_t bytes_per_second = 0;
};

/// One direction of the path.
class Lane {
public:
    explicit Lane(std::uint32_t seed) : random_(seed) {}

    void enter(Bytes packet, const Weather& weather) {
        ++packets;
        bytes += packet.size();
        const Time now = net::now();
        if (random_() < weather.loss * std::mt19937::max() || free_at_ > now + wait_max) return;
        free_at_ = std::max(free_at_, now);
        if (weather.bytes_per_second != 0) {
            free_at_ += Time(packet.size() * 1'000'000 / weather.bytes_per_second);
        }
        flying_.emplace_back(free_at_ + (weather.round_trip / 2),
                             Buffer(packet.begin(), packet.end()));
    }
    void leave(net::UdpSocket& socket, const net::Address& to) {
        for (; !flying_.empty() && flying_.front().first <= net::now(); flying_.pop_front()) {
            socket.send({socket.local(), to}, flying_.front().second);
        }
        socket.flush();
    }

    /// All that entered, whether or not it came out.
    std::size_t packets = 0, bytes = 0;

private:
    static constexpr Time wait_max = std::chrono::milliseconds(100);

    std::mt19937 random_;
    Time free_at_{};
    std::deque<std::pair<Time, Buffer>> flying_;
};

/// Each figure is for the server's direction, unless its name says otherwise.
struct Outcome {
    double arrived_share = 0;  ///< Of the bytes that the game wanted to send.
    double uploads_arrived_share = 0;
    double packets_per_tick = 0;
    double bytes_per_second = 0;  ///< Put on the path.
    Time gap_max{};               ///< Between the ticks in which something arrived.
};

class BadPath {
public:
    static constexpr Time tick = std::chrono::milliseconds(33);

    BadPath(const Weather& weather, std::uint32_t seed)
        : weather_{weather.round_trip}, up_(seed), down_(~seed) {
        for (int i = 0; i < 30; ++i) run_tick(0);
        set_weather(weather);
    }

    void set_weather(const Weather& weather) { weather_ = weather; }

    /// The server wants to send `frame_bytes` a tick, and like the core keeps to the window.
    Outcome play(std::size_t frame_bytes, int ticks) {
        down_.packets = down_.bytes = 0;
        server_.inbox = {};
        std::size_t arrived = 0;
        Time gap{};
        Time gap_max{};
        for (int i = 0; i < ticks; ++i) {
            client_.inbox = {};
            run_tick(frame_bytes);
            for (const Buffer& datagram : client_.inbox.datagrams) arrived += datagram.size();
            gap += tick;
            gap_max = std::max(gap_max, gap);
            if (!client_.inbox.datagrams.empty()) gap = {};
        }
        const double count = ticks;
        const double wanted = count * frame_bytes;
        return {.arrived_share = arrived / wanted,
                .uploads_arrived_share = server_.inbox.datagrams.size() / count,
                .packets_per_tick = down_.packets / count,
                .bytes_per_second = down_.bytes / (count * tick.count() / 1e6),
                .gap_max = gap_max};
    }

private:
    static constexpr Time step = std::chrono::milliseconds(3);

    void run_tick(std::size_t frame_bytes) {
        if (!server_.peers.empty() && server_.endings.empty()) {
            const net::PeerId peer = server_.peers.front();
            const std::size_t size =
                std::min(frame_bytes, server_.quic.start_tick(peer).window_bytes);
            for (std::size_t done = 0; done < size; done += datagram_bytes_max) {
                server_.quic.send(peer, Channel::datagram,
                                  Buffer(std::min(size - done, datagram_bytes_max)));
            }
        }
        for (Time time{}; time < tick; time += step) {
            if (time == 5 * step) {
                client_.quic.connection().start_tick();
                client_.send(Channel::datagram, Buffer(30));
            }
            server_.poll();
            client_.poll();
            carry();
            clock_.advance(step);
        }
    }

    void carry() {
        for (const net::Packet& packet : front_.receive()) {
            client_address_ = packet.path.remote;
            up_.enter(packet.bytes, {weather_.round_trip, weather_.loss});
        }
        for (const net::Packet& packet : back_.receive()) down_.enter(packet.bytes, weather_);
        up_.leave(back_, server_.quic.socket().local());
        down_.leave(front_, client_address_);
    }

    SimulatedClock clock_;
    Weather weather_;
    Lane up_, down_;
    net::UdpSocket front_ = free_socket();
    net::UdpSocket back_ = free_socket();
    net::Address client_address_;
    RecordingServer server_;
    RecordingClient client_{front_.local().port(), server_.trust()};
};

}  // namespace ambit::test
