#include <ambit/ambit.hpp>
#include <cstdio>

int main() {
    ambit::SchemaBuilder classes;  // Both ends share the schema.
    classes.add_class("player").position();
    auto ball_class = classes.add_class("ball");
    const auto pos = ball_class.position();
    const ambit::Schema schema = classes.build().value();

    // A server on a free port, and a client that knows it by its key. Usually two programs.
    auto host = ambit::ServerHost::listen(schema, {}, {.port = 0}).value();
    const ambit::ConnectConfig address{.port = host.port(), .pin = host.pin()};
    auto link = ambit::ClientHost::connect(schema, address).value();
    ambit::Server& server = host.server();
    const ambit::Client& client = link.client();
    const ambit::EntityId ball = server.spawn(ball_class.id()).value();

    for (float x = 0; client.state() != ambit::ClientState::closed; x += 0.25F) {
        host.wait_for_tick();  // The server rolls the ball, 30 times a second...
        server.set(ball, pos, ambit::Vec3{x, 0, 0}).check();
        host.tick();

        link.poll();  // ...and the client watches it go.
        link.tick();
        if (const auto seen = client.get(ball, pos)) {
            std::printf("the ball is at x = %.2f\n", seen->x);
            if (seen->x >= 5) return 0;
        }
    }
    ambit::abort_with(client.close_reason());
}
