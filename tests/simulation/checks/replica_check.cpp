// What a client holds was true, and its to see, on the tick it is labelled with. In the end it
// holds its whole view as it is now.
#include <map>

#include "simulation/feature.hpp"
#include "simulation/model/quantise.hpp"

namespace ambit::simulation {
namespace {

const Snapshot& visible_snapshot(const World& world, const Peer& peer, EntityId id, Tick label) {
    const Snapshot* snapshot = world.model.snapshot_at(label, id);
    if (snapshot == nullptr || !world.model.saw(label, peer.player, id)) {
        violate("secrecy", peer.player, "holds", id, "as of tick", label,
                "when it was not in view");
    }
    return *snapshot;
}

bool is_large(const FieldInfo& field) { return field.max_length > 64; }

void check_fields(const World& world, const Peer& peer, EntityId id, Tick label,
                  const Snapshot& truth) {
    const Client& client = peer.client;
    const ClassId class_id = client.class_of(id).value();
    const ClassInfo& info = client.schema().info(class_id);
    if (info.fields.size() != truth.fields.size()) violate("replica", id, "is no", info.name);
    for (std::size_t i = 0; i < info.fields.size(); ++i) {
        const FieldId field{class_id, static_cast<std::uint16_t>(i)};
        const Tick field_label = client.tick_of(id, field).value();
        if (field_label != label && !is_large(info.fields[i])) {
            violate("replica", "the small fields of", id, "are of different ticks");
        }
        const Snapshot& then =
            field_label == label ? truth : visible_snapshot(world, peer, id, field_label);
        const Value held = client.confirmed_value(id, field).value();
        if (same(held, then.fields[i])) continue;
        violate("replica", peer.player, "holds", describe(held), "in", name_of(info.fields[i].type),
                info.fields[i].name, "of", info.name, id, "as of tick", field_label, "and not",
                describe(view(then.fields[i])));
    }
}

std::optional<std::string> lagging_field(const Client& client, EntityId id, const Snapshot& truth) {
    const ClassId class_id = client.class_of(id).value();
    for (std::size_t i = 0; i < truth.fields.size(); ++i) {
        const FieldId field{class_id, static_cast<std::uint16_t>(i)};
        const FieldInfo& info = client.schema().info(field);
        if (!same(client.confirmed_value(id, field).value(), truth.fields[i])) {
            return "the confirmed " + info.name;
        }
        const StoredValue local = store(client.get_value(id, field).value());
        const bool own_write = client.owns(id) && quantise(info, local) == truth.fields[i];
        if (local != truth.fields[i] && !own_write) return "the local " + info.name;
        if (!same(client.interpolated_value(id, field).value(), local)) {
            return "the interpolated " + info.name;
        }
    }
    return std::nullopt;
}

std::optional<std::string> lagging_part(const World& world, const Client& client, EntityId id) {
    if (!client.contains(id)) return "the keyframe";
    if (client.tick_of(id).value() != world.testbed.server.last_tick()) return "the label";
    return lagging_field(client, id, world.model.entities.at(id).state);
}

class ReplicaCheck final : public Feature {
public:
    void check(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            for (const EntityId id : peer.client.entities()) check_entity(world, peer, id);
            world.tally["entities checked"] += peer.client.entities().size();
        }
    }

    std::optional<std::string> unsettled(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            const View& seen = world.model.views.at(peer.player);
            std::ostringstream trouble;
            trouble << peer.player;
            for (const EntityId id : seen) {
                const auto part = lagging_part(world, peer.client, id);
                if (!part) continue;
                trouble << " still waits for " << *part << " of " << id;
                return trouble.str();
            }
            if (peer.client.entities().size() != seen.size()) {
                return trouble.str() + " holds an entity that has left its view";
            }
        }
        return std::nullopt;
    }

private:
    void check_entity(const World& world, const Peer& peer, EntityId id) {
        const Client& client = peer.client;
        const Tick label = client.tick_of(id).value();
        if (std::exchange(labels_[peer.connection][id], label) > label) {
            violate("replica", peer.player, "took", id, "back to tick", label);
        }
        const Snapshot& truth = visible_snapshot(world, peer, id, label);
        if (client.net_owner(id).value() != truth.owner ||
            client.owns(id) != (truth.owner == peer.player) ||
            client.dimension(id).value() != truth.dimension) {
            violate("replica", peer.player, "has the wrong owner or dimension for", id,
                    "as of tick", label);
        }
        check_fields(world, peer, id, label, truth);
    }

    std::map<ConnectionId, std::map<EntityId, Tick>> labels_;
};

}  // namespace

std::unique_ptr<Feature> make_replica_check() { return std::make_unique<ReplicaCheck>(); }

}  // namespace ambit::simulation
