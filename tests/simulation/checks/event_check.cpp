// A game that looks at the replica only when an event tells it to ends up with the same copy.
#include <map>

#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

using Kind = ClientEvent::Kind;

struct Reflection {
    bool owned = false;
    std::vector<StoredValue> fields;
};

struct Mirror {
    bool connected = false;
    std::map<EntityId, Reflection> entities;
};

/// Empty if the entity has gone again, in which case a later event says so.
Reflection reflect(const Client& client, EntityId id) {
    if (!client.contains(id)) return {};
    Reflection reflection{client.owns(id), {}};
    const ClassId class_id = client.class_of(id).value();
    for (std::size_t i = 0; i < client.schema().info(class_id).fields.size(); ++i) {
        const FieldId field{class_id, static_cast<std::uint16_t>(i)};
        reflection.fields.push_back(store(client.get_value(id, field).value()));
    }
    return reflection;
}

void apply_to_entity(World& world, const Peer& peer, const ClientEvent& event, Mirror& mirror) {
    const Client& client = peer.client;
    const EntityId id = event.entity;
    if (!mirror.connected || mirror.entities.contains(id) == (event.kind == Kind::stream_in)) {
        violate("events", peer.player, "got one of kind", static_cast<int>(event.kind), "for", id,
                "out of turn");
    }
    if (event.kind == Kind::stream_out) {
        if (event.reason == StreamOutReason::destroyed && world.model.entities.contains(id)) {
            violate("events", peer.player, "was told that the living", id, "is destroyed");
        }
        mirror.entities.erase(id);
        ++world.tally["stream-outs"];
    } else if (event.kind != Kind::field_change) {
        mirror.entities[id] = reflect(client, id);
        if (event.kind == Kind::corrected) ++world.tally["corrections"];
    } else if (client.contains(id)) {
        mirror.entities[id].fields.at(event.field.index) =
            store(client.get_value(id, event.field).value());
    }
}

void compare(const Peer& peer, EntityId id, const Reflection& reflection) {
    const Client& client = peer.client;
    if (!client.contains(id) || client.owns(id) != reflection.owned) {
        violate("events", peer.player, "was not told of losing or gaining", id);
    }
    const ClassId class_id = client.class_of(id).value();
    for (std::size_t i = 0; i < reflection.fields.size(); ++i) {
        const FieldId field{class_id, static_cast<std::uint16_t>(i)};
        const FieldInfo& info = client.schema().info(field);
        // A game needs no event for what it writes itself.
        if (reflection.owned && info.options.authority == Authority::client_owned) continue;
        if (same(client.get_value(id, field).value(), reflection.fields[i])) continue;
        violate("events", peer.player, "was not told of a change to", info.name, "of", id);
    }
}

class EventCheck final : public Feature {
public:
    void check(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            Mirror& mirror = mirrors_[peer.connection];
            for (const ClientEvent& event : peer.events) {
                if (event.kind == Kind::connected || event.kind == Kind::disconnected) {
                    mirror.connected = event.kind == Kind::connected;
                } else {
                    apply_to_entity(world, peer, event, mirror);
                }
            }
            if (mirror.connected != (peer.client.state() == ClientState::connected) ||
                mirror.entities.size() != peer.client.entities().size()) {
                violate("events", peer.player, "was told of", mirror.entities.size(),
                        "entities and holds", peer.client.entities().size());
            }
            for (const auto& [id, reflection] : mirror.entities) compare(peer, id, reflection);
        }
    }

private:
    std::map<ConnectionId, Mirror> mirrors_;
};

}  // namespace

std::unique_ptr<Feature> make_event_check() { return std::make_unique<EventCheck>(); }

}  // namespace ambit::simulation
