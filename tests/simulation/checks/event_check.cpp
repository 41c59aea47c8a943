// A game that looks at the replica only when an event tells it to ends up with the same copy.
#include <algorithm>
#include <array>
#include <map>

#include "simulation/feature.hpp"
#include "simulation/reading.hpp"

namespace ambit::simulation {
namespace {

using Kind = ClientEvent::Kind;

struct Reflection {
    bool owned = false;
    std::vector<Content> fields;
    /// Read whole in this batch of events, and so ahead of the item events that are still to come.
    bool is_fresh = false;
};

struct Mirror {
    bool connected = false;
    std::map<EntityId, Reflection> entities;
};

bool is_about_the_replica(Kind kind) {
    constexpr std::array kinds{Kind::stream_in,    Kind::stream_out,  Kind::field_change,
                               Kind::item_add,     Kind::item_change, Kind::item_remove,
                               Kind::owner_change, Kind::corrected};
    return std::ranges::find(kinds, kind) != kinds.end();
}

/// Empty if the entity has gone again, in which case a later event says so.
Reflection reflect(const Client& client, EntityId id) {
    if (!client.contains(id)) return {};
    Reflection reflection{client.owns(id), {}, true};
    for (const FieldId field : fields_of(client, id)) {
        reflection.fields.push_back(read(client, id, field));
    }
    return reflection;
}

/// The client's own writes are gone. Its collections change only through item events.
void start_again(const Client& client, EntityId id, Reflection& reflection) {
    Reflection now = reflect(client, id);
    reflection.owned = now.owned;
    for (std::size_t i = 0; i < now.fields.size(); ++i) {
        reflection.fields.at(i).parts = std::move(now.fields[i].parts);
    }
}

void apply_to_item(World& world, const Peer& peer, const ClientEvent& event, Items& items) {
    if (items.contains(event.item) == (event.kind == Kind::item_add)) {
        violate("events", peer.player, "got one of kind", static_cast<int>(event.kind),
                "for an item of", event.entity, "out of turn");
    }
    ++world.tally[event.kind == Kind::item_add      ? "item adds"
                  : event.kind == Kind::item_change ? "item changes"
                                                    : "item removes"];
    if (event.kind == Kind::item_remove) {
        items.erase(event.item);
        return;
    }
    // If the item has gone again, a later event says so.
    const auto values = peer.client.item_values(event.entity, event.field, event.item);
    items[event.item] = values ? store_all(*values) : StoredValues{};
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
        return;
    }
    Reflection& reflection = mirror.entities[id];
    if (event.kind == Kind::stream_in) {
        reflection = reflect(client, id);
    } else if (event.kind == Kind::owner_change || event.kind == Kind::corrected) {
        start_again(client, id, reflection);
        if (event.kind == Kind::corrected) ++world.tally["corrections"];
    } else if (client.contains(id) && !reflection.is_fresh) {
        Content& content = reflection.fields.at(event.field.index);
        if (event.kind == Kind::field_change) {
            content.parts = read(client, id, event.field).parts;
        } else {
            apply_to_item(world, peer, event, content.items);
        }
    }
}

/// A reference starts and stops resolving with its target's own events, and raises none itself.
bool agree(const Client& client, const StoredValues& mirrored, const StoredValues& held) {
    return std::ranges::equal(mirrored, held, [&](const StoredValue& old, const StoredValue& now) {
        const auto* target = std::get_if<EntityId>(&old);
        if (old == now || target == nullptr) return old == now;
        return !*target || (!client.contains(*target) && !std::get<EntityId>(now));
    });
}

bool mirrors(const Client& client, EntityId id, FieldId field, const Content& mirrored) {
    if (is_single(client.schema().info(field)) &&
        same(client.get_value(id, field).value(), mirrored.parts[0])) {
        return true;
    }
    const Content held = read(client, id, field);
    return agree(client, mirrored.parts, held.parts) &&
           std::ranges::equal(mirrored.items, held.items, [&](const auto& old, const auto& now) {
               return old.first == now.first && agree(client, old.second, now.second);
           });
}

void compare(const World& world, const Peer& peer, EntityId id, const Reflection& reflection) {
    const Client& client = peer.client;
    if (!client.contains(id) || client.owns(id) != reflection.owned) {
        violate("events", peer.player, "was not told of losing or gaining", id);
    }
    const bool is_turn = world.is_turn_of(id);
    const std::vector<FieldRule>& rules = world.model.rules_of(world.model.classes.at(id));
    for (const FieldId field : fields_of(client, id)) {
        const FieldInfo& info = client.schema().info(field);
        // A game needs no event for a value that it writes itself.
        const bool is_own =
            reflection.owned &&
            (info.options.authority == Authority::client_owned || info.options.predicted);
        if (info.type == FieldType::collection ? !is_turn : is_own) continue;
        if (rules[field.index].takes_offers && world.makes_offers(peer)) continue;
        if (mirrors(client, id, field, reflection.fields.at(field.index))) continue;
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
                } else if (is_about_the_replica(event.kind)) {
                    apply_to_entity(world, peer, event, mirror);
                }
            }
            if (mirror.connected != (peer.client.state() == ClientState::connected) ||
                mirror.entities.size() != peer.client.entities().size()) {
                violate("events", peer.player, "was told of", mirror.entities.size(),
                        "entities and holds", peer.client.entities().size());
            }
            for (auto& [id, reflection] : mirror.entities) {
                compare(world, peer, id, reflection);
                reflection.is_fresh = false;
            }
        }
    }

private:
    std::map<ConnectionId, Mirror> mirrors_;
};

}  // namespace

std::unique_ptr<Feature> make_event_check() { return std::make_unique<EventCheck>(); }

}  // namespace ambit::simulation
