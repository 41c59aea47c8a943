#pragma once

#include <optional>
#include <string>

#include "ambit/listen_config.hpp"
#include "net/tcp_socket.hpp"
#include "net/udp_socket.hpp"

namespace ambit::host {

/// Every socket that a server listens on.
struct Ports {
    /// Fails as `ServerHost::listen` does.
    static Result<Ports> open(const ListenConfig& config);

    net::UdpSocket quic;
    net::TcpListener http;
    std::optional<net::TcpListener> inspector;
};

/// How a browser on this machine reaches a listener, as "http://localhost:7789/".
std::string local_url(const net::Address& address);

}  // namespace ambit::host
