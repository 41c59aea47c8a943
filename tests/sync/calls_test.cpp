// Every call ends in exactly one result, and no client can send more than its share.
#include <algorithm>
#include <thread>

#include "sync/town.hpp"

namespace ambit::test {
namespace {

using Buffer = std::vector<std::uint8_t>;

class Calls : public testing::Test, public Town {
protected:
    explicit Calls(ServerConfig config = {}) : Town(std::move(config)) { start_afresh(); }

    /// The call, its name, and its value or else its error.
    template <class Event>
    static Rows results_in(const std::vector<Event>& list, Error Event::* error) {
        Rows results;
        for (const Event& event : list) {
            if (event.kind != Event::Kind::call_result) continue;
            results.push_back(event.value ? row(event.call, event.name, event.value)
                                          : row(event.call, event.name, event.*error));
        }
        return results;
    }
    Rows results() const { return results_in(events, &ServerEvent::reason); }
    static Rows results(const Peer& peer) { return results_in(peer.events, &ClientEvent::error); }
    /// The newest call that each end has received.
    CallId at_server() const { return last(Raised::call).call; }
    CallId at_client() const { return last_heard(ann, Heard::call).call; }

    Peer& ann = join();
    Peer& bob = join();
    Client& client = ann.client;
};

TEST_F(Calls, AreAnsweredOnceInEitherDirection) {
    const CallId up = client.call("buy", {"hat", 2}).value();
    const CallId down = server.call(ann.player, "confirm", {bob.player}).value();
    settle();
    EXPECT_EQ(raised(Raised::call, &ServerEvent::player, &ServerEvent::name, &ServerEvent::args),
              Rows{row(ann.player, "buy", Args{"hat", 2})});
    EXPECT_EQ(heard(ann, Heard::call, &ClientEvent::name, &ClientEvent::args),
              Rows{row("confirm", Args{bob.player})});
    const EntityId hat = spawn(object);
    server.answer(at_server(), hat).check();
    client.answer(at_client()).check();
    EXPECT_TRUE(
        all_are(Errc::unknown_id,
                {failure(server.answer(at_server())), failure(server.reject(at_server(), "no")),
                 failure(server.answer({})), failure(server.answer(down)),
                 failure(client.answer(at_client())), failure(client.reject(at_client(), "no")),
                 failure(client.answer({})), failure(client.answer(up))}));
    step(1000);
    EXPECT_EQ(results(ann), Rows{row(up, "buy", Data(hat))});
    EXPECT_EQ(results(), Rows{row(down, "confirm", "null")});
    EXPECT_EQ(last(Raised::call_result).player, ann.player);
}

TEST_F(Calls, ARejectionCarriesItsMessage) {
    const CallId up = client.call("buy").value();
    const CallId down = server.call(ann.player, "confirm").value();
    settle();
    server.reject(at_server(), "too poor").check();
    client.reject(at_client(), "busy").check();
    settle();
    EXPECT_EQ(results(ann), Rows{row(up, "buy", Errc::rejected)});
    EXPECT_EQ(results(), Rows{row(down, "confirm", Errc::rejected)});
    EXPECT_EQ(last_heard(ann, Heard::call_result).error.message, "too poor");
    EXPECT_EQ(last(Raised::call_result).reason.message, "busy");
}

TEST_F(Calls, AnswersInAnyOrderFindTheirOwnCallers) {
    for (Peer& peer : peers) peer.set_weather(storm);
    Rows expected[2];
    for (int number = 0; number < 40; ++number) {
        const CallId call = (number % 2 == 0 ? ann : bob).client.call("echo", {number}).value();
        expected[number % 2].push_back(row(call, "echo", number));
    }
    step(30);
    std::ranges::reverse(events);
    for (const ServerEvent& event : events) server.answer(event.call, event.args.at(0)).check();
    step(30);
    EXPECT_EQ(results(ann), Rows(expected[0].rbegin(), expected[0].rend()));
    EXPECT_EQ(results(bob), Rows(expected[1].rbegin(), expected[1].rend()));
}

TEST_F(Calls, TimeOutAfter30SecondsToTheServerAnd10ToAClient) {
    const CallId up = client.call("up").value();
    const CallId down = server.call(ann.player, "down").value();
    step(298);
    EXPECT_EQ(results(), Rows{});
    step(4);
    EXPECT_EQ(results(), Rows{row(down, "down", Errc::timed_out)});
    step(596);
    EXPECT_EQ(results(ann), Rows{});
    step(6);
    EXPECT_EQ(results(ann), Rows{row(up, "up", Errc::timed_out)});
    EXPECT_TRUE(all_are(Errc::unknown_id, {failure(server.answer(at_server())),
                                           failure(client.answer(at_client()))}));
}

TEST_F(Calls, AnAnswerThatCrossesTheTimeOutIsIgnored) {
    ann.set_weather({.delay = milliseconds(200)});
    const CallId up = client.call("up", {}, milliseconds(330)).value();
    const CallId down = server.call(ann.player, "down", {}, milliseconds(330)).value();
    step(9);
    server.answer(at_server(), 1).check();
    client.answer(at_client(), 1).check();
    step(30);
    EXPECT_EQ(results(ann), Rows{row(up, "up", Errc::timed_out)});
    EXPECT_EQ(results(), Rows{row(down, "down", Errc::timed_out)});
    EXPECT_EQ(client.state(), ClientState::connected);
}

TEST_F(Calls, ATimeOutMustBeAboveZeroAndAtMostTenMinutes) {
    for (const Time timeout : {Time(0), Time(-1), call_timeout_max + Time(1)}) {
        EXPECT_TRUE(
            all_are(Errc::out_of_range, {failure(client.call("up", {}, timeout)),
                                         failure(server.call(ann.player, "down", {}, timeout))}));
    }
    for (const Time timeout : {Time(1), call_timeout_max}) {
        client.call("up", {}, timeout).value();
        server.call(ann.player, "down", {}, timeout).value();
    }
    settle();
    EXPECT_EQ(results().size() + results(ann).size(), 2U);
    EXPECT_EQ(client.state(), ClientState::connected);
}

TEST_F(Calls, FailWhenTheConnectionEnds) {
    const CallId up = client.call("up").value();
    const CallId down = server.call(ann.player, "down").value();
    server.call(bob.player, "other").value();
    settle();
    const CallId unsent = client.call("unsent").value();
    drop(ann);
    settle();
    EXPECT_EQ(results(ann),
              (Rows{row(up, "up", Errc::closed), row(unsent, "unsent", Errc::closed)}));
    EXPECT_EQ(results(), Rows{row(down, "down", Errc::closed)});
    EXPECT_EQ(ann.events.back().kind, Heard::disconnected);
    EXPECT_EQ(failure(server.answer(at_server())), Errc::unknown_id);
    EXPECT_EQ(failure(server.call(ann.player, "late")), Errc::unknown_entity);
    EXPECT_TRUE(
        all_are(Errc::closed, {failure(client.emit("late")), failure(client.call("late"))}));
}

TEST_F(Calls, AnAnswerThatCannotTravelFailsAndLeavesTheCallOpen) {
    const CallId up = client.call("up").value();
    const CallId down = server.call(ann.player, "down").value();
    settle();
    EXPECT_TRUE(all_are(Errc::out_of_range,
                        {failure(server.answer(at_server(), std::string(512 * 1024, 'a'))),
                         failure(client.answer(at_client(), std::string(8192, 'a')))}));
    EXPECT_TRUE(all_are(Errc::bad_text, {failure(server.answer(at_server(), "\xff")),
                                         failure(client.answer(at_client(), "\xff"))}));
    server.answer(at_server(), 1).check();
    client.answer(at_client(), 2).check();
    settle();
    EXPECT_EQ(results(ann), Rows{row(up, "up", 1)});
    EXPECT_EQ(results(), Rows{row(down, "down", 2)});
}

/// A server with tight limits, and ways to send it what an honest client would not.
class Limits : public Calls {
protected:
    Limits()
        : Calls({.client_event_bytes_max = 256,
                 .client_events_per_second = 10,
                 .pending_calls_max = 3}) {}

