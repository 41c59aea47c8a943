// Many servers that share their matches through NATS. A `ServerHost` joins a cluster when its
// `ListenConfig::cluster` has a `url`. The calls here are for whoever runs one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "ambit/result.hpp"

namespace ambit {

/// In `server.toml` each has its name in camel case, under `[cluster]`, unless it says otherwise.
struct ClusterConfig {
    /// Such as "nats://10.0.0.5:4222", or several with commas between. "tls://" demands TLS.
    std::string url{};
    /// Starts the names of the cluster's subjects and buckets, so that games can share a NATS.
    /// 1 to 32 letters, digits and hyphens.
    std::string prefix = "ambit";
    /// The top-level `name`. Without one, a server goes by its address.
    std::string server_name{};
    /// Where clients reach this server's UDP port: a name or an address, with a port if that is
    /// not `ListenConfig::port`. By default it is the host of `public_url`, or else `host`.
    std::string address{};
    /// `lease`: milliseconds for which a server runs its matches without NATS; 1,500 to 600,000.
    std::uint32_t lease_ms = 15'000;
    /// How many NATS servers hold each bucket, if this server is the one to make them; 1 to 5.
    std::uint32_t replicas = 1;
    /// At most one kind of credentials: a user and a password, a token, or a `.creds` file.
    std::string user{};
    std::filesystem::path password_file{}, token_file{}, credentials_file{};
    /// Any of these demands TLS: the authorities to trust in place of the system's, and a
    /// certificate and its key to show.
    std::filesystem::path ca_file{}, certificate_file{}, key_file{};
};

/// Fails with `bad_config`. The message starts with the key that is wrong.
Status validate(const ClusterConfig& config);

struct ClusterStatus {
    struct Server {
        std::string name, address;
        std::uint32_t players = 0, max_players = 0, matches = 0;
        bool is_draining = false;
        /// Otherwise its players are not listed, and its count is the last that it announced.
        bool has_answered = false;
    };
    struct Match {
        /// The second is empty while the match waits to be placed.
        std::string name, server;
        std::uint32_t players = 0;
    };
    struct Player {
        std::uint64_t id = 0;
        /// Its token's `sub`; empty for a guest. `match` is empty for match 0.
        std::string subject, server, match;
    };
    /// Each is sorted.
    std::vector<Server> servers;
    std::vector<Match> matches;
    std::vector<Player> players;
};

/// These two block, for a few seconds at most, and fail with `bad_config` or `network`.
Result<ClusterStatus> cluster_status(const ClusterConfig& config);
/// The server with that name or address keeps its matches, and gets no new ones until it restarts
/// or this is undone. Also fails with `unknown_id`, and with `timed_out` if it does not answer.
Status drain_server(const ClusterConfig& config, std::string_view server, bool draining = true);

}  // namespace ambit
