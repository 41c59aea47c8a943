// What a client holds was true, and its to see, on the tick it is labelled with. In the end it
// holds its whole view as it is now.
#include <map>

#include "simulation/feature.hpp"
#include "simulation/model/quantise.hpp"
#include "simulation/reading.hpp"

namespace ambit::simulation {
namespace {

/// What the check remembers of one entity while it stays streamed in.
struct Stay {
    std::map<FieldIndex, Tick> collection_labels;
    /// For each initial-only field: the server's contents that fit every reading so far.
    std::map<FieldIndex, std::vector<const Content*>> first_contents;
};

struct Memory {
    std::map<EntityId, Tick> labels;
    std::map<EntityId, Stay> stays;
};

const Snapshot& visible_snapshot(const World& world, const Peer& peer, EntityId id, Tick label) {
    const Snapshot* snapshot = world.model.snapshot_at(label, id);
    if (snapshot == nullptr || !world.model.saw(label, peer.player, id)) {
        violate("secrecy", peer.player, "holds", id, "as of tick", label,
                "when it was not in view");
    }
    return *snapshot;
}

/// Of the fields that the client's layout has.
std::span<const FieldRule> rules_known(const World& world, const Client& client, EntityId id) {
    const ClassId true_class = world.model.classes.at(id);
    const ClassInfo& info = client.schema().info(client.class_of(id).value());
    if (info.name != world.plan.schema.info(true_class).name) {
        violate("replica", id, "is no", info.name);
    }
    return std::span(world.model.rules_of(true_class)).first(info.fields.size());
}

void check_initial_only(World& world, const Peer& peer, EntityId id, FieldId field, Stay& stay) {
    const auto [entry, is_first] = stay.first_contents.try_emplace(field.index);
    std::vector<const Content*>& contents = entry->second;
    if (is_first) {
        contents = world.model.contents_in_view(peer.client.tick_of(id, field).value(), peer.player,
                                                id, field.index);
    }
    std::erase_if(contents,
                  [&](const Content* then) { return !confirms(peer.client, id, field, *then); });
    if (!contents.empty()) return;
    violate("initial", peer.player, "holds", describe(read_confirmed(peer.client, id, field)), "in",
            peer.client.schema().info(field).name, "of", id,
            is_first ? "which it never held in this view" : "and held something else before");
}

/// Counts only the checks that could tell a shown field from a hidden one.
void tally_condition(World& world, const Peer& peer, const FieldRule& rule, const Snapshot& then) {
    if (then.fields[rule.index] == rule.initial) return;
    ++world.tally[(rule.is_meant_for(peer.player, then) ? "shown " : "hidden ") + rule.info->name];
}

void check_fields(World& world, const Peer& peer, EntityId id, const Snapshot& truth, Stay& stay) {
    const Client& client = peer.client;
    const Tick label = client.tick_of(id).value();
    const ClassId class_id = client.class_of(id).value();
    const bool is_turn = world.is_turn_of(id);
    for (const FieldRule& rule : rules_known(world, client, id)) {
        const FieldId field{class_id, rule.index};
        const Tick field_label = client.tick_of(id, field).value();
        if (field_label != label && !rule.is_large) {
            violate("replica", "the small fields of", id, "are of different ticks");
        }
        if (rule.is_collection &&
            std::exchange(stay.collection_labels[rule.index], field_label) == field_label &&
            !is_turn) {
            continue;
        }
        if (rule.condition == Condition::initial_only) {
            check_initial_only(world, peer, id, field, stay);
            continue;
        }
        const Snapshot& then =
            field_label == label ? truth : visible_snapshot(world, peer, id, field_label);
        const Content& expected = rule.content_for(peer.player, then);
        if (is_turn && rule.condition != Condition::none) tally_condition(world, peer, rule, then);
        if (confirms(client, id, field, expected)) continue;
        violate(rule.is_sent_to(peer.player, then) ? "replica" : "secrecy", peer.player, "holds",
                describe(read_confirmed(client, id, field)), "in", rule.info->name, "of",
                client.schema().info(class_id).name, id, "as of tick", field_label, "and not",
                describe(expected));
    }
}

void check_standing(const Peer& peer, EntityId id, const Snapshot& truth) {
    const Client& client = peer.client;
    if (client.net_owner(id).value() != truth.owner ||
        client.owns(id) != (truth.owner == peer.player) ||
        client.dimension(id).value() != truth.dimension ||
        (id == peer.player && client.match() != truth.match)) {
        violate("replica", peer.player, "has the wrong owner, dimension or match for", id,
                "as of tick", client.tick_of(id).value());
    }
}

void check_family(const World& world, const Peer& peer, EntityId id, const Snapshot& truth) {
    const Client& client = peer.client;
    const EntityId parent = client.contains(truth.parent) ? truth.parent : EntityId{};
    if (client.parent(id).value() != parent ||
        (parent == truth.parent && client.seat(id).value() != truth.seat)) {
        violate("replica", peer.player, "has the wrong parent or seat for", id, "as of tick",
                client.tick_of(id).value());
    }
    if (!truth.parent) return;
    const FieldId position{client.class_of(id).value(),
                           *world.plan.schema.info(world.model.classes.at(id)).position};
    if (read(client, id, position) != read_confirmed(client, id, position)) {
        violate("replica", peer.player, "keeps a position of its own for the child", id);
    }
}

std::optional<std::string> lagging_field(const World& world, const Peer& peer, EntityId id) {
    const Client& client = peer.client;
    const Entity& entity = world.model.entities.at(id);
    for (const FieldRule& rule : rules_known(world, client, id)) {
        const FieldId field{client.class_of(id).value(), rule.index};
        if (rule.condition != Condition::initial_only &&
            !confirms(client, id, field, rule.content_for(peer.player, entity.state))) {
            return "the confirmed " + rule.info->name;
        }
        // A passer-by's writes to it are ignored, and it is not told.
        if (entity.state.owner_is_passer_by && rule.condition == Condition::owner_only &&
            rule.client_owned)
            continue;
        const Content local = read(client, id, field);
        const auto own = entity.epoch.writes.find(rule.index);
        const bool wrote = client.owns(id) && own != entity.epoch.writes.end();
        if (wrote ? quantise(*rule.info, local) != as_read_by(client, own->second.back())
                  : local != read_confirmed(client, id, field)) {
            return "the local " + rule.info->name;
        }
        if (is_single(*rule.info) &&
            !same(client.interpolated_value(id, field).value(), local.parts[0])) {
            return "the interpolated " + rule.info->name;
        }
    }
    return std::nullopt;
}

std::optional<std::string> lagging_part(const World& world, const Peer& peer, EntityId id) {
    if (!peer.client.contains(id)) return "the keyframe";
    if (peer.client.tick_of(id).value() != world.testbed.server.last_tick()) return "the label";
    const Snapshot& state = world.model.entities.at(id).state;
    if (state.seat != on_foot && peer.client.contains(state.parent) &&
        peer.client.occupant(state.parent, state.seat).value() != id) {
        return "the seat";
    }
    return lagging_field(world, peer, id);
}

class ReplicaCheck final : public Feature {
public:
    void check(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            Memory& memory = memories_[peer.connection];
            for (const ClientEvent& event : peer.events) {
                if (event.kind == ClientEvent::Kind::stream_out) memory.stays.erase(event.entity);
            }
            for (const EntityId id : peer.client.entities()) check_entity(world, peer, id, memory);
            world.tally["entities checked"] += peer.client.entities().size();
        }
    }

    std::optional<std::string> unsettled(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            const View& seen = world.model.views.at(peer.player);
            std::ostringstream trouble;
            trouble << peer.player;
            for (const EntityId id : seen) {
                const auto part = lagging_part(world, peer, id);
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
    void check_entity(World& world, const Peer& peer, EntityId id, Memory& memory) {
        const Tick label = peer.client.tick_of(id).value();
        if (std::exchange(memory.labels[id], label) > label) {
            violate("replica", peer.player, "took", id, "back to tick", label);
        }
        const Snapshot& truth = visible_snapshot(world, peer, id, label);
        if (peer.client.owns(id) &&
            claims_.try_emplace({id, label}, peer.player).first->second != peer.player) {
            violate("owner", "two clients own", id, "as of tick", label);
        }
        check_standing(peer, id, truth);
        check_family(world, peer, id, truth);
        check_fields(world, peer, id, truth, memory.stays[id]);
    }

    std::map<ConnectionId, Memory> memories_;
    std::map<std::pair<EntityId, Tick>, EntityId> claims_;
};

}  // namespace

std::unique_ptr<Feature> make_replica_check() { return std::make_unique<ReplicaCheck>(); }

}  // namespace ambit::simulation
