// visit SCHEMA HOST PORT [CA_FILE]
//
// Joins a server through ambit.dll and prints "joined", or why it could not. Without a CA file it
// trusts what Windows does. It works on a thread that ends before the program, as an engine's may.
#include <ambit/ambit.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static void check(ambit_status status) {
    if (status == AMBIT_OK) return;
    printf("%s: %s\n", ambit_status_name(status), ambit_error());
    exit(EXIT_FAILURE);
}

static DWORD WINAPI visit(void* given) {
    char** arguments = given;
    ambit_schema* schema = NULL;
    check(ambit_schema_load(ambit_text_of(arguments[0]), &schema));
    ambit_connect_config where = ambit_connect_config_default();
    where.host = ambit_text_of(arguments[1]);
    where.port = (uint16_t)atoi(arguments[2]);
    if (arguments[3] != NULL) where.ca_file = ambit_text_of(arguments[3]);
    ambit_client* client = NULL;
    check(ambit_client_connect(schema, &where, NULL, &client));

    ambit_client_info info;
    do {
        check(ambit_client_host_wait_for_tick(client));
        check(ambit_client_host_tick(client));
        check(ambit_client_get_info(client, &info));
    } while (info.player == 0 && info.state != AMBIT_CLIENT_CLOSED);

    const bool joined = info.player != 0;
    if (joined) {
        printf("joined\n");
    } else {
        printf("%s: %.*s\n", ambit_status_name(info.close_reason.status),
               (int)info.close_reason.message.size, info.close_reason.message.data);
    }
    check(ambit_client_destroy(client));
    check(ambit_schema_destroy(schema));
    return joined ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char** argv) {
    if (argc < 4) return 2;
    HANDLE thread = CreateThread(NULL, 0, visit, argv + 1, 0, NULL);
    DWORD outcome = EXIT_FAILURE;
    WaitForSingleObject(thread, INFINITE);
    GetExitCodeThread(thread, &outcome);
    return (int)outcome;
}
