// What a real server answers over HTTP, on the game's port and on the inspector's.
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "ambit/ambit.hpp"
#include "net/web_client.hpp"
#include "support/temp_dir.hpp"

namespace ambit::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Pages : public testing::Test {
protected:
    static Schema declare() {
        SchemaBuilder builder;
        builder.add_class("player").position();
        return builder.build().value();
    }

    void restart() { host = ServerHost::listen(schema, {}, listen).value(); }

    /// The file is dated long ago, as one that was installed is.
    fs::path write(const std::string& name, const std::string& text) {
        const fs::path file = dir.path() / name;
        fs::create_directories(file.parent_path());
        std::ofstream(file) << text;
        fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::hours(1));
        return file;
    }

    /// The number of ticks only keeps a failure from hanging.
    void finish(WebClient& client) {
        for (int tick = 0; tick < 3000 && !client.has_response() && !client.hung_up; ++tick) {
            for (int turn = 0; turn < 50; ++turn) {
                host.poll();
                client.poll();
            }
            if (!client.has_response()) host.wait_for_tick();
        }
    }
    WebClient ask(std::uint16_t port, const std::string& request) {
        WebClient client(port, request);
        finish(client);
        return client;
    }
    WebClient get(const std::string& path, const std::string& fields = "") {
        return ask(host.http_port(), WebClient::get(path, fields));
    }
    static std::string request_to(const std::string& host_name, const std::string& path) {
        return "GET " + path + " HTTP/1.1\r\nHost: " + host_name + "\r\n\r\n";
    }
    nlohmann::json server_json(const std::string& host_name) {
        return nlohmann::json::parse(
            ask(host.http_port(), request_to(host_name, "/ambit/server.json")).body());
    }

    TempDir dir;
    Schema schema = declare();
    ListenConfig listen{.port = 0, .public_dir = dir.path() / "public"};
    ServerHost host = ServerHost::listen(schema, {}, listen).value();
};

TEST_F(Pages, FilesComeWithTheTypeOfTheirExtension) {
    for (const auto& [name, type] : {std::pair<std::string, std::string>{"a.html", "text/html"},
                                     {"lib/a.mjs", "text/javascript"},
                                     {"a.wasm", "application/wasm"},
                                     {"a.js.map", "application/json"},
                                     {"A.PNG", "image/png"},
                                     {"a.html.bak", "application/octet-stream"}}) {
        write("public/" + name, name);
        const WebClient reply = get("/" + name + "?v=2");
        EXPECT_EQ(reply.body(), name);
        EXPECT_THAT(reply.field("Content-Type"), testing::StartsWith(type));
        EXPECT_EQ(reply.field("X-Content-Type-Options"), "nosniff");
    }
    write("public/café 100%.txt", "");
    EXPECT_EQ(get("/caf%C3%a9%20100%25.txt").status(), 200);
}

TEST_F(Pages, AFolderGivesItsIndexAndNoListing) {
    EXPECT_EQ(get("/").status(), 404);
    write("public/index.html", "home");
    write("public/help/index.html", "help");
    write("public/maps/docks.json", "{}");
    EXPECT_EQ(get("/").body(), "home");
    EXPECT_EQ(get("/help/").body(), "help");
    EXPECT_EQ(get("/help?page=2").field("Location"), "./help/?page=2");
    EXPECT_EQ(get("/maps").status(), 404);
    EXPECT_EQ(get("/maps/").status(), 404);
}

