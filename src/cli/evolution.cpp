#include "evolution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "ambit/config.hpp"

namespace ambit::cli {
namespace {

/// One class in one schema.
struct Side {
    const Schema& schema;
    ClassId id;
    const ClassInfo& info = schema.info(id);
};

/// Whatever the two ends must agree on, as keys and values in the words of `schema.toml`.
using Settings = std::vector<std::pair<std::string, std::string>>;

std::string axes(Vec3 v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }

void add_codec(Settings& settings, const FieldInfo& codec, const std::string& prefix);

void add_members(Settings& settings, const FieldInfo& record, const std::string& key) {
    std::vector<std::string_view> names(record.members.size());
    std::ranges::transform(record.members, names.begin(), &FieldInfo::name);
    settings.emplace_back(key, fmt::format("[{:?}]", fmt::join(names, ", ")));
    for (const FieldInfo& member : record.members)
        add_codec(settings, member, fmt::format("{}.{}.", key, member.name));
}

void add_codec(Settings& settings, const FieldInfo& codec, const std::string& prefix) {
    const auto add = [&](std::string_view key, const auto& value) {
        settings.emplace_back(prefix + std::string(key), fmt::to_string(value));
    };
    add("type", name_of(codec.type));
    switch (codec.type) {
        case FieldType::boolean:
        case FieldType::reference: break;
        case FieldType::enumeration:
            add("values", fmt::format("[{:?}]", fmt::join(codec.enumerators, ", ")));
            if (!codec.enumerators.empty()) break;
            [[fallthrough]];
        case FieldType::integer:
        case FieldType::unsigned_integer:
            add("min", codec.int_min);
            add("max", codec.int_max);
            break;
        case FieldType::scalar:
            add("min", codec.min.x);
            add("max", codec.max.x);
            add("valuesPerUnit", codec.values_per_unit);
            break;
        case FieldType::vector3:
            add("min", axes(codec.min));
            add("max", axes(codec.max));
            add("valuesPerUnit", codec.values_per_unit);
            break;
        case FieldType::quaternion:
        case FieldType::angle: add("bits", codec.bits); break;
        case FieldType::bytes:
        case FieldType::string: add("maxLength", codec.max_length); break;
        case FieldType::record: add_members(settings, codec, prefix + "members"); break;
        case FieldType::collection:
            add("maxItems", codec.max_items);
            add_codec(settings, codec.members.front(), prefix + "item.");
            break;
    }
}

Settings settings_of(const Side& side, std::size_t index) {
    const FieldEntry& entry = side.schema.field_table(side.id)[index];
    Settings settings;
    settings.emplace_back("authority", authority_words[static_cast<std::size_t>(entry.authority)]);
    settings.emplace_back("condition", condition_words[static_cast<std::size_t>(entry.condition)]);
    add_codec(settings, side.info.fields[index], "");
    return settings;
}

/// These follow from the codec unless they are set, so they are news only if the codec is the same.
Settings hash_settings_of(const Side& side, std::size_t index) {
    const FieldEntry& entry = side.schema.field_table(side.id)[index];
    return {{"codecId", fmt::to_string(entry.codec_id)},
            {"hashBounds", fmt::to_string(entry.bounds.kind != Bounds::Kind::none)}};
}

std::vector<std::string> differences(const Settings& before, const Settings& after) {
    std::vector<std::string> found;
    for (const auto& [key, was] : before) {
        const auto now = std::ranges::find(after, key, &Settings::value_type::first);
        if (now != after.end() && now->second != was)
            found.push_back(fmt::format("{} was {} and is now {}", key, was, now->second));
    }
    return found;
}

std::optional<std::size_t> index_of(const ClassInfo& info, const std::string& name) {
    const auto found = std::ranges::find(info.fields, name, &FieldInfo::name);
    if (found == info.fields.end()) return std::nullopt;
    return found - info.fields.begin();
}

/// Explains why the digests of one class differ.
class Diagnosis {
public:
    Diagnosis(const Side& before, const Side& after, std::vector<Obstacle>& obstacles)
        : before_(before),
          after_(after),
          version_(before.info.layout_version),
          next_version_(
              std::max<std::uint64_t>(after.info.layout_version, std::uint64_t{version_} + 1)),
          obstacles_(obstacles) {}

    void run() {
        check_versions();
        for (std::size_t index = 0; index < before_.info.fields.size(); ++index)
            check_old_field(index);
        for (const FieldInfo& field : after_.info.fields) check_new_field(field);
        check_role("position", before_.info.position, after_.info.position);
        check_role("rotation", before_.info.rotation, after_.info.rotation);
        check_entity_type();
        check_ownerless_writes();
        check_input();
    }

private:
    void add(std::string cause, std::string remedy) {
        obstacles_.push_back(
            {fmt::format("class {:?}", after_.info.name), std::move(cause), std::move(remedy)});
    }
    void add(const FieldInfo& field, std::string cause, std::string remedy) {
        add(std::move(cause), std::move(remedy));
        obstacles_.back().place += fmt::format(", field {:?}", field.name);
    }

