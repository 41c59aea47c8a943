#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "ambit/config.hpp"
#include "config/field_declaration.hpp"
#include "config/input_file.hpp"
#include "config/nearest_word.hpp"
#include "config/table_reader.hpp"
#include "schema/ready_made.hpp"
#include "schema/validation.hpp"

namespace ambit {
namespace config {
namespace {

using schema::quoted_name;

constexpr auto file_keys = std::to_array<std::string_view>({"class"});
constexpr auto class_keys = std::to_array<std::string_view>(
    {"base", "type", "fields", "position", "rotation", "ownership", "ownerlessWrites", "seats",
     "priority", "layoutVersion", "minLayoutVersion", "input", "hitbox"});
constexpr auto ownerships = std::to_array<std::string_view>({"server", "manual", "nearest"});
constexpr auto entity_types =
    std::to_array({EntityType::player, EntityType::vehicle, EntityType::ped, EntityType::object,
                   EntityType::virtual_entity});

EntityType read_entity_type(const Entry& entry) {
    std::array<std::string_view, entity_types.size()> words;
    std::ranges::transform(entity_types, words.begin(), [](auto type) { return name_of(type); });
    return entity_types[entry.choice(words)];
}

std::uint16_t field_named_by(const Entry& entry, const ClassInfo& info) {
    const std::string name = entry.text();
    std::vector<std::string_view> names(info.fields.size());
    std::ranges::transform(info.fields, names.begin(), &FieldInfo::name);
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
        entry.fail("there is no field " + quoted_name(name) + suggestion(name, names));
    return static_cast<std::uint16_t>(found - names.begin());
}

void set_position(ClassInfo& info, std::uint16_t index, const Entry& cause) {
    if (info.position && *info.position != index)
        cause.fail("the position is already " + quoted_name(info.fields[*info.position].name) +
                   ", and a class has only one");
    info.position = index;
}

ClassInfo read_base(const TableReader& table) {
    const Entry* base = table.find("base");
    if (base == nullptr) return {};
    ClassInfo info = schema::ready_made_class(read_entity_type(*base));
    FieldInfo& usual = info.fields[*info.position];
    if (const Entry* e = table.find("position"); e != nullptr && e->text() != usual.name) {
        usual.options.max_speed.reset();
        info.position.reset();
    }
    return info;
}

/// A field with the name of one of the base's takes its place.
void read_fields(const Entry& fields, const std::string& place, ClassInfo& info) {
    const std::size_t inherited = info.fields.size();
    const TableReader declarations(fields, place + ": ");
    for (const Entry& entry : declarations.entries()) {
        auto field = read_field(entry, place + ", field " + quoted_name(entry.key()) + ": ");
        const auto base = std::span(info.fields).first(inherited);
        const auto same = std::ranges::find(base, entry.key(), &FieldInfo::name);
        const bool replaces = same != base.end();
        const std::size_t index = replaces ? same - base.begin() : info.fields.size();
        (replaces ? *same : info.fields.emplace_back()) = std::move(field.info);
        if (field.is_position) set_position(info, static_cast<std::uint16_t>(index), entry);
    }
}

void read_input(const Entry& input, const std::string& place, ClassInfo& info) {
    const TableReader members(input, place + ": ");
    if (members.entries().empty()) input.fail("the input has no members");
    for (const Entry& member : members.entries()) {
        info.input.members.push_back(
            read_part(member, place + ", input " + quoted_name(member.key()) + ": "));
    }
}

Hitbox read_hitbox(const Entry& declaration, const std::string& place) {
    static constexpr auto shapes = std::to_array<std::string_view>({"sphere", "capsule", "box"});
    const TableReader table(declaration, place + ", hitbox: ");
    const auto needed = [&](std::string_view key) -> const Entry& {
        const Entry* entry = table.find(key);
        if (entry == nullptr) declaration.fail("the hitbox needs a " + std::string(key));
        return *entry;
    };
    Hitbox hitbox{.shape = static_cast<Hitbox::Shape>(needed("shape").choice(shapes))};
    std::vector<std::string_view> keys{"shape", "offset"};
    keys.emplace_back(hitbox.shape == Hitbox::Shape::box ? "size" : "radius");
    if (hitbox.shape == Hitbox::Shape::capsule) keys.emplace_back("height");
    table.allow_only(keys);
    if (hitbox.shape == Hitbox::Shape::box) hitbox.size = needed("size").vector();
    if (hitbox.shape != Hitbox::Shape::box) hitbox.radius = needed("radius").real();
    if (hitbox.shape == Hitbox::Shape::capsule) hitbox.height = needed("height").real();
    if (const Entry* e = table.find("offset")) hitbox.offset = e->vector();
    return hitbox;
}

ClassInfo read_class(const Entry& declaration) {
    const std::string place = "class " + quoted_name(declaration.key());
    const TableReader table(declaration, place + ": ");
    for (const Entry& entry : table.entries()) {
        if (entry.key() != "fields" && entry.key() != "input" && entry.value().at_path("type"))
            entry.fail("the field " + quoted_name(entry.key()) +
                       " belongs under [class.NAME.fields]");
    }
    table.allow_only(class_keys);

    ClassInfo info = read_base(table);
    info.name = declaration.key();
    if (const Entry* fields = table.find("fields")) read_fields(*fields, place, info);
    if (const Entry* e = table.find("input")) read_input(*e, place, info);
    if (const Entry* e = table.find("hitbox")) info.hitbox = read_hitbox(*e, place);
    if (const Entry* e = table.find("type")) info.type = read_entity_type(*e);
    if (const Entry* e = table.find("position")) set_position(info, field_named_by(*e, info), *e);
    if (const Entry* e = table.find("rotation")) info.rotation = field_named_by(*e, info);
    if (const Entry* e = table.find("ownership"))
        info.ownership = static_cast<Ownership>(e->choice(ownerships));
    if (const Entry* e = table.find("ownerlessWrites")) info.ownerless_writes = e->boolean();
    if (const Entry* e = table.find("seats")) info.seats = e->whole<Seat>(seats_max);
    if (const Entry* e = table.find("priority")) info.priority = e->real();
    if (const Entry* e = table.find("layoutVersion"))
        info.layout_version = e->whole<std::uint32_t>();
    if (const Entry* e = table.find("minLayoutVersion"))
        info.min_layout_version = e->whole<std::uint32_t>();
    return info;
}

/// The faulty key if the file has it, or else the declaration that lacks it. A fault in a field
/// that only the base declares is put at `base`.
Entry entry_at(const schema::Fault& fault, const ClassInfo& info, const TableReader& classes) {
    Entry entry = classes.entries()[fault.class_index];
    if (fault.field_index) {
        const TableReader keys(entry, "");
        const Entry* section = keys.find("fields");
        if (section == nullptr) return *keys.find("base");
        const TableReader fields(*section, "");
        const Entry* field = fields.find(info.fields[*fault.field_index].name);
        if (field == nullptr) return *keys.find("base");
        entry = *field;
    }
    for (const std::size_t member : fault.member_path) {
        const TableReader whole(entry, "");
        const Entry* item = whole.find("item");
        const Entry* members = whole.find(fault.field_index ? "members" : "input");
        entry = item != nullptr ? *item : TableReader(*members, "").entries()[member];
    }
    if (!entry.value().is_table()) return entry;
    const TableReader table(entry, "");
    const Entry* key = table.find(fault.key);
    return key != nullptr ? *key : entry;
}

Schema read_schema(const std::filesystem::path& path) {
    const toml::table root = parse_toml_file(path);
    const TableReader file(root);
    file.allow_only(file_keys);
    const Entry* section = file.find("class");
    if (section == nullptr)
        throw Failure{
            error_in(path, 0, "there are no classes; start one with [class.NAME.fields]")};

    const TableReader declarations(*section, "");
    std::vector<ClassInfo> classes;
    for (const Entry& entry : declarations.entries()) classes.push_back(read_class(entry));
    if (const auto fault = schema::find_fault(classes))
        entry_at(*fault, classes[fault->class_index], declarations)
            .fail(fault->message, Errc::bad_schema);
    return Schema::create(std::move(classes)).value();
}

}  // namespace
}  // namespace config

std::string_view name_of(EntityType type) {
    switch (type) {
        case EntityType::player: return "player";
        case EntityType::vehicle: return "vehicle";
        case EntityType::ped: return "ped";
        case EntityType::object: return "object";
        case EntityType::virtual_entity: return "virtualEntity";
    }
    return "unknown";
}

Result<Schema> load_schema(const std::filesystem::path& path) {
    return config::catching([&] { return config::read_schema(path); });
}

}  // namespace ambit
