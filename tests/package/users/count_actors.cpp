// usage: game SCHEMA PORT PIN
// Joins as an Unreal game does, and says how many actors it was told to make in its first second.
#include <cstdio>
#include <cstdlib>

#include "ambit/unreal/session.hpp"

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    ambit::unreal::Settings settings{argv[1]};
    settings.server.port = static_cast<std::uint16_t>(std::atoi(argv[2]));
    settings.server.pin = ambit_text_of(argv[3]);
    ambit::unreal::Session session(settings,
                                   [](const std::string& error) { std::puts(error.c_str()); });
    if (session.client() == nullptr) return 1;

    int actors = 0;
    ambit::unreal::Game game;
    game.stream_in = [&](ambit_entity, ambit_class, const ambit::unreal::Pose&) { ++actors; };
    for (int ticks = 0; ticks < 30 && session.info().state != AMBIT_CLIENT_CLOSED;) {
        ambit_client_host_wait_for_tick(session.client());
        session.update(game);
        if (actors > 0) ++ticks;
    }
    std::printf("%d actors\n", actors);
}
