// A server on the network. The game owns the loop:
//
//     while (running) {
//         host.wait_for_tick();  // or call `poll` from a loop of your own
//         ...                    // read events from `host.server()` and change its entities
//         host.tick();
//     }
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "ambit/listen_config.hpp"
#include "ambit/server.hpp"

namespace ambit {

enum class Transport : std::uint8_t { quic, web_transport, web_socket, gateway };

/// The other end of a connection.
struct Peer {
    Transport transport = Transport::quic;
    /// As "127.0.0.1" or "::1". Behind one of the `trusted_proxies` it is the client's.
    std::string ip;
};

/// Joins a `Server` to QUIC, WebTransport and WebSocket, and serves its pages and its inspector.
/// With `ListenConfig::network_peer` it runs a `Gateway` too. It starts no thread unless
/// `ListenConfig::threads` is above 1 or it joins a cluster, and is not thread-safe.
class ServerHost {
public:
    /// Fails with `bad_config` for a bad setting, key or certificate, or for an address that needs
    /// a token key or `allow_guests`; with `network` if it cannot be had, as when a port is in use
    /// or a cluster's NATS does not answer.
    static Result<ServerHost> listen(Schema schema, ServerConfig config = {},
                                     const ListenConfig& listen = {});
    ServerHost(ServerHost&&) noexcept;
    ServerHost& operator=(ServerHost&&) noexcept;
    /// Does as `stop`, and waits up to a quarter second for clients on WebSocket to hang up. In a
    /// cluster it also hands its matches back, which takes up to a few seconds if NATS is gone.
    ~ServerHost();

    /// It stays where it is when the host is moved. Leave the calls under "The loop" to the host.
    Server& server();
    const Server& server() const;

    /// Where it listens, as "127.0.0.1:7788" or "[::1]:7788", and the port alone.
    std::string address() const;
    std::uint16_t port() const;
    /// The same for HTTP and WebSocket.
    std::string http_address() const;
    std::uint16_t http_port() const;
    /// For `ConnectConfig::pin`: the SHA-256 of the server's public key, in hex. It is no secret.
    const std::string& pin() const;
    /// Where a browser finds the game, as "http://localhost:7789/".
    std::string url() const;
    /// The same for the inspector, with the secret that it made at the start; empty if it is off.
    std::string inspector_url() const;
    /// Fails with `unknown_id` if the connection has ended.
    Result<Peer> peer(ConnectionId connection) const;

    /// These two serve one more URL path, such as "/maps/docks.json", in place of whatever had it.
    /// The type follows from the path's extension. A file is read each time that it is asked for.
    /// They fail with `bad_config` unless the path starts with a slash and has no empty, "." or
    /// ".." part, or if the file is one of the server's keys.
    Status publish(std::string_view path, std::string content);
    Status publish_file(std::string_view path, std::filesystem::path file);
    /// Undoes them, for every path that starts with `prefix`.
    void unpublish(std::string_view prefix);

    /// Where `poll` tells of what whoever runs the server should know, such as a certificate that
    /// could not be reloaded. By default each line goes to standard error.
    void set_log(std::function<void(const std::string& line)> log);

    /// Lends the game's threads to `poll` and `tick`, in place of `ListenConfig::threads`. Fails
    /// with `network` if the process is out of descriptors, since each worker takes one.
    Status set_executor(const Executor& executor);

    /// Takes in what has arrived and runs the connections' timers; never blocks. Call it before
    /// each tick at least.
    void poll();
    /// Ends a tick and sends every client its frame. Call it `tick_rate` times a second.
    void tick();
    /// Polls and sleeps until the next tick is due. Late ticks are made up, to a quarter second.
    void wait_for_tick();

    /// For an event loop: `poll` when this descriptor is readable or after `poll_timeout`, which
    /// is at most a second and changes with each `poll` and `tick`. On Windows it is the QUIC
    /// port's SOCKET, and the timeout is at most 4 ms, so that the TCP ports are served too.
    int descriptor() const;
    Time poll_timeout() const;

    /// Ends every connection now, with `Errc::closed` and this message. Each player gives a
    /// `player_disconnect`. New clients can still connect if the loop goes on.
    void disconnect_all(std::string_view reason);
    /// The same with `Errc::stopped`, after which clients try to come back; and it turns away all
    /// who connect from now on. Read the events, and save, before destroying the host.
    void stop(std::string_view reason);

private:
    struct Impl;
    explicit ServerHost(std::unique_ptr<Impl> impl);
    std::unique_ptr<Impl> impl_;
};

}  // namespace ambit
