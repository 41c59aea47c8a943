// The part of `Server` that admits players, and asks about their sessions.
#include "server/server_impl.hpp"

namespace ambit {
namespace {

Error not_queued() { return {Errc::unknown_id, "the connection is not waiting to be accepted"}; }

}  // namespace

Result<server::Session*> Server::Impl::find_session(EntityId player) const {
    if (server::Session* session = sessions.find(player)) return session;
    return Error{Errc::unknown_entity, store::name_of(player) + " is not a connected player"};
}

void Server::set_authenticator(Authenticator authenticate) {
    impl_->realm.authenticate = std::move(authenticate);
}

void Server::set_secret(const Digest& secret) { impl_->realm.secret = secret; }

std::uint32_t Server::newest_generation() const {
    return impl_->realm.world.store().newest_generation();
}

void Server::skip_generations(std::uint32_t last) { impl_->realm.world.skip_generations(last); }

Result<EntityId> Server::accept(ConnectionId connection) {
    if (impl_->sessions.find_queued(connection) == nullptr) return not_queued();
    return impl_->sessions.admit(connection);
}

Status Server::decline(ConnectionId connection, std::string_view reason) {
    if (impl_->sessions.find_queued(connection) == nullptr) return not_queued();
    impl_->sessions.close(connection, {Errc::declined, std::string(reason)}, true);
    return {};
}

Result<Data> Server::request_claims(ConnectionId connection) const {
    const server::Pass* pass = impl_->sessions.find_queued(connection);
    if (pass == nullptr) return not_queued();
    return pass->claims;
}

Result<Data> Server::claims(EntityId player) const {
    const auto session = impl_->find_session(player);
    if (!session) return session.error();
    return (*session)->pass->claims;
}

std::span<const EntityId> Server::players() const { return impl_->sessions.players(); }

bool Server::is_away(EntityId player) const {
    const server::Session* session = impl_->sessions.find(player);
    return session != nullptr && session->is_away();
}

Status Server::kick(EntityId player, std::string_view reason) {
    const auto session = impl_->find_session(player);
    if (!session) return session.error();
    impl_->sessions.dismiss(**session, {Errc::kicked, std::string(reason)});
    return {};
}

void Server::dismiss_away(const Error& reason) {
    impl_->sessions.dismiss_away_if([](const server::Session&) { return true; }, reason);
}

Status Server::set_budget(EntityId player, std::uint32_t bytes_per_second) {
    const auto session = impl_->find_session(player);
    if (!session) return session.error();
    ServerConfig changed = config();
    changed.client_bytes_per_second = bytes_per_second;
    if (const Status valid = validate(changed); !valid) {
        return Error{Errc::out_of_range, valid.error().message};
    }
    (*session)->tick_budget = bytes_per_second / changed.tick_rate;
    return {};
}

void Server::set_nonthrowing_veto_hook(std::function<bool(const ProposedChange&)> allow) {
    impl_->realm.allow = std::make_shared<decltype(allow)>(std::move(allow));
}

void Server::set_leave_hook(std::function<void(EntityId player)> leaving) {
    impl_->realm.leave_hook = std::move(leaving);
}

void Server::set_removal_hook(std::function<void(EntityId entity)> going) {
    impl_->realm.removal_hook = std::move(going);
}

TrafficStats Server::stats() const { return impl_->sessions.total_stats(); }

Result<TrafficStats> Server::stats(EntityId player) const {
    const auto session = impl_->find_session(player);
    if (!session) return session.error();
    return (*session)->stats;
}

}  // namespace ambit
