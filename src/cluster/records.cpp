#include "cluster/records.hpp"

#include <absl/strings/escaping.h>

#include "net/address.hpp"
#include "protocol/ways.hpp"

namespace ambit::cluster {
namespace {

constexpr std::string_view server_prefix = "server.", match_prefix = "match.";

std::uint32_t count_at(const Data& object, std::string_view key) {
    return static_cast<std::uint32_t>(number_at(object, key));
}

}  // namespace

std::string text_at(const Data& object, std::string_view key) {
    const Data member = object[key];
    return std::string(member.as_text().value_or(""));
}

std::uint64_t number_at(const Data& object, std::string_view key) {
    return static_cast<std::uint64_t>(
        std::max<std::int64_t>(object[key].as_integer().value_or(0), 0));
}

bool flag_at(const Data& object, std::string_view key) {
    return object[key].as_bool().value_or(false);
}

Data data_of(const ServerRecord& record) {
    return Data::object({{"process", record.process},
                         {"name", record.name},
                         {"way", protocol::data_of({record.directions})},
                         {"players", record.players},
                         {"maxPlayers", record.max_players},
                         {"lease", record.lease / std::chrono::milliseconds(1)},
                         {"draining", record.is_draining}});
}

ServerRecord server_in(const Data& data) {
    const std::optional<protocol::Way> way = protocol::way_in(data["way"]);
    return {.process = text_at(data, "process"),
            .name = wire::printable(text_at(data, "name")),
            .directions = way ? way->directions : Directions(),
            .players = count_at(data, "players"),
            .max_players = count_at(data, "maxPlayers"),
            .lease = std::chrono::milliseconds(count_at(data, "lease")),
            // Nobody may be sent to a server that cannot be found.
            .is_draining = flag_at(data, "draining") || !way};
}

Data data_of(const MatchRecord& record) {
    return Data::object({{"birth", record.birth},
                         {"run", record.run},
                         {"hasRun", record.has_run_before},
                         {"ending", record.is_ending},
                         {"settings", record.settings}});
}

MatchRecord match_in(const Data& data) {
    return {.birth = text_at(data, "birth"),
            .run = text_at(data, "run"),
            .settings = data["settings"],
            .has_run_before = flag_at(data, "hasRun"),
            .is_ending = flag_at(data, "ending")};
}

std::string server_key(const std::string& run) { return std::string(server_prefix) + run; }

std::string match_key(const std::string& name) {
    return std::string(match_prefix) + absl::WebSafeBase64Escape(name);
}

std::optional<std::string> run_in(const std::string& key) {
    if (!key.starts_with(server_prefix)) return std::nullopt;
    return key.substr(server_prefix.size());
}

std::optional<std::string> name_in(const std::string& key) {
    std::string name;
    if (!key.starts_with(match_prefix) ||
        !absl::WebSafeBase64Unescape(key.substr(match_prefix.size()), &name) || name.empty())
        return std::nullopt;
    return name;
}

std::string address_of(const Directions& directions) {
    return net::join_address(directions.host, directions.port);
}

Data data_of(const Error& error) {
    return Data::object(
        {{"code", static_cast<int>(error.code)}, {"message", wire::printable(error.message)}});
}

Error error_in(const Data& data) {
    return {static_cast<Errc>(number_at(data, "code") & 0xffU), text_at(data, "message")};
}

}  // namespace ambit::cluster
