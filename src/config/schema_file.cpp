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
#include "schema/validation.hpp"

namespace ambit {
namespace config {
namespace {

using schema::quoted_name;

constexpr auto file_keys = std::to_array<std::string_view>({"class"});
constexpr auto class_keys =
    std::to_array<std::string_view>({"fields", "position", "rotation", "ownership", "priority",
                                     "layoutVersion", "minLayoutVersion"});
constexpr auto ownerships = std::to_array<std::string_view>({"server", "manual"});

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

ClassInfo read_class(const Entry& declaration) {
    const std::string place = "class " + quoted_name(declaration.key());
    const TableReader table(declaration, place + ": ");
    for (const Entry& entry : table.entries()) {
        if (entry.key() != "fields" && entry.value().at_path("type"))
            entry.fail("the field " + quoted_name(entry.key()) +
                       " belongs under [class.NAME.fields]");
    }
    table.allow_only(class_keys);

    ClassInfo info{.name = std::string(declaration.key())};
    if (const Entry* fields = table.find("fields")) {
        const TableReader declarations(*fields, place + ": ");
        for (const Entry& entry : declarations.entries()) {
            const auto index = static_cast<std::uint16_t>(info.fields.size());
            auto field = read_field(entry, place + ", field " + quoted_name(entry.key()) + ": ");
            info.fields.push_back(std::move(field.info));
            if (field.is_position) set_position(info, index, entry);
        }
    }
    if (const Entry* e = table.find("position")) set_position(info, field_named_by(*e, info), *e);
    if (const Entry* e = table.find("rotation")) info.rotation = field_named_by(*e, info);
    if (const Entry* e = table.find("ownership"))
        info.ownership = static_cast<Ownership>(e->choice(ownerships));
    if (const Entry* e = table.find("priority")) info.priority = e->real();
    if (const Entry* e = table.find("layoutVersion"))
        info.layout_version = e->whole<std::uint32_t>();
    if (const Entry* e = table.find("minLayoutVersion"))
        info.min_layout_version = e->whole<std::uint32_t>();
    return info;
}

/// The faulty key if the file has it, or else the declaration that lacks it.
Entry entry_at(const schema::Fault& fault, const TableReader& classes) {
    Entry entry = classes.entries()[fault.class_index];
    if (fault.field_index) {
        const TableReader fields(*TableReader(entry, "").find("fields"), "");
        entry = fields.entries()[*fault.field_index];
    }
    for (const std::size_t member : fault.member_path) {
        const TableReader whole(entry, "");
        const Entry* item = whole.find("item");
        entry = item != nullptr ? *item : TableReader(*whole.find("members"), "").entries()[member];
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
        entry_at(*fault, declarations).fail(fault->message, Errc::bad_schema);
    return Schema::create(std::move(classes)).value();
}

}  // namespace
}  // namespace config

Result<Schema> load_schema(const std::filesystem::path& path) {
    return config::catching([&] { return config::read_schema(path); });
}

}  // namespace ambit
