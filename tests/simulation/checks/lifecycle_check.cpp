// Each entity's events come in the promised order, and leave the game knowing what the client does:
// what is known, streamed and owned, which handles there are, and where its own player is.
#include <algorithm>
#include <array>
#include <map>

#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

using Kind = ClientEvent::Kind;

/// An entity climbs these steps as far as its class allows, and goes down them again.
constexpr std::array steps_in{Kind::base_object_create, Kind::stream_in,
                              Kind::world_object_stream_in, Kind::virtual_stream_in};
constexpr std::array steps_out{Kind::base_object_remove, Kind::stream_out,
                               Kind::world_object_stream_out, Kind::virtual_stream_out};
constexpr std::ptrdiff_t known_step = 1, streamed_step = 2;

struct Life {
    std::ptrdiff_t step = 0;
    bool is_leaving = false;
    bool is_owned = false;
    std::optional<Handle> attached{}, announced{};
    /// Of a virtual entity, as the last step of the run left it, until an event says it has moved.
    std::optional<Vec3> place{};
};

struct Game {
    std::map<EntityId, Life> lives;
    std::set<EntityId> virtuals_met;
    Dimension dimension = 0;
    EntityId vehicle{};
    Seat seat = on_foot;
    /// The first of two events that come as a pair.
    std::optional<ClientEvent> opener;
};

const ClassInfo& class_of(const World& world, EntityId id) {
    return world.plan.schema.info(world.model.classes.at(id));
}

std::ptrdiff_t top_step(const ClassInfo& info) {
    if (info.is_virtual()) return std::ssize(steps_in);
    return info.position ? streamed_step + 1 : streamed_step;
}

void require(bool holds, const Peer& peer, const ClientEvent& event, std::string_view trouble) {
    if (holds) return;
    violate("lifecycle", peer.player, "got an event of kind", static_cast<int>(event.kind), "for",
            event.entity, trouble);
}

template <class Predicate>
bool on_some_tick(const World& world, Predicate holds) {
    const auto ticks = std::views::iota(Tick{1}, world.model.next_tick());
    return std::ranges::any_of(std::views::reverse(ticks), holds);
}

bool could_know(const World& world, EntityId player, EntityId id) {
    const Model& model = world.model;
    const auto keys = entries_of(model.metadata.histories, id, Meta::synced);
    return on_some_tick(world, [&](Tick tick) {
        if (model.saw(tick, player, id)) return true;
        const Snapshot* viewer = model.snapshot_at(tick, player);
        const Snapshot* then = model.snapshot_at(tick, id);
        return viewer != nullptr && then != nullptr && viewer->match == then->match &&
               std::ranges::any_of(keys, [&](const auto& key) {
                   return std::prev(key.second.upper_bound(tick))->second.has_value();
               });
    });
}

/// The parent that a child has had whenever the player saw it, if that has been in view all along.
EntityId constant_parent(const World& world, EntityId player, EntityId id) {
    const Model& model = world.model;
    EntityId parent;
    for (Tick tick = 1; tick <= model.last_tick(); ++tick) {
        if (!model.saw(tick, player, id)) continue;
        const EntityId then = model.snapshot_at(tick, id)->parent;
        if (!then || (parent ? then != parent : !model.has_seen_since(tick, player, then)))
            return {};
        parent = then;
    }
    return parent;
}

void check_stream_in(World& world, const Peer& peer, const ClientEvent& event, Game& game) {
    const EntityId id = event.entity;
    if (class_of(world, id).is_virtual()) game.virtuals_met.insert(id);
    const auto living = world.model.entities.find(id);
    if (id == peer.player || living == world.model.entities.end() || !living->second.state.parent) {
        return;
    }
    if (const EntityId parent = constant_parent(world, peer.player, id)) {
        require(game.lives.contains(parent) && game.lives.at(parent).step >= streamed_step, peer,
                event, "before its parent");
        ++world.tally["children that followed their parents in"];
    }
}

void climb(World& world, const Peer& peer, const ClientEvent& event, Game& game) {
    Life& life = game.lives[event.entity];
    require(life.step < top_step(class_of(world, event.entity)) && !life.is_leaving &&
                steps_in.at(life.step) == event.kind,
            peer, event, "out of turn");
    ++life.step;
    if (event.kind == Kind::base_object_create && !could_know(world, peer.player, event.entity)) {
        violate("secrecy", peer.player, "knows of", event.entity, "which was never its to know");
    }
    if (event.kind == Kind::stream_in) check_stream_in(world, peer, event, game);
}

