// A real nats-server, and servers and clients on loopback that this thread steps by hand.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ambit/client_host.hpp"
#include "ambit/config.hpp"
#include "ambit/server_host.hpp"
#include "commands/process.hpp"

namespace ambit::test {

using Kind = ServerEvent::Kind;
using namespace std::chrono_literals;

class Nats {
public:
    explicit Nats(std::vector<std::string> options = {"--jetstream"});

    std::uint16_t port() const { return port_; }
    std::string url() const { return "nats://127.0.0.1:" + std::to_string(port_); }
    void kill() { process_.reset(); }
    /// On the same port, and with the same files unless they have been lost.
    void start();
    void lose_files() const;

private:
    std::vector<std::string> options_;
    TempDir store_;
    std::uint16_t port_ = 0;
    std::optional<Process> process_;
};

struct Node {
    Server& server() { return host.server(); }
    std::vector<ServerEvent> all(Kind kind) const;
    std::size_t count(Kind kind) const { return all(kind).size(); }
    bool runs(const std::string& match);
    MatchId match(const std::string& called) { return server().find_match(called).value(); }

    std::string name;
    ServerHost host;
    /// All but those of streaming.
    std::vector<ServerEvent> events{};
    std::vector<std::string> log{};
    bool is_frozen = false;
};

struct Bot {
    Client& client() { return host.client(); }
    bool plays() {
        return client().state() == ClientState::connected && client().contains(client().player());
    }
    std::size_t count(ClientEvent::Kind kind) const;

    ClientHost host;
    std::vector<ClientEvent> events{};
    bool is_frozen = false;
};

class Fleet : public testing::Test {
protected:
    Fleet();

    /// These use the settings below as they then stand. The first waits until the others know it.
    Node& add_node();
    Bot& add_bot(Node& node, ClientConfig client = {});
    Bot& add_bot(const ConnectConfig& address, ClientConfig client = {});
    /// Waits until it plays, and gives its player.
    EntityId admitted(Bot& bot);
    /// Makes a match, which every server lists by the time that this returns.
    Node& start_match(Node& maker, const std::string& name);
    /// The same, with the others drained meanwhile.
    void start_match_on(Node& node, const std::string& name);
    /// Null unless exactly one runs it.
    Node* host_of(const std::string& match);
    std::size_t player_count();

    /// One round of polls, and of ticks if they are due.
    void step();
    void run_for(Time time);
    [[nodiscard]] bool until(const std::function<bool()>& done, Time limit = 60s);
    /// Runs a call that blocks on another thread, and steps meanwhile.
    void beside(const std::function<void()>& call);
    ClusterStatus status();

    Nats nats;
    /// It has the schema, and a `server.toml` for the cluster.
    TempDir dir;
    Schema schema;
    Field<std::int64_t> badge;
    ServerConfig config;
    ListenConfig listen{.port = 0, .inspector = false};
    std::list<Node> nodes;
    std::list<Bot> bots;
    /// Called after each server's poll or tick.
    std::function<void()> invariant = [] {};
    std::function<void(Node&, const ServerEvent&)> react = [](Node&, const ServerEvent&) {};

private:
    void take_events(Node& node);

    std::chrono::steady_clock::time_point tick_due_{};
    int nodes_added_ = 0;
};

}  // namespace ambit::test
