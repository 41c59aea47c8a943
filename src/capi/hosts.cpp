// Servers and clients on the network, and their files.
#include "ambit/c/hosts.h"

#include <limits>

#include "ambit/client_host.hpp"
#include "ambit/config.hpp"
#include "ambit/server_host.hpp"
#include "capi/client_object.hpp"
#include "capi/schema_object.hpp"
#include "capi/server_object.hpp"

namespace ambit::capi {
namespace {

static_assert(AMBIT_GATEWAY == static_cast<int>(Transport::gateway));

constexpr std::int32_t usual_port = -1;

struct HostedServer final : ServerObject {
    explicit HostedServer(ServerHost listening) : host(std::move(listening)) {
        server = &host.server();
        info = {.port = host.port(),
                .http_port = host.http_port(),
                .address = of_info.text(host.address()),
                .http_address = of_info.text(host.http_address()),
                .pin = of_info.text(host.pin()),
                .url = of_info.text(host.url()),
                .inspector_url = of_info.text(host.inspector_url())};
    }

    ServerHost host;
    ambit_host_info info{};
    Copies of_info, of_peer;
};

struct HostedClient final : ClientObject {
    explicit HostedClient(ClientHost connecting) : host(std::move(connecting)) {
        client = &host.client();
    }

    ClientHost host;
};

/// C's view of a `ListenConfig`, and the text that it points to.
struct ListenView {
    explicit ListenView(const ListenConfig& listen) {
        for (const std::string& origin : listen.allowed_origins)
            origins.push_back(copies.text(origin));
        for (const std::string& proxy : listen.trusted_proxies)
            proxies.push_back(copies.text(proxy));
        const auto path = [&](const std::filesystem::path& of) { return copies.text(of.string()); };
        const ClusterConfig& cluster = listen.cluster;
        view = {.size = sizeof view,
                .port = listen.port,
                .http_port = listen.http_port ? *listen.http_port : usual_port,
                .inspector_port = listen.inspector_port ? *listen.inspector_port : usual_port,
                .threads = listen.threads,
                .allow_guests = listen.allow_guests,
                .network_peer = listen.network_peer,
                .inspector = listen.inspector,
                .host = copies.text(listen.host),
                .inspector_host = copies.text(listen.inspector_host),
                .public_url = copies.text(listen.public_url),
                .state_dir = path(listen.state_dir),
                .public_dir = path(listen.public_dir),
                .certificate_file = path(listen.certificate_file),
                .key_file = path(listen.key_file),
                .token_key_file = path(listen.token_key_file),
                .token_algorithm = copies.text(listen.token_algorithm),
                .token_audience = copies.text(listen.token_audience),
                .allowed_origins = {origins.data(), origins.size()},
                .trusted_proxies = {proxies.data(), proxies.size()},
                .cluster = {.size = sizeof view.cluster,
                            .lease_ms = cluster.lease_ms,
                            .replicas = cluster.replicas,
                            .url = copies.text(cluster.url),
                            .prefix = copies.text(cluster.prefix),
                            .server_name = copies.text(cluster.server_name),
                            .address = copies.text(cluster.address),
                            .user = copies.text(cluster.user),
                            .password_file = path(cluster.password_file),
                            .token_file = path(cluster.token_file),
                            .credentials_file = path(cluster.credentials_file),
                            .ca_file = path(cluster.ca_file),
                            .certificate_file = path(cluster.certificate_file),
                            .key_file = path(cluster.key_file)}};
    }

    ambit_listen_config view{};
    std::vector<ambit_text> origins, proxies;
    Copies copies;
};

struct SettingsObject final : Object {
    static constexpr HandleType type{"ambit_settings"};

