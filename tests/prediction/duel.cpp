#include "prediction/duel.hpp"

#include <cmath>

namespace ambit::test {

DuelClasses::DuelClasses(const Hitbox& target_box) {
    player.hitbox({.shape = Hitbox::Shape::capsule, .radius = Duel::player_radius, .height = 2});
    target.use_as_rotation(target_yaw).hitbox(target_box);
}

Duel::Duel(std::uint64_t seed, const ServerConfig& config, const Hitbox& target_box)
    : DuelClasses(target_box), bed(builder.build().value(), config, seed) {}

Peer& Duel::join(const Weather& weather) {
    Peer& peer = bed.connect(server.schema());
    peer.set_weather(weather);
    for (int tick = 0; tick < 600 && !peer.client.contains(peer.client.player()); ++tick) run(1);
    server.set(peer.player, speed, 6).check();
    run(2 * static_cast<int>(server.config().tick_rate));
    return peer;
}

EntityId Duel::place_target(Vec3 at) {
    const EntityId entity = server.spawn(target.id()).value();
    server.set(entity, target_pos, at).check();
    server.set_visible(entity, target_pos, true).check();
    return entity;
}

void Duel::walk(Step& step) const {
    const Vec3 wish = step.input(move), old = *step.get(velocity), at = *step.get(pos);
    const float top = *step.get(speed);
    const Vec3 now{old.x + (wish.x * top - old.x) * 0.37F, old.y + (wish.y * top - old.y) * 0.37F,
                   0};
    step.set(velocity, now).check();
    // A passenger's position is its vehicle's.
    (void)step.set(pos, Vec3{at.x + now.x * step.seconds, at.y + now.y * step.seconds, 0});
    step.set(yaw, *step.get(yaw) + wish.y * 0.1F).check();
    step.set(lean, Quat{now.x / 40, now.y / 40, 0, 1}).check();
    if (step.input(fire)) step.set(shots, *step.get(shots) + 1).check();
}

void Duel::predict(Peer& peer) const {
    while (Step* step = peer.client.next_step()) walk(*step);
}

void Duel::run(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
        bed.feed_server();
        while (Step* step = server.next_step()) {
            handed[step->player].push_back({step->tick, step->missing, step->input(count),
                                            step->input(fire), step->view_time});
            walk(*step);
            if (on_step) on_step(*step);
        }
        bed.tick_server();
        for (const Time within : {bed.duration_of(1) / 4, bed.duration_of(3) / 4}) {
            for (Peer& peer : bed.peers) {
                bed.run_client(peer, bed.now() + within);
                predict(peer);
                if (on_frame && peer.client.contains(peer.player)) on_frame(peer);
                predict(peer);
            }
        }
    }
}

Vec3 Duel::drawn(const Peer& peer, EntityId entity) const {
    return *peer.client.interpolated(entity,
                                     peer.client.class_of(entity)->index == 0 ? pos : target_pos);
}

}  // namespace ambit::test
