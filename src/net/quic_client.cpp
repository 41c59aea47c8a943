#include "net/quic_client.hpp"

#include <algorithm>
#include <system_error>
#include <thread>

#include "net/clock.hpp"

namespace ambit::net {
namespace {

/// A flood of packets cannot keep `poll` from returning.
constexpr int batches_per_poll_max = 256;
/// The gaps between a handshake's repeats double, so starting afresh beats waiting longer.
constexpr Time dial_time_max = std::chrono::seconds(5);
/// A silence after which this machine may be on another network.
constexpr Time route_check_interval = std::chrono::milliseconds(500);
constexpr std::size_t visited_max = 64;

}  // namespace

QuicClient::QuicClient(UdpSocket socket, std::string host, const Address& server,
                       Connection::Observer& observer)
    : socket_(std::move(socket)), host_(std::move(host)), server_(server), observer_(&observer) {}

Result<QuicClient> QuicClient::connect(const std::string& host, std::uint16_t port,
                                       const Trust& trust, Connection::Observer& observer) {
    const auto addresses = resolve(host, port);
    if (!addresses) return addresses.error();
    Error last_error;
    for (const Address& server : *addresses) {
        auto socket = UdpSocket::connect(server);
        if (!socket) {
            last_error = socket.error();
            continue;
        }
        QuicClient client(std::move(*socket), host, server, observer);
        const Status dialled = client.dial(trust);
        if (!dialled) return dialled.error();
        return client;
    }
    return last_error;
}

Status QuicClient::redial(const Trust& trust) {
    follow_lookup();
    if (!lookup_.valid() && !is_ip_literal(host_)) start_lookup(host_, server_.port());
    if (Status connected = socket_.reconnect(server_); !connected) return connected;
    // What is left is for the last connection.
    socket_.receive();
    socket_.take_refusal();
    return dial(trust);
}

// The game may be watching the socket's descriptor, so that stays, and with it its family.
Result<Address> QuicClient::reachable(const std::string& host,
                                      const Result<std::vector<Address>>& found) const {
    if (!found) return found.error();
    const auto address = std::ranges::find(*found, server_.is_v6(), &Address::is_v6);
    if (address != found->end()) return *address;
    return Error{Errc::network,
                 host + " has no " + (server_.is_v6() ? "IPv6" : "IPv4") + " address"};
}

Result<bool> QuicClient::aim_at(const std::string& host, std::uint16_t port) {
    if (host == host_ && port == server_.port()) return true;
    Result<Address> address = Error{Errc::network, "cannot start to look up " + host};
    if (const auto known = visited_.find({host, port}); known != visited_.end()) {
        address = known->second;
    } else if (is_ip_literal(host)) {
        address = reachable(host, resolve(host, port));
    } else {
        // What the last server still sends would keep the descriptor readable.
        socket_.receive();
        if (std::exchange(sought_, host) != host) start_lookup(host, port);
        if (lookup_.valid() && lookup_.wait_for(Time::zero()) != std::future_status::ready)
            return false;
        if (lookup_.valid()) address = reachable(host, lookup_.get());
    }
    sought_.clear();
    lookup_ = {};
    if (!address) return address.error();
    if (visited_.size() == visited_max) visited_.clear();
    visited_.insert_or_assign({std::exchange(host_, host), server_.port()}, server_);
    server_ = *address;
    return true;
}

Status QuicClient::dial(const Trust& trust) {
    auto connection = std::make_unique<Connection>(*observer_);
    Status dialled = connection->dial({socket_.local(), server_}, trust, host_, dial_time_max);
    if (!dialled) return dialled;
    connection_ = std::move(connection);
    route_check_at_ = now() + route_check_interval;
    flush();
    return {};
}

// The thread is never waited for: on a dead network a lookup takes many seconds.
void QuicClient::start_lookup(const std::string& host, std::uint16_t port) {
    std::packaged_task task([host, port] { return resolve(host, port); });
    auto answer = task.get_future();
    try {
        std::thread(std::move(task)).detach();
        lookup_ = std::move(answer);
    } catch (const std::system_error&) {
        lookup_ = {};
    }
}

void QuicClient::follow_lookup() {
    if (!lookup_.valid() || lookup_.wait_for(Time::zero()) != std::future_status::ready) return;
    const auto addresses = lookup_.get();
    const bool is_connected = connection_->was_opened() && !connection_->ending();
    if (!addresses || is_connected || std::ranges::count(*addresses, server_) > 0) return;
    const auto found = std::ranges::find(*addresses, server_.is_v6(), &Address::is_v6);
    if (found == addresses->end()) return;
    server_ = *found;
    connection_->close({Errc::network, host_ + " has moved to " + server_.text()});
}

// A socket keeps sending from the address that it began with, even one that the machine has lost.
void QuicClient::follow_route() {
    if (connection_->ending()) return;
    const auto fresh = UdpSocket::connect(server_);
    if (!fresh || fresh->local().ip() == socket_.local().ip()) return;
    if (const Status connected = socket_.reconnect(server_); !connected) {
        return connection_->close(connected.error());
    }
    connection_->move_to({socket_.local(), server_});
    flush();
}

void QuicClient::poll() {
    bool heard = false;
    for (int batch = 0; batch < batches_per_poll_max; ++batch) {
        for (const Packet& packet : socket_.receive()) {
            connection_->read(packet);
            heard = true;
        }
        if (!socket_.may_have_more()) break;
    }
    // Across a network anyone can forge a refusal, so there it never ends an open connection.
    if (socket_.take_refusal() && (!connection_->was_opened() || server_.is_loopback())) {
        connection_->close({Errc::network, "no server is listening on " + server_.text()});
    }
    if (!heard) follow_lookup();
    const Time time = now();
    if (heard || time >= route_check_at_) {
        route_check_at_ = time + route_check_interval;
        if (!heard) follow_route();
    }
    if ((heard && connection_->is_urgent()) || connection_->deadline() <= time) flush();
}

void QuicClient::flush() {
    connection_->flush(socket_);
    socket_.flush();
}

Time QuicClient::deadline() const {
    return connection_->ending() ? never : connection_->deadline();
}

}  // namespace ambit::net
