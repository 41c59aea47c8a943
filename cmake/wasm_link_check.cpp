// The least that pulls the schema and the client core into a WebAssembly module.
#include <cstdlib>

#include "ambit/client.hpp"
#include "ambit/schema_builder.hpp"

int main() {
    ambit::SchemaBuilder builder;
    const auto position = builder.add_class("player").position();
    ambit::Client client(builder.build().value());

    const bool greets = !client.update(ambit::Time(0)).empty();
    client.receive(ambit::Channel::reliable, {}, ambit::Time(0));
    const bool has_player = client.interpolated(client.player(), position) ||
                            client.set(client.player(), position, ambit::Vec3{});
    return greets && !has_player ? EXIT_SUCCESS : EXIT_FAILURE;
}
