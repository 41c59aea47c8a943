// An import has two steps: `Draft::read` checks all of the data into scratch rows without the
// server, and `Draft::write` then makes calls that cannot fail.
#include <algorithm>
#include <bitset>
#include <cmath>
#include <limits>
#include <set>

#include "ambit/saving.hpp"
#include "saving/saved_form.hpp"
#include "schema/validation.hpp"
#include "store/collection.hpp"
#include "store/dictionary.hpp"
#include "store/field_errors.hpp"

namespace ambit {
namespace saving {
namespace {

using schema::quoted_name;
using std::to_string;
using store::FieldLayout;
using PartMask = std::bitset<members_max>;

Error within(const std::string& place, const Error& error) {
    return {error.code, place + ": " + error.message};
}

Error expected(const std::string& what) { return {Errc::wrong_type, "the value must be " + what}; }

Result<Data::Members> members_of(const Data& object, const std::string& place) {
    if (object.kind() != Data::Kind::object) return within(place, expected("an object"));
    Data::Members members = object.members();
    std::set<std::string_view> keys;
    for (const auto& [key, value] : members) {
        if (!keys.insert(key).second)
            return within(place, {Errc::out_of_range, quoted_name(key) + " is there twice"});
    }
    return members;
}

/// A number too large for a float becomes infinite, which no field takes.
std::optional<float> float_of(const Data& data) {
    using Float = std::numeric_limits<float>;
    const std::optional<double> real = data.as_real();
    if (!real) return std::nullopt;
    if (std::abs(*real) > Float::max()) return *real < 0 ? -Float::infinity() : Float::infinity();
    return static_cast<float>(*real);
}

template <class T>
Result<Value> components_of(const Data& data) {
    std::array<float, sizeof(T) / sizeof(float)> components{};
    const Data::List items = data.items();
    if (items.size() != components.size() ||
        !std::ranges::all_of(items, [](const Data& item) { return item.as_real().has_value(); }))
        return expected("a list of " + to_string(components.size()) + " numbers");
    std::ranges::transform(items, components.begin(),
                           [](const Data& item) { return *float_of(item); });
    return Value(std::apply([](auto... each) { return T{each...}; }, components));
}

Result<Value> enumerator_of(const FieldInfo& codec, std::string_view name) {
    const auto found = std::ranges::find(codec.enumerators, name);
    if (found == codec.enumerators.end())
        return Error{Errc::out_of_range, "there is no enumerator " + quoted_name(name)};
    return Value(std::int64_t{found - codec.enumerators.begin()});
}

template <class T>
Result<Value> required(const std::optional<T>& value, const char* what) {
    if (!value) return expected(what);
    return Value(*value);
}

/// What a member of an item holds when the data lacks it: the same as a new entity's field.
Value initial_value(const FieldLayout& part) {
    const auto& axes = part.axes;
    switch (part.type) {
        case FieldType::boolean: return false;
        case FieldType::scalar: return axes[0].clamp(0);
        case FieldType::angle: return 0.0F;
        case FieldType::vector3: return Vec3{axes[0].clamp(0), axes[1].clamp(0), axes[2].clamp(0)};
        case FieldType::quaternion: return Quat{};
        case FieldType::bytes: return Bytes();
        case FieldType::string: return std::string_view();
        case FieldType::reference: return EntityId{};
        default: return std::clamp<std::int64_t>(0, part.info->int_min, part.info->int_max);
    }
}

const FieldLayout* find_named(std::span<const FieldLayout> fields, const std::string& name) {
    const auto found = std::ranges::find_if(
        fields, [&](const FieldLayout& field) { return field.info->name == name; });
    return found == fields.end() ? nullptr : &*found;
}

bool is_or_carries_player(const Server& server, EntityId entity) {
    if (is_player(server, entity)) return true;
    return std::ranges::any_of(server.children(entity).value(),
                               [&](EntityId child) { return is_or_carries_player(server, child); });
}

class Draft {
public:
    Draft(const Schema& schema, ClassId class_id, const ImportOptions& options)
        : layout_(schema, class_id),
          options_(options),
          words_(layout_.initial_row),
          texts_(layout_.texts) {}

