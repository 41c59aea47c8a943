// A server from its folder, and a client over real sockets, through C.
#include <fstream>

#include "capi/rig.hpp"
#include "support/temp_dir.hpp"

namespace ambit::test {
namespace {

TEST(CHosts, ServeAFolderAndTellEachOtherWhyTheyLeft) {
    const TempDir dir;
    std::ofstream(dir.path() / "schema.toml") << "[class.player]\nbase = \"player\"\n";
    std::ofstream(dir.path() / "server.toml")
        << "port = 0\ntickRate = 120\nthreads = 2\nname = \"docks\"\nresources = [\"chat\"]\n";
    auto* settings = got<ambit_settings*>(ambit_settings_load, text(dir.path().c_str()));
    const auto files = got<ambit_settings_info>(ambit_settings_get_info, settings);
    EXPECT_EQ(str(files.name), "docks");
    EXPECT_EQ(files.listen.threads, 2U);
    EXPECT_EQ(str(listed(files.resources).at(0)), "chat");
    auto* server =
        got<ambit_server*>(ambit_server_listen, files.schema, &files.server, &files.listen);
    const auto host = got<ambit_host_info>(ambit_server_host_info, server);
    EXPECT_THAT(str(host.url), testing::HasSubstr(std::to_string(host.http_port)));

    const std::string pin_file = dir.path() / ".ambit/server.pin";
    ambit_connect_config where = ambit_connect_config_default();
    where.port = host.port;
    where.pin_file = text(pin_file.c_str());
    auto* client = got<ambit_client*>(ambit_client_connect, files.schema, &where, nullptr);
    ok(ambit_settings_destroy(settings));
    ambit_classes classes{};
    EXPECT_EQ(ambit_schema_classes(files.schema, &classes), AMBIT_BAD_ARGUMENT);

    const auto run_until = [&](ambit_client_state state) {
        ambit_client_info info{};
        for (int tick = 0; tick < 1200 && info.state != state; ++tick) {
            ok(ambit_server_host_wait_for_tick(server));
            ok(ambit_server_host_tick(server));
            ok(ambit_client_host_poll(client));
            ok(ambit_client_host_tick(client));
            ok(ambit_client_get_info(client, &info));
        }
        return info;
    };
    const ambit_client_info joined = run_until(AMBIT_CLIENT_CONNECTED);
    EXPECT_EQ(joined.tick_rate, 120U);
    const auto connection =
        got<ambit_connection>(ambit_server_connection_of, server, joined.player);
    EXPECT_EQ(str(got<ambit_peer>(ambit_server_host_peer, server, connection).ip), "127.0.0.1");
    EXPECT_GE(got<ambit_wakeup>(ambit_server_host_wakeup, server).descriptor, 3);
    ambit_output output{};
    EXPECT_EQ(ambit_server_tick(server, 0, &output), AMBIT_NOT_ALLOWED);
    EXPECT_EQ(ambit_client_receive(client, AMBIT_CHANNEL_DATAGRAM, {}, 0), AMBIT_NOT_ALLOWED);

    ok(ambit_server_set_leave_hook(server, [](void*, ambit_entity) { ADD_FAILURE(); }, nullptr));
    ok(ambit_server_destroy(server));
    ambit_client_info info{};
    for (int tick = 0; tick < 1200 && info.state != AMBIT_CLIENT_CLOSED; ++tick) {
        ok(ambit_client_host_wait_for_tick(client));
        ok(ambit_client_get_info(client, &info));
    }
    EXPECT_EQ(str(info.close_reason.message), "the server has stopped");
    ok(ambit_client_destroy(client));
}

TEST(CHosts, RefuseWhatHasNoHostAndNamesWithAZero) {
    CRig rig;
    EXPECT_EQ(ambit_server_host_poll(rig.server), AMBIT_NOT_ALLOWED);
    EXPECT_EQ(ambit_client_host_poll(rig.join().client), AMBIT_NOT_ALLOWED);
    ambit_schema* schema = nullptr;
    EXPECT_EQ(ambit_schema_load({"a\0b", 3}, &schema), AMBIT_BAD_CONFIG);
    EXPECT_THAT(ambit_error(), testing::HasSubstr("zero byte"));
}

}  // namespace
}  // namespace ambit::test