    /// What a client of a more generous server puts on the reliable stream.
    static Buffer bytes_of(const std::function<void(Client&)>& send) {
        Town generous({.client_event_bytes_max = 4 << 20,
                       .client_events_per_second = 100'000,
                       .client_stream_synced_meta = true});
        Peer& peer = generous.join();
        Buffer bytes;
        peer.up.tap = [&](const Packet& packet) {
            if (packet.channel != Channel::reliable) return true;
            bytes.insert(bytes.end(), packet.bytes.begin(), packet.bytes.end());
            return false;
        };
        send(peer.client);
        generous.step(30);
        return bytes;
    }
    void inject(const Peer& peer, const Buffer& bytes) {
        server.receive(peer.connection, Channel::reliable, bytes, now());
    }
    Rows refusals() const {
        return raised(Raised::message_refused, &ServerEvent::player, &ServerEvent::name,
                      &ServerEvent::reason);
    }
    std::size_t events_taken() const { return raised(Raised::remote_event).size(); }
};

TEST_F(Limits, AClientLearnsTheSizeLimitFromTheServer) {
    EXPECT_EQ(failure(client.emit("e", {std::string(256, 'a')})), Errc::out_of_range);
    Peer& early = connect(schema);
    const CallId call = early.client.call("big", {std::string(256, 'a')}).value();
    settle();
    EXPECT_EQ(results(early), Rows{row(call, "big", Errc::out_of_range)});
    EXPECT_EQ(early.client.state(), ClientState::connected);
}

TEST_F(Limits, PendingCallsAreCountedForEachClientAndDirection) {
    for (int i = 0; i < 3; ++i) {
        client.call("up").value();
        server.call(ann.player, "down").value();
    }
    EXPECT_TRUE(all_are(Errc::full,
                        {failure(client.call("up")), failure(server.call(ann.player, "down"))}));
    EXPECT_TRUE(server.call(bob.player, "down"));
    settle();
    server.answer(at_server()).check();
    client.answer(at_client()).check();
    settle();
    EXPECT_TRUE(client.call("up"));
    EXPECT_TRUE(server.call(ann.player, "down"));
}

TEST_F(Limits, CallsThatTimedOutLeaveRoomForMore) {
    for (int round = 0; round < 5; ++round) {
        for (int i = 0; i < 3; ++i) {
            ASSERT_TRUE(client.call("up", {}, milliseconds(500)));
            ASSERT_TRUE(server.call(ann.player, "down", {}, milliseconds(500)));
        }
        step(20);
    }
    EXPECT_EQ(raised(Raised::call).size(), 15U);
    EXPECT_EQ(heard(ann, Heard::call).size(), 15U);
}

TEST_F(Limits, AClientSendsASecondsWorthAtOnceAndPacesFourMore) {
    step(30);
    std::size_t taken = 0;
    while (taken < 1000 && client.emit("e")) ++taken;
    EXPECT_EQ(failure(client.call("c")), Errc::rate_limited);
    EXPECT_GE(taken, 40U);
    EXPECT_LE(taken, 50U);
    step(2);
    EXPECT_EQ(events_taken(), 10U);
    step(60);
    EXPECT_NEAR(events_taken(), 30, 1);
    step(90);
    EXPECT_EQ(events_taken(), taken);
}

TEST_F(Limits, AnHonestClientAtFullRateIsNeverRefusedEvenAfterABlackout) {
    ann.set_weather(storm);
    std::size_t taken = 0;
    for (int tick = 0; tick < 900; ++tick) {
        if (tick == 300) ann.up.blackout_until = now() + seconds(8);
        while (client.emit("e")) ++taken;
        step();
    }
    step(200);
    EXPECT_EQ(refusals(), Rows{});
    EXPECT_EQ(events_taken(), taken);
    EXPECT_GT(taken, 300U);
}

TEST_F(Limits, AnsweringTheServerIsNotCharged) {
    for (int round = 0; round < 100; ++round) {
        const CallId call = server.call(ann.player, "ping").value();
        step();
        client.answer(at_client(), round).check();
        step(2);
        ASSERT_EQ(results().back(), row(call, "ping", round));
    }
}

TEST_F(Limits, AFloodIsCutOffAfterTenSecondsWorthAndOthersFeelNothing) {
    step(600);
    inject(ann, bytes_of([](Client& sender) {
               for (int i = 0; i < 150; ++i) sender.emit("spam").check();
           }));
    bob.client.emit("hello").check();
    settle();
    EXPECT_EQ(events_taken(), 101U);
    EXPECT_EQ(last(Raised::remote_event).player, bob.player);
    EXPECT_EQ(refusals(), Rows(50, row(ann.player, "spam", Errc::rate_limited)));
}

TEST_F(Limits, CallsBeyondThePendingLimitAreRefused) {
    inject(ann, bytes_of([](Client& sender) {
               for (int i = 0; i < 5; ++i) sender.call("spam").value();
           }));
    settle();
    EXPECT_EQ(raised(Raised::call).size(), 3U);
    EXPECT_EQ(refusals(), Rows(2, row(ann.player, "spam", Errc::full)));
}

TEST_F(Limits, AnOversizedEventIsRefusedByName) {
    inject(ann, bytes_of([](Client& sender) {
               sender.emit("big", {std::string(300, 'a')}).check();
               sender.emit("small").check();
           }));
    settle();
    EXPECT_EQ(refusals(), Rows{row(ann.player, "big", Errc::out_of_range)});
    EXPECT_EQ(raised(Raised::remote_event, &ServerEvent::name), Rows{row("small")});
}

TEST_F(Limits, AClientThatSendsMegabytesIsStoppedByNameAndOthersFeelNothing) {
    const Buffer huge = bytes_of(
        [](Client& sender) { sender.emit("huge", {std::string(1'000'000, 'a')}).check(); });
    for (int i = 0; i < 100; ++i) inject(ann, huge);
    bob.client.emit("hello").check();
    settle();
    EXPECT_EQ(raised(Raised::remote_event, &ServerEvent::name), Rows{row("hello")});
    EXPECT_EQ(raised(Raised::player_disconnect, &ServerEvent::player), Rows{row(ann.player)});
}

TEST_F(Limits, AClientCannotAnswerACallMadeToAnother) {
    Buffer answer;
    const CallId call = server.call(ann.player, "vote").value();
    settle();
    ann.up.tap = [&](const Packet& packet) {
        if (packet.channel == Channel::reliable) answer = packet.bytes;
        return packet.channel != Channel::reliable;
    };
    client.answer(at_client(), 1).check();
    step();
    inject(bob, answer);
    settle();
    EXPECT_EQ(results(), Rows{});
    inject(ann, answer);
    inject(ann, answer);
    settle();
    EXPECT_EQ(results(), Rows{row(call, "vote", 1)});
}

/// One of everything that this layer sends, in both directions.
void talk(Town& town, Peer& peer, int tick) {
    const Args args{tick, "text", peer.player, Data::object({{"list", Data::list({0.5, true})}})};
    Server& server = town.server;
    for (const Delivery delivery : {Delivery::reliable, Delivery::unreliable}) {
        std::ignore = peer.client.emit("up", args, delivery);
        std::ignore = server.emit(peer.player, "down", args, delivery);
    }
    std::ignore = peer.client.call("up", args);
    std::ignore = server.call(peer.player, "down", args);
    std::ignore = peer.client.set_meta(peer.player, Meta::stream_synced, "client:key", args[3]);
    for (const Meta kind : {Meta::synced, Meta::stream_synced, Meta::local}) {
        std::ignore = server.set_meta(peer.player, kind, "key", Data::list(args));
    }
    server.create_virtual_entity(server.create_group().value(), {}, {.data = {{"key", tick}}})
        .value();
}

/// Whatever was let through must be a legal value. Calls are answered.
template <class End, class Event>
void take_events(End& end, std::vector<Event>& events) {
    for (const Event& event : std::exchange(events, {})) {
        for (const Data& arg : event.args) EXPECT_TRUE(arg.check());
        EXPECT_TRUE(Data(event.name).check() && event.value.value_or(Data()).check());
        if (event.kind == Event::Kind::call) std::ignore = end.answer(event.call, event.name);
    }
}

/// Alters bytes of one channel in one direction, and says whether that closed the connection.
bool closes_after_damage(Pipe Peer::* pipe, Channel channel, std::uint64_t seed) {
    Town town({.client_stream_synced_meta = true}, seed);
    Random random(seed);
    const Peer& bystander = town.join();
    Peer& victim = town.join();
    (victim.*pipe).tap = [&](Packet& packet) {
        if (packet.channel == channel && random.chance(0.5)) {
            random.pick(packet.bytes) = static_cast<std::uint8_t>(random.bits());
        }
        return true;
    };
    for (int tick = 0; tick < 12; ++tick) {
        talk(town, victim, tick);
        town.step();
        take_events(town.server, town.events);
        take_events(victim.client, victim.events);
    }
    EXPECT_EQ(bystander.client.newest_tick(), town.server.last_tick());
    if (victim.client.state() != ClientState::closed) return false;
    EXPECT_EQ(victim.client.close_reason().code, Errc::malformed);
    EXPECT_EQ(victim.client.known_entities(), Ids{});
    return true;
}

TEST(MalformedMessages, EndInANamedCloseOrInLegalValuesAndHarmNoOtherClient) {
    for (Pipe Peer::* pipe : {&Peer::up, &Peer::down}) {
        for (const Channel channel : {Channel::reliable, Channel::datagram}) {
            int closes = 0;
            for (std::uint64_t seed = 1; seed <= 60; ++seed) {
                SCOPED_TRACE(row(pipe == &Peer::up ? "up" : "down", channel, "seed", seed));
                closes += closes_after_damage(pipe, channel, seed) ? 1 : 0;
            }
            EXPECT_GT(closes, 0);
        }
    }
}

std::vector<Packet> sent_by(std::uint32_t workers) {
    Town town({.client_stream_synced_meta = true});
    const auto on_threads = [workers](const auto& work) {
        std::vector<std::jthread> threads(workers);
        for (std::uint32_t worker = 0; worker < workers; ++worker) {
            threads[worker] = std::jthread(work, worker);
        }
    };
    town.server.set_executor({workers, on_threads});
    for (int i = 0; i < 6; ++i) town.join().set_weather(storm);
    std::vector<Packet> sent;
    for (int tick = 0; tick < 20; ++tick) {
        for (Peer& peer : town.peers) talk(town, peer, tick);
        town.server.emit_streaming(town.peers.front().player, "wave").check();
        town.step();
        take_events(town.server, town.events);
        for (const Peer& peer : town.peers)
            std::ranges::copy(peer.last_frame, std::back_inserter(sent));
    }
    return sent;
}

TEST(Messages, AreTheSameBytesOnAnyNumberOfThreads) { EXPECT_TRUE(sent_by(1) == sent_by(3)); }

}  // namespace
}  // namespace ambit::test
