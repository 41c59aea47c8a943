// What a cluster costs: the gap that a client sees in a move, and the work that NATS does. The
// servers run on a thread each, and all bots on another. scripts/bench starts the nats-server.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <ctime>
#include <list>
#include <random>
#include <thread>

#include "ambit/ambit.hpp"

namespace {

using namespace ambit;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr int arena_count = 30, burst_count = 3000;

struct Options {
    std::string url;
    pid_t nats = 0;
    int servers = 3;
    std::size_t bots = 300, moves = 3000;
};

/// What the servers have done, and what the first is to do next.
struct Tally {
    std::atomic<int> matches_started = 0, events_heard = 0, moves_failed = 0;
    std::atomic<int> matches_to_make = 0, events_to_emit = 0;
};

double cpu_ms(pid_t process) {
    clockid_t clock{};
    timespec time{};
    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &time) != 0)
        abort_with({Errc::bad_config, "cannot read the CPU time of nats-server"});
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

void send_elsewhere(Server& server, EntityId player, std::minstd_rand& random) {
    const std::vector<MatchId> matches = server.matches();
    MatchId match;
    while (server.match_info(match)->is_here) match = matches[random() % matches.size()];
    server.join_match(player, match).check();
}

void serve(const std::stop_token& stop, ServerHost& host, bool is_first, Tally& tally) {
    Server& server = host.server();
    std::minstd_rand random(host.port());
    while (!stop.stop_requested()) {
        host.wait_for_tick();
        while (const auto event = server.next_event()) {
            using enum ServerEvent::Kind;
            if (event->kind == match_start) ++tally.matches_started;
            if (event->kind == cluster_event) ++tally.events_heard;
            if (event->kind == move_failed) ++tally.moves_failed;
            if (event->kind == remote_event && server.exists(event->player))
                send_elsewhere(server, event->player, random);
            if (event->kind == player_connect && event->reason.code != Errc::moved)
                server.set_meta(event->player, Meta::plain, "save", std::string(1024, 'x')).check();
        }
        for (; is_first && tally.matches_to_make > 0; --tally.matches_to_make)
            server.create_match().value();
        // One a tick, so that none shares a batch.
        if (is_first && tally.events_to_emit > 0) {
            --tally.events_to_emit;
            server.emit_cluster("chat", {std::string(100, 'x')}).check();
        }
        host.tick();
    }
}

struct Bot {
    ClientHost host;
    Clock::time_point next_request{}, last_frame{};
    std::uint64_t frames = 0;
    bool is_moving = false;
};

