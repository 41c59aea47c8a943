// What entities carry besides their small fields: collections and metadata, and saving all of it.
#include "ambit/saving.hpp"
#include "cases.hpp"

namespace ambit::width {
namespace {

bool shows_item(const Rig& rig, const Client& client, EntityId chest, ItemId id) {
    const auto item = client.item(chest, rig.fields.items, id);
    return item && *item == rig.round;
}

bool all_show_items(const Rig& rig, EntityId chest, std::span<const ItemId> items) {
    return everywhere(rig, items.size(), [&](const Client& client, std::size_t i) {
        return shows_item(rig, client, chest, items[i]);
    });
}

void empty_chest(Rig& rig, EntityId chest, std::span<const ItemId> items) {
    for (const ItemId item : items) rig.server.remove_item(chest, rig.fields.items, item).check();
}

void add_items(Rig& rig) {
    const EntityId chest = rig.spawn(rig.fields.chest, 1).front();
    rig.open_room();
    while (rig.next_round()) {
        std::vector<ItemId> items;
        rig.serve([&] { items = fill_chest(rig, chest, rig.size); });
        rig.finish(rig.size, [&] { return all_show_items(rig, chest, items); });
        empty_chest(rig, chest, items);
        rig.settle();
    }
}

void remove_items(Rig& rig) {
    const EntityId chest = rig.spawn(rig.fields.chest, 1).front();
    rig.open_room();
    while (rig.next_round()) {
        const std::vector<ItemId> items = fill_chest(rig, chest, rig.size);
        rig.settle([&] { return all_show_items(rig, chest, items); });
        rig.serve([&] { empty_chest(rig, chest, items); });
        rig.finish(rig.size, [&] {
            return rig.every_client([&](const Client& client) {
                return client.items(chest, rig.fields.items)->empty();
            });
        });
    }
}

void change_items(Rig& rig, std::size_t count) {
    const EntityId chest = rig.spawn(rig.fields.chest, 1).front();
    std::vector<ItemId> items = fill_chest(rig, chest, rig.size);
    items.resize(count);
    rig.open_room();
    while (rig.next_round()) {
        rig.serve([&] {
            for (const ItemId item : items)
                rig.server.set_item(chest, rig.fields.items, item, rig.round).check();
        });
        rig.finish(count, [&] { return all_show_items(rig, chest, items); });
    }
}

void change_spread_items(Rig& rig) {
    const std::vector<EntityId> chests = rig.spawn(rig.fields.chest, rig.size);
    std::vector<ItemId> items(rig.size);
    for (std::size_t i = 0; i < rig.size; ++i) items[i] = fill_chest(rig, chests[i], 8).back();
    rig.open_room();
    while (rig.next_round()) {
        rig.serve([&] {
            for (std::size_t i = 0; i < rig.size; ++i)
                rig.server.set_item(chests[i], rig.fields.items, items[i], rig.round).check();
        });
        rig.finish(rig.size, [&] {
            return everywhere(rig, rig.size, [&](const Client& client, std::size_t i) {
                return shows_item(rig, client, chests[i], items[i]);
            });
        });
    }
}

bool is_round(const Rig& rig, const Result<std::optional<Data>>& value) {
    return value && *value == Data(rig.round);
}

std::vector<std::string> numbered_keys(std::size_t count) {
    std::vector<std::string> keys(count);
    for (std::size_t i = 0; i < count; ++i) keys[i] = "key" + std::to_string(i);
    return keys;
}

void set_entity_keys(Rig& rig, Meta kind) {
    const std::vector<EntityId> props = rig.spawn(rig.fields.prop, rig.size);
    rig.open_room();
    const auto server_has = [&](std::size_t i) {
        return is_round(rig, rig.server.meta(props[i], kind, "score"));
    };
    const auto client_has = [&](const Client& client, std::size_t i) {
        return is_round(rig, client.meta(props[i], kind, "score"));
    };
    while (rig.next_round()) {
        rig.serve([&] {
            for (const EntityId prop : props)
                rig.server.set_meta(prop, kind, "score", rig.round).check();
        });
        rig.finish(rig.size, [&] {
            return kind == Meta::plain ? every_index(rig.size, server_has)
                                       : everywhere(rig, rig.size, client_has);
        });
    }
}

void set_global_keys(Rig& rig) {
    const std::vector<std::string> keys = numbered_keys(rig.size);
    rig.open_room();
    while (rig.next_round()) {
        rig.serve([&] {
            for (const std::string& key : keys)
                rig.server.set_meta(Meta::synced, key, rig.round).check();
        });
        rig.finish(rig.size, [&] {
            return everywhere(rig, rig.size, [&](const Client& client, std::size_t i) {
                return is_round(rig, client.meta(Meta::synced, keys[i]));
            });
        });
    }
}

void set_local_keys(Rig& rig) {
    const std::vector<std::string> keys = numbered_keys(rig.size);
    rig.open_room();
    while (rig.next_round()) {
        rig.serve([&] {
            for (std::size_t i = 0; i < rig.size; ++i)
                rig.server.set_meta(rig.player(i), Meta::local, keys[i], rig.round).check();
        });
        rig.finish(rig.size, [&] {
            return every_index(rig.size, [&](std::size_t i) {
                return is_round(rig, rig.client(i).meta(Meta::local, keys[i]));
            });
        });
    }
}

void set_one_key(Rig& rig) {
    const EntityId prop = rig.spawn(rig.fields.prop, 1).front();
    for (const std::string& key : numbered_keys(rig.size))
        rig.server.set_meta(prop, Meta::stream_synced, key, 0).check();
    rig.open_room();
    while (rig.next_round()) {
        rig.serve(
            [&] { rig.server.set_meta(prop, Meta::stream_synced, "key7", rig.round).check(); });
        rig.finish(1, [&] {
            return rig.every_client([&](const Client& client) {
                return is_round(rig, client.meta(prop, Meta::stream_synced, "key7"));
            });
        });
    }
}

/// Exports a room's props and imports them as new ones, with only one of the two timed.
void save_and_load(Rig& rig, bool loading) {
    const std::vector<EntityId> props = rig.spawn(rig.fields.prop, rig.size);
    for (const EntityId prop : props) rig.server.set_meta(prop, Meta::synced, "score", 1).check();
    std::vector<Data> saved(rig.size);
    std::vector<EntityId> copies(rig.size);
    const auto save = [&] {
        for (std::size_t i = 0; i < rig.size; ++i) saved[i] = *export_entity(rig.server, props[i]);
    };
    const auto load = [&] {
        for (std::size_t i = 0; i < rig.size; ++i)
            copies[i] = *spawn_imported(rig.server, saved[i]);
    };
    const auto is_copy = [&](std::size_t i) {
        return is_at(rig.server.get(copies[i], rig.fields.prop), Rig::room_spot(i)) &&
               *rig.server.meta(copies[i], Meta::synced, "score") == Data(1);
    };
    while (rig.next_round()) {
        if (loading) save();
        rig.serve([&] { loading ? load() : save(); });
        if (!loading) load();
        rig.finish_now(rig.size, every_index(rig.size, is_copy));
        for (const EntityId copy : copies) rig.server.destroy(copy).check();
        rig.settle();
    }
}

}  // namespace

std::vector<Case> data_cases() {
    return {
        {"items-add", add_items, "item"},
        {"items-change", [](Rig& rig) { change_items(rig, rig.size); }, "item"},
        {"items-remove", remove_items, "item"},
        {"items-one", [](Rig& rig) { change_items(rig, 1); }, "round"},
        {"items-spread", change_spread_items, "item"},
        {"meta-plain", [](Rig& rig) { set_entity_keys(rig, Meta::plain); }, "key", 0},
        {"meta-synced", [](Rig& rig) { set_entity_keys(rig, Meta::synced); }, "key"},
        {"meta-stream", [](Rig& rig) { set_entity_keys(rig, Meta::stream_synced); }, "key"},
        {"meta-global", set_global_keys, "key"},
        {"meta-local", set_local_keys, "key", 1},
        {"meta-one", set_one_key, "round"},
        {"export", [](Rig& rig) { save_and_load(rig, false); }, "entity", 0},
        {"import", [](Rig& rig) { save_and_load(rig, true); }, "entity", 0},
    };
}

}  // namespace ambit::width
