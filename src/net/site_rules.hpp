// Which pages may use a server. A browser lets any page open a WebSocket to any address, its user's
// own machine included, so the server has to tell them apart.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ambit/listen_config.hpp"
#include "ambit/result.hpp"
#include "net/http.hpp"

namespace ambit::net {

struct SiteRules {
    /// The page at `public_url` is allowed too, since a proxy may change `Host`. Fails with
    /// `bad_config` if that is no URL.
    static Result<SiteRules> of(const ListenConfig& config, bool on_loopback);

    bool on_loopback = true;
    /// Whether a proxy may bring requests that name another host.
    bool has_public_url = false;
    std::vector<std::string> allowed_origins{};
    /// Whether those two are settings that a refusal can point to.
    bool has_settings = true;

    /// Fails with `bad_config` for an allowed origin that no page could have.
    Status validate() const;
    /// Fails with `not_allowed`, naming the cause and the key that would admit the request.
    Status check(const HttpRequest& request) const;
};

/// "a.example.com" from "https://A.example.com:8443/play"; empty if it is no URL.
std::string host_of_url(std::string_view url);

/// Whether a `Host` field names this machine in a way that no other site can.
bool names_loopback(std::string_view host);

}  // namespace ambit::net
