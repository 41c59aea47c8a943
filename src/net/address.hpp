#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ambit/result.hpp"
#include "net/socket_headers.hpp"

namespace ambit::net {

/// An IPv4 or IPv6 address and a port.
class Address {
public:
    Address() = default;
    Address(const sockaddr* address, socklen_t size);

    const sockaddr* data() const { return &storage_.any; }
    sockaddr* data() { return &storage_.any; }
    socklen_t size() const { return is_v6() ? sizeof(sockaddr_in6) : sizeof(sockaddr_in); }

    bool is_v6() const { return storage_.any.sa_family == AF_INET6; }
    const in_addr& v4() const { return storage_.v4.sin_addr; }
    const in6_addr& v6() const { return storage_.v6.sin6_addr; }
    void set_ip(const in_addr& ip) { storage_.v4.sin_addr = ip; }
    void set_ip(const in6_addr& ip) { storage_.v6.sin6_addr = ip; }
    std::uint16_t port() const;
    void set_port(std::uint16_t port);

    bool is_loopback() const;
    /// 0.0.0.0 or ::, which stand for every address of the machine.
    bool is_wildcard() const;
    /// "127.0.0.1" or "::1". An IPv4 address reads as one, also when it came through IPv6.
    std::string ip() const;
    /// "127.0.0.1:7788" or "[::1]:7788".
    std::string text() const;

    bool operator==(const Address& other) const;

private:
    union {
        sockaddr_in6 v6;
        sockaddr_in v4;
        sockaddr any;
    } storage_{};
};

/// The two ends of a packet's journey.
struct Path {
    Address local;
    Address remote;
    bool operator==(const Path&) const = default;
};

/// At least one address. IPv4 comes first, so that both ends read "localhost" alike. Blocks while
/// a name is looked up.
Result<std::vector<Address>> resolve(const std::string& host, std::uint16_t port);

bool is_ip_literal(const std::string& host);

/// As "a.example.com:7788" or "[::1]:7788".
inline std::string join_address(const std::string& host, std::uint16_t port) {
    return (host.find(':') == std::string::npos ? host : '[' + host + ']') + ':' +
           std::to_string(port);
}

}  // namespace ambit::net
