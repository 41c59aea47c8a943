#include "stage.hpp"

#include <algorithm>
#include <utility>

namespace ambit::bench {
namespace {

/// Well under the server's limit on unfinished handshakes.
constexpr std::uint32_t handshakes_max = 2048;
constexpr std::uint32_t bytes_per_second_max = 16U << 20U;

}  // namespace

Stage::Stage(ActorClass actor, Workload& workload)
    : actor_(std::move(actor)),
      workload_(&workload),
      shape_(workload.shape()),
      entities_(workload.bodies().size()),
      written_(entities_.size()) {
    connections_.reserve(shape_.players);
    arrivals_.reserve(entities_.size());
    departures_.reserve(entities_.size());
    writes_.reserve(entities_.size());
    if (shape_.form.tumbles || shape_.form.counts) rarer_writes_.reserve(entities_.size());
    if (actor_.inventory) inventory_.emplace(*actor_.inventory, entities_.size());
    if (shape_.variant == Variant::shadow) shadow_.emplace(entities_.size());
    if (actor_.traffic) traffic_.emplace(*actor_.traffic);
}

ServerConfig Stage::server_config() const {
    ServerConfig config;
    config.tick_rate = shape_.form.ticks_per_second;
    config.player_class = ActorClass::class_name;
    config.max_players = std::max(config.max_players, shape_.players);
    config.max_streamed_entities = std::max(config.max_streamed_entities, shape_.visible_max);
    config.streaming_distance = static_cast<float>(shape_.range_cm) / 100;
    const Limits& limits = shape_.limits;
    if (limits.cap != 0) config.max_streamed_entities = limits.cap;
    // Unless a budget is what is measured, no update may be held back to save bytes.
    config.client_bytes_per_second =
        limits.bytes_per_second != 0 ? limits.bytes_per_second : bytes_per_second_max;
    return config;
}

void Stage::start_server(std::optional<Executor> executor) {
    server_ = &own_server_.emplace(Server::create(actor_.schema, server_config()).value());
    if (shadow_) shadow_->bind(*server_, actor_);
    if (executor) server_->set_executor(std::move(*executor));
}

void Stage::take_over(Server& server) {
    server_ = &server;
    for (const EntityId player : server.players()) embody_player(joined_, player);
}

void Stage::prepare_tick() {
    ++tick_;
    if (inventory_) inventory_->prepare(tick_, entities_);
    if (joined_ < shape_.players) return;
    ++workload_ticks_;
    workload_->advance();
    arrivals_.clear();
    departures_.clear();
    writes_.clear();
    rarer_writes_.clear();
    const auto bodies = workload_->bodies();
    for (std::uint32_t i = 0; i < bodies.size(); ++i) {
        const Body& body = bodies[i];
        const Body old = std::exchange(written_[i], body);
        if (body.alive != old.alive) {
            (body.alive ? arrivals_ : departures_).push_back(i);
        } else if (body.alive && body != old) {
            if (shadow_) {
                shadow_->assign(i, body);
                continue;
            }
            const bool moved =
                body.x_cm != old.x_cm || body.y_cm != old.y_cm || body.z_cm != old.z_cm;
            const bool seated = traffic_ && actor_.traffic->drives(i);
            if (body.rotation != old.rotation || body.count != old.count)
                rarer_writes_.push_back(i);
            writes_.push_back({i, position_of(body, shape_.form), yaw_of(body, shape_.form),
                               body.health, body.state, moved && !seated, body.yaw != old.yaw,
                               body.health != old.health, body.state != old.state});
        }
    }
}

void Stage::receive(const Uplink& uplink) {
    const Time time = now();
    for (const Uplink::Message& message : uplink.messages()) {
        server_->receive(connections_[message.client], message.channel, uplink.bytes(message),
                         time);
    }
}

Server::Output Stage::play() {
    if (inventory_) inventory_->write_changes(*server_);
    if (playing()) {
        write_changes();
    } else {
        admit_players();
    }
    const Server::Output output = server_->tick(now());
    read_events();
    return output;
}

void Stage::read_events() {
    if (workload_ticks_ == warm_up_ticks + 1) events_ = {};
    while (const auto event = server_->next_event()) {
        if (event->kind == ServerEvent::Kind::meta_change) ++events_.meta_changes;
        if (event->kind != ServerEvent::Kind::owner_change) continue;
        ++events_.owner_changes;
        if (event->player && event->old_owner) ++events_.handovers;
    }
}

// A player is put in its place before its first tick, or all would meet at the spawn point.
void Stage::admit_players() {
    for (std::uint32_t i = 0; i < connections_.size(); ++i) {
        if (entities_[i]) continue;
        if (const EntityId player = server_->player_of(connections_[i])) embody_player(i, player);
    }
    while (connections_.size() < std::min(shape_.players, joined_ + handshakes_max)) {
        connections_.push_back(server_->connect(now()).value());
    }
}

void Stage::embody_player(std::uint32_t index, EntityId player) {
    entities_[index] = player;
    written_[index] = workload_->bodies()[index];
    write_everything(index);
    ++joined_;
}

void Stage::write_everything(std::uint32_t index) {
    const Body& body = written_[index];
    const EntityId entity = entities_[index];
    if (shadow_) {
        shadow_->assign(index, body);
        return shadow_->attach(*server_, index, entity);
    }
    if (inventory_) inventory_->write_everything(*server_, index, entity);
    server_->set(entity, actor_.position, position_of(body, shape_.form)).check();
    if (!shape_.form.tumbles) server_->set(entity, actor_.yaw, yaw_of(body, shape_.form)).check();
    write_rarer_fields(index);
    server_->set(entity, actor_.health, body.health).check();
    server_->set(entity, actor_.state, body.state).check();
    server_->set(entity, actor_.model, body.model).check();
    server_->set(entity, actor_.name, ActorName(index).text()).check();
}

void Stage::write_rarer_fields(std::uint32_t index) {
    const Body& body = written_[index];
    if (shape_.form.tumbles) server_->set(entities_[index], actor_.rotation, body.rotation).check();
    if (shape_.form.counts) server_->set(entities_[index], actor_.count, body.count).check();
}

void Stage::write_changes() {
    Server& world = *server_;
    for (const std::uint32_t body : departures_) world.destroy(entities_[body]).check();
    for (const std::uint32_t body : arrivals_) {
        entities_[body] = world.spawn(actor_.id).value();
        write_everything(body);
    }
    for (const Write& write : writes_) {
        const EntityId entity = entities_[write.body];
        if (write.moved) world.set(entity, actor_.position, write.position).check();
        if (write.turned) world.set(entity, actor_.yaw, write.yaw).check();
        if (write.hurt) world.set(entity, actor_.health, write.health).check();
        if (write.switched) world.set(entity, actor_.state, write.state).check();
    }
    for (const std::uint32_t body : rarer_writes_) write_rarer_fields(body);
    if (traffic_) traffic_->write(world, tick_, entities().first(shape_.players));
    if (shape_.variant == Variant::distant && workload_ticks_ == 1) {
        create_distant_virtuals(world, shape_);
    }
}

}  // namespace ambit::bench
