#include "net/address.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "net/descriptor.hpp"

namespace ambit::net {

Address::Address(const sockaddr* address, socklen_t size) {
    std::memcpy(&storage_, address, std::min<std::size_t>(size, sizeof(storage_)));
}

std::uint16_t Address::port() const {
    return ntohs(is_v6() ? storage_.v6.sin6_port : storage_.v4.sin_port);
}

void Address::set_port(std::uint16_t port) {
    (is_v6() ? storage_.v6.sin6_port : storage_.v4.sin_port) = htons(port);
}

bool Address::is_loopback() const {
    if (!is_v6())
        return ntohl(v4().s_addr) >> IN_CLASSA_NSHIFT == INADDR_LOOPBACK >> IN_CLASSA_NSHIFT;
    return IN6_IS_ADDR_LOOPBACK(&v6());
}

bool Address::is_wildcard() const {
    return is_v6() ? IN6_IS_ADDR_UNSPECIFIED(&v6()) : v4().s_addr == INADDR_ANY;
}

std::string Address::ip() const {
    std::array<char, NI_MAXHOST> host{};
    getnameinfo(data(), size(), host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
    const std::string ip = host.data();
    return is_v6() && IN6_IS_ADDR_V4MAPPED(&v6()) ? ip.substr(ip.rfind(':') + 1) : ip;
}

std::string Address::text() const {
    const std::string host = ip();
    const bool bracketed = host.find(':') != std::string::npos;
    return (bracketed ? "[" + host + "]" : host) + ":" + std::to_string(port());
}

bool Address::operator==(const Address& other) const {
    return std::memcmp(data(), other.data(), size()) == 0;
}

Result<std::vector<Address>> resolve(const std::string& host, std::uint16_t port) {
    start_networking();
    addrinfo hints{};
    hints.ai_socktype = SOCK_DGRAM;
    hints.ai_flags = AI_NUMERICSERV;
    addrinfo* found = nullptr;
    if (const int code = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found)) {
        return Error{Errc::network, "cannot resolve host \"" + host + "\": " + gai_strerror(code)};
    }
    std::vector<Address> addresses;
    for (const int family : {AF_INET, AF_INET6}) {
        for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
            if (entry->ai_family == family)
                addresses.emplace_back(entry->ai_addr, entry->ai_addrlen);
        }
    }
    freeaddrinfo(found);
    return addresses;
}

bool is_ip_literal(const std::string& host) {
    in6_addr parsed{};
    return inet_pton(AF_INET, host.c_str(), &parsed) == 1 ||
           inet_pton(AF_INET6, host.c_str(), &parsed) == 1;
}

}  // namespace ambit::net
