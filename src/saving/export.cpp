#include <algorithm>
#include <variant>

#include "ambit/saving.hpp"
#include "saving/saved_form.hpp"

namespace ambit {
namespace saving {
namespace {

Data saved_value(const FieldInfo& codec, const Value& value) {
    if (!codec.enumerators.empty())
        return codec.enumerators[static_cast<std::size_t>(std::get<std::int64_t>(value))];
    return std::visit(
        []<class T>(const T& held) {
            if constexpr (std::same_as<T, Vec3>) {
                return Data::list({held.x, held.y, held.z});
            } else if constexpr (std::same_as<T, Quat>) {
                return Data::list({held.x, held.y, held.z, held.w});
            } else {
                return Data(held);
            }
        },
        value);
}

Data saved_parts(const FieldInfo& codec, const std::vector<Value>& values) {
    if (codec.type != FieldType::record) return saved_value(codec, values.front());
    Data::Members members;
    for (const FieldInfo& member : codec.members) {
        const Value& value = values[members.size()];
        members.emplace_back(member.name, saved_value(member, value));
    }
    return Data::object(members);
}

Data saved_field(const Server& server, EntityId entity, FieldId field) {
    const FieldInfo& info = server.schema().info(field);
    if (info.type != FieldType::collection)
        return saved_parts(info, server.get_values(entity, field).value());

    const std::span<const ItemId> held = server.items(entity, field).value();
    // Removing one item must not shuffle the others in the game's database.
    std::vector<ItemId> ids(held.begin(), held.end());
    std::ranges::sort(ids);
    Data::List items;
    items.reserve(ids.size());
    for (const ItemId id : ids) {
        items.push_back(
            saved_parts(info.members.front(), server.item_values(entity, field, id).value()));
    }
    return Data::list(items);
}

Data escaped(const Data& value) {
    if (!mentions_reference_key(value)) return value;
    if (value.kind() == Data::Kind::list) {
        Data::List items = value.items();
        for (Data& item : items) item = escaped(item);
        return Data::list(items);
    }
    if (value.kind() != Data::Kind::object) return value;
    Data::Members members = value.members();
    if (looks_like_reference(members)) members.front().first.insert(0, 1, '$');
    for (auto& [key, member] : members) member = escaped(member);
    return Data::object(members);
}

Data saved_meta(const Server& server, EntityId entity, Meta kind) {
    Data::Members members;
    if (kind != Meta::local || is_player(server, entity)) {
        for (const std::string& key : server.meta_keys(entity, kind).value())
            members.emplace_back(key, escaped(*server.meta(entity, kind, key).value()));
    }
    return Data::object(members);
}

}  // namespace
}  // namespace saving

Result<Data> export_entity(const Server& server, EntityId entity, const ExportOptions& options) {
    using namespace saving;
    const Result<ClassId> class_id = server.class_of(entity);
    if (!class_id) return class_id.error();
    const ClassInfo& info = server.schema().info(*class_id);

    Data::Members fields, meta;
    for (const FieldInfo& field : info.fields) {
        const FieldId id{*class_id, static_cast<std::uint16_t>(fields.size())};
        fields.emplace_back(field.name, saved_field(server, entity, id));
    }
    for (const auto& [name, kind] : meta_kinds)
        meta.emplace_back(name, saved_meta(server, entity, kind));
    const Data with_ids = Data::object({{"class", info.name},
                                        {"dimension", server.dimension(entity).value()},
                                        {"fields", Data::object(fields)},
                                        {"meta", Data::object(meta)}});

    // The game's code runs last, so it may change the server.
    Data saved = with_ids.with_entities([&](EntityId other) {
        const Data key = options.key_of && server.exists(other) ? options.key_of(other) : Data();
        return key.is_null() ? key : Data::object({{std::string(reference_key), key}});
    });
    if (const Status legal = saved.check(saved_depth_max); !legal)
        return Error{legal.error().code, "a key from key_of: " + legal.error().message};
    return saved;
}

}  // namespace ambit
