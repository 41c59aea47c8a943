// Each value that a client reads was true on a tick when it was the client's to see, and no older
// than the one before. Events tell of every change, and in the end the client has every key.
#include <algorithm>
#include <map>

#include "simulation/feature.hpp"
#include "simulation/reading.hpp"

namespace ambit::simulation {
namespace {

using Kind = ClientEvent::Kind;

struct Entry {
    MetaValue value;  ///< By the events.
    Tick since = 0;   ///< The earliest tick that it can be of.
};

bool may_see(const Model& model, Tick tick, EntityId player, const MetaKey& key) {
    if (key.kind == Meta::stream_synced) return model.saw(tick, player, key.entity);
    if (key.kind != Meta::synced) return key.kind == Meta::local && key.entity == player;
    if (!key.entity) return true;
    const Snapshot* viewer = model.snapshot_at(tick, player);
    const Snapshot* entity = model.snapshot_at(tick, key.entity);
    return viewer != nullptr && entity != nullptr && viewer->match == entity->match;
}

/// Entities in a value start and stop resolving with no event.
bool is_alike(const MetaValue& one, const MetaValue& other) {
    if (!one || !other || one == other) return one == other;
    const auto none = [](EntityId /*id*/) { return false; };
    return keeping(*one, none) == keeping(*other, none);
}

MetaValues held_by(const Client& client, EntityId id, Meta kind) {
    if (kind == Meta::local) return read_meta(client, {}, kind);
    return !id || client.knows(id) ? read_meta(client, id, kind) : MetaValues{};
}

/// One client's metadata, as its events tell it.
class Copy {
public:
    Copy(World& world, const Peer& peer) : world_(&world), peer_(&peer) {}

    void follow_events() {
        std::set<EntityId> touched;
        for (const ClientEvent& event : peer_->events) {
            follow(event);
            if (event.kind == Kind::meta_change) touched.insert(event.entity);
        }
        const Client& client = peer_->client;
        if (client.state() != ClientState::connected) return;
        for (const EntityId id : std::exchange(fresh_, {})) {
            if (client.contains(id)) take_keyframe(id);
        }
        for (const EntityId id : client.known_entities()) {
            if (!touched.contains(id) && !world_->is_turn_of(id)) continue;
            for (const Meta kind : {Meta::plain, Meta::synced, Meta::stream_synced})
                compare(id, kind);
        }
        if (!world_->is_turn_of(peer_->player)) return;
        compare({}, Meta::synced);
        compare(peer_->player, Meta::local);
    }

    void note_plain(const MetaKey& key, const Data& value) { entries_[key].value = value; }

private:
    void follow(const ClientEvent& event) {
        const EntityId id = event.entity;
        const bool is_reliable = event.kind == Kind::call || (event.kind == Kind::remote_event &&
                                                              event.delivery == Delivery::reliable);
        // Every event of the simulation has its tick as its second argument.
        if (is_reliable) require_earlier_changes(event.args.at(1).as_integer().value());
        if (event.kind == Kind::stream_in) fresh_.insert(id);
        if (event.kind == Kind::stream_out) forget(id, Meta::stream_synced);
        if (event.kind == Kind::base_object_remove) {
            forget(id, Meta::plain);
            for (auto& [key, entry] : entries_of(entries_, id, Meta::synced)) lose(key, entry);
        }
        if (event.kind == Kind::meta_change && event.meta != Meta::plain) follow_change(event);
    }

    void follow_change(const ClientEvent& event) {
        const bool is_local = event.meta == Meta::local && !event.entity;
        const MetaKey key{is_local ? peer_->player : event.entity, event.meta, event.name};
        Entry& entry = entries_[key];
        if (!event.old_value && key.kind == Meta::synced) lose(key, entry);
        const bool is_fresh = key.kind == Meta::stream_synced && fresh_.contains(key.entity);
        if (!is_fresh && !is_alike(entry.value, event.old_value)) {
            violate("metadata", peer_->player, "was told that", key, "had been",
                    describe(event.old_value), "and not", describe(entry.value));
        }
        if (event.value || !may_vanish(key, entry)) entry.since = require_true(key, event.value);
        entry.value = event.value;
        ++world_->tally["keys of kind " + std::to_string(static_cast<int>(key.kind)) + " heard"];
    }

    /// Whether the entity has since been destroyed, or it or the player has changed match.
    bool may_vanish(const MetaKey& key, const Entry& entry) const {
        if (key.kind != Meta::synced || !key.entity) return false;
        return std::ranges::any_of(std::array{key.entity, peer_->player}, [&](EntityId id) {
            const auto living = world_->model.entities.find(id);
            return living == world_->model.entities.end() ||
                   living->second.changed_match_at > entry.since;
        });
    }

    void lose(const MetaKey& key, Entry& entry) const {
        if (entry.value && !may_vanish(key, entry)) {
            violate("metadata", peer_->player, "lost", key, "with no event");
        }
        entry.value.reset();
    }

    void forget(EntityId id, Meta kind) {
        for (auto& [key, entry] : entries_of(entries_, id, kind)) entry.value.reset();
    }

