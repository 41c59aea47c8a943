#include "simulation/reading.hpp"

namespace ambit::simulation {
namespace {

template <class End>
Content read_from(const End& end, EntityId id, FieldId field) {
    if (end.schema().info(field).type != FieldType::collection) {
        return {store_all(end.get_values(id, field).value())};
    }
    Content content;
    for (const ItemId item : end.items(id, field).value()) {
        content.items[item] = store_all(end.item_values(id, field, item).value());
    }
    return content;
}

void resolve(const Client& client, StoredValues& values) {
    for (StoredValue& value : values) {
        auto* target = std::get_if<EntityId>(&value);
        if (target != nullptr && !client.contains(*target)) *target = {};
    }
}

}  // namespace

Content read(const Server& server, EntityId id, FieldId field) {
    return read_from(server, id, field);
}

Content read(const Client& client, EntityId id, FieldId field) {
    return read_from(client, id, field);
}

Content read_confirmed(const Client& client, EntityId id, FieldId field) {
    if (client.schema().info(field).type == FieldType::collection) return read(client, id, field);
    return {store_all(client.confirmed_values(id, field).value())};
}

Content as_read_by(const Client& client, Content content) {
    resolve(client, content.parts);
    for (auto& [id, values] : content.items) resolve(client, values);
    return content;
}

bool holds(const Server& server, EntityId id, FieldId field, const Content& expected) {
    if (!is_single(server.schema().info(field))) return read(server, id, field) == expected;
    return same(server.get_value(id, field).value(), expected.parts[0]);
}

bool confirms(const Client& client, EntityId id, FieldId field, const Content& expected) {
    const FieldInfo& info = client.schema().info(field);
    if (!is_single(info) || info.type == FieldType::reference) {
        return read_confirmed(client, id, field) == as_read_by(client, expected);
    }
    return same(client.confirmed_value(id, field).value(), expected.parts[0]);
}

}  // namespace ambit::simulation
