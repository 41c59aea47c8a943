// What an operator asks of a cluster, and how a server answers.
#include "cluster/report.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "cluster/directory.hpp"
#include "wire/text.hpp"

namespace ambit {
namespace cluster {
namespace {

constexpr Time answer_wait = std::chrono::seconds(3);
constexpr std::size_t players_per_message = 200;

/// A short-lived visitor, which the servers do not know of.
struct Operator {
    static Result<std::unique_ptr<Operator>> connect(const ClusterConfig& config) {
        auto link = Link::open(config);
        if (!link) return link.error();
        auto self = std::make_unique<Operator>(std::move(*link));
        if (self->link->wait(answer_wait, [&] { return self->directory.is_loaded(); })) return self;
        return Error{Errc::network, "NATS did not list the cluster's directory in time"};
    }

    explicit Operator(std::unique_ptr<Link> open)
        : link(std::move(open)), directory(*link, [](const std::string& /*name*/) {}) {}

    std::unique_ptr<Link> link;
    Directory directory;
};

struct Answer {
    Data::List players;
    bool is_whole = false;
};

/// By process.
std::map<std::string, Answer> ask_for_players(Operator& self) {
    std::map<std::string, Answer> answers;
    self.link->listen(
        [&](const Data& message) {
            Answer& answer = answers[text_at(message, "from")];
            for (Data& player : message["players"].items())
                answer.players.push_back(std::move(player));
            answer.is_whole = flag_at(message, "last");
        },
        [](const std::string& /*line*/) {});
    for (const auto& [run, server] : self.directory.servers()) {
        if (answers.try_emplace(server.process).second)
            self.link->send(server.process, "report", {});
    }
    self.link->wait(answer_wait, [&] {
        return std::ranges::all_of(answers, [](const auto& one) { return one.second.is_whole; });
    });
    return answers;
}

ClusterStatus::Player player_in(const Data& listed, const std::string& server) {
    Data::List parts = listed.items();
    parts.resize(3);
    return {static_cast<std::uint64_t>(parts[0].as_integer().value_or(0)),
            std::string(parts[1].as_text().value_or("")), server,
            std::string(parts[2].as_text().value_or(""))};
}

}  // namespace

void report_players(const Server& server, Link& link, const std::string& asker) {
    Data::List page;
    const auto send = [&](bool is_last) {
        link.send(asker, "players",
                  {{"last", is_last}, {"players", Data::list(std::exchange(page, {}))}});
    };
    for (const EntityId player : server.players()) {
        const Data subject = (*server.claims(player))["sub"];
        const std::string text = subject.is_null() ? "" : subject.to_string();
        page.push_back(
            Data::list({player.number(), wire::printable(subject.as_text().value_or(text), 128),
                        server.match_info(*server.match_of(player))->name}));
        if (page.size() == players_per_message) send(false);
    }
    send(true);
}

}  // namespace cluster

Result<ClusterStatus> cluster_status(const ClusterConfig& config) {
    const auto self = cluster::Operator::connect(config);
    if (!self) return self.error();
    const cluster::Directory& directory = (*self)->directory;
    auto answers = cluster::ask_for_players(**self);

    ClusterStatus status;
    for (const auto& [run, server] : directory.servers()) {
        cluster::Answer answer = std::exchange(answers[server.process], {});
        if (!answer.is_whole) answer.players.clear();
        for (const Data& player : answer.players)
            status.players.push_back(cluster::player_in(player, server.name));
        status.servers.push_back(
            {.name = server.name,
             .address = cluster::address_of(server.directions),
             .players = answer.is_whole ? static_cast<std::uint32_t>(answer.players.size())
                                        : server.players,
             .max_players = server.max_players,
             .matches = static_cast<std::uint32_t>(directory.count_placed_on(run)),
             .is_draining = server.is_draining,
             .has_answered = answer.is_whole});
    }
    std::map<std::string, std::uint32_t> players_in;
    for (const ClusterStatus::Player& player : status.players) ++players_in[player.match];
    for (const auto& [name, match] : directory.matches()) {
        const cluster::Directory::Server* server = directory.find_run(match.run);
        if (!match.is_ending)
            status.matches.push_back(
                {name, server == nullptr ? "" : server->name, players_in[name]});
    }
    std::ranges::sort(status.servers, {},
                      [](const auto& it) { return std::tie(it.name, it.address); });
    std::ranges::sort(status.matches, {}, &ClusterStatus::Match::name);
    std::ranges::sort(status.players, {},
                      [](const auto& it) { return std::tie(it.server, it.match, it.id); });
    return status;
}

Status drain_server(const ClusterConfig& config, std::string_view server, bool draining) {
    const auto self = cluster::Operator::connect(config);
    if (!self) return self.error();
    const cluster::Directory& directory = (*self)->directory;
    const std::string quoted = '"' + wire::printable(server) + '"';
    // A server that has crashed and restarted is listed twice for a while, at one address.
    std::string address;
    std::vector<std::string> runs;
    for (const auto& [run, record] : directory.servers()) {
        const std::string its_address = cluster::address_of(record.directions);
        if (record.name != server && its_address != server) continue;
        if (!address.empty() && address != its_address)
            return Error{Errc::unknown_id,
                         "several servers are called " + quoted + "; give an address"};
        address = its_address;
        runs.push_back(run);
    }
    if (runs.empty()) return Error{Errc::unknown_id, "the cluster has no server " + quoted};
    for (const std::string& run : runs)
        (*self)->link->send(directory.find_run(run)->process, "drain", {{"draining", draining}});
    const auto has_obeyed = [&](const std::string& run) {
        const cluster::Directory::Server* record = directory.find_run(run);
        return record != nullptr && record->is_draining == draining;
    };
    if ((*self)->link->wait(cluster::answer_wait,
                            [&] { return std::ranges::any_of(runs, has_obeyed); }))
        return {};
    return Error{Errc::timed_out, "the server " + quoted + " did not answer"};
}

}  // namespace ambit