void descend(World& world, const Peer& peer, const ClientEvent& event, Life& life) {
    const ClassInfo& info = class_of(world, event.entity);
    const bool may_leave =
        life.is_leaving || life.step == known_step || life.step == top_step(info);
    require(life.step > 0 && may_leave && steps_out.at(life.step - 1) == event.kind, peer, event,
            "out of turn");
    require(!life.attached, peer, event, "while it has a handle");
    life.is_leaving = --life.step > known_step;
    if (event.kind != Kind::stream_out) return;
    const bool is_ending =
        event.reason == StreamOutReason::destroyed || event.reason == StreamOutReason::disconnected;
    require(is_ending || !life.is_owned, peer, event, "while it owns it");
    require(event.reason != StreamOutReason::hidden || info.is_virtual(), peer, event,
            "which cannot be hidden");
    if (event.reason == StreamOutReason::hidden) ++world.tally["virtual entities hidden"];
    life = {known_step};
}

void follow_entity(World& world, const Peer& peer, const ClientEvent& event, Life& life) {
    require(life.step == top_step(class_of(world, event.entity)) && !life.is_leaving, peer, event,
            "which is not streamed");
    if (event.kind == Kind::game_entity_create) {
        require(life.attached == event.handle && !life.announced, peer, event,
                "with no new handle");
        life.announced = event.handle;
    } else if (event.kind == Kind::game_entity_destroy) {
        require(life.announced == event.handle, peer, event, "with the wrong handle");
        life.attached = life.announced = std::nullopt;
        life.is_leaving = true;
        ++world.tally["handles given up"];
    } else if (event.kind == Kind::virtual_position_change) {
        require(std::exchange(life.place, {}).value_or(event.old_position) == event.old_position,
                peer, event, "with the wrong old position");
        ++world.tally["virtual entities seen to move"];
    } else if (event.entity != peer.player) {
        life.is_owned = !life.is_owned;
        require((event.owner == peer.player) == life.is_owned &&
                    (event.old_owner == peer.player) != life.is_owned,
                peer, event, "which it neither gained nor lost");
    }
}

void follow_seat(World& world, const Peer& peer, const ClientEvent& event, Game& game) {
    const bool enters = event.kind == Kind::entered_vehicle;
    const Seat from = event.kind == Kind::left_vehicle ? event.seat : event.old_seat;
    require(enters ? game.seat == on_foot : game.vehicle == event.entity && game.seat == from, peer,
            event, "from a seat that it did not have");
    game.vehicle = event.entity;
    game.seat = event.kind == Kind::left_vehicle ? on_foot : event.seat;
    const auto sat_there = [&](Tick tick) {
        const Snapshot* then = world.model.snapshot_at(tick, peer.player);
        return then != nullptr && then->parent == game.vehicle && then->seat == game.seat;
    };
    require(game.seat == on_foot || on_some_tick(world, sat_there), peer, event,
            "where it never sat");
    if (event.kind == Kind::changed_seat) ++world.tally["seats changed"];
}

/// Returns whether the event is the second of a pair.
bool closes_pair(const Peer& peer, const ClientEvent& event, Game& game) {
    const std::optional<ClientEvent> first = std::exchange(game.opener, {});
    if (event.kind == Kind::local_dimension || event.kind == Kind::virtual_position_change) {
        game.opener = event;
    }
    std::optional<Kind> due;
    if (event.kind == Kind::player_dimension_change) due = Kind::local_dimension;
    if (event.kind == Kind::world_object_position_change) due = Kind::virtual_position_change;
    if (!first && !due) return false;
    require(first && first->kind == due && first->entity == event.entity &&
                first->old_position == event.old_position && first->dimension == event.dimension &&
                first->old_dimension == event.old_dimension,
            peer, event, "that breaks a pair");
    return true;
}

void follow(World& world, const Peer& peer, const ClientEvent& event, Game& game) {
    if (closes_pair(peer, event, game)) return;
    const bool is_step_in = std::ranges::count(steps_in, event.kind) > 0;
    if (is_step_in || std::ranges::count(steps_out, event.kind) > 0) {
        const ClassInfo& info = class_of(world, event.entity);
        require(event.type == info.entity_type() &&
                    peer.client.schema().info(event.class_id).name == info.name,
                peer, event, "with the wrong class or type");
        return is_step_in ? climb(world, peer, event, game)
                          : descend(world, peer, event, game.lives[event.entity]);
    }
    switch (event.kind) {
        case Kind::game_entity_create:
        case Kind::game_entity_destroy:
        case Kind::virtual_position_change:
        case Kind::owner_change: return follow_entity(world, peer, event, game.lives[event.entity]);
        case Kind::entered_vehicle:
        case Kind::left_vehicle:
        case Kind::changed_seat: return follow_seat(world, peer, event, game);
        case Kind::local_dimension:
            return require(std::exchange(game.dimension, event.dimension) == event.old_dimension &&
                               event.dimension != event.old_dimension,
                           peer, event, "from a dimension that it was not in");
        case Kind::meta_change:
            return require(!event.entity || event.meta == Meta::local ||
                               game.lives[event.entity].step >= known_step,
                           peer, event, "which is not known");
        default: return;
    }
}

