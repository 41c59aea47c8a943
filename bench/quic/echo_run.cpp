#include "echo_run.hpp"

#include <vector>

#include "echo_server.hpp"
#include "host/pacing.hpp"
#include "net/quic_client.hpp"
#include "workload.hpp"

namespace ambit::bench {
namespace {

/// The sizes of what one client sent.
using Uploads = std::vector<std::uint32_t>;

/// It spreads its uploads evenly over the tape's ticks, as the client that it stands for did.
class EchoBot final : public Bot, net::Connection::Observer {
public:
    EchoBot(std::uint16_t port, const net::Trust& trust, Uploads uploads, std::size_t tape_ticks)
        : quic_(net::QuicClient::connect("127.0.0.1", port, trust, *this).value()),
          uploads_(std::move(uploads)),
          tape_ticks_(tape_ticks) {}

    bool has_joined() const override { return frames_ > 0; }
    std::uint64_t frames() const override { return frames_; }
    void step() override {
        quic_.poll();
        for (++steps_; sent_ < steps_ * uploads_.size() / tape_ticks_; ++sent_) {
            const std::vector<std::uint8_t> filler(uploads_[sent_ % uploads_.size()]);
            quic_.connection().send(Channel::datagram, filler);
            quic_.flush();
        }
    }

private:
    void received(Channel /*channel*/, Bytes /*bytes*/) override { ++frames_; }

    std::uint64_t frames_ = 0, steps_ = 0, sent_ = 0;
    net::QuicClient quic_;
    Uploads uploads_;
    std::size_t tape_ticks_;
};

std::vector<Uploads> uploads_by_client(const Tape& tape, std::uint32_t clients) {
    std::vector<Uploads> uploads(clients);
    for (const Tape::Exchange& exchange : tape.ticks) {
        for (const Tape::Message& message : exchange.up) {
            if (message.client < clients) uploads[message.client].push_back(message.bytes);
        }
    }
    return uploads;
}

}  // namespace

Load run_echo(const Tape& tape, std::uint32_t bots) {
    EchoServer server;
    const std::uint16_t port = server.port();
    const net::Trust trust = net::Trust::pinned(server.pin()).value();
    const std::vector<Uploads> uploads = uploads_by_client(tape, bots);
    Swarm swarm(bots, [&](std::uint32_t index) {
        return std::make_unique<EchoBot>(port, trust, uploads[index], tape.ticks.size());
    });
    host::TickSchedule schedule;
    std::size_t tick = 0;
    return run_load(swarm, static_cast<std::uint32_t>(tape.ticks.size()), [&](bool /*measured*/) {
        host::poll_until(schedule.next(tick_rate), server);
        server.tick(tape.ticks[tick++ % tape.ticks.size()].down);
    });
}

}  // namespace ambit::bench
