// How a server gets into NATS, and what it says when it cannot.
#include "cluster/fleet.hpp"
#include "net/authority.hpp"

namespace ambit::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Access : public Fleet {
protected:
    /// "joined", or why a server with this section did not.
    std::string outcome(const std::string& section) {
        write_text(dir.path() / "server.toml", "port = 0\n\n[cluster]\n" + section);
        const auto settings = load_server_settings(dir.path());
        if (!settings) return settings.error().message;
        const auto host = ServerHost::listen(schema, settings->server, settings->listen);
        return host ? "joined" : host.error().message;
    }
    std::string file(const std::string& name, const std::string& text) {
        write_text(dir.path() / name, text);
        return dir.path() / name;
    }
    static std::string url_of(const Nats& broker) { return "url = '" + broker.url() + "'\n"; }
};

TEST_F(Access, APasswordOrATokenComesFromAFileAndIsNeverRepeated) {
    const Nats guarded({"--jetstream", "--user=game", "--pass=hunter2"});
    file("password", "\xEF\xBB\xBFhunter2\r\n");
    EXPECT_EQ(outcome(url_of(guarded) + "user = 'game'\npasswordFile = 'password'"), "joined");
    EXPECT_THAT(outcome(url_of(guarded)), HasSubstr("Authorization"));
    const std::string wrong =
        outcome("url = 'nats://game:hunter3@127.0.0.1:" + std::to_string(guarded.port()) + "'");
    EXPECT_THAT(wrong, HasSubstr("Authorization"));
    EXPECT_THAT(wrong, Not(HasSubstr("hunter")));
    EXPECT_THAT(outcome("url = 'nats://game:hunter3@127.0.0.1:port'"), Not(HasSubstr("hunter")));

    const Nats by_token({"--jetstream", "--auth=hunter2"});
    EXPECT_EQ(outcome(url_of(by_token) + "tokenFile = 'password'"), "joined");
    EXPECT_THAT(outcome(url_of(by_token) + "tokenFile = 'missing'"), HasSubstr("missing"));
}

TEST_F(Access, TlsIsVerifiedBothWays) {
    CertificateAuthority authority;
    const std::string key = net::make_key().value();
    file("other.pem", CertificateAuthority().pem());
    const Nats secure({"--jetstream", "--tlsverify",
                       "--tlscacert=" + file("ca.pem", authority.pem()),
                       "--tlscert=" + file("leaf.pem", authority.issue(key)),
                       "--tlskey=" + file("leaf.key", key)});
    const std::string port = std::to_string(secure.port());
    const std::string shown = "certificateFile = 'leaf.pem'\nkeyFile = 'leaf.key'\n";
    const std::string url = "url = 'tls://localhost:" + port + "'\n";
    EXPECT_EQ(outcome(url + shown + "caFile = 'ca.pem'"), "joined");
    EXPECT_THAT(outcome(url + "caFile = 'ca.pem'"), HasSubstr("cannot connect"));
    EXPECT_THAT(outcome(url + shown + "caFile = 'other.pem'"), HasSubstr("cannot connect"));
    EXPECT_THAT(outcome(url + shown), HasSubstr("cannot connect"));
    // The certificate names only localhost.
    EXPECT_THAT(outcome("url = 'tls://127.0.0.1:" + port + "'\n" + shown + "caFile = 'ca.pem'"),
                HasSubstr("cannot connect"));
    EXPECT_THAT(outcome(url_of(nats) + "caFile = 'ca.pem'"), HasSubstr("cannot connect"));
}

TEST_F(Access, EachMistakeIsNamed) {
    EXPECT_THAT(outcome("prefix = 'game'"), HasSubstr("server.toml:3: [cluster]: url must start"));
    EXPECT_THAT(outcome(url_of(nats) + "leese = 1"), HasSubstr("lease"));
    EXPECT_THAT(outcome(url_of(nats) + "lease = 15"),
                HasSubstr("server.toml:5: [cluster]: lease must"));
    EXPECT_THAT(outcome(url_of(nats) + "prefix = 'a.b'"), HasSubstr("prefix must"));
    EXPECT_THAT(outcome(url_of(nats) + "user = 'game'"), HasSubstr("passwordFile"));
    EXPECT_THAT(outcome(url_of(nats) + "address = 'a.test:0'"), HasSubstr("address must"));
    std::filesystem::create_directory(dir.path() / "public");
    file("public/token", "hunter2");
    EXPECT_THAT(outcome(url_of(nats) + "tokenFile = 'public/token'"),
                HasSubstr("served to anyone"));
    Nats plain(std::vector<std::string>{});
    EXPECT_THAT(outcome(url_of(plain)), HasSubstr("no JetStream"));
    plain.kill();
    EXPECT_THAT(outcome(url_of(plain)), HasSubstr("cannot connect to NATS"));
}

TEST_F(Access, GamesWithDifferentPrefixesShareANats) {
    Node& first = add_node();
    listen.cluster.prefix = "other-game";
    Node& second = add_node();
    for (Node& node : nodes) node.server().create_match({"duel"}).value();
    EXPECT_TRUE(until([&] { return first.runs("duel") && second.runs("duel"); }));
}

}  // namespace
}  // namespace ambit::test
