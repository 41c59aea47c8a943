// Owners edit their collections. The server must make those of the present epoch, all and in order.
#include <set>
#include <tuple>

#include "simulation/actions/random_value.hpp"
#include "simulation/actions/uploads.hpp"
#include "simulation/feature.hpp"
#include "simulation/model/quantise.hpp"
#include "simulation/reading.hpp"

namespace ambit::simulation {
namespace {

bool awaits_items(const Error& error) { return error.code == Errc::not_allowed; }

/// Asks to remove an item that no collection has, which changes nothing.
bool is_kept_from_editing(Client& client, EntityId id) {
    constexpr ItemId no_item{items_max, 0};
    for (const FieldId field : fields_of(client, id)) {
        if (client.schema().info(field).type != FieldType::collection) continue;
        const Status sent = client.remove_item(id, field, no_item);
        if (sent) violate("call", "a client removed an item that does not exist from", id);
        if (awaits_items(sent.error())) return true;
    }
    return false;
}

void note_edit(World& world, const Peer& peer, EntityId id, FieldId field, const Edit& edit) {
    Entity* entity = in_charge_of(world, peer, id);
    if (entity == nullptr) return;
    entity->epoch.edits[field.index].push_back(
        {edit.id, quantise(peer.client.schema().info(field), edit.values)});
}

void absorb_collection(World& world, EntityId id, Entity& entity, const FieldRule& rule) {
    const Items held = read(world.testbed.server, id, {entity.class_id, rule.index}).items;
    Items& written = entity.written[rule.index].items;
    Items& quantised = entity.state.fields[rule.index].items;
    while (written != held) {
        auto& edits = entity.epoch.edits[rule.index];
        if (edits.empty()) {
            violate("authority", rule.info->name, "of", id, "became", describe(Content{{}, held}),
                    "while the edits of its owner make", describe(entity.written[rule.index]));
        }
        const Edit edit = std::move(edits.front());
        edits.pop_front();
        const bool is_new = !written.contains(edit.id);
        if (is_new && !entity.used_ids[rule.index].insert(edit.id).second) {
            violate("id", "of an item in", rule.info->name, "of", id, "was taken twice");
        }
        make_edit(written, edit);
        make_edit(quantised, edit);
        ++world.tally["owners' edits taken"];
    }
}

class OwnerEdits final : public Feature {
public:
    void absorb(World& world) override {
        for (auto& [id, entity] : world.model.entities) {
            if (world.testbed.server.exists(id)) absorb_edits(world, id, entity);
        }
    }

    void act(World& world) override {
        for (Peer& peer : world.testbed.peers) {
            if (!world.is_lively(peer)) continue;
            for (const EntityId id : peer.client.entities()) {
                if (peer.client.owns(id)) edit_collections(world, peer, id);
            }
        }
    }

    std::optional<std::string> unsettled(World& world) override {
        for (Peer& peer : world.testbed.peers) {
            for (const EntityId id : peer.client.entities()) {
                if (peer.client.owns(id) && is_kept_from_editing(peer.client, id)) {
                    return "an owner still may not edit its collections";
                }
            }
        }
        for (const auto& [id, entity] : world.model.entities) {
            for (const auto& [field, edits] : entity.epoch.edits) {
                Items items = entity.state.fields[field].items;
                for (const Edit& edit : edits) make_edit(items, edit);
                if (items == entity.state.fields[field].items) continue;
                const ClassInfo& info = world.model.class_of(entity);
                return "the server lacks an owner's edits to " + info.name + "." +
                       info.fields[field].name;
            }
        }
        return std::nullopt;
    }

private:
    void edit_collections(World& world, Peer& peer, EntityId id) {
        const ClassId class_id = peer.client.class_of(id).value();
        const ClassInfo& info = peer.client.schema().info(class_id);
        for (const FieldId field : fields_of(peer.client, id)) {
            const FieldInfo& declared = info.fields[field.index];
            if (declared.type != FieldType::collection ||
                declared.options.authority != Authority::client_owned ||
                !world.random.chance(0.1)) {
                continue;
            }
            const auto items = peer.client.items(id, field).value();
            if (items.empty() || world.random.chance(0.4)) {
                add(world, peer, id, field);
            } else {
                change(world, peer, id, field, world.random.pick(items));
            }
        }
    }

    void add(World& world, Peer& peer, EntityId id, FieldId field) {
        const StoredValues values =
            random_values(peer.client.schema().info(field), world.random, world.model);
        const auto item = peer.client.add_item_values(id, field, view_all(values));
        if (!item) {
            if (item.error().code != Errc::full && !awaits_items(item.error()))
                require_success(item.error());
            return;
        }
        note_edit(world, peer, id, field, {*item, values});
        if (world.random.chance(0.3)) change(world, peer, id, field, *item);
    }

    void change(World& world, Peer& peer, EntityId id, FieldId field, ItemId item) {
        Client& client = peer.client;
        const auto key = std::tuple(peer.player, id, field, item);
        Edit edit{item};
        if (world.random.chance(0.6)) {
            edit.values = random_values(client.schema().info(field), world.random, world.model);
        }
        const Status sent = edit.values.empty()
                                ? client.remove_item(id, field, item)
                                : client.set_item_values(id, field, item, view_all(edit.values));
        if (!sent && awaits_items(sent.error())) return;
        // An item stays listed until the server has removed it.
        if (!sent && sent.error().code == Errc::unknown_item && removed_.contains(key)) return;
        require_success(sent);
        if (edit.values.empty()) removed_.insert(key);
        note_edit(world, peer, id, field, edit);
    }

    std::set<std::tuple<EntityId, EntityId, FieldId, ItemId>> removed_;
};

}  // namespace

void absorb_edits(World& world, EntityId id, Entity& entity) {
    for (const FieldRule& rule : world.model.rules_of(entity.class_id)) {
        if (rule.client_owned && rule.is_collection) absorb_collection(world, id, entity, rule);
    }
}

std::unique_ptr<Feature> make_owner_edits() { return std::make_unique<OwnerEdits>(); }

}  // namespace ambit::simulation
