#include "host/inspector_site.hpp"

#include <absl/strings/match.h>

#include "net/random_id.hpp"
#include "wire/secret.hpp"

namespace ambit::host {
namespace {

constexpr net::WebLimits inspector_limits{.connections = 128, .connections_per_address = 32};
/// The page shows what players have written, so it may load and reach nothing but its own port.
constexpr std::string_view content_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

bool bears(std::string_view authorization, const std::string& secret) {
    constexpr std::string_view scheme = "Bearer ";
    return absl::StartsWithIgnoreCase(std::string(authorization), std::string(scheme)) &&
           wire::is_same_secret(authorization.substr(scheme.size()), secret);
}

}  // namespace

InspectorSite::InspectorSite(Server& server, inspector::Host host)
    : inspector_(server, std::move(host)), secret_(net::random_id()) {}

Status InspectorSite::open(net::TcpListener socket) {
    // `publicUrl` and `allowedOrigins` are the game's, and open nothing here.
    const net::SiteRules rules{.on_loopback = socket.local().is_loopback(), .has_settings = false};
    auto listener = net::WebServer::create(std::move(socket), rules, inspector_limits, *this);
    if (!listener) return listener.error();
    listener_ = std::move(*listener);
    return {};
}

net::HttpResponse InspectorSite::answer(const net::HttpRequest& request) {
    if (inspector::Inspector::needs_secret(request.path) &&
        !bears(request.authorization, secret_)) {
        auto refusal = net::HttpResponse::saying(
            net::HttpStatus::unauthorized,
            "this needs the secret in the inspector's URL, which changes at every start");
        refusal.add("WWW-Authenticate", "Bearer");
        return refusal;
    }
    inspector::Answer answer = inspector_.answer(request.path, request.query, net::now());
    net::HttpResponse response{static_cast<net::HttpStatus>(answer.status), answer.content_type,
                               net::HttpBody(std::move(answer.body))};
    response.add("Cache-Control", "no-store");
    response.add("Content-Security-Policy", content_policy);
    response.add("Cross-Origin-Opener-Policy", "same-origin");
    response.add("Cross-Origin-Resource-Policy", "same-origin");
    return response;
}

Result<net::WebServer::Route> InspectorSite::route(std::string_view /*path*/) {
    return Error{Errc::not_allowed, "this is the inspector's port; clients connect to httpPort"};
}

}  // namespace ambit::host
