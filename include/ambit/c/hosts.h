// Servers and clients on the network, and the files that describe them. None of this is in the
// WebAssembly module. "ambit/server_host.hpp" and "ambit/client_host.hpp" have the contracts.
//
// The `_host_` calls are for a handle from `ambit_server_listen` or `ambit_client_connect`, and the
// calls of the loop are for any other. The wrong one fails with `AMBIT_NOT_ALLOWED`.
#ifndef AMBIT_C_HOSTS_H
#define AMBIT_C_HOSTS_H

#include "ambit/c/client.h"
#include "ambit/c/server.h"

// ---- Servers ----

/// A listen config starts out with these defaults. "ambit/cluster.hpp" explains each setting.
typedef struct ambit_cluster_config {
    uint32_t size;
    uint32_t lease_ms, replicas;
    ambit_text url, prefix, server_name, address;
    ambit_text user, password_file, token_file, credentials_file;
    ambit_text ca_file, certificate_file, key_file;
} ambit_cluster_config;

AMBIT_API ambit_cluster_config ambit_cluster_config_default(void);

/// Start from `ambit_listen_config_default`, which sets `size`. "ambit/listen_config.hpp" explains
/// each setting.
typedef struct ambit_listen_config {
    uint32_t size;
    uint16_t port;
    /// -1 for the usual one.
    int32_t http_port, inspector_port;
    uint32_t threads;
    bool allow_guests, network_peer, inspector;
    ambit_text host, inspector_host, public_url;
    ambit_text state_dir, public_dir, certificate_file, key_file;
    ambit_text token_key_file, token_algorithm, token_audience;
    ambit_texts allowed_origins, trusted_proxies;
    ambit_cluster_config cluster;
} ambit_listen_config;

AMBIT_API ambit_listen_config ambit_listen_config_default(void);
/// A null `config` or `listen` means the defaults.
AMBIT_API ambit_status ambit_server_listen(const ambit_schema* schema,
                                           const ambit_server_config* config,
                                           const ambit_listen_config* listen,
                                           ambit_server** server);

typedef struct ambit_host_info {
    uint16_t port, http_port;
    ambit_text address, http_address, pin, url, inspector_url;
} ambit_host_info;

typedef uint32_t ambit_transport;
enum { AMBIT_QUIC, AMBIT_WEB_TRANSPORT, AMBIT_WEB_SOCKET, AMBIT_GATEWAY };

typedef struct ambit_peer {
    ambit_transport transport;
    ambit_text ip;
} ambit_peer;

/// For an event loop: poll when `descriptor` is readable, or after `timeout`.
typedef struct ambit_wakeup {
    int64_t timeout;
    int32_t descriptor;
} ambit_wakeup;

AMBIT_API ambit_status ambit_server_host_info(ambit_server* server, ambit_host_info* info);
AMBIT_API ambit_status ambit_server_host_peer(ambit_server* server, ambit_connection connection,
                                              ambit_peer* peer);
AMBIT_API ambit_status ambit_server_host_poll(ambit_server* server);
AMBIT_API ambit_status ambit_server_host_tick(ambit_server* server);
AMBIT_API ambit_status ambit_server_host_wait_for_tick(ambit_server* server);
AMBIT_API ambit_status ambit_server_host_wakeup(ambit_server* server, ambit_wakeup* wakeup);
AMBIT_API ambit_status ambit_server_host_disconnect_all(ambit_server* server, ambit_text reason);
AMBIT_API ambit_status ambit_server_host_stop(ambit_server* server, ambit_text reason);
AMBIT_API ambit_status ambit_server_host_publish(ambit_server* server, ambit_text path,
                                                 ambit_bytes content);
AMBIT_API ambit_status ambit_server_host_publish_file(ambit_server* server, ambit_text path,
                                                      ambit_text file);
AMBIT_API ambit_status ambit_server_host_unpublish(ambit_server* server, ambit_text prefix);

// ---- Clients ----

/// Start from `ambit_connect_config_default`, which sets `size`. Set at most one of the last three.
typedef struct ambit_connect_config {
    uint32_t size;
    uint16_t port;
    ambit_text host;
    ambit_text pin, pin_file, ca_file;
} ambit_connect_config;

AMBIT_API ambit_connect_config ambit_connect_config_default(void);
/// A null `config` means the defaults.
AMBIT_API ambit_status ambit_client_connect(const ambit_schema* schema,
                                            const ambit_connect_config* server,
                                            const ambit_client_config* config,
                                            ambit_client** client);

AMBIT_API ambit_status ambit_client_host_poll(ambit_client* client);
AMBIT_API ambit_status ambit_client_host_tick(ambit_client* client);
AMBIT_API ambit_status ambit_client_host_wait_for_tick(ambit_client* client);
AMBIT_API ambit_status ambit_client_host_wakeup(ambit_client* client, ambit_wakeup* wakeup);
AMBIT_API ambit_status ambit_client_host_disconnect(ambit_client* client, ambit_text reason);

// ---- Files; see "ambit/config.hpp" ----

AMBIT_API ambit_status ambit_schema_load(ambit_text path, ambit_schema** schema);

/// What a folder's `server.toml` says.
typedef struct ambit_settings ambit_settings;

typedef struct ambit_settings_info {
    ambit_server_config server;
    ambit_listen_config listen;
    /// It goes with the settings, so do not destroy it.
    const ambit_schema* schema;
    float spawn_spread;
    uint32_t shutdown_timeout_ms;
    ambit_text name, resources_dir;
    ambit_texts resources;
} ambit_settings_info;

AMBIT_API ambit_status ambit_settings_load(ambit_text dir, ambit_settings** settings);
AMBIT_API ambit_status ambit_settings_destroy(ambit_settings* settings);
/// What it gives lasts as long as the settings do.
AMBIT_API ambit_status ambit_settings_get_info(const ambit_settings* settings,
                                               ambit_settings_info* info);

#endif
