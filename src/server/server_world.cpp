// The half of `Server` that a game calls: entities, who sees them, owners and players.
#include <string>

#include "server/server_impl.hpp"

namespace ambit {
namespace {

[[gnu::cold]] Error unknown(EntityId entity) {
    return {Errc::unknown_entity, store::name_of(entity) + " does not exist"};
}

Error no_player(EntityId entity) {
    return {Errc::unknown_entity, store::name_of(entity) + " is not a connected player"};
}

}  // namespace

Result<EntityId> Server::spawn(ClassId class_id) {
    if (class_id.index >= impl_->realm.layouts.size()) {
        return Error{Errc::unknown_class,
                     "the schema has no class " + std::to_string(class_id.index)};
    }
    return impl_->realm.spawn(class_id);
}

Status Server::destroy(EntityId entity) {
    if (!exists(entity)) return unknown(entity);
    if (impl_->sessions.find(entity) != nullptr) {
        return Error{Errc::not_allowed, "a player cannot be destroyed, only kicked"};
    }
    impl_->realm.owners.assign(entity.index, nullptr, {});
    impl_->realm.world.destroy(entity.index);
    return {};
}

bool Server::exists(EntityId entity) const { return impl_->realm.world.store().contains(entity); }

Result<ClassId> Server::class_of(EntityId entity) const {
    if (!exists(entity)) return unknown(entity);
    return impl_->realm.world.store().layout_of(entity.index).id;
}

std::size_t Server::entity_count() const { return impl_->realm.world.store().alive_count(); }

Status Server::set_value(EntityId entity, FieldId field, const Value& value) {
    world::World& world = impl_->realm.world;
    if (!world.store().contains(entity)) return unknown(entity);
    const store::ClassLayout& layout = world.store().layout_of(entity.index);
    const store::FieldLayout* found = find_field(layout, field);
    if (found == nullptr) return no_such_field(layout);
    if (world.write(entity.index, *found, value) == store::Written::refused) {
        return explain_refusal(layout, *found, value);
    }
    if (found->client_owned && world.store().standing(entity.index).owner) {
        world.start_epoch(entity.index);
        if (found->is_position) world.note_teleport(entity.index);
    }
    return {};
}

Result<Value> Server::get_value(EntityId entity, FieldId field) const {
    if (!exists(entity)) return unknown(entity);
    const store::Store& store = impl_->realm.world.store();
    const store::ClassLayout& layout = store.layout_of(entity.index);
    const store::FieldLayout* found = find_field(layout, field);
    if (found == nullptr) return no_such_field(layout);
    return read_exact(*found, store.row(entity.index));
}

Status Server::teleport(EntityId entity, Vec3 position) {
    if (!exists(entity)) return unknown(entity);
    const store::ClassLayout& layout = impl_->realm.world.store().layout_of(entity.index);
    if (layout.position() == nullptr) {
        return Error{Errc::unknown_field, "class " + layout.info->name + " has no position"};
    }
    Status written = set_value(entity, {layout.id, layout.position()->index}, position);
    if (written) impl_->realm.world.note_teleport(entity.index);
    return written;
}

Status Server::set_dimension(EntityId entity, Dimension dimension) {
    if (!exists(entity)) return unknown(entity);
    server::Realm& realm = impl_->realm;
    server::Session* session = impl_->sessions.find(entity);
    if (session != nullptr && dimension == global_dimension) {
        return Error{Errc::not_allowed, "a player cannot enter the global dimension"};
    }
    if (realm.world.places()[entity.index].dimension == dimension) return {};
    realm.world.set_dimension(entity.index, dimension);
    realm.owners.release_unseen(entity.index);
    if (session != nullptr) impl_->recompute(*session);
    return {};
}

Result<Dimension> Server::dimension(EntityId entity) const {
    if (!exists(entity)) return unknown(entity);
    return impl_->realm.world.places()[entity.index].dimension;
}

Status Server::set_streaming_distance(EntityId entity, std::optional<float> distance) {
    if (!exists(entity)) return unknown(entity);
    if (distance && !(*distance >= 0 && *distance <= distance_max)) {
        return Error{Errc::out_of_range, "a streaming distance must be from 0 to 20000"};
    }
    impl_->realm.world.set_streaming_distance(entity.index, distance);
    return {};
}

Status Server::set_always_relevant(EntityId entity, bool always) {
    if (!exists(entity)) return unknown(entity);
    impl_->realm.world.set_always_relevant(entity.index, always);
    return {};
}

bool Server::is_streamed(EntityId player, EntityId entity) const {
    const server::Session* session = impl_->sessions.find(player);
    return session != nullptr && exists(entity) && session->view().contains(entity.index);
}

Result<std::vector<EntityId>> Server::streamed_entities(EntityId player) const {
    const server::Session* session = impl_->sessions.find(player);
    if (session == nullptr) return no_player(player);
    const store::Store& store = impl_->realm.world.store();
    std::vector<EntityId> entities;
    for (const interest::View::Block& block : session->view().blocks()) {
        for (const store::EntityIndex entity : block.entities) {
            if (store.alive(entity)) entities.push_back(store.id_of(entity));
        }
    }
    return entities;
}

Status Server::set_net_owner(EntityId entity, EntityId player) {
    if (!exists(entity)) return unknown(entity);
    server::Realm& realm = impl_->realm;
    if (impl_->sessions.find(entity) != nullptr) {
        return Error{Errc::not_allowed, "a player is always owned by its own client"};
    }
    const ClassInfo& info = *realm.world.store().layout_of(entity.index).info;
    if (info.ownership != Ownership::manual) {
        return Error{Errc::not_allowed,
                     "class " + info.name + " needs ownership = \"manual\" to have an owner"};
    }
    server::Session* session = impl_->sessions.find(player);
    if (player && session == nullptr) return no_player(player);
    const auto places = realm.world.places();
    if (player && !places[entity.index].visible_from(places[player.index].dimension)) {
        return Error{Errc::not_allowed,
                     store::name_of(entity) + " is not in the player's dimension"};
    }
    realm.owners.assign(entity.index, player ? &session->owner() : nullptr, realm.now);
    return {};
}

Result<EntityId> Server::net_owner(EntityId entity) const {
    if (!exists(entity)) return unknown(entity);
    return impl_->realm.world.store().standing(entity.index).owner;
}

std::span<const EntityId> Server::players() const { return impl_->sessions.players(); }

Status Server::kick(EntityId player, std::string_view reason) {
    const server::Session* session = impl_->sessions.find(player);
    if (session == nullptr) return no_player(player);
    impl_->sessions.close(session->connection(), {Errc::kicked, std::string(reason)}, true);
    return {};
}

Status Server::set_budget(EntityId player, std::uint32_t bytes_per_second) {
    server::Session* session = impl_->sessions.find(player);
    if (session == nullptr) return no_player(player);
    ServerConfig changed = config();
    changed.client_bytes_per_second = bytes_per_second;
    if (const Status valid = validate(changed); !valid) {
        return Error{Errc::out_of_range, valid.error().message};
    }
    session->set_tick_budget(bytes_per_second / changed.tick_rate);
    return {};
}

TrafficStats Server::stats() const { return impl_->sessions.total_stats(); }

Result<TrafficStats> Server::stats(EntityId player) const {
    const server::Session* session = impl_->sessions.find(player);
    if (session == nullptr) return no_player(player);
    return session->stats();
}

}  // namespace ambit
