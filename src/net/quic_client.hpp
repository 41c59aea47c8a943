#pragma once

#include <cstdint>
#include <future>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "net/connection.hpp"

namespace ambit::net {

/// One connection to a server at a time, on a socket of its own.
class QuicClient {
public:
    /// Sends the first packet. The observer must outlive the client.
    static Result<QuicClient> connect(const std::string& host, std::uint16_t port,
                                      const Trust& trust, Connection::Observer& observer);

    /// Replaces the connection with a new one, and sends its first packet. Meanwhile a name is
    /// looked up again, on a thread; if it has moved, this try ends and the next goes there.
    Status redial(const Trust& trust);
    /// Says where `redial` goes. False while a name that is new to this client is being looked up,
    /// on a thread: ask again, and do not `poll` meanwhile.
    Result<bool> aim_at(const std::string& host, std::uint16_t port);

    /// Reads what has arrived, and sends only what cannot wait for the next `flush`. It also
    /// moves the connection when this machine has a new address.
    void poll();
    /// Sends what was given to the connection.
    void flush();
    /// When to `poll` even if nothing arrives.
    Time deadline() const;

    Connection& connection() { return *connection_; }
    const UdpSocket& socket() const { return socket_; }

private:
    QuicClient(UdpSocket socket, std::string host, const Address& server,
               Connection::Observer& observer);
    Status dial(const Trust& trust);
    void start_lookup(const std::string& host, std::uint16_t port);
    Result<Address> reachable(const std::string& host,
                              const Result<std::vector<Address>>& found) const;
    void follow_lookup();
    void follow_route();

    UdpSocket socket_;
    std::string host_;
    Address server_;
    Connection::Observer* observer_;
    std::unique_ptr<Connection> connection_;
    std::future<Result<std::vector<Address>>> lookup_;
    /// The name that `aim_at` waits for, and the servers that it has left.
    std::string sought_;
    std::map<std::pair<std::string, std::uint16_t>, Address> visited_;
    Time route_check_at_{};
};

}  // namespace ambit::net