    SettingsObject(ServerSettings loaded, ambit_schema* classes)
        : settings(std::move(loaded)), listen(settings.listen), schema(classes) {
        info = {.server = c_config(settings.server),
                .listen = listen.view,
                .schema = schema,
                .spawn_spread = settings.spawn_spread,
                .shutdown_timeout_ms = settings.shutdown_timeout_ms,
                .name = c_text(settings.name),
                .resources_dir = listen.copies.text(settings.resources_dir.string()),
                .resources = {}};
        outputs.put(settings.resources, info.resources);
    }
    ~SettingsObject() override { ambit_schema_destroy(schema); }

    ServerSettings settings;
    ListenView listen;
    ambit_schema* schema;
    ambit_settings_info info{};
    Outputs outputs;
};

/// The system would cut a path or a host name at a zero.
template <class Name>
ambit_status name_from_c(ambit_text given, Name& name) {
    std::string_view text;
    if (const ambit_status status = from_c(given, text)) return status;
    if (text.find('\0') != std::string_view::npos)
        return fail(Errc::bad_config, "a path or a host name has a zero byte in it");
    name = text;
    return AMBIT_OK;
}

template <class Name>
ambit_status names_from_c(std::initializer_list<std::pair<ambit_text, Name*>> names) {
    for (const auto& [given, name] : names) {
        if (const ambit_status status = name_from_c(given, *name)) return status;
    }
    return AMBIT_OK;
}

ambit_status port_from_c(std::int32_t given, std::optional<std::uint16_t>& port) {
    if (given == usual_port) return AMBIT_OK;
    if (!std::in_range<std::uint16_t>(given))
        return fail(Errc::bad_config, std::to_string(given) + " is no port");
    port = static_cast<std::uint16_t>(given);
    return AMBIT_OK;
}

ambit_status cluster_from_c(const ambit_cluster_config& given, ClusterConfig& cluster) {
    if (const ambit_status status = check_defaulted(given, "ambit_cluster_config")) return status;
    cluster.lease_ms = given.lease_ms;
    cluster.replicas = given.replicas;
    if (const auto status = names_from_c<std::string>({{given.url, &cluster.url},
                                                       {given.prefix, &cluster.prefix},
                                                       {given.server_name, &cluster.server_name},
                                                       {given.address, &cluster.address},
                                                       {given.user, &cluster.user}}))
        return status;
    return names_from_c<std::filesystem::path>({{given.password_file, &cluster.password_file},
                                                {given.token_file, &cluster.token_file},
                                                {given.credentials_file, &cluster.credentials_file},
                                                {given.ca_file, &cluster.ca_file},
                                                {given.certificate_file, &cluster.certificate_file},
                                                {given.key_file, &cluster.key_file}});
}

ambit_status listen_from_c(const ambit_listen_config& given, ListenConfig& listen) {
    if (const ambit_status status = check_defaulted(given, "ambit_listen_config")) return status;
    listen.port = given.port;
    listen.threads = given.threads;
    listen.allow_guests = given.allow_guests;
    listen.network_peer = given.network_peer;
    listen.inspector = given.inspector;
    if (const auto status = cluster_from_c(given.cluster, listen.cluster)) return status;
    if (const auto status = port_from_c(given.http_port, listen.http_port)) return status;
    if (const auto status = port_from_c(given.inspector_port, listen.inspector_port)) return status;
    if (const auto status = from_c_each(given.allowed_origins, listen.allowed_origins,
                                        given.trusted_proxies, listen.trusted_proxies))
        return status;
    if (const auto status =
            names_from_c<std::string>({{given.host, &listen.host},
                                       {given.inspector_host, &listen.inspector_host},
                                       {given.token_algorithm, &listen.token_algorithm},
                                       {given.token_audience, &listen.token_audience},
                                       {given.public_url, &listen.public_url}}))
        return status;
    return names_from_c<std::filesystem::path>({{given.state_dir, &listen.state_dir},
                                                {given.public_dir, &listen.public_dir},
                                                {given.certificate_file, &listen.certificate_file},
                                                {given.key_file, &listen.key_file},
                                                {given.token_key_file, &listen.token_key_file}});
}

ambit_status connect_from_c(const ambit_connect_config& given, ConnectConfig& server) {
    if (const ambit_status status = check_defaulted(given, "ambit_connect_config")) return status;
    server.port = given.port;
    if (const auto status =
            names_from_c<std::string>({{given.host, &server.host}, {given.pin, &server.pin}}))
        return status;
    return names_from_c<std::filesystem::path>(
        {{given.pin_file, &server.pin_file}, {given.ca_file, &server.ca_file}});
}

template <class Host>
ambit_wakeup wakeup_of(Host& host) {
    return {host.poll_timeout().count(), host.descriptor()};
}

}  // namespace

/// For the calls that any hook may make.
template <>
struct Reach<HostedServer> {
    using Owner = ServerObject;
    static HostedServer* reach(Owner& owner) {
        if (!owner.loop)
            return owner.allows(Access::read) ? &static_cast<HostedServer&>(owner) : nullptr;
        fail(Errc::not_allowed, "this server is not from ambit_server_listen, so it has no host");
        return nullptr;
    }
};

template <>
struct Reach<ServerHost> {
    using Owner = ServerObject;
    static ServerHost* reach(Owner& owner) {
        HostedServer* hosted = Reach<HostedServer>::reach(owner);
        return hosted != nullptr && owner.allows(Access::drive) ? &hosted->host : nullptr;
    }
};

template <>
struct Reach<ClientHost> {
    using Owner = ClientObject;
    static ClientHost* reach(Owner& owner) {
        if (!owner.loop) return &static_cast<HostedClient&>(owner).host;
        fail(Errc::not_allowed, "this client is not from ambit_client_connect, so it has no host");
        return nullptr;
    }
};

}  // namespace ambit::capi