TEST_F(Pages, NothingIsServedFromOutsideTheFolderOrUnderADot) {
    const fs::path secret = write("secret.txt", "secret");
    write("public-old/page.txt", "secret");
    write("public/.env", "secret");
    write("public/.git/config", "secret");
    const fs::path page = write("public/sub/page.txt", "page");
    fs::create_symlink(secret, listen.public_dir / "out.txt");
    fs::create_symlink("../public-old", listen.public_dir / "old");
    fs::create_symlink(".env", listen.public_dir / "env.txt");
    fs::create_symlink("loop", listen.public_dir / "loop");
    fs::create_symlink(page, listen.public_dir / "alias.txt");
    ASSERT_EQ(mkfifo((listen.public_dir / "pipe").c_str(), 0600), 0);

    EXPECT_EQ(get("/alias.txt").body(), "page");
    for (const std::string& path : std::vector<std::string>{
             "/../secret.txt", "/sub/../../secret.txt", "/%2e%2e/secret.txt",
             "/sub%2F..%2F..%2Fsecret.txt", "/%252e%252e/secret.txt", "/..%5csecret.txt",
             "/" + secret.string(), "/%2F" + secret.string().substr(1), "/sub/page.txt%00.html",
             "/.env", "/%2eenv", "/.git/config", "/out.txt", "/old/page.txt", "/env.txt", "/loop",
             "/pipe", "/sub/page.txt/", "/" + std::string(9000, 'x')}) {
        EXPECT_EQ(get(path).status(), 404) << path;
    }
    for (const char* path : {"/%", "/%2", "/%zz", "/%-1", "../secret.txt", "*"}) {
        EXPECT_EQ(get(path).status(), 400) << path;
    }
}

TEST_F(Pages, WithoutAFolderNoFileIsServed) {
    const fs::path file = write("public/a.txt", "a");
    const fs::path before = fs::current_path();
    fs::current_path(std::exchange(listen.public_dir, {}));
    restart();
    EXPECT_EQ(get("/a.txt").status(), 404);
    EXPECT_EQ(get(file.string()).status(), 404);
    fs::current_path(before);
}

TEST_F(Pages, AReloadFetchesOnlyWhatHasChanged) {
    const fs::path file = write("public/a.js", "one");
    const WebClient first = get("/a.js");
    EXPECT_EQ(first.field("Cache-Control"), "no-cache");
    const std::string known = "If-None-Match: " + first.field("ETag") + "\r\n";
    const WebClient again = get("/a.js", known);
    EXPECT_EQ(again.status(), 304);
    EXPECT_EQ(again.body(), "");

    std::ofstream(file) << "two";
    // It stays newly written however long the test takes.
    fs::last_write_time(file, fs::file_time_type::clock::now() + std::chrono::hours(1));
    const WebClient edited = get("/a.js", known);
    EXPECT_EQ(edited.body(), "two");
    EXPECT_EQ(edited.field("ETag"), "") << "it could change again within its time's precision";
    write("public/a.js", "three");
    EXPECT_EQ(get("/a.js", known).body(), "three");

    host.publish("/b.js", "one").check();
    const std::string published = "If-None-Match: " + get("/b.js").field("ETag") + "\r\n";
    EXPECT_EQ(get("/b.js", published).status(), 304);
    host.publish("/b.js", "two").check();
    EXPECT_EQ(get("/b.js", published).body(), "two");
}

TEST_F(Pages, ARangeGivesThatPart) {
    write("public/a.ogg", "0123456789");
    const auto part = [&](const std::string& range) {
        const WebClient reply = get("/a.ogg", "Range: " + range + "\r\n");
        return std::to_string(reply.status()) + "|" + reply.field("Content-Range") + "|" +
               reply.body();
    };
    EXPECT_EQ(part("bytes=2-4"), "206|bytes 2-4/10|234");
    EXPECT_EQ(part("bytes=8-"), "206|bytes 8-9/10|89");
    EXPECT_EQ(part("bytes=-3"), "206|bytes 7-9/10|789");
    EXPECT_EQ(part("bytes=9-18446744073709551615"), "206|bytes 9-9/10|9");
    EXPECT_THAT(part("bytes=10-"), testing::StartsWith("416|bytes */10|"));
    for (const char* ignored : {"bytes=4-2", "bytes=0-1,4-5", "bytes=-", "lines=1-2",
                                "bytes=2-4\r\nIf-Range: \"an older one\""}) {
        EXPECT_EQ(part(ignored), "200||0123456789") << ignored;
    }
}

