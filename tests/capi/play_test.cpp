// Inputs, steps and questions about the past, through C.
#include "ambit/schema_builder.hpp"
#include "capi/rig.hpp"

namespace ambit::test {
namespace {

ambit_schema* make_play_schema() {
    SchemaBuilder builder;
    ClassBuilder player = builder.add_class("player");
    player.position({.predicted = true});
    player.integer("score", 0, 9);
    player.input(codec::integer("stride", 0, 3));
    player.input(codec::boolean("fire"));
    builder.add_class("drone").hitbox({.radius = 0.5F, .offset = {0, 0, 0.25F}}).position();
    const std::vector<std::uint8_t> descriptor = builder.build()->descriptor();
    return got<ambit_schema*>(ambit_schema_from_descriptor,
                              ambit_bytes{descriptor.data(), descriptor.size()});
}

struct CPlay : testing::Test {
    CPlay() { play(10); }

    /// Takes all of one end's steps.
    template <class End>
    void walk(End* end, auto next_step, auto get, auto set, std::vector<ambit_step>& taken) const {
        for (ambit_step step{}; (step = got<ambit_step>(next_step, end)).player != 0;) {
            auto at = got<ambit_value>(get, end, pos);
            at.as.vec3.x += static_cast<float>(step.inputs.data[0].as.integer);
            ok(set(end, pos, &at));
            taken.push_back(step);
        }
    }

    void play(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            walk(rig.server, ambit_server_next_step, ambit_server_step_get, ambit_server_step_set,
                 real);
            rig.set(drone, drone_pos, c_point(static_cast<float>(++drone_x), 10));
            rig.step(1);
            walk(ann.client, ambit_client_next_step, ambit_client_step_get, ambit_client_step_set,
                 predicted);
        }
    }

    ambit_status set_input(const std::vector<ambit_input_value>& values) const {
        return ambit_client_set_input(ann.client, values.data(), values.size());
    }
    ambit_vec3 on_client(ambit_entity entity, ambit_field field, ambit_reading reading) const {
        return got<ambit_value>(ambit_client_get, ann.client, entity, field, reading).as.vec3;
    }
    ambit_vec3 on_server() const {
        return got<ambit_value>(ambit_server_get, rig.server, ann.player, pos).as.vec3;
    }
    ambit_client_info info() const {
        return got<ambit_client_info>(ambit_client_get_info, ann.client);
    }

