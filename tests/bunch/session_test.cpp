#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>
#include <set>

#include "ambit/bunch_session.hpp"
#include "bunch/example.hpp"

namespace ambit::bunch {
namespace {

std::string finished(const Draft& draft) {
    Buffer body;
    draft.finish(body).check();
    return hex(body);
}

TEST(Draft, WritesFieldsInAnyOrderAndClamps) {
    Draft full = Draft::full(example(), 42, 1);
    full.collection(items, {}).integer(health, 250).boolean(alive, true);
    EXPECT_EQ(finished(full), full_hex);
    EXPECT_EQ(finished(full), full_hex);
    EXPECT_EQ(hex(encoded(example(), std::move(full).into_bunch().value())), full_hex);
    EXPECT_EQ(finished(Draft::delta(example(), 42, 2, 1).integer(health, 73)), health_hex);

    const WireSchema reals = schema_with({WireCodec::scalar(-1, 1, 2), WireCodec::world_vector3(),
                                          WireCodec::quaternion(10), WireCodec::bytes(2)});
    Draft draft = Draft::delta(reals, 1, 1, 1);
    draft.scalar(0, -INFINITY).vector3(1, {1, 2, 1e9}).quaternion(2, {NAN}).bytes(3, Buffer{9});
    const Bunch bunch = decoded(reals, unhex(finished(draft)));
    EXPECT_EQ(std::get<float>(bunch.changes[0].value), -1);
    EXPECT_EQ(std::get<Vec3>(bunch.changes[1].value), (Vec3{1, 2, 32'768}));
    EXPECT_NEAR(std::get<Quat>(bunch.changes[2].value).w, 1, 1e-5);
    EXPECT_EQ(std::get<Buffer>(bunch.changes[3].value), Buffer{9});
}

TEST(Draft, FailsWholeAtItsFirstBadCall) {
    const WireSchema schema =
        schema_with({WireCodec::boolean(), WireCodec::world_vector3(), WireCodec::bytes(1),
                     WireCodec::collection(WireCodec::boolean(), 2)});
    const std::vector<std::pair<Fault, std::function<void(Draft&)>>> slips{
        {Fault::field_range, [](Draft& d) { d.boolean(4, true); }},
        {Fault::duplicate_field, [](Draft& d) { d.boolean(0, true); }},
        {Fault::wrong_kind, [](Draft& d) { d.quaternion(1, {}); }},
        {Fault::not_a_number, [](Draft& d) { d.vector3(1, {0, NAN, 0}); }},
        {Fault::over_cap, [](Draft& d) { d.bytes(2, Buffer(2)); }},
        {Fault::duplicate_id, [](Draft& d) { d.collection(3, {.removed = {{1, 1}, {1, 1}}}); }},
        {Fault::wrong_kind, [](Draft& d) { d.collection(3, {.added = {{{1, 1}, 1, 0.5F}}}); }}};
    for (const auto& [fault, slip] : slips) {
        Draft draft = Draft::full(schema, 1, 1);
        slip(draft.boolean(0, false));
        draft.vector3(1, {}).boolean(9, true);
        Buffer body;
        EXPECT_EQ(draft.finish(body).fault(), fault);
        EXPECT_TRUE(body.empty());
        EXPECT_TRUE(std::move(draft).into_bunch().error().message.starts_with(name_of(fault)));
    }
    EXPECT_EQ(Draft::full(schema, 1, 0).verdict().fault(), Fault::zero_token);
    EXPECT_EQ(Draft::delta(schema, 1, 1, 0).verdict().fault(), Fault::zero_token);
}

TEST(Receiver, FollowsTheWorkedExample) {
    Receiver receiver(example());
    EXPECT_EQ(receiver.apply(unhex(health_hex)).outcome, Outcome::needs_full);
    EXPECT_EQ(receiver.baseline(42), std::nullopt);
    EXPECT_EQ(receiver.apply(unhex(full_hex)).outcome, Outcome::applied);
    EXPECT_EQ(receiver.apply(unhex(item_hex)).outcome, Outcome::needs_full);
    EXPECT_EQ(receiver.apply({kind_rep_delta, unhex(health_hex)}).outcome, Outcome::applied);
    EXPECT_EQ(receiver.apply(unhex(full_hex)).outcome, Outcome::stale);
    EXPECT_EQ(receiver.apply({kind_rep_ack, unhex(item_hex)}).verdict.fault(), Fault::wrong_kind);
    EXPECT_EQ(receiver.apply(unhex("0000002a5601")).verdict.fault(), Fault::truncated);

    EXPECT_EQ(receiver.baseline(42), 2U);
    EXPECT_EQ(receiver.bunch(), (Bunch{{42, false, 2, 1}, {{health, 73}}}));
    Buffer acks;
    ASSERT_TRUE(receiver.ack_body(acks));
    EXPECT_EQ(hex(acks), "010000002a0200000001");
}

TEST(Receiver, TellsClassesApartByTheirFullBunches) {
    const WireSchema other = schema_with({WireCodec::integer(0, 7)});
    Receiver receiver({other, example()});
    EXPECT_EQ(receiver.apply(unhex(health_hex)).outcome, Outcome::needs_full);
    EXPECT_EQ(receiver.apply(unhex(full_hex)).schema_index, 1U);
    EXPECT_EQ(receiver.apply(encoded(other, {{7, true, 1, 0}})).outcome, Outcome::applied);
    EXPECT_EQ(receiver.apply(unhex(health_hex)).schema_index, 1U);
    EXPECT_EQ(receiver.acks(), (std::vector<Ack>{{7, {1, 0}}, {42, {2, 1}}}));

    const WireSchema unknown = WireSchema::create({1}, 1, {}).value();
    EXPECT_EQ(receiver.apply(encoded(unknown, {{8, true, 1, 0}})).verdict.fault(),
              Fault::schema_mismatch);
}

TEST(Frames, MatchTheWorkedExamples) {
    Buffer stream, table;
    ASSERT_TRUE(encode_frame({kind_rep_delta, unhex(health_hex)}, stream));
    ASSERT_TRUE(encode_frame({kind_auth}, stream));
    EXPECT_EQ(hex(stream), "0000000a000d0000002a0100a920000000020005");
    ASSERT_TRUE(encode_table(table_of(example_schema()), table));
    EXPECT_EQ(hex(table), "010000000099a08b41fa4e8b2a13bd910fcc49eee500000001");

    for (std::size_t size = 0; size < 14; ++size) {
        Bytes part = Bytes(stream).first(size);
        std::optional<Envelope> frame;
        EXPECT_TRUE(take_frame(part, frame));
        EXPECT_FALSE(frame);
        EXPECT_EQ(part.size(), size);
    }
}

TEST(AckWindow, HoldsWhatASetOfTheLast33TokensWould) {
    std::mt19937_64 random(1);
    AckWindow window;
    std::set<Token> recorded;
    for (int step = 0; step < 2000; ++step) {
        const Token token = std::max<Token>(window.latest, 41) - 40 + random() % 76;
        window.record(token);
        recorded.insert(token);
        ASSERT_EQ(window.latest, *recorded.rbegin());
        for (Token age = 0; age < std::min<Token>(40, window.latest); ++age) {
            const Token asked = window.latest - age;
            ASSERT_EQ(window.contains(asked), age <= 32 && recorded.contains(asked));
        }
    }
}

}  // namespace
}  // namespace ambit::bunch
