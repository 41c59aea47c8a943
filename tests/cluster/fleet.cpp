#include "cluster/fleet.hpp"

#include <algorithm>
#include <future>
#include <thread>

namespace ambit::test {
namespace {

using Clock = std::chrono::steady_clock;

Schema write_schema(const TempDir& dir) {
    write_text(dir.path() / "schema.toml", R"([class.player]
base = "player"

[class.player.fields]
badge = { type = "uint", max = 1000000 }
hunger = { type = "scalar", min = 0, max = 1, valuesPerUnit = 10 }
bag = { type = "collection", maxItems = 8, item = { type = "uint", max = 99 } }
weapon = "reference"

[class.sword.fields]
pos = "position"
edge = { type = "uint", max = 99 }
)");
    return load_schema(dir.path() / "schema.toml").value();
}

}  // namespace

Nats::Nats(std::vector<std::string> options) : options_(std::move(options)) { start(); }

void Nats::start() {
    const std::string program = AMBIT_SOURCE_DIR "/build/nats/usr/sbin/nats-server";
    std::vector<std::string> command{program, "--addr=127.0.0.1",
                                     "--port=" + (port_ == 0 ? "-1" : std::to_string(port_)),
                                     "--store_dir=" + store_.path().string(), "--log=/dev/stdout"};
    command.insert(command.end(), options_.begin(), options_.end());
    Process& process = process_.emplace(command);
    ASSERT_TRUE(process.prints("Server is ready")) << process.output() << process.errors();
    const std::string log = process.output();
    const std::string before_port = "connections on 127.0.0.1:";
    port_ = static_cast<std::uint16_t>(
        std::stoi(log.substr(log.find(before_port) + before_port.size())));
}

void Nats::lose_files() const { std::filesystem::remove_all(store_.path() / "jetstream"); }

std::vector<ServerEvent> Node::all(Kind kind) const {
    std::vector<ServerEvent> found;
    std::ranges::copy_if(events, std::back_inserter(found),
                         [&](const ServerEvent& event) { return event.kind == kind; });
    return found;
}

bool Node::runs(const std::string& match) {
    const Result<MatchId> found = server().find_match(match);
    return found && server().match_info(*found)->is_here;
}

std::size_t Bot::count(ClientEvent::Kind kind) const {
    return static_cast<std::size_t>(std::ranges::count(events, kind, &ClientEvent::kind));
}

Fleet::Fleet()
    : schema(write_schema(dir)), badge(schema.field<std::int64_t>("player", "badge").value()) {
    listen.cluster.url = nats.url();
    write_text(dir.path() / "server.toml",
               "name = 'apart'\nport = 0\n[cluster]\nurl = '" + nats.url() + "'\n");
}

Node& Fleet::add_node() {
    listen.cluster.server_name = std::string(1, static_cast<char>('a' + nodes_added_++));
    Node& node = nodes.emplace_back(
        Node{listen.cluster.server_name, ServerHost::listen(schema, config, listen).value()});
    node.host.set_log([&node](const std::string& line) { node.log.push_back(line); });
    EXPECT_TRUE(until([&] {
        return std::ranges::count(status().servers, node.name, &ClusterStatus::Server::name) > 0;
    }));
    return node;
}

Bot& Fleet::add_bot(Node& node, ClientConfig client) {
    return add_bot({.port = node.host.port(), .pin = node.host.pin()}, std::move(client));
}

Bot& Fleet::add_bot(const ConnectConfig& address, ClientConfig client) {
    return bots.emplace_back(Bot{ClientHost::connect(schema, address, std::move(client)).value()});
}

EntityId Fleet::admitted(Bot& bot) {
    EXPECT_TRUE(until([&] { return bot.plays(); })) << bot.client().close_reason().message;
    return bot.client().player();
}

Node& Fleet::start_match(Node& maker, const std::string& name) {
    maker.server().create_match({name}).value();
    const auto lists_it = [&](Node& node) {
        return static_cast<bool>(node.server().find_match(name));
    };
    EXPECT_TRUE(
        until([&] { return host_of(name) != nullptr && std::ranges::all_of(nodes, lists_it); }));
    return host_of(name) == nullptr ? maker : *host_of(name);
}

void Fleet::start_match_on(Node& node, const std::string& name) {
    const auto drain_others = [&](bool draining) {
        for (const ClusterStatus::Server& other : status().servers) {
            if (other.name == node.name) continue;
            beside([&] { drain_server(listen.cluster, other.name, draining).check(); });
        }
    };
    drain_others(true);
    EXPECT_EQ(start_match(node, name).name, node.name);
    drain_others(false);
}

Node* Fleet::host_of(const std::string& match) {
    const auto runs = [&](Node& node) { return node.runs(match); };
    return std::ranges::count_if(nodes, runs) == 1 ? &*std::ranges::find_if(nodes, runs) : nullptr;
}

std::size_t Fleet::player_count() {
    std::size_t count = 0;
    for (Node& node : nodes) count += node.server().players().size();
    return count;
}

void Fleet::take_events(Node& node) {
    while (auto event = node.server().next_event()) {
        if (event->kind == Kind::stream_in || event->kind == Kind::stream_out) continue;
        react(node, *event);
        node.events.push_back(std::move(*event));
    }
    invariant();
}

void Fleet::step() {
    const bool ticks = Clock::now() >= tick_due_;
    if (ticks) tick_due_ = Clock::now() + Time(1s) / config.tick_rate;
    for (Node& node : nodes) {
        if (node.is_frozen) continue;
        node.host.poll();
        take_events(node);
        if (ticks) node.host.tick();
        take_events(node);
    }
    for (Bot& bot : bots) {
        if (bot.is_frozen) continue;
        bot.host.poll();
        while (auto event = bot.client().next_event()) {
            if (!event->entity || event->entity == bot.client().player())
                bot.events.push_back(std::move(*event));
        }
        if (ticks) bot.host.tick();
    }
    std::this_thread::sleep_for(1ms);
}

void Fleet::run_for(Time time) {
    (void)until([] { return false; }, time);
}

bool Fleet::until(const std::function<bool()>& done, Time limit) {
    for (const auto end = Clock::now() + limit; !done(); step()) {
        if (Clock::now() > end) return false;
    }
    return true;
}

void Fleet::beside(const std::function<void()>& call) {
    const std::future<void> ended = std::async(std::launch::async, call);
    EXPECT_TRUE(until([&] { return ended.wait_for(0s) == std::future_status::ready; }));
}

ClusterStatus Fleet::status() {
    ClusterStatus found;
    beside([&] { found = cluster_status(listen.cluster).value(); });
    return found;
}

}  // namespace ambit::test
