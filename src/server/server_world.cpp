// The part of `Server` that makes entities and decides who sees and owns them.
#include <string>

#include "server/server_impl.hpp"

namespace ambit {

using server::no_such_entity;

namespace {

Error no_such_match(MatchId match) {
    return {Errc::unknown_match, "match " + std::to_string(match.number) + " does not exist"};
}

}  // namespace

Error server::no_such_entity(EntityId entity) {
    return {Errc::unknown_entity, store::name_of(entity) + " does not exist"};
}

Result<server::Session*> Server::Impl::find_session(EntityId player) const {
    if (server::Session* session = sessions.find(player)) return session;
    return Error{Errc::unknown_entity, store::name_of(player) + " is not a connected player"};
}

void Server::Impl::move(EntityId entity, MatchId match, Dimension dimension) {
    const store::Standing standing = realm.world.store().standing(entity.index);
    if (standing.match == match && standing.dimension == dimension) return;
    realm.world.move_to(entity.index, match, dimension);
    realm.owners.release_unseen(entity.index);
    if (server::Session* session = sessions.find(entity)) {
        grid.update(realm.world);
        session->owner.view.refresh({realm.world, grid, rules, workspaces.front().interest},
                                    session->owner.entities, true);
    }
}

Result<EntityId> Server::spawn(ClassId class_id, MatchId match) {
    if (class_id.index >= schema().classes().size()) {
        return Error{Errc::unknown_class,
                     "the schema has no class " + std::to_string(class_id.index)};
    }
    if (!impl_->realm.world.matches().contains(match)) return no_such_match(match);
    return impl_->realm.spawn(class_id, match);
}

Status Server::destroy(EntityId entity) {
    if (!exists(entity)) return no_such_entity(entity);
    if (impl_->sessions.find(entity) != nullptr) {
        return Error{Errc::not_allowed, "a player cannot be destroyed, only kicked"};
    }
    impl_->realm.destroy(entity.index);
    return {};
}

bool Server::exists(EntityId entity) const { return impl_->realm.world.store().contains(entity); }

Result<ClassId> Server::class_of(EntityId entity) const {
    if (!exists(entity)) return no_such_entity(entity);
    return impl_->realm.world.store().layout_of(entity.index).id;
}

std::size_t Server::entity_count() const { return impl_->realm.world.store().alive_count(); }

Result<MatchId> Server::create_match() {
    world::World& world = impl_->realm.world;
    if (world.matches().count() == server::matches_max || world.matches().exhausted()) {
        return Error{Errc::full, "the server has as many matches as it can hold"};
    }
    return world.create_match();
}

Status Server::destroy_match(MatchId match) {
    if (match == MatchId{}) return Error{Errc::not_allowed, "match 0 cannot be destroyed"};
    // A change source may destroy or spawn entities when it hears of a destruction.
    for (auto entities = match_entities(match); !entities || !entities->empty();
         entities = match_entities(match)) {
        if (!entities) return entities.error();
        // Players last, so that they are told that the rest was destroyed.
        for (const EntityId entity : *entities) {
            if (exists(entity) && impl_->sessions.find(entity) == nullptr)
                impl_->realm.destroy(entity.index);
        }
        for (const EntityId entity : *entities) {
            if (exists(entity)) leave_match(entity).check();
        }
    }
    impl_->realm.world.destroy_match(match);
    return {};
}

Status Server::join_match(EntityId player, MatchId match) {
    if (const auto session = impl_->find_session(player); !session) return session.error();
    server::Realm& realm = impl_->realm;
    if (!realm.world.matches().contains(match)) return no_such_match(match);
    impl_->move(player, match, realm.world.store().standing(player.index).dimension);
    realm.events.push({.kind = ServerEvent::Kind::match_change, .player = player, .match = match});
    return {};
}

Result<MatchId> Server::match_of(EntityId entity) const {
    if (!exists(entity)) return no_such_entity(entity);
    return impl_->realm.world.store().standing(entity.index).match;
}

Result<std::vector<EntityId>> Server::match_entities(MatchId match) const {
    const world::World& world = impl_->realm.world;
    if (!world.matches().contains(match)) return no_such_match(match);
    std::vector<EntityId> entities;
    for (const store::EntityIndex entity : world.matches().entities(match)) {
        entities.push_back(world.store().id_of(entity));
    }
    return entities;
}

Status Server::set_dimension(EntityId entity, Dimension dimension) {
    if (!exists(entity)) return no_such_entity(entity);
    if (dimension == global_dimension && impl_->sessions.find(entity) != nullptr) {
        return Error{Errc::not_allowed, "a player cannot enter the global dimension"};
    }
    impl_->move(entity, impl_->realm.world.store().standing(entity.index).match, dimension);
    return {};
}

Result<Dimension> Server::dimension(EntityId entity) const {
    if (!exists(entity)) return no_such_entity(entity);
    return impl_->realm.world.store().standing(entity.index).dimension;
}

Status Server::set_streaming_distance(EntityId entity, std::optional<float> distance) {
    if (!exists(entity)) return no_such_entity(entity);
    if (distance && !(*distance >= 0 && *distance <= distance_max)) {
        return Error{Errc::out_of_range, "a streaming distance must be from 0 to 20000"};
    }
    impl_->realm.world.set_streaming_distance(entity.index, distance);
    return {};
}

Status Server::set_always_relevant(EntityId entity, bool always) {
    if (!exists(entity)) return no_such_entity(entity);
    impl_->realm.world.set_always_relevant(entity.index, always);
    return {};
}

bool Server::is_streamed(EntityId player, EntityId entity) const {
    const server::Session* session = impl_->sessions.find(player);
    return session != nullptr && exists(entity) && session->owner.view.contains(entity.index);
}

Result<std::vector<EntityId>> Server::streamed_entities(EntityId player) const {
    const auto session = impl_->find_session(player);
    if (!session) return session.error();
    const store::Store& store = impl_->realm.world.store();
    std::vector<EntityId> entities;
    for (const interest::View::Block& block : (*session)->owner.view.blocks()) {
        for (const store::EntityIndex entity : block.entities) {
            if (store.alive(entity)) entities.push_back(store.id_of(entity));
        }
    }
    return entities;
}

Status Server::set_net_owner(EntityId entity, EntityId player) {
    if (!exists(entity)) return no_such_entity(entity);
    server::Realm& realm = impl_->realm;
    if (impl_->sessions.find(entity) != nullptr) {
        return Error{Errc::not_allowed, "a player is always owned by its own client"};
    }
    const ClassInfo& info = *realm.world.store().layout_of(entity.index).info;
    if (info.ownership != Ownership::manual) {
        return Error{Errc::not_allowed,
                     "class " + info.name + " needs ownership = \"manual\" to have an owner"};
    }
    ownership::Owner* owner = nullptr;
    if (player) {
        const auto session = impl_->find_session(player);
        if (!session) return session.error();
        if (!realm.world.share_space(entity.index, player.index)) {
            return Error{Errc::not_allowed,
                         store::name_of(entity) + " is not in the player's match and dimension"};
        }
        owner = &(*session)->owner;
    }
    realm.owners.assign(entity.index, owner, realm.now);
    return {};
}

Result<EntityId> Server::net_owner(EntityId entity) const {
    if (!exists(entity)) return no_such_entity(entity);
    return impl_->realm.world.store().standing(entity.index).owner;
}

std::span<const EntityId> Server::players() const { return impl_->sessions.players(); }

Status Server::kick(EntityId player, std::string_view reason) {
    const auto session = impl_->find_session(player);
    if (!session) return session.error();
    impl_->sessions.close((*session)->connection, {Errc::kicked, std::string(reason)}, true);
    return {};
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

TrafficStats Server::stats() const { return impl_->sessions.total_stats(); }

Result<TrafficStats> Server::stats(EntityId player) const {
    const auto session = impl_->find_session(player);
    if (!session) return session.error();
    return (*session)->stats;
}

}  // namespace ambit
