// Where a server listens, and how it proves who it is.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "ambit/cluster.hpp"

namespace ambit {

/// In `server.toml` each has its name in camel case, and `network_peer` is `enabled` under
/// `[transport.network_peer]`.
struct ListenConfig {
    /// An IPv4 or IPv6 address, or a name for one. Any but loopback needs `token_key_file` or
    /// `allow_guests`.
    std::string host = "127.0.0.1";
    /// The UDP port; 0 picks a free one.
    std::uint16_t port = 7788;
    /// Admit clients that have no token. A server on loopback with no token key does so anyway.
    bool allow_guests = false;
    /// What clients' JSON Web Tokens are checked with: a secret for HS256, else a PEM public key.
    std::filesystem::path token_key_file{};
    /// The one algorithm that a token may have: "HS256", "RS256" or "ES256".
    std::string token_algorithm = "HS256";
    /// What a token's `aud` must be, or have.
    std::string token_audience = "ambit";
    /// Where players reach the server from outside. It needs `token_key_file` or `allow_guests`.
    std::string public_url{};
    /// Where the server keeps the key that it makes for itself, and writes its pin. If empty,
    /// nothing is written, and a key that the server makes lasts only as long as the server.
    std::filesystem::path state_dir{};
    /// A PEM certificate chain and its key: both or neither. Without them the server signs its own.
    std::filesystem::path certificate_file{};
    std::filesystem::path key_file{};
    /// The TCP port for HTTP and WebSocket; 0 picks a free one. Without one it is one above
    /// `port`, or a free one if that is 0.
    std::optional<std::uint16_t> http_port{};
    /// Other sites whose pages may connect, such as "https://play.example.com".
    std::vector<std::string> allowed_origins{};
    /// Addresses, or ranges such as "10.0.0.0/8", whose `X-Forwarded-For` is believed.
    std::vector<std::string> trusted_proxies{};
    /// Admit clients that speak bunches over WebSocket; see `Gateway`.
    bool network_peer = false;
    /// The files in this folder are served to anyone who can reach `http_port`.
    std::filesystem::path public_dir{};
    /// Serve the inspector, `/metrics` and `/healthz`, on an address of their own. The port is as
    /// `http_port`, but two above `port`.
    bool inspector = true;
    std::string inspector_host = "127.0.0.1";
    std::optional<std::uint16_t> inspector_port{};
    /// How many threads share the work for each client and its socket, the calling one included;
    /// 1 to 256. The game's own code still runs on the calling thread alone.
    std::uint32_t threads = 1;
    /// With no `url`, the server is alone.
    ClusterConfig cluster{};

    /// Where a server with a `state_dir` writes the pin by which clients can verify it.
    std::filesystem::path pin_file() const { return state_dir / "server.pin"; }
};

}  // namespace ambit
