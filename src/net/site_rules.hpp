// Which pages may use a server. A browser lets any page open a WebSocket to any address, its user's
// own machine included, so the server has to tell them apart.
#pragma once

#include <string>
#include <vector>

#include "ambit/result.hpp"
#include "net/http.hpp"

namespace ambit::net {

struct SiteRules {
    bool on_loopback = true;
    /// Whether a proxy may bring requests that name another host.
    bool has_public_url = false;
    std::vector<std::string> allowed_origins{};

    /// Fails with `bad_config` for an allowed origin that no page could have.
    Status validate() const;
    /// Fails with `not_allowed`, naming the cause and the key that would admit the request.
    Status check(const HttpRequest& request) const;
};

}  // namespace ambit::net