    CRig rig{ambit_server_config_default(), make_play_schema()};
    ambit_field pos = rig.field("player", "pos"), drone_pos = rig.field("drone", "pos");
    CRig::Guest ann = rig.join();
    ambit_entity drone = rig.spawn("drone");
    int drone_x = 0;
    std::vector<ambit_step> real, predicted;
};

TEST_F(CPlay, TheSchemaDescribesInputsHitboxesAndWhatIsPredicted) {
    const auto classes = listed(got<ambit_classes>(ambit_schema_classes, rig.schema));
    ASSERT_EQ(classes[0].input_count, 2U);
    EXPECT_EQ(str(classes[0].inputs[1].name), "fire");
    EXPECT_TRUE(classes[0].fields[0].predicted);
    EXPECT_FALSE(classes[0].fields[1].predicted);
    EXPECT_EQ(classes[0].hitbox.shape, AMBIT_HITBOX_NONE);
    EXPECT_EQ(classes[1].hitbox.shape, AMBIT_HITBOX_SPHERE);
    EXPECT_EQ(classes[1].hitbox.offset.z, 0.25F);
}

TEST_F(CPlay, TheClientRunsAheadAndIsCorrectedOnlyAfterAPush) {
    ok(set_input({{0, c_int(2)}}));
    play(10);
    EXPECT_GT(on_server().x, 0);
    EXPECT_GT(on_client(ann.player, pos, AMBIT_NEWEST).x, on_server().x);
    EXPECT_EQ(info().corrections, 0U);
    EXPECT_GT(info().inputs_buffered, 0);
    EXPECT_GE(got<ambit_traffic>(ambit_server_traffic, rig.server, ann.player).inputs_taken, 10U);
    EXPECT_EQ(real.back().player, ann.player);
    EXPECT_EQ(real.back().tick, info().newest_tick);
    EXPECT_FLOAT_EQ(real.back().seconds, 1.0F / static_cast<float>(info().tick_rate));
    EXPECT_FALSE(real.back().missing);
    EXPECT_EQ(predicted.back().kind, AMBIT_STEP_PREVIEW);

    rig.set(ann.player, pos, c_point(0, 5));
    ok(set_input({{0, c_int(0)}}));
    play(10);
    EXPECT_EQ(info().corrections, 1U);
    EXPECT_THAT(predicted, testing::Contains(testing::Field(&ambit_step::kind, AMBIT_STEP_REPLAY)));
    EXPECT_EQ(on_client(ann.player, pos, AMBIT_NEWEST).x, on_server().x);
    EXPECT_EQ(on_client(ann.player, pos, AMBIT_NEWEST).y, 5);
}

TEST_F(CPlay, ABadInputIsRefusedWhole) {
    EXPECT_EQ(set_input({{0, c_int(1)}, {2, c_int(1)}}), AMBIT_UNKNOWN_FIELD);
    EXPECT_EQ(set_input({{0, c_int(1)}, {65'536, c_int(1)}}), AMBIT_UNKNOWN_FIELD);
    EXPECT_EQ(set_input({{0, c_int(1)}, {1, c_string("yes")}}), AMBIT_WRONG_TYPE);
    EXPECT_EQ(set_input({{0, c_int(4)}}), AMBIT_OUT_OF_RANGE);
    EXPECT_EQ(ambit_client_set_input(ann.client, nullptr, 1), AMBIT_BAD_ARGUMENT);
    play(10);
    EXPECT_EQ(on_server().x, 0);
}

TEST_F(CPlay, AStepWritesOnlyWhatIsPredictedAndOnlyWhileItIsOpen) {
    ambit_value value = c_point(1, 1);
    EXPECT_EQ(ambit_client_step_get(ann.client, pos, &value), AMBIT_NOT_ALLOWED);
    EXPECT_EQ(ambit_server_step_set(rig.server, pos, &value), AMBIT_NOT_ALLOWED);

    ASSERT_EQ(got<ambit_step>(ambit_server_next_step, rig.server).player, ann.player);
    const ambit_value point = c_point(1, 1), one = c_int(1);
    EXPECT_EQ(ambit_server_step_set(rig.server, rig.field("player", "score"), &one),
              AMBIT_NOT_ALLOWED);
    EXPECT_EQ(ambit_server_step_set(rig.server, pos, &one), AMBIT_WRONG_TYPE);
    EXPECT_EQ(ambit_server_step_get(rig.server, drone_pos, &value), AMBIT_UNKNOWN_FIELD);
    rig.step(1);
    EXPECT_EQ(ambit_server_step_set(rig.server, pos, &point), AMBIT_NOT_ALLOWED);
}

TEST_F(CPlay, QuestionsAboutThePastFindWhatTheClientDrew) {
    play(20);
    const ambit_vec3 drawn = on_client(drone, drone_pos, AMBIT_INTERPOLATED);
    const std::int64_t time = info().render_time;
    play(4);
    ASSERT_GT(static_cast<float>(drone_x), drawn.x + 3);

    const auto was =
        got<ambit_value>(ambit_server_seen, rig.server, ann.player, time, drone, drone_pos);
    EXPECT_NEAR(was.as.vec3.x, drawn.x, 0.01);
    const auto near = [&](std::uint32_t types) {
        return listed(got<ambit_ids>(ambit_server_seen_in_range, rig.server, ann.player, time,
                                     drawn, 0.1F, types));
    };
    EXPECT_THAT(near(0), testing::ElementsAre(drone));
    EXPECT_THAT(near(1U << AMBIT_VEHICLE), testing::IsEmpty());

    const ambit_vec3 origin{drawn.x, 0, 0.25F};
    auto hits = got<ambit_hits>(ambit_server_raycast, rig.server, ann.player, time, origin,
                                ambit_vec3{0, 3, 0}, 50.0F, 0U);
    ASSERT_EQ(hits.size, 1U);
    EXPECT_EQ(hits.data[0].entity, drone);
    EXPECT_NEAR(hits.data[0].distance, 9.5, 0.01);
    EXPECT_NEAR(hits.data[0].point.y, 9.5, 0.01);
    EXPECT_EQ(ambit_server_raycast(rig.server, ann.player, time, origin, {}, 50, 0, &hits),
              AMBIT_OUT_OF_RANGE);
}

}  // namespace
}  // namespace ambit::test