    Status read(const Data& data) {
        const auto sections = members_of(data, "the saved entity");
        if (!sections) return sections.error();
        for (const auto& [key, value] : *sections) {
            if (Status status = read_section(key, value); !status) return status;
        }
        return {};
    }

    /// The rules that depend on which entity it is.
    Status check_target(bool player, bool moves_player) const {
        if (has_local_keys_ && !player)
            return Error{Errc::not_allowed, "meta.local: only a player has local keys"};
        if (dimension_ == global_dimension && moves_player)
            return Error{Errc::not_allowed,
                         "dimension: a player cannot enter the global dimension"};
        return {};
    }

    void write(Server& server, EntityId entity) const {
        for (const Change& change : changes_) {
            if (change.field->is_collection()) {
                write_items(server, entity, change);
            } else {
                write_field(server, entity, change);
            }
        }
        for (const auto& [kind, members] : meta_) {
            if (kind != Meta::local || is_player(server, entity))
                write_meta(server, entity, kind, members);
        }
        // Last, since a player's stream is recomputed at once, from where it then stands.
        if (dimension_ && *dimension_ != server.dimension(entity).value())
            server.set_dimension(entity, *dimension_).check();
    }

private:
    struct Change {
        const FieldLayout* field;
        /// Which of the field's parts the data has. Their values are in the draft's row.
        PartMask given{};
        std::vector<store::ItemEdit> items{};
    };

    Status read_section(const std::string& key, const Data& value) {
        if (key == "fields") return read_fields(value);
        if (key == "meta") return read_meta(value);
        if (key == "dimension") return read_dimension(value);
        if (key != "class")
            return Error{Errc::unknown_field, "a saved entity has no key " + quoted_name(key)};
        if (value.as_text() == layout_.info->name) return {};
        return Error{Errc::wrong_type,
                     "class: the data is of " + wire::printable(value.to_string(), name_bytes_max) +
                         ", and the entity of " + quoted_name(layout_.info->name)};
    }

    Status read_dimension(const Data& value) {
        const std::optional<std::int64_t> number = value.as_integer();
        if (!number) return within("dimension", expected("a whole number"));
        if (!std::in_range<Dimension>(*number))
            return Error{Errc::out_of_range,
                         "dimension: " + to_string(*number) + " does not fit 32 bits"};
        dimension_ = static_cast<Dimension>(*number);
        return {};
    }

    Status read_fields(const Data& data) {
        const auto fields = members_of(data, "fields");
        if (!fields) return fields.error();
        for (const auto& [name, value] : *fields) {
            const FieldLayout* field = find_named(layout_.fields, name);
            if (field == nullptr && options_.skip_unknown_fields) continue;
            if (field == nullptr)
                return Error{Errc::unknown_field, "class " + quoted_name(layout_.info->name) +
                                                      " has no field " + quoted_name(name)};
            Change& change = changes_.emplace_back(Change{field});
            const store::Row row{words_.data(), texts_.data()};
            const std::string place = name_of(layout_, *field);
            Status status = field->is_collection()
                                ? read_items(value, place, change)
                                : read_parts(*field, value, place, row, change.given);
            if (!status) return status;
        }
        return {};
    }

    Status read_items(const Data& data, const std::string& place, Change& change) const {
        const FieldLayout& field = *change.field;
        if (data.kind() != Data::Kind::list) return within(place, expected("a list"));
        const Data::List items = data.items();
        if (items.size() > field.info->max_items) return too_many_items(layout_, field);
        change.items.resize(items.size());
        for (std::size_t index = 0; index < items.size(); ++index) {
            const store::Row row = change.items[index].row_for(field);
            for (const FieldLayout& part : field.item().parts())
                write_value(part, row, initial_value(part));
            const std::string item_place = place + "[" + to_string(index) + "]";
            Status status = read_parts(field.item(), items[index], item_place, row, change.given);
            if (!status) return status;
        }
        return {};
    }

