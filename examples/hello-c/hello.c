// A server opens a door, and a client sees it over QUIC. Give it the path of schema.toml.
#include <ambit/ambit.h>
#include <stdio.h>
#include <stdlib.h>

static void check(ambit_status status) {
    if (status == AMBIT_OK) return;
    fprintf(stderr, "%s: %s\n", ambit_status_name(status), ambit_error());
    exit(EXIT_FAILURE);
}

int main(int argc, char** argv) {
    ambit_schema* schema = NULL;
    ambit_class door_class = 0;
    ambit_field open = 0;
    check(ambit_schema_load(ambit_text_of(argc > 1 ? argv[1] : "schema.toml"), &schema));
    check(ambit_schema_find_class(schema, ambit_text_of("door"), &door_class));
    check(ambit_schema_find_field(schema, ambit_text_of("door"), ambit_text_of("open"), &open));

    ambit_listen_config listen = ambit_listen_config_default();
    listen.port = 0;
    ambit_server* server = NULL;
    ambit_host_info host;
    check(ambit_server_listen(schema, NULL, &listen, &server));
    check(ambit_server_host_info(server, &host));

    ambit_entity door = 0;
    ambit_value value = {AMBIT_BOOLEAN, {.boolean = true}};
    check(ambit_server_spawn(server, door_class, 0, &door));
    check(ambit_server_set(server, door, open, &value));

    ambit_connect_config where = ambit_connect_config_default();
    where.port = host.port;
    where.pin = host.pin;
    ambit_client* client = NULL;
    check(ambit_client_connect(schema, &where, NULL, &client));

    bool arrived = false;
    for (int tick = 0; tick < 300 && !arrived; ++tick) {
        check(ambit_server_host_wait_for_tick(server));
        check(ambit_server_host_tick(server));
        check(ambit_client_host_poll(client));
        check(ambit_client_host_tick(client));
        check(ambit_client_contains(client, door, &arrived));
    }
    check(ambit_client_get(client, door, open, AMBIT_NEWEST, &value));
    printf("the door is %s\n", value.as.boolean ? "open" : "shut");

    check(ambit_client_destroy(client));
    check(ambit_server_destroy(server));
    check(ambit_schema_destroy(schema));
    return EXIT_SUCCESS;
}
