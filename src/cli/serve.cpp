#include "serve.hpp"

#include <fmt/core.h>

#include <optional>

#include "ambit/ambit.hpp"
#include "car_park.hpp"
#include "console.hpp"
#include "interrupt.hpp"
#include "local_server.hpp"
#include "node_runtime.hpp"
#include "process.hpp"
#include "replay.hpp"
#include "scatter.hpp"
#include "sdk.hpp"

namespace ambit::cli {
namespace {

/// All that the server does besides replicating.
struct Game {
    std::optional<Scatter> scatter;
    std::optional<Replay> replay;
    std::optional<CarPark> car_park;
};

Result<Game> plan_game(const ServeOptions& options, const ServerSettings& settings) {
    const auto player =
        Body::of(settings.schema, settings.server.player_class, settings.server.up_axis);
    if (!player) return player.error();
    Game game;
    if (!options.trace.empty()) {
        auto replay = Replay::load(options.trace, settings, options.trace_class);
        if (!replay) return replay.error();
        game.replay = std::move(*replay);
    }
    // Whoever joins a replay has come to see it, and so is not scattered.
    if (!game.replay && settings.spawn_spread > 0)
        game.scatter.emplace(*player, settings.spawn_spread);
    if (options.vehicles > 0) {
        const auto car_park = CarPark::plan(settings, *player, options.vehicles);
        if (!car_park) return car_park.error();
        game.car_park = *car_park;
    }
    return game;
}

// Events outlive their senders, so each reply here may find nobody left to get it.
void react(Server& server, Game& game, const ServerEvent& event, Console& console) {
    if (event.kind == ServerEvent::Kind::connection_request) {
        const auto player = server.accept(event.connection);
        if (!player) (void)server.decline(event.connection, player.error().message);
    } else if (event.kind == ServerEvent::Kind::player_connect) {
        const bool is_new = event.reason.code != Errc::moved && server.exists(event.player);
        if (game.scatter && is_new) game.scatter->place(server, event.player);
    } else if (event.kind == ServerEvent::Kind::call) {
        const Result<Data> outcome = game.car_park
                                         ? game.car_park->handle(server, event)
                                         : Error{Errc::rejected, "this server takes no calls"};
        if (outcome) {
            (void)server.answer(event.call, *outcome);
        } else {
            console.log_rejection(event, outcome.error());
            (void)server.reject(event.call, outcome.error().message);
        }
    }
}

/// So that a page in the public folder can play.
void publish_client(ServerHost& host) {
    for (const std::string file : {"ambit.js", "ambit.wasm"})
        host.publish_file("/ambit/" + file, sdk_dir() / "js/dist" / file).check();
    host.publish("/ambit/resources.json", "[]").check();
}

void log_addresses(const ListenConfig& listen, const ServerHost& host, Console& console) {
    const auto say = [&](const std::string& line) { console.log(spdlog::level::info, line); };
    say("listening on " + host.address());
    say("pin " + host.pin());
    if (listen.network_peer) say("gateway on ws://" + host.http_address() + "/");
    if (listen.inspector) say("inspector on " + host.inspector_url());
    say("game on " + host.url());
}

Status run(ServerHost& host, Game& game, Console& console) {
    Server& server = host.server();
    while (!interrupted()) {
        host.wait_for_tick();
        const auto start = Console::Clock::now();
        while (const auto event = server.next_event()) {
            console.log(*event);
            react(server, game, *event, console);
        }
        if (Status played = game.replay ? game.replay->advance(server) : Status(); !played)
            return played;
        host.tick();
        console.note_tick(server, Console::Clock::now() - start);
    }
    return {};
}

}  // namespace

Status serve(const ServeOptions& options) {
    const auto settings = load_server_settings(options.dir);
    if (!settings) return settings.error();
    allow_most_descriptors();
    if (!settings->resources.empty()) return hand_over_to_node(options);
    if (options.watch || !options.inspect.empty()) {
        return Error{Errc::bad_config,
                     "--watch and --inspect are for resources, and server.toml lists none"};
    }
    catch_interrupts();
    const Schema& schema = settings->schema;
    auto game = plan_game(options, *settings);
    if (!game) return game.error();
    auto host = ServerHost::listen(schema, settings->server, settings->listen);
    if (!host) return host.error();
    if (Status published = publish_ports(settings->listen, *host); !published) {
        return published;
    }
    publish_client(*host);

    Console console(options.verbose);
    host->set_log([&](const std::string& line) { console.log(spdlog::level::warn, line); });
    log_addresses(settings->listen, *host, console);
    if (const auto& replay = game->replay) {
        console.log(spdlog::level::info,
                    fmt::format("replaying {} walkers over {} ticks as class {}",
                                replay->trace().walker_count(), replay->trace().tick_count(),
                                schema.info(replay->class_id()).name));
    }
    if (const auto& car_park = game->car_park) {
        if (Status filled = car_park->fill(host->server()); !filled) return filled;
        console.log(spdlog::level::info,
                    fmt::format("parked {} vehicles of class {}", options.vehicles,
                                schema.info(car_park->class_id()).name));
    }
    Status outcome = run(*host, *game, console);
    console.log(spdlog::level::info,
                fmt::format("shutting down with {} players", host->server().players().size()));
    host->stop("the server is shutting down");
    while (const auto event = host->server().next_event()) console.log(*event);
    return outcome;
}

}  // namespace ambit::cli
