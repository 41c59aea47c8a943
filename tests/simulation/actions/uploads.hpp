// How the model follows what owners send: it takes a change only if their own calls explain it.
#pragma once

#include "simulation/world.hpp"

namespace ambit::simulation {

/// The entity, if the client owns it and knows its present epoch, so that its writes should count.
inline Entity* in_charge_of(World& world, const Peer& peer, EntityId id) {
    const auto found = world.model.entities.find(id);
    if (found == world.model.entities.end()) return nullptr;
    Entity& entity = found->second;
    const bool knows_epoch = peer.client.tick_of(id).value() >= entity.epoch.first_tick;
    return entity.state.owner == peer.player && knows_epoch ? &entity : nullptr;
}

/// These two bring an entity that the server still has up to date: its collections, and the rest.
void absorb_edits(World& world, EntityId id, Entity& entity);
void absorb_writes(World& world, EntityId id, Entity& entity);

}  // namespace ambit::simulation
