#include "cluster_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "ambit/cluster.hpp"
#include "ambit/config.hpp"

namespace ambit::cli {
namespace {

using Table = nlohmann::ordered_json;

Result<ClusterConfig> find_cluster(const ClusterOptions& options) {
    if (!options.url.empty()) return ClusterConfig{.url = options.url};
    const auto settings = load_server_settings(options.dir);
    if (!settings) return settings.error();
    if (!settings->listen.cluster.url.empty()) return settings->listen.cluster;
    return Error{Errc::bad_config, (options.dir / "server.toml").string() +
                                       " has no [cluster]; add one, or give --url"};
}

Table or_null(const std::string& text) { return text.empty() ? Table() : Table(text); }

Table tables_of(const ClusterStatus& status) {
    Table all{
        {"servers", Table::array()}, {"matches", Table::array()}, {"players", Table::array()}};
    for (const ClusterStatus::Server& server : status.servers) {
        const char* state = !server.has_answered ? "silent"
                            : server.is_draining ? "draining"
                                                 : "up";
        all["servers"].push_back({{"name", server.name},
                                  {"address", server.address},
                                  {"state", state},
                                  {"matches", server.matches},
                                  {"players", server.players},
                                  {"maxPlayers", server.max_players}});
    }
    for (const ClusterStatus::Match& match : status.matches) {
        all["matches"].push_back(
            {{"name", match.name}, {"server", or_null(match.server)}, {"players", match.players}});
    }
    for (const ClusterStatus::Player& player : status.players) {
        all["players"].push_back({{"id", player.id},
                                  {"subject", or_null(player.subject)},
                                  {"server", player.server},
                                  {"match", or_null(player.match)}});
    }
    return all;
}

/// Players may have chosen these names, so any but a plain word is quoted and escaped.
std::string cell_of(const Table& value) {
    if (!value.is_string()) return value.is_null() ? "-" : value.dump();
    const auto& text = value.get_ref<const std::string&>();
    const bool is_plain = std::ranges::all_of(text, [](char it) { return it > '"' && it < 0x7f; });
    return is_plain ? text : fmt::format("{:?}", text);
}

void print_table(const std::string& title, const Table& records) {
    fmt::print("{}: {}\n", title, records.size());
    if (records.empty()) return;
    std::vector<std::vector<std::string>> rows(1);
    for (const auto& column : records.front().items()) rows.front().push_back(column.key());
    for (const Table& record : records) {
        std::vector<std::string>& row = rows.emplace_back();
        for (const Table& value : record) row.push_back(cell_of(value));
    }
    std::vector<std::size_t> widths(rows.front().size());
    for (const auto& row : rows) {
        for (std::size_t i = 0; i + 1 < row.size(); ++i)
            widths[i] = std::max(widths[i], row[i].size());
    }
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) fmt::print("  {:<{}}", row[i], widths[i]);
        fmt::print("\n");
    }
}

}  // namespace

Status print_cluster_status(const ClusterOptions& options) {
    const Result<ClusterConfig> cluster = find_cluster(options);
    const Result<ClusterStatus> status = cluster ? cluster_status(*cluster) : cluster.error();
    if (!status) return status.error();
    const Table tables = tables_of(*status);
    if (options.json) {
        fmt::print("{}\n", tables.dump(2, ' ', false, Table::error_handler_t::replace));
    } else {
        for (const auto& table : tables.items()) print_table(table.key(), table.value());
    }
    return {};
}

Status drain(const ClusterOptions& options) {
    const Result<ClusterConfig> cluster = find_cluster(options);
    if (!cluster) return cluster.error();
    if (Status done = drain_server(*cluster, options.server, !options.undo); !done) return done;
    fmt::print(
        "{} {}\n", options.server,
        options.undo ? "takes new matches again" : "keeps its matches, and gets no new ones");
    return {};
}

}  // namespace ambit::cli
