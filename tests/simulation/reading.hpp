// Reads a field of any type from either end, and compares it with what the model expects.
#pragma once

#include <ranges>

#include "ambit/client.hpp"
#include "ambit/server.hpp"
#include "simulation/model/metadata.hpp"
#include "simulation/model/stored_value.hpp"

namespace ambit::simulation {

Content read(const Server& server, EntityId id, FieldId field);
/// The newest content, which may be the client's own write.
Content read(const Client& client, EntityId id, FieldId field);
Content read_confirmed(const Client& client, EntityId id, FieldId field);

/// With null for each reference to an entity that the client lacks.
Content as_read_by(const Client& client, Content content);

/// As comparing with what the functions above give, but a single value is not copied.
bool holds(const Server& server, EntityId id, FieldId field, const Content& expected);
bool confirms(const Client& client, EntityId id, FieldId field, const Content& expected);

/// One kind of metadata on either end. A null entity stands for the keys that have none.
template <class End>
MetaValues read_meta(const End& end, EntityId id, Meta kind) {
    MetaValues values;
    for (const std::string& name : (id ? end.meta_keys(id, kind) : end.meta_keys(kind)).value()) {
        values[name] = (id ? end.meta(id, kind, name) : end.meta(kind, name)).value().value();
    }
    return values;
}

/// Every field that the client's layout has for an entity that it holds.
inline auto fields_of(const Client& client, EntityId id) {
    const ClassId class_id = client.class_of(id).value();
    return std::views::iota(std::size_t{0}, client.schema().info(class_id).fields.size()) |
           std::views::transform([class_id](std::size_t index) {
               return FieldId{class_id, static_cast<std::uint16_t>(index)};
           });
}

inline bool is_single(const FieldInfo& field) {
    return field.type != FieldType::record && field.type != FieldType::collection;
}

}  // namespace ambit::simulation
