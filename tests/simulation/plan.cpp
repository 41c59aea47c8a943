#include "simulation/plan.hpp"

#include <algorithm>
#include <limits>

#include "ambit/schema_builder.hpp"

namespace ambit::simulation {
namespace {

using test::Random;

constexpr FieldOptions by_owner{.authority = Authority::client_owned};
constexpr FieldOptions moved_by_owner{.authority = Authority::client_owned,
                                      .max_speed = owner_speed_max};
constexpr std::int64_t int64_min = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t int64_max = std::numeric_limits<std::int64_t>::max();
constexpr std::uint64_t field_kinds = 14;

void add_position(ClassBuilder& builder, std::uint32_t per_unit, FieldOptions options = {}) {
    constexpr float far = coordinate_max;
    builder.use_as_position(
        builder.vector3("pos", {-far, -far, -far}, {far, far, far}, per_unit, options));
}

void add_field(ClassBuilder& to, std::uint64_t kind, const std::string& name, FieldOptions options,
               Random& random) {
    const auto any = [&](std::initializer_list<std::uint32_t> choices) {
        return random.one_of(choices);
    };
    switch (kind) {
        case 0: to.boolean(name, options); break;
        case 1: to.integer(name, -5, random.one_of({-5, -1, 100, 1 << 20}), options); break;
        case 2: to.integer(name, int64_min, int64_max, options); break;
        case 3: to.unsigned_integer(name, int64_max >> any({0, 30, 31, 47, 62}), options); break;
        case 4: to.enumeration(name, {"idle", "walk", "run", "swim", "fall"}, options); break;
        case 5: to.scalar(name, random.one_of({-50.F, 2.F}), 70, any({1, 7, 1000}), options); break;
        case 6: to.vector3(name, {-8, 1, -300}, {8, 2, 500}, any({3, 64, 100}), options); break;
        case 7: to.quaternion(name, any({9, 10, 15}), options); break;
        case 8: to.angle(name, any({2, 8, 10, 16}), options); break;
        case 9: to.string(name, any({1, 12, 64}), options); break;
        case 10: to.bytes(name, any({3, 40}), options); break;
        case 11: to.string(name, any({65, 300}), options); break;
        case 12: to.bytes(name, any({200, 3000}), options); break;
        default: to.scalar(name, -1e9F, 1e9F, 16, options); break;
    }
}

void add_some_fields(ClassBuilder& builder, Random& random, double share_by_owner) {
    for (auto left = random.between(1, 6); left > 0; --left) {
        const FieldOptions options = random.chance(share_by_owner) ? by_owner : FieldOptions{};
        add_field(builder, random.below(field_kinds), "extra" + std::to_string(left), options,
                  random);
    }
}

Schema draw_schema(Random& random) {
    SchemaBuilder schema;
    ClassBuilder walker = schema.add_class("walker");
    walker.position();
    walker.use_as_rotation(walker.angle("yaw"));
    add_some_fields(walker, random, 0);

    ClassBuilder player = schema.add_class("player");
    add_position(player, random.one_of({20U, 100U}), moved_by_owner);
    player.use_as_rotation(player.angle("yaw", 12, by_owner));
    add_some_fields(player, random, 0.5);

    ClassBuilder vehicle = schema.add_class("vehicle");
    vehicle.ownership(Ownership::manual).priority(4);
    vehicle.use_as_rotation(vehicle.quaternion("turn", 10, by_owner));
    add_position(vehicle, random.one_of({40U, 100U, 1000U}), moved_by_owner);
    add_some_fields(vehicle, random, 0.5);

    ClassBuilder prop = schema.add_class("prop");
    prop.priority(0.25F);
    for (std::uint64_t kind = 0; kind < field_kinds; ++kind) {
        add_field(prop, kind, "kind" + std::to_string(kind), {}, random);
    }
    add_position(prop, random.one_of({1U, 8U, 10U}));

    ClassBuilder notice = schema.add_class("notice");
    notice.ownership(Ownership::manual);
    add_some_fields(notice, random, 0.5);
    return schema.build().value();
}

Schema reorder_and_extend(const Schema& schema) {
    std::vector<ClassInfo> classes(schema.classes().rbegin(), schema.classes().rend());
    ClassInfo unused = classes.back();
    unused.name = "from_a_later_release";
    classes.insert(classes.begin() + 1, unused);
    return Schema::create(std::move(classes)).value();
}

}  // namespace

Plan draw_plan(Random& random) {
    const Schema schema = draw_schema(random);
    ServerConfig config;
    config.tick_rate = random.one_of({20U, 30U, 30U, 60U, 128U});
    config.streaming_distance = random.one_of({25.F, 100.F, 300.F});
    config.streaming_margin = config.streaming_distance * random.one_of({0.F, 0.F, 0.04F, 0.6F});
    config.max_streamed_entities = random.one_of({6U, 30U, 2048U, 2048U});
    config.up_axis = random.one_of({UpAxis::z, UpAxis::y});
    config.spawn = {-3, 2, -1};
    config.client_timeout_ms = 60'000;
    return {schema,
            reorder_and_extend(schema),
            config,
            config.streaming_distance * random.one_of({0.5F, 1.5F, 3.F}),
            static_cast<std::size_t>(random.between(24, 36)),
            random.one_of<std::size_t>({40, 90, 160}),
            static_cast<Tick>(random.between(220, 320))};
}

}  // namespace ambit::simulation
