#include "simulation/plan.hpp"

#include <vector>

namespace ambit::simulation {
namespace {

using test::Random;

Schema reorder_and_extend(const Schema& schema) {
    std::vector<ClassInfo> classes(schema.classes().rbegin(), schema.classes().rend());
    ClassInfo unused = classes.back();
    unused.name = "from_a_later_release";
    classes.insert(classes.begin() + 1, unused);
    return Schema::create(std::move(classes)).value();
}

}  // namespace

void draw_changeable_settings(ServerConfig& config, float scale, Random& random) {
    config.streaming_margin = scale * random.one_of({0.F, 0.F, 0.04F, 0.6F});
    config.max_streamed_entities = random.one_of({6U, 30U, 2048U, 2048U});
    for (auto* cap : {&config.max_streaming_players, &config.max_streaming_vehicles,
                      &config.max_streaming_peds, &config.max_streaming_objects}) {
        cap->reset();
        if (random.chance(0.25)) *cap = random.one_of({0U, 2U, 3U, 8U});
    }
    config.migration_distance = scale * random.one_of({0.2F, 0.5F, 0.5F, 2.F});
    config.migration_interval_ms = random.one_of({0U, 100U, 100U, 330U});
    config.colshape_interval_ms = random.one_of({0U, 0U, 150U});
}

Plan draw_plan(Random& random, bool with_inputs) {
    const Schema schema = draw_schema(random, with_inputs);
    ServerConfig config;
    config.tick_rate = random.one_of({20U, 30U, 30U, 60U, 128U});
    config.streaming_distance = random.one_of({25.F, 100.F, 300.F});
    config.up_axis = random.one_of({UpAxis::z, UpAxis::y});
    config.spawn = {-3, 2, -1};
    config.client_timeout_ms = 60'000;
    draw_changeable_settings(config, config.streaming_distance, random);
    config.connection_queue = random.chance(0.5);
    config.connection_queue_timeout_ms = 1500;
    config.client_stream_synced_meta = random.chance(0.7);
    if (with_inputs) config.rewind_max_ms = random.one_of({0U, 110U, 500U, 500U, 2000U});
    return {schema,
            reorder_and_extend(schema),
            {at_layout(schema, 1), at_layout(schema, 2)},
            config,
            config.streaming_distance * random.one_of({0.5F, 1.5F, 3.F}),
            static_cast<std::size_t>(random.between(24, 36)),
            random.one_of<std::size_t>({40, 70, 130}),
            static_cast<Tick>(random.between(220, 320)),
            random.chance(0.7)};
}

}  // namespace ambit::simulation
