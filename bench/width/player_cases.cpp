// All of a town's players doing one thing at once.
#include "cases.hpp"

namespace ambit::width {
namespace {

void idle(Rig& rig) {
    rig.open_town();
    while (rig.next_round()) {
        rig.finish(rig.size, [&] {
            return rig.every_client([&](const Client& client) {
                return client.newest_tick() == rig.server.last_tick();
            });
        });
    }
}

void move_town(Rig& rig) {
    const std::vector<EntityId> props = rig.open_town();
    while (rig.next_round()) {
        rig.serve([&] { lift_town(rig, props); });
        rig.finish(props.size(), [&] {
            return every_index(rig.size * block_props, [&](std::size_t i) {
                const std::size_t player = i / block_props;
                const std::size_t prop = player / block_players * block_props + i % block_props;
                return is_at(rig.client(player).get(props[prop], rig.fields.prop),
                             lifted(Rig::town_spot(prop, block_props), rig.round));
            });
        });
    }
}

void join(Rig& rig) {
    rig.build_town();
    while (rig.next_round()) {
        rig.invite_town();
        rig.finish(rig.size, [&] { return rig.all_see(block_entities); });
        rig.hang_up(Errc::closed);
        rig.guests.clear();
        rig.settle();
    }
}

void leave(Rig& rig) {
    rig.build_town();
    while (rig.next_round()) {
        rig.invite_town();
        rig.settle([&] { return rig.all_see(block_entities); });
        rig.hang_up(Errc::closed);
        rig.finish(rig.size, [&] {
            return rig.count(ServerEvent::Kind::player_disconnect) == rig.size && rig.all_see(0);
        });
        rig.guests.clear();
    }
}

void resume(Rig& rig) {
    rig.open_town();
    while (rig.next_round()) {
        rig.hang_up(Errc::network);
        rig.settle([&] {
            return rig.every_client([](const Client& client) { return client.wants_connection(); });
        });
        rig.dial();
        rig.finish(rig.size, [&] {
            return rig.count(ClientEvent::Kind::resumed) == rig.size && rig.all_see(block_entities);
        });
    }
}

/// Each user comes back with no ticket, as after a restart, while its player is being kept.
void rejoin(Rig& rig) {
    rig.server.set_authenticator(
        [](std::string_view token) { return Data::object({{"sub", token}}); });
    rig.open_town();
    while (rig.next_round()) {
        rig.hang_up(Errc::network);
        rig.guests.clear();
        rig.settle();
        rig.invite_town();
        rig.finish(rig.size, [&] {
            return rig.count(ServerEvent::Kind::player_disconnect) == rig.size &&
                   rig.all_see(block_entities);
        });
    }
}

/// Each block's players go to a block with only props, and back in the next round.
void teleport_players(Rig& rig) {
    rig.open_town();
    rig.spawn(rig.fields.prop, rig.size / block_players * block_props, [](std::size_t i) {
        const Vec3 spot = Rig::town_spot(i, block_props);
        return Vec3{spot.x + 500, spot.y + 500, 0};
    });
    while (rig.next_round()) {
        const float away = rig.round % 2 == 1 ? 500 : 0;
        rig.serve([&] {
            for (const Guest& guest : rig.guests)
                rig.server.teleport(guest.player, {guest.home.x + away, guest.home.y + away, 0})
                    .check();
        });
        rig.finish(rig.size, [&] {
            return rig.count(ClientEvent::Kind::stream_in) == rig.size * block_props &&
                   rig.all_see(block_entities);
        });
    }
}

/// Each player goes to a dimension of its own, and all come back.
void change_dimensions(Rig& rig) {
    rig.open_town();
    const auto move_all = [&](bool apart) {
        Dimension last = 0;
        for (const Guest& guest : rig.guests)
            rig.server.set_dimension(guest.player, apart ? ++last : 0).check();
    };
    while (rig.next_round()) {
        rig.serve([&] { move_all(true); });
        rig.await([&] { return rig.all_see(1); });
        rig.serve([&] { move_all(false); });
        rig.finish(rig.size, [&] { return rig.all_see(block_entities); });
    }
}

/// Each two players get a new match, which is then destroyed.
void play_matches(Rig& rig) {
    rig.open_town();
    std::vector<MatchId> matches(rig.size / 2);
    while (rig.next_round()) {
        rig.serve([&] {
            for (MatchId& match : matches) match = *rig.server.create_match();
            for (std::size_t i = 0; i < rig.size; ++i)
                rig.server.join_match(rig.player(i), matches[i / 2]).check();
        });
        rig.await([&] { return rig.all_see(2); });
        rig.serve([&] {
            for (const MatchId match : matches) rig.server.destroy_match(match).check();
        });
        rig.finish(rig.size, [&] { return rig.all_see(block_entities); });
    }
}

/// Half of each block's players stand 200 m from the rest, and its cars go from one half to the
/// other.
void migrate(Rig& rig) {
    const auto on_side = [](Vec3 spot, bool far) {
        return Vec3{spot.x, spot.y + (far ? 200.0F : 0), 0};
    };
    const auto car_spot = [&](std::size_t i) {
        return on_side(Rig::town_spot(i, block_props), rig.round % 2 == 1);
    };
    const std::vector<EntityId> cars =
        rig.spawn(rig.fields.car, rig.size / block_players * block_props, car_spot);
    rig.invite(rig.size, [&](std::size_t i) {
        return on_side(Rig::town_spot(i, block_players), i % 2 == 1);
    });
    rig.settle();
    while (rig.next_round()) {
        rig.serve([&] {
            for (std::size_t i = 0; i < cars.size(); ++i)
                rig.server.teleport(cars[i], car_spot(i)).check();
        });
        rig.finish(cars.size(),
                   [&] { return rig.count(ClientEvent::Kind::owner_change) == 2 * cars.size(); });
    }
}

void take_inputs(Rig& rig) {
    rig.open_town();
    const auto run = [&](Step& step) {
        const Vec3 at = *step.get(rig.fields.runner);
        step.set(rig.fields.runner, Vec3{at.x + step.input(rig.fields.move).x / 10, at.y, 0})
            .check();
    };
    std::size_t running = 0;
    const auto step_both_ends = [&] {
        running = 0;
        rig.play([&] {
            for (std::size_t i = 0; i < rig.size; ++i) {
                rig.client(i).set_input({{rig.fields.move, Vec3{1, 0, 0}}}).check();
                while (Step* step = rig.client(i).next_step()) run(*step);
            }
        });
        rig.serve([&] {
            while (Step* step = rig.server.next_step()) {
                run(*step);
                if (!step->missing && step->input(rig.fields.move).x > 0) ++running;
            }
        });
        return running == rig.size;
    };
    // Clients send no real input until they have learnt how far to lead.
    rig.settle(step_both_ends);
    rig.settle([] { return true; });
    while (rig.next_round()) {
        step_both_ends();
        rig.finish(rig.size, [&] {
            return running == rig.size && rig.every_client([&](const Client& client) {
                return is_at(client.confirmed(client.player(), rig.fields.runner),
                             *rig.server.get(client.player(), rig.fields.runner));
            });
        });
    }
}

}  // namespace

std::vector<Case> player_cases() {
    return {
        {"idle", idle, "player", 1, town_sizes},
        {"town", move_town, "entity", block_players, town_sizes},
        {"join", join, "player", 1, town_sizes},
        {"leave", leave, "player", 1, town_sizes},
        {"resume", resume, "player", 1, town_sizes},
        {"rejoin", rejoin, "player", 1, town_sizes},
        {"player-teleport", teleport_players, "player", 1, town_sizes},
        {"dimensions", change_dimensions, "player", 1, town_sizes},
        {"matches", play_matches, "player", 1, town_sizes},
        {"migration", migrate, "car", block_players, town_sizes},
        {"inputs", take_inputs, "player", 1, town_sizes, Dialect::stream, "runner"},
    };
}

}  // namespace ambit::width
