#include "simulation/classes.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "ambit/schema_builder.hpp"

namespace ambit::simulation {
namespace {

using test::Random;

constexpr FieldOptions by_owner{.authority = Authority::client_owned};
constexpr std::int64_t int64_min = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t int64_max = std::numeric_limits<std::int64_t>::max();
constexpr std::uint64_t single_kinds = 15;
constexpr std::uint64_t field_kinds = single_kinds + 2;

FieldInfo draw_single(std::uint64_t kind, Random& random) {
    const auto any = [&](std::initializer_list<std::uint32_t> choices) {
        return random.one_of(choices);
    };
    switch (kind) {
        case 0: return codec::boolean("").info;
        case 1: return codec::integer("", -5, random.one_of({-5, -1, 100, 1 << 20})).info;
        case 2: return codec::integer("", int64_min, int64_max).info;
        case 3: return codec::unsigned_integer("", int64_max >> any({0, 30, 31, 47, 62})).info;
        case 4: return codec::enumeration("", {"idle", "walk", "run", "swim", "fall"}).info;
        case 5: {
            const float min = random.one_of({-50.F, 2.F});
            return codec::scalar("", min, 70, any({1, 7, 1000})).info;
        }
        case 6: return codec::vector3("", {-8, 1, -300}, {8, 2, 500}, any({3, 64, 100})).info;
        case 7: return codec::quaternion("", any({9, 10, 15})).info;
        case 8: return codec::angle("", any({2, 8, 10, 16})).info;
        case 9: return codec::string("", any({1, 12, 64})).info;
        case 10: return codec::bytes("", any({3, 40})).info;
        case 11: return codec::string("", any({65, 300})).info;
        case 12: return codec::bytes("", any({200, 3000})).info;
        case 13: return codec::reference("").info;
        default: return codec::scalar("", -1e9F, 1e9F, 16).info;
    }
}

FieldInfo draw_record(Random& random, std::int64_t members_most) {
    FieldInfo record{.type = FieldType::record};
    for (auto left = random.between(2, members_most); left > 0; --left) {
        FieldInfo& member =
            record.members.emplace_back(draw_single(random.below(single_kinds), random));
        member.name = "member" + std::to_string(left);
        member.max_length = std::min(member.max_length, 6U);
    }
    return record;
}

FieldInfo draw_collection(Random& random) {
    FieldInfo item = random.chance(0.35)  ? draw_record(random, 4)
                     : random.chance(0.3) ? codec::string("", 100).info
                                          : draw_single(random.below(single_kinds), random);
    item.name = "item";
    item.max_length = std::min(item.max_length, 200U);
    return {.type = FieldType::collection,
            .members = {item},
            .max_items = random.one_of({1U, 4U, 12U})};
}

FieldInfo draw_field(std::uint64_t kind, Random& random) {
    if (kind < single_kinds) return draw_single(kind, random);
    return kind == single_kinds ? draw_record(random, 4) : draw_collection(random);
}

void append(ClassInfo& to, std::string name, FieldInfo field, FieldOptions options = {}) {
    field.name = std::move(name);
    field.options = options;
    to.fields.push_back(std::move(field));
}

bool can_reach_owner(Condition condition) {
    return condition == Condition::none || condition == Condition::owner_only ||
           condition == Condition::skip_owner || condition == Condition::simulated_only;
}

FieldOptions draw_options(const FieldInfo& field, Condition condition, double share_by_owner,
                          Random& random) {
    FieldOptions options{.condition = condition};
    const bool is_collection = field.type == FieldType::collection;
    // An owner cannot edit items that it never sees.
    if (is_collection && !can_reach_owner(condition)) return options;
    if (!random.chance(share_by_owner)) return options;
    options.authority = Authority::client_owned;
    if (!is_collection) options.cooldown_ms = random.one_of({0U, 0U, 0U, 80U, 400U});
    return options;
}

void add_some_fields(ClassInfo& to, Random& random, bool owned) {
    for (auto left = random.between(1, 5); left > 0; --left) {
        const FieldInfo field = draw_field(random.below(field_kinds), random);
        const auto condition =
            static_cast<Condition>(owned && random.chance(0.5) ? random.below(condition_count) : 0);
        append(to, "extra" + std::to_string(left), field,
               draw_options(field, condition, owned ? 0.5 : 0, random));
    }
}

void add_position(ClassInfo& to, std::uint32_t per_unit, FieldOptions options = {}) {
    constexpr float far = coordinate_max;
    if (options.authority == Authority::client_owned) options.max_speed = owner_speed_max;
    to.position = static_cast<std::uint16_t>(to.fields.size());
    append(to, "pos", codec::vector3("", {-far, -far, -far}, {far, far, far}, per_unit).info,
           options);
}

void add_owned_position(ClassInfo& to, std::uint32_t per_unit, Random& random) {
    add_position(to, per_unit,
                 {.authority = Authority::client_owned,
                  .condition = random.one_of({Condition::none, Condition::none,
                                              Condition::skip_owner, Condition::simulated_only})});
}

void add_rotation(ClassInfo& to, std::string name, FieldInfo field, FieldOptions options) {
    to.rotation = static_cast<std::uint16_t>(to.fields.size());
    append(to, std::move(name), std::move(field), options);
}

FieldInfo draw_steppable(Random& random) {
    return draw_single(random.one_of({0U, 1U, 2U, 3U, 4U, 5U, 6U, 7U, 8U, 14U}), random);
}

void add_play(ClassInfo& player, Random& random) {
    player.input.members.push_back(codec::boolean("fire").info);
    for (auto left = random.between(2, 3); left > 0; --left) {
        player.input.members.emplace_back(draw_steppable(random)).name =
            "axis" + std::to_string(left);
    }
    for (auto left = random.between(2, 4); left > 0; --left) {
        const Condition condition =
            random.one_of({Condition::none, Condition::owner_only, Condition::autonomous_only});
        append(player, "predicted" + std::to_string(left), draw_steppable(random),
               {.condition = condition, .predicted = true});
    }
}

Hitbox draw_hitbox(Random& random) {
    const float radius = random.real(0.3F, 3);
    return {random.one_of({Hitbox::Shape::sphere, Hitbox::Shape::capsule, Hitbox::Shape::box}),
            radius,
            radius * random.one_of({2.F, 5.F}),
            {random.real(0.2F, 9), random.real(0.2F, 4), random.real(0.2F, 4)},
            {random.real(-1, 1), 0, random.real(0, 2)}};
}

ClassInfo draw_player(Random& random, bool with_inputs) {
    ClassInfo player{.name = "player"};
    const std::uint32_t per_unit = random.one_of({20U, 100U});
    if (with_inputs) {
        add_position(player, per_unit, {.predicted = true});
        add_play(player, random);
    } else {
        add_owned_position(player, per_unit, random);
    }
    add_rotation(player, "yaw", codec::angle("", 12).info, by_owner);
    append(player, "aim", codec::angle("", 12).info,
           {.authority = Authority::client_owned, .condition = Condition::owner_only});
    add_some_fields(player, random, true);
    return player;
}

ClassInfo draw_vehicle(Random& random) {
    ClassInfo vehicle{.name = "vehicle",
                      .ownership = Ownership::manual,
                      .priority = 4,
                      .type = EntityType::vehicle,
                      .seats = 2};
    add_rotation(vehicle, "turn", codec::quaternion("").info, by_owner);
    add_owned_position(vehicle, random.one_of({40U, 100U, 1000U}), random);
    append(vehicle, "cargo", draw_collection(random), by_owner);
    append(vehicle, "gear", codec::integer("", -1, 6).info,
           {.authority = Authority::client_owned, .cooldown_ms = 150});
    add_some_fields(vehicle, random, true);
    return vehicle;
}

ClassInfo draw_migrant(ClassInfo migrant, Random& random) {
    migrant.ownership = Ownership::nearest;
    add_owned_position(migrant, 100, random);
    add_rotation(migrant, "turn", draw_single(random.one_of({7U, 8U}), random), by_owner);
    append(migrant, "fuel", codec::integer("", 0, 99).info, {.condition = Condition::owner_only});
    append(migrant, "papers", codec::string("", 70).info, {.condition = Condition::owner_only});
    add_some_fields(migrant, random, true);
    for (FieldInfo& field : migrant.fields) {
        // A passer-by never sees those items.
        if (field.type == FieldType::collection &&
            field.options.condition == Condition::owner_only) {
            field.options.authority = Authority::server_only;
        }
    }
    return migrant;
}

ClassInfo draw_car(Random& random) {
    return draw_migrant({.name = "car", .type = EntityType::vehicle, .seats = 3}, random);
}

ClassInfo draw_stray(Random& random) {
    return draw_migrant({.name = "stray", .type = EntityType::ped, .ownerless_writes = false},
                        random);
}

ClassInfo draw_zone(Random& random) {
    ClassInfo zone{.name = "zone", .type = EntityType::virtual_entity};
    add_position(zone, 100);
    add_some_fields(zone, random, false);
    return zone;
}

ClassInfo draw_prop(Random& random) {
    ClassInfo prop{.name = "prop", .priority = 0.25F};
    for (std::uint64_t kind = 0; kind < field_kinds; ++kind) {
        append(prop, "kind" + std::to_string(kind), draw_field(kind, random));
    }
    add_position(prop, random.one_of({1U, 8U, 10U}));
    return prop;
}

ClassInfo draw_vault(Random& random) {
    ClassInfo vault{.name = "vault", .ownership = Ownership::manual};
    add_position(vault, 10);
    for (std::size_t number = 0; number < condition_count; ++number) {
        const std::initializer_list<std::pair<std::string, FieldInfo>> fields{
            {"real", draw_single(random.one_of({5U, 6U, 7U, 8U}), random)},
            {"small_int", codec::integer("", 3, 40).info},
            {"wide_int", draw_single(random.one_of({2U, 3U}), random)},
            {"short_text", codec::string("", 6).info},
            {"long_text", codec::string("", 70).info},
            {"record", draw_record(random, 2)},
            {"collection", draw_collection(random)}};
        for (const auto& [name, field] : fields) {
            append(vault, name + std::to_string(number), field,
                   draw_options(field, static_cast<Condition>(number), 0.25, random));
        }
    }
    // So that an older layout cuts off any mix of them.
    for (std::size_t i = vault.fields.size() - 1; i > 1; --i) {
        std::swap(vault.fields[i], vault.fields[1 + random.below(i)]);
    }
    return vault;
}

ClassInfo draw_marker(std::size_t number, Random& random) {
    ClassInfo marker{.name = "marker" + std::to_string(number), .ownership = Ownership::manual};
    FieldOptions options{.condition = static_cast<Condition>(number)};
    if (can_reach_owner(options.condition) && random.chance(0.5)) {
        options.authority = Authority::client_owned;
    }
    add_position(marker, 100, options);
    return marker;
}

std::vector<ClassInfo> fixed_classes() {
    SchemaBuilder schema;
    ClassBuilder walker = schema.add_class("walker");
    walker.type(EntityType::ped).position();
    walker.use_as_rotation(walker.angle("yaw"));
    walker.reference("friend");

    ClassBuilder ped = schema.add_class("ped");
    ped.ownership(Ownership::manual).position();
    ped.integer("health", 0, 1000);
    ped.integer("stance", 0, 9, by_owner);
    ped.integer("ammo", 0, 200, {.push_based = true});
    ped.scalar("hunger", 0, 1, 100, {.condition = Condition::owner_only});
    ped.string("motto", 80, by_owner);
    const auto loot =
        codec::record("weapon", codec::integer("kind", 0, 5), codec::scalar("wear", 0, 1, 10));
    ped.add(loot);
    ped.collection("bag", loot, 8);
    ped.collection("tags", codec::integer("tag", 0, 3), 6, by_owner);
    const Schema built = schema.build().value();
    return {built.classes().begin(), built.classes().end()};
}

/// Says that the fields after the position came in later releases.
void add_history(ClassInfo& info, Random& random) {
    info.layout_version = newest_layout;
    info.min_layout_version = 1;
    const auto count = static_cast<std::int64_t>(info.fields.size());
    std::int64_t first = info.position.value_or(0) + 1;
    for (std::uint32_t version = 2; version <= newest_layout; ++version) {
        first = random.between(first, count);
        for (auto field = info.fields.begin() + first; field != info.fields.end(); ++field) {
            field->options.since_version = version;
        }
    }
}

}  // namespace

Schema draw_schema(Random& random, bool with_inputs) {
    std::vector<ClassInfo> classes = fixed_classes();
    add_some_fields(classes.front(), random, false);
    classes.push_back(draw_player(random, with_inputs));
    for (const auto draw : {draw_vehicle, draw_car, draw_stray, draw_zone, draw_prop, draw_vault}) {
        classes.push_back(draw(random));
    }
    classes.push_back({.name = "notice", .ownership = Ownership::manual});
    add_some_fields(classes.back(), random, true);
    for (std::size_t number = 0; number < condition_count; ++number) {
        classes.push_back(draw_marker(number, random));
    }
    for (ClassInfo& info : classes) {
        append(info, "serial", codec::unsigned_integer("", (1 << 24) - 1).info);
        if (random.chance(0.6)) add_history(info, random);
        if (with_inputs && info.position && random.chance(0.8)) info.hitbox = draw_hitbox(random);
    }
    return Schema::create(std::move(classes)).value();
}

Schema at_layout(const Schema& schema, std::uint32_t version) {
    std::vector<ClassInfo> classes(schema.classes().begin(), schema.classes().end());
    for (ClassInfo& info : classes) {
        info.layout_version = std::min(info.layout_version, version);
        std::erase_if(info.fields, [&](const FieldInfo& field) {
            return field.options.since_version > version;
        });
        if (info.rotation >= info.fields.size()) info.rotation.reset();
    }
    return Schema::create(std::move(classes)).value();
}

}  // namespace ambit::simulation