    Status read_parts(const FieldLayout& target, const Data& data, const std::string& place,
                      store::Row row, PartMask& given) const {
        if (target.type != FieldType::record) {
            given.set(0);
            return read_part(target, data, place, row);
        }
        const auto members = members_of(data, place);
        if (!members) return members.error();
        const std::string prefix = place + ".";
        for (const auto& [name, value] : *members) {
            const FieldLayout* part = find_named(target.members, name);
            if (part == nullptr && options_.skip_unknown_fields) continue;
            if (part == nullptr)
                return Error{Errc::unknown_field, place + " has no member " + quoted_name(name)};
            given.set(static_cast<std::size_t>(part - target.members.data()));
            if (Status status = read_part(*part, value, prefix + name, row); !status) return status;
        }
        return {};
    }

    Status read_part(const FieldLayout& part, const Data& data, const std::string& place,
                     store::Row row) const {
        const Result<Value> value = value_of(*part.info, data);
        if (!value) return within(place, value.error());
        if (write_value(part, row, *value) == store::Written::refused)
            return explain_refusal(place, part, *value);
        return {};
    }

    /// Text and bytes are views of `data`.
    Result<Value> value_of(const FieldInfo& codec, const Data& data) const {
        switch (codec.type) {
            case FieldType::boolean: return required(data.as_bool(), "true or false");
            case FieldType::scalar:
            case FieldType::angle: return required(float_of(data), "a number");
            case FieldType::vector3: return components_of<Vec3>(data);
            case FieldType::quaternion: return components_of<Quat>(data);
            case FieldType::bytes: return required(data.as_bytes(), "bytes");
            case FieldType::string: return required(data.as_text(), "text");
            case FieldType::reference:
                return required(reference_of(data), R"(null or {"$entity": key})");
            default: break;
        }
        if (codec.enumerators.empty()) return required(data.as_integer(), "a whole number");
        if (const auto name = data.as_text()) return enumerator_of(codec, *name);
        return required(data.as_integer(), "an enumerator's name");
    }

    EntityId entity_of(const Data& key) const {
        return options_.entity_of ? options_.entity_of(key) : EntityId{};
    }

    std::optional<EntityId> reference_of(const Data& data) const {
        if (data.is_null()) return EntityId{};
        const Data::Members members = data.members();
        if (members.size() != 1 || members.front().first != reference_key) return data.as_entity();
        return entity_of(members.front().second);
    }

    Status read_meta(const Data& data) {
        const auto kinds = members_of(data, "meta");
        if (!kinds) return kinds.error();
        for (const auto& [name, keys] : *kinds) {
            const auto* kind = std::ranges::find(meta_kinds, name, [](auto k) { return k.first; });
            if (kind == meta_kinds.end())
                return Error{Errc::unknown_field, "meta has no kind " + quoted_name(name)};
            auto members = read_keys(keys, "meta." + name);
            if (!members) return members.error();
            if (kind->second == Meta::local) has_local_keys_ = !members->empty();
            meta_.emplace_back(kind->second, std::move(*members));
        }
        return {};
    }

    Result<Data::Members> read_keys(const Data& data, const std::string& place) const {
        auto members = members_of(data, place);
        if (!members) return members;
        for (auto& [key, value] : *members) {
            // This bounds the recursion, and what fails it also fails the check below.
            if (value.check(saved_depth_max)) value = restored(value);
        }
        if (const Status legal = store::Dictionary().check(*members); !legal)
            return within(place, legal.error());
        return members;
    }

    Data restored(const Data& value) const {
        if (!mentions_reference_key(value)) return value;
        if (value.kind() == Data::Kind::list) {
            Data::List items = value.items();
            for (Data& item : items) item = restored(item);
            return Data::list(items);
        }
        if (value.kind() != Data::Kind::object) return value;
        Data::Members members = value.members();
        if (looks_like_reference(members)) {
            auto& [key, member] = members.front();
            if (key == reference_key) return entity_of(member);
            key.erase(0, 1);
        }
        for (auto& [key, member] : members) member = restored(member);
        return Data::object(members);
    }