    void check_versions() {
        const ClassInfo& info = after_.info;
        if (info.layout_version < version_) {
            add(fmt::format("layoutVersion went down from {} to {}", version_, info.layout_version),
                fmt::format("set layoutVersion to {} or more", version_));
        } else if (!after_.schema.layout(after_.id, version_)) {
            add(fmt::format("old clients have version {}, and the oldest admitted is {}", version_,
                            info.min_layout_version.value_or(info.layout_version)),
                fmt::format("set minLayoutVersion = {}", version_));
        }
    }

    void check_old_field(std::size_t index) {
        const FieldInfo& field = before_.info.fields[index];
        const auto now = index_of(after_.info, field.name);
        if (!now) {
            add(field, "it was removed or renamed",
                fmt::format("put it back as field {}", index + 1));
            return;
        }
        if (*now != index) {
            add(field, fmt::format("it was field {} and is now field {}", index + 1, *now + 1),
                "keep the old fields in their order, with new ones after them");
        }
        if (const std::uint32_t since = after_.info.fields[*now].options.since_version;
            since > version_) {
            add(field,
                fmt::format("it has since = {}, but version {} already had it", since, version_),
                fmt::format("set since to {} or less", version_));
        }
        if (const bool was = field.options.predicted;
            was != after_.info.fields[*now].options.predicted) {
            add(field, was ? "it is no longer predicted" : "it is now predicted",
                fmt::format("set predicted = {}", was));
        }
        auto changes = differences(settings_of(before_, index), settings_of(after_, *now));
        if (changes.empty())
            changes = differences(hash_settings_of(before_, index), hash_settings_of(after_, *now));
        if (!changes.empty()) {
            add(field, fmt::to_string(fmt::join(changes, "; ")),
                "declare it as it was, and add a new field for the new meaning");
        }
    }

    void check_new_field(const FieldInfo& field) {
        if (field.options.since_version > version_ || index_of(before_.info, field.name)) return;
        add(field, fmt::format("it is new, but counts as part of version {}", version_),
            fmt::format("put it last with since = {0}, and give the class layoutVersion = {0} and "
                        "minLayoutVersion = {1}",
                        next_version_, version_));
    }

    void check_role(std::string_view role, std::optional<std::uint16_t> was,
                    std::optional<std::uint16_t> now) {
        const auto name = [](const ClassInfo& info, std::optional<std::uint16_t> index) {
            return index ? fmt::format("{:?}", info.fields[*index].name) : "none";
        };
        // Old clients never hear of a field that came after them, nor of its role.
        if (!was && now && after_.info.fields[*now].options.since_version > version_) return;
        const std::string old_name = name(before_.info, was), new_name = name(after_.info, now);
        if (old_name != new_name)
            add(fmt::format("the {} was {} and is now {}", role, old_name, new_name),
                "change it back");
    }

    void check_entity_type() {
        const std::string_view was = name_of(before_.info.entity_type());
        const std::string_view now = name_of(after_.info.entity_type());
        if (was != now)
            add(fmt::format("type was {} and is now {}", was, now),
                fmt::format("set type = {:?}", was));
    }

    void check_ownerless_writes() {
        const bool took = before_.info.takes_ownerless_writes();
        if (took == after_.info.takes_ownerless_writes()) return;
        if (took) {
            add("it no longer takes ownerless writes",
                R"(set ownership = "nearest" and ownerlessWrites = true)");
        } else {
            add("it now takes ownerless writes", "set ownerlessWrites = false");
        }
    }

    /// An input has no versions, so even a new member is a change.
    void check_input() {
        Settings was, now;
        add_members(was, before_.info.input, "input");
        add_members(now, after_.info.input, "input");
        if (const auto changes = differences(was, now); !changes.empty()) {
            add(fmt::to_string(fmt::join(changes, "; ")),
                "declare the input as it was, or release new clients with the server");
        }
    }

    const Side& before_;
    const Side& after_;
    std::uint32_t version_;
    std::uint64_t next_version_;
    std::vector<Obstacle>& obstacles_;
};

/// The handshake's own test.
bool admits(const Side& server, const Side& client) {
    const auto layout = server.schema.layout(server.id, client.info.layout_version);
    return layout && layout->schema_hash == client.schema.schema_hash(client.id) &&
           layout->codec_digest == client.schema.codec_digest(client.id);
}

}  // namespace

std::vector<Obstacle> find_obstacles(const Schema& before, const Schema& after) {
    std::vector<Obstacle> obstacles;
    for (ClassId id; id.index < after.classes().size(); ++id.index) {
        const Side server{after, id};
        const std::string place = fmt::format("class {:?}", server.info.name);
        const Result<ClassId> old_id = before.find_class(server.info.name);
        if (!old_id) {
            obstacles.push_back(
                {place, "it is new, and a client must know every class of its server",
                 "release clients that know the class before a server that has it"});
            continue;
        }
        const Side client{before, *old_id};
        if (admits(server, client)) continue;
        const std::size_t known = obstacles.size();
        Diagnosis(client, server, obstacles).run();
        if (obstacles.size() == known)
            obstacles.push_back({place, "its hashes differ", "declare it as it was"});
    }
    return obstacles;
}

}  // namespace ambit::cli
