// As much of HTTP as it takes to decide about a request.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ambit::net {

/// The views are the client's own text, and last only for the call that is given them.
struct HttpRequest {
    std::string_view host;
    /// Browsers always send one with an upgrade, and pages cannot change it.
    std::optional<std::string_view> origin{};
    bool wants_websocket = false;
};

enum class HttpStatus : unsigned {
    bad_request = 400,
    forbidden = 403,
    request_timeout = 408,
    upgrade_required = 426,
    header_too_large = 431,
};

/// An answer in plain text, after which the connection closes.
struct HttpResponse {
    HttpStatus status = HttpStatus::bad_request;
    std::string text;
};

}  // namespace ambit::net
