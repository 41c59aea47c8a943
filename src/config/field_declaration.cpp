#include "config/field_declaration.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "ambit/config.hpp"
#include "config/nearest_word.hpp"
#include "schema/ready_made.hpp"
#include "schema/validation.hpp"

namespace ambit::config {
namespace {

using Keys = std::vector<std::string_view>;

constexpr auto option_keys =
    std::to_array<std::string_view>({"authority", "maxSpeed", "codecId", "hashBounds", "condition",
                                     "pushBased", "cooldown", "since", "predicted"});
constexpr auto codec_keys = std::to_array<std::string_view>(
    {"min", "max", "valuesPerUnit", "values", "bits", "maxLength", "members", "item", "maxItems"});

constexpr std::uint32_t default_rotation_bits = 10;

/// The codec keys that a type must have, and those that it may.
struct KeyRule {
    Keys required{};
    Keys optional{};
};

KeyRule rule_for(const FieldDeclaration& field, const TableReader& table) {
    if (field.is_position) return {.optional = {"min", "max", "valuesPerUnit"}};
    switch (field.info.type) {
        case FieldType::boolean:
        case FieldType::reference: break;
        case FieldType::integer: return {.required = {"min", "max"}};
        case FieldType::unsigned_integer: return {.required = {"max"}, .optional = {"min"}};
        case FieldType::enumeration:
            if (table.find("max") != nullptr && table.find("values") == nullptr)
                return {.required = {"max"}, .optional = {"min"}};
            return {.required = {"values"}};
        case FieldType::scalar:
        case FieldType::vector3: return {.required = {"min", "max", "valuesPerUnit"}};
        case FieldType::quaternion:
        case FieldType::angle: return {.optional = {"bits"}};
        case FieldType::bytes:
        case FieldType::string: return {.required = {"maxLength"}};
        case FieldType::record: return {.required = {"members"}};
        case FieldType::collection: return {.required = {"item", "maxItems"}};
    }
    return {};
}

Keys all_keys() {
    Keys keys(option_keys.begin(), option_keys.end());
    keys.emplace_back("type");
    keys.insert(keys.end(), codec_keys.begin(), codec_keys.end());
    return keys;
}

void check_keys(const Entry& declaration, const TableReader& table, const KeyRule& rule,
                const std::string& type) {
    Keys allowed = rule.required;
    allowed.insert(allowed.end(), rule.optional.begin(), rule.optional.end());
    for (const std::string_view key : codec_keys) {
        const Entry* entry = table.find(key);
        if (entry != nullptr && std::ranges::find(allowed, key) == allowed.end())
            entry->fail("this " + type + " takes no " + std::string(key) +
                        suggestion(key, allowed));
    }
    allowed.emplace_back("type");
    allowed.insert(allowed.end(), option_keys.begin(), option_keys.end());
    table.allow_only(allowed);
    for (const std::string_view key : rule.required) {
        if (table.find(key) == nullptr)
            declaration.fail("this " + type + " needs " + std::string(key));
    }
}

FieldDeclaration of_type(const Entry& type) {
    Keys words;
    for (std::uint8_t index = 0; index <= static_cast<std::uint8_t>(FieldType::collection); ++index)
        words.push_back(name_of(static_cast<FieldType>(index)));
    words.emplace_back("position");

    const std::size_t index = type.choice(words);
    if (index == words.size() - 1) return {schema::usual_position(), true};
    FieldInfo info{.type = static_cast<FieldType>(index)};
    if (info.type == FieldType::angle || info.type == FieldType::quaternion)
        info.bits = default_rotation_bits;
    return {info};
}

float read_speed(const Entry& entry) {
    if (entry.value().is_number()) return entry.real();
    if (entry.value().value_or(std::string_view()) != "unlimited")
        entry.reject(R"(a number or "unlimited")");
    return unlimited_speed;
}

void read_bound(const Entry& entry, FieldType type, std::int64_t& whole, Vec3& real) {
    switch (type) {
        case FieldType::vector3: real = entry.vector(); break;
        case FieldType::scalar: real.x = entry.real(); break;
        default: whole = entry.whole<std::int64_t>();
    }
}

void read_parts(const TableReader& table, const std::string& context, FieldInfo& info) {
    if (const Entry* item = table.find("item"))
        info.members.push_back(read_part(*item, context + "its item: "));
    if (const Entry* members = table.find("members")) {
        const TableReader declarations(*members, context);
        for (const Entry& member : declarations.entries()) {
            const std::string place = "member " + schema::quoted_name(member.key()) + ": ";
            info.members.push_back(read_part(member, context + place));
        }
    }
}

void read_parameters(const TableReader& table, FieldInfo& info) {
    if (const Entry* e = table.find("min")) read_bound(*e, info.type, info.int_min, info.min);
    if (const Entry* e = table.find("max")) read_bound(*e, info.type, info.int_max, info.max);
    if (const Entry* e = table.find("valuesPerUnit"))
        info.values_per_unit = e->whole<std::uint32_t>();
    if (const Entry* e = table.find("bits")) info.bits = e->whole<std::uint32_t>();
    if (const Entry* e = table.find("maxLength")) info.max_length = e->whole<std::uint32_t>();
    if (const Entry* e = table.find("values")) {
        info.enumerators = e->texts();
        info.int_max = std::ssize(info.enumerators) - 1;
    }
    if (const Entry* e = table.find("maxItems")) info.max_items = e->whole<std::uint32_t>();
}

void read_options(const TableReader& table, FieldOptions& options) {
    if (const Entry* e = table.find("authority"))
        options.authority = static_cast<Authority>(e->choice(authority_words));
    if (const Entry* e = table.find("maxSpeed")) options.max_speed = read_speed(*e);
    if (const Entry* e = table.find("codecId")) options.codec_id = e->whole<std::uint16_t>();
    if (const Entry* e = table.find("hashBounds")) options.hash_bounds = e->boolean();
    if (const Entry* e = table.find("condition"))
        options.condition = static_cast<Condition>(e->choice(condition_words));
    if (const Entry* e = table.find("pushBased")) options.push_based = e->boolean();
    if (const Entry* e = table.find("cooldown")) options.cooldown_ms = e->whole<std::uint32_t>();
    if (const Entry* e = table.find("predicted")) options.predicted = e->boolean();
    if (const Entry* e = table.find("since")) options.since_version = e->whole<std::uint32_t>();
}

}  // namespace

FieldInfo read_part(const Entry& part, const std::string& context) {
    const FieldDeclaration result = read_field(part, context);
    if (result.is_position)
        part.within(context).fail(R"(only a field can be the position; use "vector3")");
    if (!part.value().is_table()) return result.info;
    const TableReader table(part, context);
    for (const std::string_view key : option_keys) {
        if (const Entry* entry = table.find(key))
            entry->fail(std::string(key) + " applies to a whole field; move it there");
    }
    return result.info;
}

FieldDeclaration read_field(const Entry& field, const std::string& context) {
    const Entry declaration = field.within(context);
    const bool type_alone = field.value().is_string();
    if (!type_alone && !field.value().is_table())
        declaration.reject(
            R"(a type such as "bool", or a table such as { type = "uint", max = 9 })");
    const TableReader table = type_alone ? TableReader(toml::table()) : TableReader(field, context);

    const Entry* type = type_alone ? &declaration : table.find("type");
    if (type == nullptr) {
        table.allow_only(all_keys());
        declaration.fail("it needs a type");
    }
    FieldDeclaration result = of_type(*type);
    result.info.name = field.key();
    check_keys(declaration, table, rule_for(result, table), type->text());
    read_parameters(table, result.info);
    read_parts(table, context, result.info);
    read_options(table, result.info.options);
    return result;
}

}  // namespace ambit::config
