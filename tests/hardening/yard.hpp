// A game in memory with two clients: Eve, whom a test makes misbehave, and Ann, who must not
// notice.
#pragma once

#include <gmock/gmock.h>

#include "ambit/schema_builder.hpp"
#include "protocol/message_stream.hpp"
#include "protocol/notes.hpp"
#include "support/heap.hpp"
#include "support/printing.hpp"
#include "support/testbed.hpp"
#include "wire/text.hpp"

namespace ambit::test {

inline Packet message_of(protocol::MessageKind kind, std::string_view body) {
    protocol::Outbox outbox;
    put_message(outbox, kind, wire::bytes_of(body));
    return {Channel::reliable, {outbox.items().begin(), outbox.items().end()}};
}

/// As a client sends it. The server's has its waits in front.
inline Packet message_of(const protocol::Note& note, std::string waits = {}) {
    put_note(waits, note);
    return message_of(protocol::MessageKind::note, waits);
}

struct YardClasses {
    YardClasses() : schema(declare()) {}

    Field<std::string_view> essay;
    ClassId ball_class;
    Field<Vec3> place;
    Field<std::string_view> story;
    Schema schema;

private:
    Schema declare() {
        SchemaBuilder builder;
        essay = builder.add_player().string("essay", field_bytes_max,
                                            {.authority = Authority::client_owned});
        ClassBuilder ball = builder.add_class("ball");
        ball_class = ball.id();
        place = ball.position();
        story = ball.string("story", field_bytes_max);
        return builder.build().value();
    }
};

class Yard : public testing::Test, public YardClasses, public Testbed {
protected:
    static constexpr int second = 30;
    static constexpr std::int64_t mebibyte = 1 << 20;

    Yard() : Testbed(schema, {.client_stream_synced_meta = true}) { step(5); }

    /// The ball moves on every tick, and Ann must see each move at once.
    void play(int ticks, const std::function<void()>& each_tick = {}) {
        for (; ticks > 0; --ticks) {
            if (each_tick) each_tick();
            const Vec3 at{static_cast<float>(server.last_tick() % 100), 0, 0};
            server.set(ball, place, at).check();
            step();
            ASSERT_EQ(ann.client.get(ball, place).value(), at);
            ann.events.clear();
        }
    }
    /// Gives the ticks that it took.
    int play_until_eve_is_gone(int ticks_max, const std::function<void()>& each_tick = {}) {
        int ticks = 0;
        for (; ticks < ticks_max && eve_is_here(); ++ticks) play(1, each_tick);
        return ticks;
    }

    bool eve_is_here() const { return static_cast<bool>(server.player_of(eve.connection)); }
    void forge(const Packet& packet) {
        server.receive(eve.connection, packet.channel, packet.bytes, now());
    }
    /// Her client is told the same as the game.
    void expect_eve_dropped(Errc code, const std::string& cause) {
        play(1);
        const auto left =
            std::ranges::find(events, ServerEvent::Kind::player_disconnect, &ServerEvent::kind);
        ASSERT_NE(left, events.end());
        EXPECT_EQ(left->player, eve.player);
        EXPECT_EQ(left->reason.code, code);
        EXPECT_THAT(left->reason.message, testing::HasSubstr(cause));
        EXPECT_EQ(eve.client.close_reason().message, left->reason.message);
    }

    EntityId ball = server.spawn(ball_class).value();
    Peer& ann = connect(schema);
    Peer& eve = connect(schema);
};

}  // namespace ambit::test
