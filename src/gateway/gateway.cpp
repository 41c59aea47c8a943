#include "ambit/gateway.hpp"

#include "gateway/bunch_dialect.hpp"
#include "server/server_impl.hpp"

namespace ambit {

struct Gateway::Impl {
    explicit Impl(Server::Impl& host) : server(&host), commons(host.realm) {}

    Server::Impl* server;
    gateway::Commons commons;
};

Gateway::Gateway(Server& server) : impl_(std::make_shared<Impl>(*server.impl_)) {}
Gateway::Gateway(Gateway&&) noexcept = default;
Gateway& Gateway::operator=(Gateway&&) noexcept = default;
Gateway::~Gateway() = default;

Result<ConnectionId> Gateway::connect(Time now) {
    Server::Impl& server = *impl_->server;
    server.advance_clock(now);
    // Each connection keeps the commons alive, since it may outlast the gateway.
    return server.sessions.connect(std::make_unique<gateway::BunchDialect>(
        std::shared_ptr<gateway::Commons>(impl_, &impl_->commons), server.realm.schema));
}

}  // namespace ambit
