// The part of `Server` that makes entities and decides who sees them.
#include <algorithm>
#include <cmath>
#include <string>

#include "server/server_impl.hpp"

namespace ambit {

using server::no_such_entity;

Status server::check_distance(std::optional<float> distance, bool is_virtual) {
    if (!distance ||
        (is_virtual ? !std::isnan(*distance) : *distance >= 0 && *distance <= distance_max))
        return {};
    return Error{Errc::out_of_range, "a streaming distance must be from 0 to 20000"};
}

Error server::no_such_entity(EntityId entity) {
    return {Errc::unknown_entity, store::name_of(entity) + " does not exist"};
}

std::vector<EntityId> Server::Impl::ids_of(std::span<const store::EntityIndex> entities) const {
    std::vector<EntityId> ids;
    ids.reserve(entities.size());
    for (const store::EntityIndex entity : entities)
        ids.push_back(realm.world.store().id_of(entity));
    return ids;
}

void Server::Impl::move(EntityId entity, MatchId match, Dimension dimension) {
    using Kind = ServerEvent::Kind;
    const store::Standing old = realm.world.store().standing(entity.index);
    if (old.match == match && old.dimension == dimension) return;
    realm.link(entity.index, {});
    std::vector<server::Session*> moved_players;
    realm.world.families().each_from(entity.index, [&](store::EntityIndex member) {
        realm.world.move_to(member, match, dimension);
        if (old.match != match) realm.metadata.note_move(member, old.match);
        if (server::Session* session = sessions.find(realm.world.store().id_of(member)))
            moved_players.push_back(session);
    });
    for (server::Session* session : moved_players) {
        const EntityId player = session->player();
        if (old.match == match) {
            realm.events.push({.kind = Kind::dimension_change,
                               .player = player,
                               .dimension = dimension,
                               .old_dimension = old.dimension});
        } else {
            realm.metadata.enter_match(session->reader, match,
                                       realm.world.families().list_from(entity.index));
            realm.events.push({.kind = Kind::match_change, .player = player, .match = match});
        }
    }
    realm.review_owners(entity.index);
    for (server::Session* session : moved_players) {
        if (session->is_away()) continue;
        interest::View& view = session->owner.view;
        realm.settle();
        // A view learns of changes to families only when the tick is committed.
        view.unsettle();
        view.refresh({realm.world, realm.grid, rules, workspaces.front().interest},
                     session->owner.entities, true);
        for (const interest::Transition& change : view.take_transitions())
            realm.events.push(session->player(), change);
    }
}

Result<EntityId> Server::spawn(ClassId class_id, MatchId match) {
    if (class_id.index >= schema().classes().size()) {
        return Error{Errc::unknown_class,
                     "the schema has no class " + std::to_string(class_id.index)};
    }
    if (!impl_->realm.world.matches().contains(match)) return impl_->realm.no_such_match(match);
    if (schema().info(class_id).is_virtual()) {
        return Error{Errc::not_allowed, "entities of class " + schema().info(class_id).name +
                                            " come from create_virtual_entity"};
    }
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

Status Server::set_dimension(EntityId entity, Dimension dimension) {
    if (!exists(entity)) return no_such_entity(entity);
    const auto is_player = [&](EntityId member) { return impl_->sessions.find(member) != nullptr; };
    if (dimension == global_dimension &&
        std::ranges::any_of(impl_->ids_of(impl_->realm.world.families().list_from(entity.index)),
                            is_player)) {
        return Error{Errc::not_allowed,
                     "a player cannot enter the global dimension, or be taken there"};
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
    server::Realm& realm = impl_->realm;
    const world::Traits before = realm.world.traits()[entity.index];
    if (Status checked = server::check_distance(distance, before.is_virtual()); !checked)
        return checked;
    realm.world.set_streaming_distance(entity.index, distance);
    if (before.is_virtual() && before.distance != realm.world.traits()[entity.index].distance)
        realm.metadata.note_changed(entity.index);
    return {};
}

Status Server::set_always_relevant(EntityId entity, bool always) {
    if (!exists(entity)) return no_such_entity(entity);
    impl_->realm.world.set_always_relevant(entity.index, always);
    return {};
}

Status Server::set_streamed(EntityId entity, bool streamed) {
    if (!exists(entity)) return no_such_entity(entity);
    if (impl_->realm.world.traits()[entity.index].withheld != streamed) return {};
    impl_->realm.world.set_withheld(entity.index, !streamed);
    impl_->realm.review_owners(entity.index);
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

}  // namespace ambit