    void write_field(Server& server, EntityId entity, const Change& change) const {
        const FieldId id{layout_.id, change.field->index};
        const auto parts = change.field->parts();
        std::vector<Value> values = server.get_values(entity, id).value();
        for (std::size_t index = 0; index < parts.size(); ++index) {
            if (change.given[index])
                values[index] = read_exact(parts[index], {words_.data(), texts_.data()});
        }
        if (change.field->is_position) {
            server.teleport(entity, std::get<Vec3>(values.front())).check();
        } else {
            server.set_values(entity, id, values).check();
        }
    }

    void write_items(Server& server, EntityId entity, const Change& change) const {
        const FieldId id{layout_.id, change.field->index};
        const std::span<const ItemId> held = server.items(entity, id).value();
        for (const ItemId item : std::vector(held.begin(), held.end()))
            server.remove_item(entity, id, item).check();
        for (const store::ItemEdit& item : change.items) {
            const auto values =
                store::read_parts(change.field->item(), item.row(), store::read_exact);
            server.add_item_values(entity, id, values).value();
        }
    }

    /// Keys that stay are not deleted first, so that only real changes raise events.
    static void write_meta(Server& server, EntityId entity, Meta kind,
                           const Data::Members& members) {
        std::set<std::string_view> kept;
        for (const auto& [key, value] : members) kept.insert(key);
        for (const std::string& key : server.meta_keys(entity, kind).value()) {
            if (!kept.contains(key)) server.delete_meta(entity, kind, key).value();
        }
        server.set_meta(entity, kind, members).check();
    }

    store::ClassLayout layout_;
    const ImportOptions& options_;
    std::vector<store::Word> words_;
    std::vector<std::string> texts_;
    std::vector<Change> changes_;
    std::vector<std::pair<Meta, Data::Members>> meta_;
    std::optional<Dimension> dimension_;
    bool has_local_keys_ = false;
};

Result<ClassId> class_named_in(const Schema& schema, const Data& data) {
    const Data class_name = data["class"];
    if (const auto name = class_name.as_text()) return schema.find_class(*name);
    return Error{Errc::wrong_type, "a saved entity is an object whose \"class\" is text"};
}

}  // namespace
}  // namespace saving

Result<ClassId> check_saved(const Schema& schema, const Data& data, const ImportOptions& options) {
    Result<ClassId> class_id = saving::class_named_in(schema, data);
    if (!class_id) return class_id;
    const Status read = saving::Draft(schema, *class_id, options).read(data);
    return read ? class_id : read.error();
}

Status import_entity(Server& server, EntityId entity, const Data& data,
                     const ImportOptions& options) {
    const Result<ClassId> class_id = server.class_of(entity);
    if (!class_id) return class_id.error();
    saving::Draft draft(server.schema(), *class_id, options);
    if (Status read = draft.read(data); !read) return read;
    // `entity_of` may have changed the server.
    if (const Result<ClassId> still = server.class_of(entity); !still) return still.error();
    Status suits = draft.check_target(saving::is_player(server, entity),
                                      saving::is_or_carries_player(server, entity));
    if (suits) draft.write(server, entity);
    return suits;
}

Result<EntityId> spawn_imported(Server& server, const Data& data, MatchId match,
                                const ImportOptions& options) {
    const Result<ClassId> class_id = saving::class_named_in(server.schema(), data);
    if (!class_id) return class_id.error();
    saving::Draft draft(server.schema(), *class_id, options);
    if (const Status read = draft.read(data); !read) return read.error();
    if (const Status suits = draft.check_target(false, false); !suits) return suits.error();
    Result<EntityId> entity = server.spawn(*class_id, match);
    if (entity) draft.write(server, *entity);
    return entity;
}

}  // namespace ambit
