#include "serve.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <optional>
#include <random>

#include "ambit/ambit.hpp"
#include "console.hpp"
#include "interrupt.hpp"
#include "local_server.hpp"
#include "replay.hpp"

namespace ambit::cli {
namespace {

/// Puts joining players anywhere in a square around the spawn point.
class Scatter {
public:
    Scatter(const Body& player, float side) : player_(player), side_(side) {}

    void place(Server& server, EntityId player) {
        // A client may have come and gone within one tick.
        if (side_ == 0 || !server.exists(player)) return;
        std::uniform_real_distribution<float> offset(-side_ / 2, side_ / 2);
        Vec3 point = player_.convert(server.config().spawn);
        point.x += offset(random_);
        point.y += offset(random_);
        server.teleport(player, player_.clamp(player_.convert(point))).check();
    }

private:
    Body player_;
    float side_;
    std::mt19937 random_{std::random_device{}()};
};

/// Each WebSocket takes one, and a process starts with room for about a thousand.
void allow_most_descriptors() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

Status run(ServerHost& host, Scatter& scatter, std::optional<Replay>& replay, Console& console) {
    Server& server = host.server();
    while (!interrupted()) {
        host.wait_for_tick();
        const auto start = Console::Clock::now();
        while (const auto event = server.next_event()) {
            console.log(*event);
            if (event->kind == ServerEvent::Kind::player_connect) {
                scatter.place(server, event->player);
            }
        }
        if (Status played = replay ? replay->advance(server) : Status(); !played) return played;
        host.tick();
        console.note_tick(server, Console::Clock::now() - start);
    }
    return {};
}

}  // namespace

Status serve(const ServeOptions& options) {
    const auto settings = load_server_settings(options.dir);
    if (!settings) return settings.error();
    const Schema& schema = settings->schema;
    const auto player = Body::of(schema, settings->server.player_class, settings->server.up_axis);
    if (!player) return player.error();
    std::optional<Replay> replay;
    if (!options.trace.empty()) {
        auto loaded = Replay::load(options.trace, *settings, options.trace_class);
        if (!loaded) return loaded.error();
        replay = std::move(*loaded);
    }
    auto host = ServerHost::listen(schema, settings->server, settings->listen);
    if (!host) return host.error();
    if (Status published = publish_ports(settings->listen, *host); !published) {
        return published;
    }

    Console console(options.verbose);
    console.log(spdlog::level::info, "listening on " + host->address());
    console.log(spdlog::level::info, "pin " + host->pin());
    if (settings->listen.network_peer) {
        allow_most_descriptors();
        console.log(spdlog::level::info, "gateway on ws://" + host->http_address() + "/");
    }
    if (replay) {
        console.log(spdlog::level::info,
                    fmt::format("replaying {} walkers over {} ticks as class {}",
                                replay->trace().walker_count(), replay->trace().tick_count(),
                                schema.info(replay->class_id()).name));
    }
    // Whoever joins a replay has come to see it, and so is not scattered.
    Scatter scatter(*player, replay ? 0 : settings->spawn_spread);
    Status outcome = run(*host, scatter, replay, console);
    console.log(spdlog::level::info,
                fmt::format("shutting down with {} players", host->server().players().size()));
    host->disconnect_all("the server is shutting down");
    return outcome;
}

}  // namespace ambit::cli
