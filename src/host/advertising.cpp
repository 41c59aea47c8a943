#include "host/advertising.hpp"

#include <absl/strings/numbers.h>

#include "net/site_rules.hpp"

namespace ambit::host {

Result<Directions> advertised_address(const ListenConfig& config, const net::Address& local) {
    const std::string& address = config.cluster.address;
    if (address.empty() && !config.public_url.empty())
        return Directions{net::host_of_url(config.public_url), local.port()};
    if (address.empty() && local.is_wildcard()) {
        return Error{Errc::bad_config,
                     "[cluster]: clients cannot be sent to " + config.host +
                         "; set publicUrl, or the address by which they reach this server"};
    }
    if (address.empty()) return Directions{config.host, local.port()};
    if (net::is_ip_literal(address)) return Directions{address, local.port()};

    std::uint32_t port = local.port();
    const std::size_t colon = address.rfind(':');
    const bool has_port = colon != std::string::npos && !address.ends_with(']');
    const std::string name = net::host_of_url("quic://" + address);
    if (name.empty() || address.find('/') != std::string::npos ||
        (has_port && !absl::SimpleAtoi(address.substr(colon + 1), &port)) || port == 0 ||
        port > 65'535) {
        return Error{Errc::bad_config,
                     R"([cluster]: address must be like "a.example.com" or "a.example.com:7788")"};
    }
    return Directions{name, static_cast<std::uint16_t>(port)};
}

}  // namespace ambit::host
