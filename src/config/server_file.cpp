#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ambit/config.hpp"
#include "ambit/threads.hpp"
#include "config/input_file.hpp"
#include "config/nearest_word.hpp"
#include "config/table_reader.hpp"
#include "schema/validation.hpp"

namespace ambit {
namespace config {
namespace {

namespace fs = std::filesystem;

constexpr auto token_algorithms = std::to_array<std::string_view>({"HS256", "RS256", "ES256"});
constexpr auto up_axes = std::to_array<std::string_view>({"z", "y"});
/// As wide as a position's range can be.
constexpr float spawn_spread_max = 2e9F;
constexpr std::uint32_t shutdown_timeout_ms_max = 600'000;

/// What `server.toml` itself says.
struct ServerFile {
    ServerConfig server;
    ListenConfig listen{.public_dir = "public"};
    fs::path schema = "schema.toml";
    float spawn_spread = 0;
    std::string name;
    std::vector<std::string> resources;
    fs::path resources_dir = "resources";
    std::optional<std::string> gamemode;
    std::uint32_t shutdown_timeout_ms = 10'000;
};

/// Calls `visit(key, setting)` for every key that is not in a section.
template <class Visit>
void for_each_setting(ServerFile& file, const Visit& visit) {
    visit("name", file.name);
    visit("resources", file.resources);
    visit("resourcesDir", file.resources_dir);
    visit("gamemode", file.gamemode);
    visit("shutdownTimeout", file.shutdown_timeout_ms);
    visit("host", file.listen.host);
    visit("port", file.listen.port);
    visit("allowGuests", file.listen.allow_guests);
    visit("publicUrl", file.listen.public_url);
    visit("certificateFile", file.listen.certificate_file);
    visit("keyFile", file.listen.key_file);
    visit("httpPort", file.listen.http_port);
    visit("allowedOrigins", file.listen.allowed_origins);
    visit("trustedProxies", file.listen.trusted_proxies);
    visit("tokenKeyFile", file.listen.token_key_file);
    visit("tokenAlgorithm", file.listen.token_algorithm);
    visit("tokenAudience", file.listen.token_audience);
    visit("publicDir", file.listen.public_dir);
    visit("inspector", file.listen.inspector);
    visit("inspectorHost", file.listen.inspector_host);
    visit("inspectorPort", file.listen.inspector_port);
    visit("threads", file.listen.threads);
    visit("schema", file.schema);
    visit("tickRate", file.server.tick_rate);
    visit("maxPlayers", file.server.max_players);
    visit("maxEntities", file.server.max_entities);
    visit("streamingDistance", file.server.streaming_distance);
    visit("streamingMargin", file.server.streaming_margin);
    visit("maxStreamedEntities", file.server.max_streamed_entities);
    visit("maxStreamingPlayers", file.server.max_streaming_players);
    visit("maxStreamingVehicles", file.server.max_streaming_vehicles);
    visit("maxStreamingPeds", file.server.max_streaming_peds);
    visit("maxStreamingObjects", file.server.max_streaming_objects);
    visit("streamingTickRate", file.server.streaming_interval_ms);
    visit("migrationDistance", file.server.migration_distance);
    visit("migrationTickRate", file.server.migration_interval_ms);
    visit("colShapeTickRate", file.server.colshape_interval_ms);
    visit("upAxis", file.server.up_axis);
    visit("playerClass", file.server.player_class);
    visit("spawnX", file.server.spawn.x);
    visit("spawnY", file.server.spawn.y);
    visit("spawnZ", file.server.spawn.z);
    visit("spawnSpread", file.spawn_spread);
    visit("clientBytesPerSecond", file.server.client_bytes_per_second);
    visit("clientTimeout", file.server.client_timeout_ms);
    visit("resumeTimeout", file.server.resume_timeout_ms);
    visit("duplicatePlayers", file.server.players_per_address);
    visit("connectionQueue", file.server.connection_queue);
    visit("connectionQueueTimeout", file.server.connection_queue_timeout_ms);
    visit("maxClientScriptEventSize", file.server.client_event_bytes_max);
    visit("maxServerScriptEventSize", file.server.server_event_bytes_max);
    visit("clientEventsPerSecond", file.server.client_events_per_second);
    visit("maxPendingCalls", file.server.pending_calls_max);
    visit("maxRewind", file.server.rewind_max_ms);
    visit("clientStreamSyncedMeta", file.server.client_stream_synced_meta);
}

template <class Visit>
void for_each_setting(ClusterConfig& cluster, const Visit& visit) {
    visit("url", cluster.url);
    visit("prefix", cluster.prefix);
    visit("address", cluster.address);
    visit("lease", cluster.lease_ms);
    visit("replicas", cluster.replicas);
    visit("user", cluster.user);
    visit("passwordFile", cluster.password_file);
    visit("tokenFile", cluster.token_file);
    visit("credentialsFile", cluster.credentials_file);
    visit("caFile", cluster.ca_file);
    visit("certificateFile", cluster.certificate_file);
    visit("keyFile", cluster.key_file);
}

void read(const Entry& entry, bool& setting) { setting = entry.boolean(); }
void read(const Entry& entry, float& setting) { setting = entry.real(); }
void read(const Entry& entry, std::uint16_t& setting) { setting = entry.whole<std::uint16_t>(); }
void read(const Entry& entry, std::uint32_t& setting) { setting = entry.whole<std::uint32_t>(); }
void read(const Entry& entry, std::string& setting) { setting = entry.text(); }
void read(const Entry& entry, std::vector<std::string>& setting) { setting = entry.texts(); }
void read(const Entry& entry, UpAxis& setting) {
    setting = static_cast<UpAxis>(entry.choice(up_axes));
}
void read(const Entry& entry, fs::path& setting) {
    setting = entry.text();
    if (setting.empty()) entry.reject("a path");
}
template <class T>
void read(const Entry& entry, std::optional<T>& setting) {
    read(entry, setting.emplace());
}

/// A setting that was left at its default has no line.
[[noreturn]] void fail_at(const fs::path& path, const TableReader& table, std::string_view key,
                          const std::string& cause) {
    if (const Entry* entry = table.find(key)) entry->fail(cause);
    throw Failure{error_in(path, 0, cause)};
}

/// The one entry that a section may have, if it has it.
std::optional<Entry> only_entry(const Entry& section, const std::string& name,
                                std::string_view key) {
    const TableReader table(section, "[" + name + "]: ");
    table.allow_only(std::span(&key, 1));
    if (table.entries().empty()) return std::nullopt;
    return table.entries().front();
}

bool network_peer_enabled(const Entry& transport) {
    const auto section = only_entry(transport, "transport", "network_peer");
    if (!section) return false;
    const auto enabled = only_entry(*section, "transport.network_peer", "enabled");
    return enabled && enabled->boolean();
}

/// `keys` are the others that the table may have.
template <class Settings>
Settings read_table(const TableReader& table, std::vector<std::string_view> keys = {}) {
    Settings settings;
    for_each_setting(settings, [&](std::string_view key, const auto&) { keys.push_back(key); });
    table.allow_only(keys);
    for_each_setting(settings, [&](std::string_view key, auto& setting) {
        if (const Entry* entry = table.find(key)) read(*entry, setting);
    });
    return settings;
}

std::string key_blamed_by(const Error& error) {
    return error.message.substr(0, error.message.find_first_of(" :,"));
}

ClusterConfig read_cluster(const Entry& section) {
    const TableReader table(section, "[cluster]: ");
    auto cluster = read_table<ClusterConfig>(table);
    const Status valid = validate(cluster);
    if (valid) return cluster;
    if (const Entry* entry = table.find(key_blamed_by(valid.error())))
        entry->fail(valid.error().message);
    section.fail("[cluster]: " + valid.error().message);
}

ServerFile read_keys(const TableReader& table) {
    auto file = read_table<ServerFile>(table, {"transport", "cluster"});
    if (const Entry* cluster = table.find("cluster")) file.listen.cluster = read_cluster(*cluster);
    file.listen.cluster.server_name = file.name;
    if (const Entry* transport = table.find("transport"))
        file.listen.network_peer = network_peer_enabled(*transport);
    return file;
}

void check_values(const fs::path& path, const TableReader& table, const ServerFile& file) {
    if (const Status valid = validate(file.server); !valid)
        fail_at(path, table, key_blamed_by(valid.error()), valid.error().message);
    if (file.spawn_spread < 0 || file.spawn_spread > spawn_spread_max)
        table.find("spawnSpread")->reject("0 to 2e9");
    if (file.shutdown_timeout_ms > shutdown_timeout_ms_max)
        table.find("shutdownTimeout")->reject("at most 600000");
    if (file.listen.threads < 1 || file.listen.threads > threads_max)
        table.find("threads")->reject("1 to " + std::to_string(threads_max));
    if (file.listen.host.empty()) table.find("host")->reject("an address or a name");
    if (file.listen.inspector_host.empty())
        table.find("inspectorHost")->reject("an address or a name");
    if (const Entry* entry = table.find("tokenAlgorithm")) (void)entry->choice(token_algorithms);
    if (file.listen.token_audience.empty()) table.find("tokenAudience")->reject("a name");
    // Whoever wrote one of these believes that tokens are checked.
    for (const std::string key : {"tokenAlgorithm", "tokenAudience"}) {
        if (const Entry* entry = table.find(key);
            entry != nullptr && file.listen.token_key_file.empty())
            entry->fail(key + " does nothing without tokenKeyFile");
    }
    if (file.listen.certificate_file.empty() != file.listen.key_file.empty())
        fail_at(path, table, file.listen.key_file.empty() ? "certificateFile" : "keyFile",
                "certificateFile and keyFile go together; give both or neither");
}

void check_player_class(const fs::path& path, const TableReader& table, const std::string& name,
                        const Schema& schema) {
    const std::string setting = "playerClass is " + schema::quoted_name(name);
    const auto id = schema.find_class(name);
    if (!id) {
        std::vector<std::string_view> names(schema.classes().size());
        std::ranges::transform(schema.classes(), names.begin(), &ClassInfo::name);
        fail_at(path, table, "playerClass",
                setting + ", but the schema has no such class" + suggestion(name, names));
    }
    if (!schema.info(*id).position)
        fail_at(path, table, "playerClass", setting + ", but that class has no position");
    if (schema.info(*id).is_virtual())
        fail_at(path, table, "playerClass", setting + ", but that class is for virtual entities");
}

/// A resource's name is also a part of a URL's path, and folders with a dot in front are not
/// served.
void check_resource_name(const Entry& entry, const std::string& name) {
    const auto is_plain = [](unsigned char letter) {
        return letter >= ' ' && letter != '/' && letter != '\\';
    };
    if (!name.empty() && !name.starts_with('.') && std::ranges::all_of(name, is_plain)) return;
    entry.fail(std::string(entry.key()) + ": " + schema::quoted_name(name) +
               " must be the name of a folder in resourcesDir, with no slash and no dot in front");
}

std::vector<std::string> resources_in_order(const TableReader& table, const ServerFile& file) {
    std::vector<std::string> names;
    for (const std::string& name : file.resources) {
        const Entry& entry = *table.find("resources");
        check_resource_name(entry, name);
        if (std::ranges::count(file.resources, name) > 1)
            entry.fail("resources: " + schema::quoted_name(name) + " is listed twice");
        if (name != file.gamemode) names.push_back(name);
    }
    if (file.gamemode) {
        check_resource_name(*table.find("gamemode"), *file.gamemode);
        names.push_back(*file.gamemode);
    }
    return names;
}

/// What holds the server's folder would hand out its settings and its scripts.
void check_public_dir(const fs::path& path, const TableReader& table, const fs::path& public_dir) {
    std::error_code ignored;
    const fs::path inner = fs::relative(path, public_dir, ignored);
    if (inner.empty() || *inner.begin() == "..") return;
    fail_at(path, table, "publicDir",
            "publicDir holds server.toml, which anyone could then read; give the pages a folder of "
            "their own");
}

ServerSettings read_settings(const fs::path& dir) {
    const fs::path path = dir / "server.toml";
    const toml::table root = parse_toml_file(path);
    const TableReader table(root);
    ServerFile file = read_keys(table);
    check_values(path, table, file);

    const auto schema = load_schema(dir / file.schema);
    if (!schema) throw Failure{schema.error()};
    check_player_class(path, table, file.server.player_class, *schema);

    file.listen.state_dir = dir / ".ambit";
    ClusterConfig& cluster = file.listen.cluster;
    for (fs::path* given :
         {&file.listen.certificate_file, &file.listen.key_file, &file.listen.token_key_file,
          &file.listen.public_dir, &file.resources_dir, &cluster.password_file, &cluster.token_file,
          &cluster.credentials_file, &cluster.ca_file, &cluster.certificate_file,
          &cluster.key_file}) {
        if (!given->empty()) *given = dir / *given;
    }
    check_public_dir(path, table, file.listen.public_dir);
    return {.server = file.server,
            .listen = file.listen,
            .schema = *schema,
            .spawn_spread = file.spawn_spread,
            .name = file.name,
            .resources = resources_in_order(table, file),
            .resources_dir = file.resources_dir,
            .shutdown_timeout_ms = file.shutdown_timeout_ms};
}

}  // namespace
}  // namespace config

Result<ServerSettings> load_server_settings(const std::filesystem::path& dir) {
    return config::catching([&] { return config::read_settings(dir); });
}

}  // namespace ambit