TEST_F(Pages, ALargeFileIsReadAsItsClientTakesIt) {
    std::string text;
    for (int i = 0; text.size() < 8 << 20; ++i) text += std::to_string(i);
    const fs::path file = write("public/large.bin", text);
    EXPECT_TRUE(get("/large.bin").body() == text);

    WebClient late(host.http_port(), WebClient::get("/large.bin"));
    host.wait_for_tick();
    host.wait_for_tick();
    fs::resize_file(file, 6 << 20);
    finish(late);
    EXPECT_TRUE(late.hung_up);
    EXPECT_TRUE(late.body() == text.substr(0, 6 << 20));
}

TEST_F(Pages, WhatIsPublishedTakesAPathUntilItIsUnpublished) {
    write("public/maps/a.json", "from the folder");
    host.publish("/maps/a.json", "from memory").check();
    host.publish_file("/maps/b.js", write("elsewhere.txt", "first")).check();
    host.publish("/mapsize", "9").check();
    EXPECT_EQ(get("/maps/a.json").body(), "from memory");
    EXPECT_THAT(get("/maps/b.js").field("Content-Type"), HasSubstr("javascript"));
    write("elsewhere.txt", "second");
    EXPECT_EQ(get("/maps/b.js").body(), "second");

    host.unpublish("/maps/");
    EXPECT_EQ(get("/maps/a.json").body(), "from the folder");
    EXPECT_EQ(get("/maps/b.js").status(), 404);
    EXPECT_EQ(get("/mapsize").body(), "9");

    for (const char* path : {"", "a", "/", "/a/", "/a//b", "/./a", "/a/.."}) {
        const Status refused = host.publish(path, "");
        ASSERT_FALSE(refused) << path;
        EXPECT_EQ(refused.error().code, Errc::bad_config);
        EXPECT_FALSE(host.publish_file(path, "file"));
    }
}

TEST_F(Pages, ADownloadOutlastsItsReplacementAndDisconnectAll) {
    const std::string old(4 << 20, 'o');
    host.publish("/map", old).check();
    WebClient client(host.http_port(), WebClient::get("/map"));
    host.wait_for_tick();
    host.wait_for_tick();
    host.publish("/map", "new").check();
    host.disconnect_all("new map");
    finish(client);
    EXPECT_TRUE(client.body() == old);
}

TEST_F(Pages, ASelfMadeCertificateIsOfferedOnlyOnThisMachine) {
    listen.public_url = "https://game.example/";
    listen.allow_guests = true;
    restart();
    EXPECT_EQ(host.url(), listen.public_url);
    const nlohmann::json local = server_json("localhost:1");
    EXPECT_EQ(local["webSocket"], "/ambit/stream");
    EXPECT_EQ(local["webTransport"]["path"], "/ambit/stream");
    EXPECT_EQ(local["webTransport"]["host"], "127.0.0.1");
    EXPECT_EQ(local["webTransport"]["port"], host.port());
    EXPECT_THAT(local["webTransport"]["certificateHash"].get<std::string>(),
                testing::MatchesRegex("[0-9a-f]{64}"));
    EXPECT_EQ(server_json("game.example").dump(),
              R"({"webSocket":"/ambit/stream","webTransport":null})");
    EXPECT_EQ(get("/ambit/server.json").field("Cache-Control"), "no-store");
}

TEST_F(Pages, AConfiguredCertificateIsOfferedToAllWithNoHash) {
    listen.state_dir = dir.path() / "state";
    restart();
    listen = {.port = 0,
              .allow_guests = true,
              .public_url = "https://game.example/",
              .certificate_file = dir.path() / "state/server.crt",
              .key_file = dir.path() / "state/server.key"};
    restart();
    const nlohmann::json expected{{"port", host.port()}, {"path", "/ambit/stream"}};
    EXPECT_EQ(server_json("localhost")["webTransport"], expected);
    EXPECT_EQ(server_json("game.example")["webTransport"], expected);
}

