#include <gmock/gmock.h>

#include <iomanip>
#include <sstream>

#include "ambit/config.hpp"
#include "config/scratch_folder.hpp"

namespace ambit {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::StartsWith;

struct ServerFile : test::ScratchFolder {
    Result<ServerSettings> load(std::string_view text) {
        write("schema.toml",
              "[class.player.fields]\npos = 'position'\n[class.weather]\n"
              "[class.zone]\nbase = 'virtualEntity'");
        write("server.toml", text);
        return load_server_settings(folder);
    }
};

TEST_F(ServerFile, AnEmptyFileGivesTheDefaults) {
    const ServerSettings settings = load("").value();
    EXPECT_EQ(settings.server.tick_rate, 30U);
    EXPECT_EQ(settings.listen.host, "127.0.0.1");
    EXPECT_EQ(settings.listen.port, 7788);
    EXPECT_FALSE(settings.listen.allow_guests);
    EXPECT_EQ(settings.listen.state_dir, folder / ".ambit");
    EXPECT_EQ(settings.listen.certificate_file, "");
    EXPECT_EQ(settings.listen.public_dir, folder / "public");
    EXPECT_TRUE(settings.listen.inspector);
    EXPECT_EQ(settings.listen.inspector_host, "127.0.0.1");
    EXPECT_EQ(settings.listen.threads, 1U);
    EXPECT_EQ(settings.resources_dir, folder / "resources");
    EXPECT_THAT(settings.resources, testing::IsEmpty());
    EXPECT_EQ(settings.spawn_spread, 0);
    EXPECT_EQ(settings.shutdown_timeout_ms, 10'000);
    EXPECT_TRUE(settings.schema.find_class("weather"));
}

TEST_F(ServerFile, EveryKeyReachesItsSettingHoweverTheFileWasSaved) {
    write("other.toml", "[class.hero.fields]\npos = 'position'");
    const std::string text = R"(host = "::"
        port=9000
        name = "Docks"
        resources = ["chat"]
        resourcesDir = "scripts"
        shutdownTimeout = 2500
        publicDir = "www"
        inspector = false
        inspectorHost = "::1"
        inspectorPort = 9100
        threads = 4
        allowGuests   = true  # anyone
        publicUrl = "https://play.example.com"
        certificateFile = "tls/chain.pem"
        keyFile = "/keys/key.pem"
        schema = "other.toml"
        tickRate = 60.0
        maxPlayers = 10
        maxEntities = 1e3
        streamingDistance = 150
        streamingMargin = 7.5
        maxStreamedEntities = 64
        streamingTickRate = 200
        upAxis = "y"
        playerClass = "hero"
        spawnX = 1
        spawnY = -2.5
        spawnZ = 3
        spawnSpread = 400
        clientBytesPerSecond = 50_000
        clientTimeout = 5000
        maxStreamingPlayers = 0
        maxStreamingVehicles = 11
        maxStreamingPeds = 12
        maxStreamingObjects = 13
        migrationDistance = 80
        migrationTickRate = 125
        colShapeTickRate = 175
        connectionQueue = true
        connectionQueueTimeout = 9000
        maxClientScriptEventSize = 300
        maxServerScriptEventSize = 400
        clientEventsPerSecond = 14
        maxPendingCalls = 15
        clientStreamSyncedMeta = true
)";
    for (const std::string& saved : {text, test::as_windows_saves(text)}) {
        const auto [server, listen, schema, spawn_spread, name, resources, resources_dir,
                    shutdown_timeout_ms] = load(saved).value();
        const ListenConfig& l = listen;
        EXPECT_THAT(std::tie(l.host, l.port, l.allow_guests, l.public_url, l.state_dir,
                             l.certificate_file, l.key_file),
                    FieldsAre("::", 9000, true, "https://play.example.com", folder / ".ambit",
                              folder / "tls/chain.pem", "/keys/key.pem"));
        EXPECT_THAT(
            std::tie(l.http_port, l.allowed_origins, l.network_peer, l.public_dir, l.inspector,
                     l.inspector_host, l.inspector_port),
            FieldsAre(std::nullopt, testing::IsEmpty(), false, folder / "www", false, "::1", 9100));
        EXPECT_EQ(l.threads, 4U);
        EXPECT_EQ(name, "Docks");
        EXPECT_THAT(resources, ElementsAre("chat"));
        EXPECT_EQ(resources_dir, folder / "scripts");
        const ServerConfig& s = server;
        EXPECT_THAT(std::tie(s.tick_rate, s.max_players, s.max_entities, s.up_axis, s.player_class,
                             s.spawn, s.client_bytes_per_second, s.client_timeout_ms),
                    FieldsAre(60, 10, 1000, UpAxis::y, "hero", Vec3{1, -2.5F, 3}, 50'000, 5000));
        EXPECT_THAT(
            std::tie(s.streaming_distance, s.streaming_margin, s.max_streamed_entities,
                     s.streaming_interval_ms, s.max_streaming_players, s.max_streaming_vehicles,
                     s.max_streaming_peds, s.max_streaming_objects, s.migration_distance,
                     s.migration_interval_ms, s.colshape_interval_ms),
            FieldsAre(150, 7.5, 64, 200, 0, 11, 12, 13, 80, 125, 175));
        EXPECT_THAT(
            std::tie(s.connection_queue, s.connection_queue_timeout_ms, s.client_event_bytes_max,
                     s.server_event_bytes_max, s.client_events_per_second, s.pending_calls_max,
                     s.client_stream_synced_meta),
            FieldsAre(true, 9000, 300, 400, 14, 15, true));
        EXPECT_TRUE(schema.find_class("hero"));
        EXPECT_EQ(spawn_spread, 400);
        EXPECT_EQ(shutdown_timeout_ms, 2500);
    }
}

TEST_F(ServerFile, AnUnknownKeyGetsTheNearest) {
    for (const auto& [typed, meant] : {std::pair<std::string, std::string>{"tickrate", "tickRate"},
                                       {"tick_rate", "tickRate"},
                                       {"prot", "port"},
                                       {"streamDistance", "streamingDistance"},
                                       {"timeout", "clientTimeout"},
                                       {"players", "maxPlayers"}}) {
        std::ostringstream expected;
        expected << "server.toml:3: unknown key " << std::quoted(typed) << "; the nearest is "
                 << std::quoted(meant);
        EXPECT_EQ(outcome(load("# a comment\n\n" + typed + " = 1")), expected.str());
    }
}

TEST_F(ServerFile, ABadValueIsNamedAtItsLine) {
    for (
        const auto& [line, cause] : std::initializer_list<std::pair<std::string, std::string>>{
            {"tickRate = '30'", R"(tickRate must be a whole number, not "30")"},
            {"tickRate = 29.5", "tickRate must be a whole number, not 29.5"},
            {"tickRate = true", "tickRate must be a whole number, not true"},
            {"maxPlayers = -1", "maxPlayers must be 0 or more, not -1"},
            {"port = 65536", "port must be at most 65535, not 65536"},
            {"spawnX = nan", "spawnX must be a finite 32-bit float, not nan"},
            {"spawnX = 1e39", "spawnX must be a finite 32-bit float, not 1e+39"},
            {"spawnSpread = -1", "spawnSpread must be 0 to 2e9, not -1"},
            {"shutdownTimeout = 600001", "shutdownTimeout must be at most 600000, not 600001"},
            {"threads = 0", "threads must be 1 to 256, not 0"},
            {"allowGuests = 1", "allowGuests must be true or false, not 1"},
            {"host = 7", "host must be text in quotes, not 7"},
            {"host = ''", R"(host must be an address or a name, not "")"},
            {"inspectorHost = ''", R"(inspectorHost must be an address or a name, not "")"},
            {"httpPort = 65536", "httpPort must be at most 65535, not 65536"},
            {"resources = ['a', 'a']", R"(resources: "a" is listed twice)"},
            {"schema = ''", R"(schema must be a path, not "")"},
            {R"(schema = "x\u0000")",
             "schema has a control character; text with a backslash goes in single quotes"},
            {"upAxis = 'Y'", R"(upAxis must be "z" or "y", not "Y"; the nearest is "y")"},
            {"keyFile = 'k'", "certificateFile and keyFile go together; give both or neither"},
            {"playerClass = 'playr'",
             R"(playerClass is "playr", but the schema has no such class; the nearest is "player")"},
            {"playerClass = 'zone'",
             R"(playerClass is "zone", but that class is for virtual entities)"},
            {"playerClass = 'weather'",
             R"(playerClass is "weather", but that class has no position)"}}) {
        EXPECT_EQ(outcome(load("# a comment\n" + line)), "server.toml:2: " + cause);
    }
}

TEST_F(ServerFile, ASettingOutOfRangeIsReportedAtItsLine) {
    for (const std::string line : {"tickRate = 0",
                                   "maxPlayers = 70000",
                                   "maxEntities = 0",
                                   "streamingDistance = 0.5",
                                   "streamingMargin = -1",
                                   "maxStreamedEntities = 0",
                                   "streamingTickRate = 60001",
                                   "clientBytesPerSecond = 1",
                                   "clientTimeout = 5",
                                   "maxStreamingPlayers = 16385",
                                   "maxStreamingVehicles = 16385",
                                   "maxStreamingPeds = 16385",
                                   "maxStreamingObjects = 16385",
                                   "migrationDistance = 0",
                                   "migrationTickRate = 60001",
                                   "colShapeTickRate = 60001",
                                   "connectionQueueTimeout = 999",
                                   "maxClientScriptEventSize = 255",
                                   "maxServerScriptEventSize = 4194305",
                                   "clientEventsPerSecond = 0",
                                   "maxPendingCalls = 65537"}) {
        EXPECT_THAT(outcome(load("port = 1\n" + line)),
                    StartsWith("server.toml:2: " + line.substr(0, line.find(' '))));
    }
}

TEST_F(ServerFile, AFileThatCannotBeReadOrParsedIsNamed) {
    EXPECT_EQ(outcome(load_server_settings(folder)),
              "server.toml: cannot be read: No such file or directory");
    EXPECT_EQ(outcome(load("schema = 'gone.toml'")),
              "gone.toml: cannot be read: No such file or directory");
    EXPECT_EQ(outcome(load("schema = '.'")), ".: cannot be read: Is a directory");
    EXPECT_THAT(outcome(load("port = 1\nhost = localhost")), StartsWith("server.toml:2: "));
    EXPECT_THAT(outcome(load("port = 1\nport = 2")), StartsWith("server.toml:2: "));
    EXPECT_THAT(outcome(load({"\xFF\xFEp\0", 4})), StartsWith("server.toml: it is not UTF-8"));
}

TEST_F(ServerFile, WhatCouldBeReadTwoWaysIsRefusedWithTheFix) {
    for (const auto& [line, fix] : std::initializer_list<std::pair<std::string, std::string>>{
             {"name = “Town”", "use straight quotes, not curly ones"},
             {"spawnX = 1,5", "write a number with no commas, as in 1234.5"},
             {"maxPlayers = 1,000", "write a number with no commas, as in 1234.5"},
             {"maxPlayers = 2.000 # Two thousand",
              "maxPlayers: 2.000 could mean 2 or 2000; write one of those"},
             {"clientTimeout = 10.000", "10.000 could mean 10 or 10000; write one of those"},
             {"spawnX = −5", "use - for a minus sign"},
             {"port\u00a0= 1", "the line has a no-break space"},
             {"host = localhost", "text goes in quotes, and a switch is true or false"},
             {R"(publicDir = "C:\Users")", "text with a backslash goes in single quotes"},
             {R"(publicDir = "site\new")",
              "publicDir has a control character; text with a backslash goes in single quotes"},
             {"name = \"caf\xe9\"", "invalid utf-8 sequence"}}) {
        const std::string text = "tickRate = 20\n" + line + "\n";
        for (const std::string& saved : {text, test::as_windows_saves(text)})
            EXPECT_THAT(outcome(load(saved)),
                        testing::AllOf(StartsWith("server.toml:2: "), testing::EndsWith(fix)));
    }
    EXPECT_EQ(load("maxPlayers = 2.00\nclientTimeout = 2000.000")->server.max_players, 2U);
    EXPECT_EQ(load("streamingDistance = 2.000")->server.streaming_distance, 2);
}

TEST_F(ServerFile, TheGamemodeStartsLastAndOnce) {
    EXPECT_THAT(load("gamemode = 'race'").value().resources, ElementsAre("race"));
    EXPECT_THAT(load("gamemode = 'race'\nresources = ['map', 'race', 'chat']").value().resources,
                ElementsAre("map", "chat", "race"));
}

TEST_F(ServerFile, AResourceIsAPlainFolderName) {
    for (const std::string name :
         {"''", "'..'", "'.git'", "'a/b'", "'/a'", R"('a\b')", R"("a\u0000")"}) {
        EXPECT_THAT(outcome(load("resources = [" + name + "]")),
                    StartsWith("server.toml:1: resources: "));
        EXPECT_THAT(outcome(load("gamemode = " + name)), StartsWith("server.toml:1: gamemode"));
    }
}

TEST_F(ServerFile, ThePublicFolderMayNotHoldTheServersOwn) {
    for (const std::string dir : {"'.'", "'./'", "'..'", "'www/..'"}) {
        EXPECT_THAT(outcome(load("publicDir = " + dir)),
                    StartsWith("server.toml:1: publicDir holds server.toml"));
    }
    EXPECT_TRUE(load("publicDir = '../pages'"));
}

TEST_F(ServerFile, TheGatewayIsOffUntilItsSectionEnablesIt) {
    const ListenConfig usual = load("[transport.network_peer]").value().listen;
    EXPECT_FALSE(usual.network_peer);
    const ListenConfig set = load(R"(httpPort = 0
        allowedOrigins = ["https://a.example"]
        [transport.network_peer]
        enabled = true)")
                                 .value()
                                 .listen;
    EXPECT_TRUE(set.network_peer);
    EXPECT_EQ(set.http_port, 0);
    EXPECT_THAT(set.allowed_origins, ElementsAre("https://a.example"));

    EXPECT_EQ(
        outcome(load("[transport.networkPeer]")),
        R"(server.toml:1: [transport]: unknown key "networkPeer"; the nearest is "network_peer")");
    EXPECT_EQ(outcome(load("[transport.network_peer]\nenabled = 1")),
              "server.toml:2: [transport.network_peer]: enabled must be true or false, not 1");
    EXPECT_THAT(outcome(load("allowedOrigins = 'x'")),
                StartsWith("server.toml:1: allowedOrigins must be a list"));
}

}  // namespace
}  // namespace ambit
