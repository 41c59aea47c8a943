// Bytes by class and field, time by phase, and round trips.
#include <atomic>
#include <map>
#include <thread>

#include "ambit/bunch_frames.hpp"
#include "ambit/gateway.hpp"
#include "inspector/fair.hpp"
#include "inspector/names.hpp"

namespace ambit::test {
namespace {

using inspector::Phase;
using testing::ElementsAre;
using testing::Key;
using Bill = std::map<std::string, double>;

Time stopped_clock() { return {}; }

/// The bytes since the last call, under names such as "crate.pos", "crate keyframes" and "events".
Bill bill_of(Fair& fair) {
    Bill bill;
    for (const auto& [expense, class_id, field, bytes] : fair.inspection.take_traffic().rows) {
        std::string name = class_id ? fair.schema.info(*class_id).name + (field ? "." : " ") : "";
        name += field ? fair.schema.info(FieldId{*class_id, *field}).name : name_of(expense);
        bill[name] = bytes;
    }
    return bill;
}

double total_of(const Bill& bill) {
    double total = 0;
    for (const auto& [name, bytes] : bill) total += bytes;
    return total;
}

Executor on_threads(std::uint32_t workers) {
    return {workers, [workers](const std::function<void(std::uint32_t)>& work) {
                std::vector<std::jthread> threads(workers);
                for (std::uint32_t i = 0; i < workers; ++i) threads[i] = std::jthread(work, i);
            }};
}

class Billing : public testing::Test, public Fair {
public:
    Billing() {
        step(10);
        inspection.start_measuring(stopped_clock);
    }
    /// What the next few ticks cost besides their frames' headers.
    Bill cost(int ticks = 5) {
        step(ticks);
        Bill bill = bill_of(*this);
        bill.erase("frameHeaders");
        return bill;
    }

