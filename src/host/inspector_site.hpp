#pragma once

#include <memory>
#include <string>

#include "inspector/inspector.hpp"
#include "net/web_server.hpp"

namespace ambit::host {

/// Puts an `Inspector` on a port, and keeps its data from those who lack the secret.
class InspectorSite final : net::WebServer::Site {
public:
    /// The server must outlive it.
    InspectorSite(Server& server, inspector::Host host);

    /// Must succeed before any other call.
    Status open(net::TcpListener socket);

    net::WebServer& listener() { return *listener_; }
    inspector::Inspector& inspector() { return inspector_; }
    /// 32 hex digits, made anew for each site.
    const std::string& secret() const { return secret_; }

private:
    net::HttpResponse answer(const net::HttpRequest& request) override;
    Result<net::WebServer::Route> route(std::string_view path) override;

    inspector::Inspector inspector_;
    std::string secret_;
    std::unique_ptr<net::WebServer> listener_;
};

}  // namespace ambit::host