void compare(const World& world, const Peer& peer, EntityId id, Life& life) {
    const Client& client = peer.client;
    const ClassInfo& info = class_of(world, id);
    const bool is_streamed = client.contains(id);
    if (!client.knows(id) || life.step != (is_streamed ? top_step(info) : known_step) ||
        life.is_leaving || life.attached != life.announced || client.handle(id) != life.announced ||
        (id != peer.player && client.owns(id) != life.is_owned)) {
        violate("lifecycle", peer.player, "was not told all about", id, "which is on step",
                life.step);
    }
    if (!is_streamed || !info.is_virtual()) return;
    const Vec3 place =
        std::get<Vec3>(client.get_value(id, {client.class_of(id).value(), *info.position}).value());
    if (std::exchange(life.place, place).value_or(place) != place) {
        violate("lifecycle", peer.player, "was not told that", id, "moved");
    }
}

std::optional<std::string> wrongly_known(const World& world, const Peer& peer, const Game& game) {
    const Model& model = world.model;
    const Entity& player = model.entities.at(peer.player);
    for (const EntityId id : peer.client.known_entities()) {
        if (!model.entities.contains(id)) return "a client still knows a destroyed entity";
    }
    for (const auto& [id, entity] : model.entities) {
        const bool is_near = entity.state.match == player.state.match;
        const bool may = is_near && game.virtuals_met.contains(id);
        const bool must = model.saw(model.last_tick(), peer.player, id) ||
                          (is_near && !model.metadata.all(id, Meta::synced).empty()) ||
                          (may && player.changed_match_at == 0);
        if (peer.client.knows(id) ? must || may : !must) continue;
        std::ostringstream trouble;
        trouble << peer.player << (must ? " does not know " : " still knows ") << id;
        return trouble.str();
    }
    return std::nullopt;
}

class LifecycleCheck final : public Feature {
public:
    void act(World& world) override {
        for (Peer& peer : world.testbed.peers) {
            const auto entities = peer.client.entities();
            if (!world.is_lively(peer) || entities.empty() || !world.random.chance(0.5)) continue;
            const EntityId id = world.random.pick(entities);
            const Handle handle = world.random.bits();
            const Status status = peer.client.attach_handle(id, handle);
            Life& life = games_[peer.connection].lives[id];
            if (life.attached || class_of(world, id).is_virtual()) {
                require_failure(status, Errc::not_allowed,
                                "a second handle, or a virtual entity's");
            } else {
                require_success(status);
                life.attached = handle;
            }
        }
    }

    void check(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            const Client& client = peer.client;
            Game& game = games_[peer.connection];
            for (const ClientEvent& event : peer.events) follow(world, peer, event, game);
            std::erase_if(game.lives, [](const auto& entry) { return entry.second.step == 0; });
            if (client.known_entities().size() != game.lives.size() || game.opener) {
                violate("lifecycle", peer.player, "knows", client.known_entities().size(),
                        "entities and was told of", game.lives.size());
            }
            for (auto& [id, life] : game.lives) compare(world, peer, id, life);
            if (client.contains(peer.player) &&
                client.dimension(peer.player).value() != game.dimension) {
                violate("lifecycle", peer.player, "was not told of its dimension");
            }
        }
    }

    std::optional<std::string> unsettled(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            const Game& game = games_[peer.connection];
            if (auto trouble = wrongly_known(world, peer, game)) return trouble;
            const Snapshot& state = world.model.entities.at(peer.player).state;
            if (state.parent && !peer.client.contains(state.parent)) continue;
            if (game.seat != state.seat || (game.seat != on_foot && game.vehicle != state.parent)) {
                return "a client was not told of its seat";
            }
        }
        return std::nullopt;
    }

private:
    std::map<ConnectionId, Game> games_;
};

}  // namespace

std::unique_ptr<Feature> make_lifecycle_check() { return std::make_unique<LifecycleCheck>(); }

}  // namespace ambit::simulation