TEST_F(Pages, OnlyAnAllowedOriginMayReadTheSchema) {
    listen.allowed_origins = {"https://play.example"};
    restart();
    const WebClient allowed = get("/ambit/schema", "Origin: https://play.example\r\n");
    EXPECT_EQ(allowed.field("Access-Control-Allow-Origin"), "https://play.example");
    EXPECT_EQ(WebClient::Buffer(allowed.body().begin(), allowed.body().end()), schema.descriptor());

    const WebClient other = get("/ambit/schema", "Origin: https://other.example\r\n");
    EXPECT_EQ(other.status(), 403);
    EXPECT_EQ(other.field("Access-Control-Allow-Origin"), "");
}

class InspectorPort : public Pages {
protected:
    std::uint16_t port() const {
        const std::string url = host.inspector_url();
        return static_cast<std::uint16_t>(std::stoi(url.substr(url.rfind(':') + 1)));
    }
    std::string secret() const {
        const std::string url = host.inspector_url();
        return url.substr(url.find('=') + 1);
    }
    WebClient inspect(const std::string& path, const std::string& fields = "") {
        return ask(port(), WebClient::get(path, fields));
    }
    int status_with(const std::string& authorization) {
        return inspect("/api/unheard-of", "Authorization: " + authorization + "\r\n").status();
    }
};

TEST_F(InspectorPort, ItsDataNeedsTheSecretOfThisStart) {
    ASSERT_THAT(host.inspector_url(),
                testing::MatchesRegex("http://localhost:[0-9]+/#secret=[0-9a-f]{32}"));
    const std::string first = secret();
    restart();
    EXPECT_EQ(status_with("Bearer " + secret()), 404);
    for (const std::string& wrong :
         {"Bearer " + first, "Bearer " + secret() + "0", secret(),
          "Bearer " + secret().substr(0, 31) + "x", std::string("Bearer")}) {
        EXPECT_EQ(status_with(wrong), 401) << wrong;
    }
    EXPECT_EQ(inspect("/api/unheard-of?secret=" + secret()).status(), 401);
}

TEST_F(InspectorPort, HealthNeedsNoSecretAndIsNotOnTheGamesPort) {
    host.tick();
    const WebClient health = inspect("/healthz");
    EXPECT_EQ(health.status(), 200);
    EXPECT_THAT(health.field("Content-Security-Policy"), HasSubstr("default-src 'none'"));
    EXPECT_EQ(health.field("Cache-Control"), "no-store");
    EXPECT_EQ(get("/healthz").status(), 404);
    EXPECT_EQ(ask(port(), WebClient::upgrade()).status(), 404);
}

TEST_F(InspectorPort, WhatOpensTheGameToOtherSitesDoesNotOpenIt) {
    listen.public_url = "https://game.example/";
    listen.allow_guests = true;
    listen.allowed_origins = {"https://play.example"};
    restart();
    const WebClient rebound = ask(port(), request_to("game.example", "/metrics"));
    EXPECT_EQ(rebound.status(), 403);
    EXPECT_EQ(rebound.body(), "Host \"game.example\" is not this machine\n");
    EXPECT_EQ(inspect("/metrics", "Origin: https://play.example\r\n").status(), 403);
}

TEST_F(InspectorPort, ItIsNamedIfInUseAndLeftAloneIfOff) {
    listen.inspector_port = port();
    const auto second = ServerHost::listen(schema, {}, listen);
    ASSERT_FALSE(second);
    EXPECT_THAT(second.error().message, HasSubstr("inspectorPort"));
    listen.inspector = false;
    EXPECT_EQ(ServerHost::listen(schema, {}, listen)->inspector_url(), "");
}

}  // namespace
}  // namespace ambit::test