    Peer& peer = join();
    EntityId box = spawn(crate);
};

TEST_F(Billing, ChargesAFieldItsOwnBits) {
    EXPECT_THAT(cost(), testing::IsEmpty());
    server.set(box, mood, 3).check();
    const Bill bill = cost();
    EXPECT_THAT(bill, ElementsAre(Key("crate recordHeaders"), Key("crate.mood")));
    EXPECT_EQ(bill.at("crate.mood") * 8, 2);

    for (int tick = 1; tick <= 20; ++tick, step()) {
        move(box, {static_cast<float>(tick), 0, 0});
        server.set(box, weight, tick * tick % 100).check();
        server.set(box, secret, tick).check();
    }
    EXPECT_THAT(cost(),
                ElementsAre(Key("crate recordHeaders"), Key("crate.pos"), Key("crate.weight")));
}

TEST_F(Billing, ListsComingAndGoingApart) {
    const EntityId wagon = spawn(cart);
    EXPECT_THAT(cost(), ElementsAre(Key("cart keyframes")));
    server.set_net_owner(wagon, peer.player).check();
    EXPECT_THAT(cost(), ElementsAre(Key("cart recordHeaders"), Key("cart standing")));
    server.destroy(wagon).check();
    EXPECT_THAT(cost(), ElementsAre(Key("leaves")));
}

TEST_F(Billing, ListsMetadataAndEventsApart) {
    server.set_meta(box, Meta::stream_synced, "k", 1).check();
    EXPECT_THAT(cost(), ElementsAre(Key("crate largeHeaders"), Key("crate streamSyncedMeta")));
    server.set_meta(Meta::synced, "k", 1).check();
    EXPECT_THAT(cost(), ElementsAre(Key("syncedMeta")));
    for (const Delivery delivery : {Delivery::reliable, Delivery::unreliable}) {
        server.emit(peer.player, "hello", {}, delivery).check();
        EXPECT_THAT(cost(), ElementsAre(Key("events")));
    }
}

TEST_F(Billing, ChargesALargeFieldAsItLeaves) {
    server.set(box, story, std::string(50'000, 'x')).check();
    const double first = cost(2).at("crate.story");
    EXPECT_LT(first, 2 * server.config().client_bytes_per_second / 30);
    EXPECT_EQ(first + cost(10).at("crate.story"), 50'000);
}

TEST_F(Billing, DoesNotMistakeAnOlderLayoutsStandingForANewerField) {
    const Peer& older = join({}, 1);
    cost();
    server.set_net_owner(box, older.player).check();
    server.set_dimension(peer.player, 1).check();
    const Bill bill = cost();
    EXPECT_TRUE(bill.contains("crate standing"));
    EXPECT_FALSE(bill.contains("crate.weight"));
}

TEST_F(Billing, ListsTheGatewayApart) {
    Gateway gateway(server);
    std::vector<std::uint8_t> hello;
    bunch::encode_frame({bunch::kind_auth, {}}, hello).check();
    const ConnectionId connection = gateway.connect(now()).value();
    server.receive(connection, Channel::reliable, hello, now());
    const EntityId guest = server.player_of(connection);
    const Bill bill = cost();
    EXPECT_EQ(bill.at("gateway"), server.stats(guest)->bytes_sent);
    EXPECT_EQ(inspection.explain(guest, box)->progress, inspector::Progress::in_view);
}

struct Outcome {
    Bill bill;
    double bytes_sent = 0;
    std::vector<std::vector<Packet>> frames;
};

/// A busy scene on bad links and tight budgets. Measuring begins in the middle of it.
Outcome play(int clients, bool inspected, const Executor& executor = {}) {
    Fair fair;
    fair.server.set_executor(executor);
    Random random(3);
    const auto anywhere = [&] { return Vec3{random.real(-250, 250), random.real(-250, 250), 0}; };
    for (int i = 0; i < clients; ++i) {
        Peer& peer = fair.join(anywhere(), i % 3 == 0 ? 1 : 2);
        peer.set_weather({.loss = i % 2 * 0.2, .delay = milliseconds(i % 4 * 40)});
        if (i % 4 == 1) fair.server.set_budget(peer.player, 4000).check();
    }
    std::vector<EntityId> boxes(24);
    for (EntityId& box : boxes) box = fair.spawn(fair.crate, anywhere());
    Outcome outcome;
    for (int tick = 0; tick < 50; ++tick) {
        if (tick == 10) {
            if (inspected) fair.inspection.start_measuring(stopped_clock);
            outcome.bytes_sent = -static_cast<double>(fair.server.stats().bytes_sent);
        }
        EntityId& doomed = random.pick(boxes);
        if (tick % 4 == 0)
            fair.server.destroy(std::exchange(doomed, fair.spawn(fair.crate, anywhere()))).check();
        fair.server.set(random.pick(boxes), fair.story, std::string(random.below(600), 'x'))
            .check();
        fair.server.set(random.pick(boxes), fair.mood, random.below(4)).check();
        fair.server.set(random.pick(boxes), fair.secret, tick).check();
        fair.server.add_item(random.pick(boxes), fair.contents, {1, "nail"}).value();
        fair.server.set_net_owner(random.pick(boxes), random.pick(fair.peers).player).check();
        fair.server
            .emit_all("tick", {tick}, random.one_of({Delivery::reliable, Delivery::unreliable}))
            .check();
        for (const EntityId box : boxes) {
            const Vec3 at = fair.place_of(box);
            fair.move(box, {at.x + random.real(0, 2), at.y - 0.5F, 0});
        }
        if (inspected) fair.inspection.explain(fair.peers.front().player, doomed).value();
        fair.step();
        for (const Peer& peer : fair.peers) outcome.frames.push_back(peer.last_frame);
    }
    outcome.bytes_sent += static_cast<double>(fair.server.stats().bytes_sent);
    if (inspected) outcome.bill = bill_of(fair);
    return outcome;
}

TEST(Measuring, AddsUpToTheBytesSentAndChangesNone) {
    const Outcome measured = play(8, true);
    EXPECT_EQ(total_of(measured.bill), measured.bytes_sent);
    EXPECT_GE(measured.bill.size(), 12);
    EXPECT_TRUE(measured.frames == play(8, false).frames);
}

TEST(Measuring, DoesNotDependOnTheWorkers) {
    EXPECT_EQ(play(8, true, on_threads(3)).bill, play(8, true).bill);
}

TEST(Measuring, EstimatesACrowdFromASample) {
    Fair fair;
    for (int i = 0; i < 130; ++i) fair.connect(fair.schema);
    const EntityId box = fair.spawn(fair.crate);
    fair.step(8);
    fair.inspection.start_measuring(stopped_clock);
    const std::uint64_t before = fair.server.stats().bytes_sent;
    for (int tick = 1; tick <= 12; ++tick, fair.step())
        fair.server.set(box, fair.mood, tick % 4).check();

    const inspector::Traffic traffic = fair.inspection.take_traffic();
    EXPECT_NEAR(traffic.coverage, 1.0 / 3, 0.05);
    double total = 0;
    for (const inspector::TrafficRow& row : traffic.rows) total += row.bytes;
    EXPECT_NEAR(total, static_cast<double>(fair.server.stats().bytes_sent - before), 1e-6);
    const auto mood =
        std::ranges::find(traffic.rows, fair.mood.index, &inspector::TrafficRow::field);
    ASSERT_NE(mood, traffic.rows.end());
    EXPECT_NEAR(mood->bytes, 130 * 12 * 2 / 8.0, 20);
}

TEST(Measuring, GivesEachMomentOfATickToOnePhase) {
    struct SlowSource : ChangeSource {
        explicit SlowSource(std::atomic<std::int64_t>& its_clock) : clock(&its_clock) {}
        void collect(Server& /*server*/, std::vector<ServerEvent>& /*failures*/) override {
            *clock += 5000;
        }
        void client_wrote(const Server& /*server*/, EntityId /*entity*/, FieldId /*field*/,
                          std::span<const ItemId> /*items*/) override {}
        void destroyed(EntityId /*entity*/) override {}
        std::atomic<std::int64_t>* clock;
    };
    Fair fair;
    fair.server.set_executor(on_threads(3));
    for (int i = 0; i < 7; ++i) fair.join();
    std::atomic<std::int64_t> clock = 0;
    const auto source = std::make_shared<SlowSource>(clock);
    fair.server.add_source(source);
    fair.inspection.start_measuring([&] { return Time(clock += 10); });
    fair.step();

    const inspector::PhaseTimes& phases = fair.inspection.phases();
    Time total{};
    for (const Time time : phases.times) total += time;
    EXPECT_EQ(total, Time(clock - 10));
    EXPECT_EQ(phases[Phase::sources], Time(5010));
    EXPECT_EQ(phases[Phase::grid], Time(10));
    EXPECT_GT(phases[Phase::interest], Time());
    EXPECT_GT(phases[Phase::encoding], Time());
}

TEST(RoundTrip, FollowsTheLinkWithoutAnInspector) {
    Fair fair;
    Peer& peer = fair.join();
    EXPECT_EQ(fair.server.stats(peer.player)->round_trip, Time());
    // The testbed moves packets only at ticks, and an ack on a perfect link waits for the next.
    for (const int delay : {200, 0, 100}) {
        peer.set_weather({.loss = 0.2, .delay = milliseconds(delay)});
        fair.step(90);
        const Time round_trip = fair.server.stats(peer.player)->round_trip;
        EXPECT_GE(round_trip, milliseconds(2 * delay - 1));
        EXPECT_LE(round_trip, milliseconds(2 * delay + 70));
    }
    EXPECT_EQ(fair.server.stats().round_trip, Time());
}

}  // namespace
}  // namespace ambit::test