using namespace ambit;
using namespace ambit::capi;

// ---- Servers ----

ambit_listen_config ambit_listen_config_default() {
    static const ListenView defaults{ListenConfig()};
    return defaults.view;
}

ambit_cluster_config ambit_cluster_config_default() {
    return ambit_listen_config_default().cluster;
}

ambit_status ambit_server_listen(const ambit_schema* schema, const ambit_server_config* config,
                                 const ambit_listen_config* listen, ambit_server** server) {
    if (server == nullptr) return fail_null("the output");
    ListenConfig converted;
    if (const auto status = listen == nullptr ? AMBIT_OK : listen_from_c(*listen, converted))
        return status;
    const auto start = [](const Schema& classes, const ServerConfig& settings,
                          const ListenConfig& where, ambit_server** out) {
        auto host = ServerHost::listen(classes, settings, where);
        if (!host) return fail(host.error());
        return hand_out(std::make_unique<HostedServer>(std::move(*host)), out);
    };
    return run(schema, start, config, converted, server);
}

ambit_status ambit_server_host_info(ambit_server* server, ambit_host_info* info) {
    return give(info, server, [](HostedServer& self) { return self.info; });
}

ambit_status ambit_server_host_peer(ambit_server* server, ambit_connection connection,
                                    ambit_peer* peer) {
    const auto describe = [](HostedServer& self, ConnectionId id) -> Result<ambit_peer> {
        const Result<Peer> found = self.host.peer(id);
        if (!found) return found.error();
        self.of_peer.clear();
        return ambit_peer{static_cast<ambit_transport>(found->transport),
                          self.of_peer.text(found->ip)};
    };
    return give(peer, server, describe, connection);
}

ambit_status ambit_server_host_poll(ambit_server* server) { return run(server, &ServerHost::poll); }
ambit_status ambit_server_host_tick(ambit_server* server) { return run(server, &ServerHost::tick); }

ambit_status ambit_server_host_wait_for_tick(ambit_server* server) {
    return run(server, &ServerHost::wait_for_tick);
}

