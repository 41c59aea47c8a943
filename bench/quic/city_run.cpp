#include "city_run.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "actor_class.hpp"
#include "players.hpp"
#include "replica_check.hpp"
#include "scenario.hpp"

namespace ambit::bench {
namespace {

/// For the last changes to arrive, and then for the bots to read them.
constexpr std::uint32_t settling_ticks = 10;

/// The game: it gives each player who joins the next of the workload's, and writes what changes.
class City {
public:
    City(ActorClass actor, Server& server, std::uint32_t players)
        : actor_(std::move(actor)), server_(&server) {
        Scenario city = shrunk(*find_scenario("city"), std::max(usual_bots / players, 1U));
        city.players = players;
        workload_ = generate(city, 1);
        entities_.resize(workload_->bodies().size());
        written_.resize(entities_.size());
        for (std::uint32_t i = players; i < entities_.size(); ++i) {
            embody(i, server.spawn(actor_.id).value());
        }
    }

    void play() {
        {
            const Charge charge(Charge::To::nobody);
            workload_->advance();
        }
        const Charge charge(Charge::To::replication);
        while (const auto event = server_->next_event()) {
            const bool is_new = event->kind == ServerEvent::Kind::player_connect;
            if (is_new && joined_ < workload_->shape().players) embody(joined_++, event->player);
            if (event->kind != ServerEvent::Kind::player_disconnect) continue;
            std::ranges::replace(entities_, event->player, EntityId());
        }
        for (std::uint32_t i = 0; i < entities_.size(); ++i) {
            if (entities_[i]) write(i, false);
        }
    }

    void check(const Client& client, Findings& findings) const {
        const auto player = std::ranges::find(entities_, client.player());
        if (!client.player() || player == entities_.end()) {
            return findings.mismatch("a bot has no player in the city");
        }
        ReplicaCheck check(actor_, nullptr, static_cast<std::uint32_t>(player - entities_.begin()));
        check.record(server_->last_tick(), written_, entities_, workload_->shape());
        check.check(client, Demand::current, findings);
    }

private:
    void embody(std::uint32_t body, EntityId entity) {
        entities_[body] = entity;
        server_->set(entity, actor_.model, workload_->bodies()[body].model).check();
        server_->set(entity, actor_.name, ActorName(body).text()).check();
        write(body, true);
    }

    void write(std::uint32_t index, bool all) {
        const Body& body = workload_->bodies()[index];
        const Body old = std::exchange(written_[index], body);
        const auto set = [&](bool changed, auto field, auto value) {
            if (all || changed) server_->set(entities_[index], field, value).check();
        };
        if (!all && body == old) return;
        set(body.x_cm != old.x_cm || body.y_cm != old.y_cm, actor_.position, position_of(body));
        set(body.yaw != old.yaw, actor_.yaw, yaw_of(body));
        set(body.health != old.health, actor_.health, body.health);
        set(body.state != old.state, actor_.state, body.state);
    }

    ActorClass actor_;
    Server* server_;
    std::unique_ptr<Workload> workload_;
    std::vector<EntityId> entities_;
    std::vector<Body> written_;
    std::uint32_t joined_ = 0;
};

void inspect_bots(const Swarm& swarm, const City& city, CityRun& run) {
    run.frames_per_second_min = swarm.frames_per_second_min();
    for (std::uint32_t i = 0; i < swarm.size(); ++i) {
        const Client& client = static_cast<const Player&>(swarm.bot(i)).client();
        if (client.state() != ClientState::connected || client.stats().reconnects > 0)
            ++run.dropped;
        run.decode_errors += client.stats().decode_errors;
        city.check(client, run.findings);
    }
}

}  // namespace

CityRun run_city(const CityOptions& options) {
    const ActorClass actor = ActorClass::declare();
    const ServerConfig config{.tick_rate = tick_rate,
                              .player_class = std::string(ActorClass::class_name)};
    ServerHost host =
        ServerHost::listen(actor.schema, config, {.port = 0, .threads = options.threads}).value();
    City city(actor, host.server(), options.bots);
    // Sealing a new world is no part of a join.
    host.tick();

    CityRun run;
    run.tape.ticks.resize(taped_ticks(options.ticks));
    for (Tape::Exchange& exchange : run.tape.ticks) exchange.up.resize(options.bots);
    std::vector<double> tick_ms;
    tick_ms.reserve(options.ticks);
    std::uint64_t deferred_before = 0;
    Swarm swarm(options.bots, players_of(host, options.transport));
    run.load = run_load(swarm, options.ticks, [&](bool measured) {
        if (measured && tick_ms.empty()) deferred_before = host.server().stats().records_deferred;
        if (const std::size_t left = options.ticks - tick_ms.size();
            measured && left <= run.tape.ticks.size()) {
            // Its memory has been touched, so that recording costs the server no page faults.
            Tape::Exchange& exchange = run.tape.ticks[run.tape.ticks.size() - left];
            exchange.up.clear();
            record_into(&exchange);
        }
        host.wait_for_tick();
        city.play();
        const double start_ms = wall_ms();
        host.tick();
        if (measured) tick_ms.push_back(wall_ms() - start_ms);
        record_into(nullptr);
    });
    run.tick_ms = median(tick_ms);
    run.records_deferred = host.server().stats().records_deferred - deferred_before;

    for (std::uint32_t tick = 0; tick < 2 * settling_ticks; ++tick) {
        host.wait_for_tick();
        if (tick < settling_ticks) host.tick();
    }
    swarm.stop();
    inspect_bots(swarm, city, run);
    return run;
}

}  // namespace ambit::bench