/// From each bot's last frame on one server until its player has streamed in on the next.
std::vector<double> measure_gaps(std::list<Bot>& bots, std::size_t moves) {
    std::vector<double> gaps;
    std::minstd_rand random(bots.size());
    const auto after_a_stay = [&] { return Clock::now() + 1s + 1ms * (random() % 4000); };
    for (Bot& bot : bots) bot.next_request = after_a_stay();
    // A game at 60 frames a second.
    for (auto frame = Clock::now(); gaps.size() < moves;
         std::this_thread::sleep_until(frame += 16'667us)) {
        for (Bot& bot : bots) {
            Client& client = bot.host.client();
            bot.host.poll();
            while (const auto event = client.next_event())
                bot.is_moving = bot.is_moving || event->kind == ClientEvent::Kind::connection_lost;
            if (client.state() == ClientState::closed) abort_with(client.close_reason());
            const bool plays =
                client.state() == ClientState::connected && client.contains(client.player());
            if (plays && std::exchange(bot.is_moving, false)) {
                gaps.push_back(Milliseconds(Clock::now() - bot.last_frame).count());
                bot.next_request = after_a_stay();
            }
            if (plays && std::exchange(bot.frames, client.stats().frames) != client.stats().frames)
                bot.last_frame = Clock::now();
            if (plays && Clock::now() >= bot.next_request) {
                client.emit("move").check();
                bot.next_request = Clock::time_point::max();
            }
            bot.host.tick();
        }
    }
    std::ranges::sort(gaps);
    return gaps;
}

void wait_for(const std::atomic<int>& count, int goal) {
    for (const auto end = Clock::now() + 60s; count < goal; std::this_thread::sleep_for(1ms)) {
        if (Clock::now() > end) abort_with({Errc::timed_out, "the cluster stands still"});
    }
}

int run(const Options& options) {
    SchemaBuilder classes;
    classes.add_player();
    const Schema schema = classes.build().value();
    const ListenConfig listen{.port = 0, .inspector = false, .cluster = {.url = options.url}};
    std::vector<ServerHost> hosts;
    std::vector<ConnectConfig> addresses;
    for (int i = 0; i < options.servers; ++i) {
        const ServerHost& host = hosts.emplace_back(ServerHost::listen(schema, {}, listen).value());
        addresses.push_back({.port = host.port(), .pin = host.pin()});
    }
    Tally tally;
    std::vector<std::jthread> threads;
    threads.reserve(hosts.size());
    for (ServerHost& host : hosts)
        threads.emplace_back(serve, std::ref(host), threads.empty(), std::ref(tally));
    std::this_thread::sleep_for(1s);
    tally.matches_to_make = arena_count;
    wait_for(tally.matches_started, arena_count);

    double idle_share = 0;
    // Gives the seconds that the work took, and the microseconds of NATS's CPU beyond the idle.
    const auto cost_of = [&](const auto& work) {
        const auto began = Clock::now();
        const double before = cpu_ms(options.nats);
        work();
        const double ms = Milliseconds(Clock::now() - began).count();
        return std::pair(ms / 1e3, (cpu_ms(options.nats) - before - idle_share * ms) * 1e3);
    };
    const auto [idle_s, idle_us] = cost_of([] { std::this_thread::sleep_for(10s); });
    idle_share = idle_us / 1e6 / idle_s;
    std::printf("idle: NATS spends %.0f us on each renewal\n", idle_us / idle_s / options.servers);

    std::list<Bot> bots;
    for (std::size_t i = 0; i < options.bots; ++i)
        bots.push_back({ClientHost::connect(schema, addresses[i % hosts.size()]).value()});
    std::vector<double> gaps;
    const auto [moves_s, moves_us] = cost_of([&] { gaps = measure_gaps(bots, options.moves); });
    const auto moves = static_cast<double>(gaps.size());
    std::printf("moves: %.0f by %zu bots, %.0f a second, %d failed; NATS spends %.0f us on each\n",
                moves, bots.size(), moves / moves_s, tally.moves_failed.load(), moves_us / moves);
    std::printf("gap: median %.0f ms, 99th percentile %.0f ms, longest %.0f ms\n",
                gaps[gaps.size() / 2], gaps[gaps.size() * 99 / 100], gaps.back());
    bots.clear();

    constexpr int event_count = 300;
    const double events_us = cost_of([&] {
                                 tally.events_to_emit = event_count;
                                 wait_for(tally.events_heard, event_count * options.servers);
                             }).second;
    std::printf("events: NATS spends %.0f us on each batch\n", events_us / event_count);
    const auto [burst_s, burst_us] = cost_of([&] {
        tally.matches_to_make = burst_count;
        wait_for(tally.matches_started, arena_count + burst_count);
    });
    std::printf("matches: one server places %.0f a second; NATS spends %.0f us on each\n",
                burst_count / burst_s, burst_us / burst_count);
    return tally.moves_failed == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
    Options options;
    CLI::App app("Times moves between servers, and what NATS spends");
    app.add_option("--url", options.url, "Of a nats-server with JetStream and no buckets")
        ->envname("AMBIT_NATS")
        ->required();
    app.add_option("--pid", options.nats, "Its process")->envname("AMBIT_NATS_PID")->required();
    app.add_option("--servers", options.servers)->check(CLI::Range(2, 100));
    app.add_option("--bots", options.bots)->check(CLI::Range(1, 3000));
    app.add_option("--moves", options.moves)->check(CLI::Range(1, 1'000'000));
    CLI11_PARSE(app, argc, argv);
    return run(options);
}