ambit_status ambit_server_host_wakeup(ambit_server* server, ambit_wakeup* wakeup) {
    return give(wakeup, server, wakeup_of<ServerHost>);
}

ambit_status ambit_server_host_disconnect_all(ambit_server* server, ambit_text reason) {
    return run(server, &ServerHost::disconnect_all, reason);
}

ambit_status ambit_server_host_stop(ambit_server* server, ambit_text reason) {
    return run(server, &ServerHost::stop, reason);
}

ambit_status ambit_server_host_publish(ambit_server* server, ambit_text path, ambit_bytes content) {
    return run(server, &ServerHost::publish, path,
               ambit_text{reinterpret_cast<const char*>(content.data), content.size});
}

ambit_status ambit_server_host_publish_file(ambit_server* server, ambit_text path,
                                            ambit_text file) {
    std::filesystem::path converted;
    if (const ambit_status status = name_from_c(file, converted)) return status;
    return run(server, &ServerHost::publish_file, path, converted);
}

ambit_status ambit_server_host_unpublish(ambit_server* server, ambit_text prefix) {
    return run(server, &ServerHost::unpublish, prefix);
}

// ---- Clients ----

ambit_connect_config ambit_connect_config_default() {
    static const ConnectConfig defaults;
    ambit_connect_config config{};
    config.size = sizeof config;
    config.port = defaults.port;
    config.host = c_text(defaults.host);
    return config;
}

ambit_status ambit_client_connect(const ambit_schema* schema, const ambit_connect_config* server,
                                  const ambit_client_config* config, ambit_client** client) {
    if (client == nullptr) return fail_null("the output");
    if (server == nullptr) return fail_null("the ambit_connect_config");
    ConnectConfig converted;
    if (const ambit_status status = connect_from_c(*server, converted)) return status;
    const auto start = [](const Schema& classes, const ConnectConfig& where,
                          const ClientConfig& settings, ambit_client** out) {
        auto host = ClientHost::connect(classes, where, settings);
        if (!host) return fail(host.error());
        return hand_out(std::make_unique<HostedClient>(std::move(*host)), out);
    };
    return run(schema, start, converted, config, client);
}

ambit_status ambit_client_host_poll(ambit_client* client) { return run(client, &ClientHost::poll); }
ambit_status ambit_client_host_tick(ambit_client* client) { return run(client, &ClientHost::tick); }

ambit_status ambit_client_host_wait_for_tick(ambit_client* client) {
    return run(client, &ClientHost::wait_for_tick);
}

ambit_status ambit_client_host_wakeup(ambit_client* client, ambit_wakeup* wakeup) {
    return give(wakeup, client, wakeup_of<ClientHost>);
}

ambit_status ambit_client_host_disconnect(ambit_client* client, ambit_text reason) {
    return run(client, &ClientHost::disconnect, reason);
}

// ---- Files ----

ambit_status ambit_schema_load(ambit_text path, ambit_schema** schema) {
    std::filesystem::path file;
    if (const ambit_status status = name_from_c(path, file)) return status;
    return SchemaObject::create(load_schema(file), schema);
}

ambit_status ambit_settings_load(ambit_text dir, ambit_settings** settings) {
    if (settings == nullptr) return fail_null("the output");
    std::filesystem::path folder;
    if (const ambit_status status = name_from_c(dir, folder)) return status;
    auto loaded = load_server_settings(folder);
    if (!loaded) return fail(loaded.error());
    ambit_schema* schema = nullptr;
    if (const ambit_status status = SchemaObject::create(loaded->schema, &schema)) return status;
    return hand_out(std::make_unique<SettingsObject>(std::move(*loaded), schema), settings);
}

ambit_status ambit_settings_destroy(ambit_settings* settings) {
    return destroy_handle(settings, SettingsObject::type);
}

ambit_status ambit_settings_get_info(const ambit_settings* settings, ambit_settings_info* info) {
    return give(info, settings, [](SettingsObject& self) { return self.info; });
}