    Tick require_true(const MetaKey& key, const MetaValue& reading) {
        const Model& model = world_->model;
        const Tick since = entries_[key].since;
        const auto tick = model.metadata.first_tick_with(
            key, reading, since, model.last_tick(),
            [&](Tick then) { return may_see(model, then, peer_->player, key); });
        if (tick) return *tick;
        violate("metadata", peer_->player, "has", describe(reading), "for", key,
                "which was not true and its to see on any tick from", since);
    }

    /// A key that is absent must have been so too.
    void take_keyframe(EntityId id) {
        for (const auto& [key, history] :
             entries_of(world_->model.metadata.histories, id, Meta::stream_synced)) {
            const MetaValue value = peer_->client.meta(id, key.kind, key.name).value();
            entries_[key] = {value, require_true(key, value)};
            if (value) ++world_->tally["keys that came with a stream-in"];
        }
    }

    void compare(EntityId id, Meta kind) {
        const MetaValues held = held_by(peer_->client, id, kind);
        for (auto& [key, entry] : entries_of(entries_, id, kind)) {
            if (!held.contains(key.name)) lose(key, entry);
        }
        for (const auto& [name, value] : held) {
            const MetaKey key{id, kind, name};
            if (!is_alike(entries_[key].value, value)) {
                violate("metadata", peer_->player, "was not told that", key, "is", describe(value));
            }
            if (kind != Meta::plain) require_true(key, value);
        }
    }

    /// Of those that changed lately, which are the ones that an event could overtake.
    void require_earlier_changes(Tick sent) {
        const Model& model = world_->model;
        const auto player = model.entities.find(peer_->player);
        if (player == model.entities.end() || player->second.changed_match_at > sent) return;
        for (const auto& [key, history] : model.metadata.histories) {
            if (key.kind == Meta::stream_synced || key.kind == Meta::plain ||
                std::prev(history.upper_bound(sent))->first + 8 < sent ||
                !may_see(model, sent, peer_->player, key) || may_vanish(key, {{}, sent})) {
                continue;
            }
            Entry& entry = entries_[key];
            // It may be left over from an earlier visit to this match.
            const bool may_be_absent = may_vanish(key, entry);
            const auto is_current = [&](const MetaValue& value) {
                return model.metadata.first_tick_with(key, value, sent, model.last_tick(),
                                                      [](Tick /*tick*/) { return true; });
            };
            if (is_current(entry.value) || (may_be_absent && is_current(std::nullopt))) continue;
            violate("order", peer_->player, "got an event of tick", sent, "before the change to",
                    key);
        }
    }

    World* world_;
    const Peer* peer_;
    std::map<MetaKey, Entry> entries_;
    /// Streamed in during this batch of events, with keys that no event tells of.
    std::set<EntityId> fresh_;
};

bool has_converged(const World& world, const Client& client, EntityId id, Meta kind) {
    MetaValues due = world.model.metadata.all(id, kind);
    for (auto& [name, value] : due) {
        value = keeping(value, [&](EntityId target) { return client.knows(target); });
    }
    if (kind == Meta::stream_synced && !client.contains(id)) due.clear();
    return held_by(client, id, kind) == due;
}

class MetadataCheck final : public Feature {
public:
    /// A client's plain keys are its own, and last as long as it knows the entity.
    void act(World& world) override {
        for (Peer& peer : world.testbed.peers) {
            if (!world.is_lively(peer) || !world.random.chance(0.02)) continue;
            const std::vector<EntityId> known = peer.client.known_entities();
            if (known.empty()) continue;
            const MetaKey key{world.random.pick(known), Meta::plain, "a"};
            const Data value = world.random.between(0, 99);
            require_success(peer.client.set_meta(key.entity, key.kind, key.name, value));
            copy_of(world, peer).note_plain(key, value);
        }
    }

    void check(World& world) override {
        for (const Peer& peer : world.testbed.peers) copy_of(world, peer).follow_events();
    }

    std::optional<std::string> unsettled(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            std::vector<MetaKey> scopes{{{}, Meta::synced}, {peer.player, Meta::local}};
            for (const EntityId id : peer.client.known_entities()) {
                scopes.insert(scopes.end(), {{id, Meta::synced}, {id, Meta::stream_synced}});
            }
            for (const MetaKey& scope : scopes) {
                if (has_converged(world, peer.client, scope.entity, scope.kind)) continue;
                std::ostringstream trouble;
                trouble << peer.player << " has the wrong keys of kind "
                        << static_cast<int>(scope.kind) << " on " << scope.entity;
                return trouble.str();
            }
        }
        return std::nullopt;
    }

private:
    Copy& copy_of(World& world, const Peer& peer) {
        return copies_.try_emplace(peer.connection, world, peer).first->second;
    }

    std::map<ConnectionId, Copy> copies_;
};

}  // namespace

std::unique_ptr<Feature> make_metadata_check() { return std::make_unique<MetadataCheck>(); }

}  // namespace ambit::simulation
