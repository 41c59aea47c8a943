// The server sets and deletes keys of every kind, and clients ask for keys of their own players.
// The server must hold the model's keys, and make each client's changes once and in order.
#include <deque>
#include <map>

#include "simulation/actions/random_value.hpp"
#include "simulation/feature.hpp"
#include "simulation/reading.hpp"

namespace ambit::simulation {
namespace {

MetaKey any_key(World& world) {
    test::Random& random = world.random;
    // Few names, so that each is set, changed and deleted many times.
    const std::string name = random.one_of({"a", "a", "b", "größe"});
    if (random.chance(0.1)) return {{}, random.one_of({Meta::plain, Meta::synced}), name};
    if (random.chance(0.15)) return {world.any_player(), Meta::local, name};
    const Meta kind =
        random.one_of({Meta::plain, Meta::synced, Meta::stream_synced, Meta::stream_synced});
    // And half of the changes to a few entities, so that they overtake one another.
    const bool is_busy = random.chance(0.5);
    const EntityId id = world.any_entity([&](const Entity& entity) {
        return !is_busy || entity.state.parent || !entity.children.empty();
    });
    return {id ? id : world.any_player(), kind, name};
}

void change_key(World& world) {
    const MetaKey key = any_key(world);
    test::Random& random = world.random;
    const MetaValue former = world.model.metadata.get(key);
    if (key.entity && random.chance(0.1)) {
        const Data::Members values{{key.name, random_data(random, world.model)},
                                   {"c", random_data(random, world.model)}};
        require_success(world.testbed.server.set_meta(key.entity, key.kind, values));
        for (const auto& [name, value] : values) {
            world.model.set_meta({key.entity, key.kind, name}, value);
        }
        return;
    }
    world.set_meta(key, random.chance(0.35) ? MetaValue() : random_data(random, world.model));
    if (random.chance(0.1)) world.set_meta(key, former);
}

void check_keys(const World& world, EntityId id, std::initializer_list<Meta> kinds) {
    for (const Meta kind : kinds) {
        if (read_meta(world.testbed.server, id, kind) == world.model.metadata.all(id, kind))
            continue;
        violate("metadata", "the server has the wrong keys of kind", static_cast<int>(kind), "on",
                id);
    }
}

class MetadataWrites final : public Feature {
public:
    /// Before the model forgets a player that was kicked meanwhile.
    void absorb(World& world) override {
        for (const ServerEvent& event : world.testbed.events) {
            if (event.kind == ServerEvent::Kind::meta_change && event.player) grant(world, event);
        }
    }

    void act(World& world) override {
        if (world.model.views.empty()) return;
        for (auto left = world.random.below(5); left > 0; --left) change_key(world);
        for (Peer& peer : world.testbed.peers) {
            if (world.is_lively(peer) && peer.client.contains(peer.player) &&
                world.random.chance(0.01)) {
                ask(world, peer);
            }
        }
    }

    void check(World& world) override {
        check_keys(world, {}, {Meta::plain, Meta::synced});
        for (const auto& [id, entity] : world.model.entities) {
            // Other checks object to an entity that the server has lost.
            if (!world.is_turn_of(id) || !world.testbed.server.exists(id)) continue;
            check_keys(world, id, {Meta::plain, Meta::synced, Meta::stream_synced});
            if (entity.is_player) check_keys(world, id, {Meta::local});
        }
    }

    std::optional<std::string> unsettled(World& world) override {
        for (const auto& [player, seen] : world.model.views) {
            skip_idle_requests(world, player);
            if (!requests_[player].empty()) return "the server lacks a key that a client asked for";
        }
        return std::nullopt;
    }

private:
    struct Request {
        MetaKey key;
        MetaValue value;
    };

    void ask(World& world, Peer& peer) {
        Client& client = peer.client;
        const MetaKey key{peer.player, Meta::stream_synced,
                          world.random.one_of({"client:a", "client:b"})};
        const Data value = world.random.between(0, 3);
        require_failure(client.set_meta(key.entity, key.kind, "a", value), Errc::not_allowed,
                        "a client's write without the prefix");
        if (!world.plan.config.client_stream_synced_meta) {
            return require_failure(client.set_meta(key.entity, key.kind, key.name, value),
                                   Errc::not_allowed, "a client's write while those are off");
        }
        if (world.random.chance(0.3)) {
            client.delete_meta(key.entity, key.kind, key.name).value();
            requests_[peer.player].push_back({key, std::nullopt});
        } else {
            require_success(client.set_meta(key.entity, key.kind, key.name, value));
            requests_[peer.player].push_back({key, value});
        }
    }

    /// Those that change nothing raise no event.
    void skip_idle_requests(const World& world, EntityId player) {
        std::deque<Request>& requests = requests_[player];
        while (!requests.empty() &&
               world.model.metadata.get(requests.front().key) == requests.front().value) {
            requests.pop_front();
        }
    }

    void grant(World& world, const ServerEvent& event) {
        skip_idle_requests(world, event.player);
        std::deque<Request>& requests = requests_[event.player];
        const MetaKey key{event.entity, event.meta, event.name};
        if (requests.empty() || requests.front().key != key ||
            requests.front().value != event.value) {
            violate("metadata", key, "became", describe(event.value), "which", event.player,
                    "did not ask for next");
        }
        requests.pop_front();
        world.model.set_meta(key, event.value, event.player);
        ++world.tally["keys set by clients"];
    }

    std::map<EntityId, std::deque<Request>> requests_;
};

}  // namespace

std::unique_ptr<Feature> make_metadata() { return std::make_unique<MetadataWrites>(); }

}  // namespace ambit::simulation
