// ambit-play memory|quic FOLDER SIZE...
//
// Plays one round of each size with a server and its clients in one thread. The other programs in
// this folder play the same rounds through their interfaces, and report.js compares them.
//
// In each step one end makes `size` calls, and both then run until as many results have been heard.
// Those must add up to the step's total. It prints the step, the size, the units of work, and the
// nanoseconds that the server and the clients took.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <list>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "ambit/ambit.hpp"
#include "ambit/binding.hpp"
#include "ambit/config.hpp"

namespace {

using namespace ambit;
using Nanoseconds = std::chrono::nanoseconds;

constexpr int frames_max = 5000, settling_frames = 3, entities_per_guest = 100;
constexpr std::int64_t out_of_range = 100'000;  ///< In centimetres.
constexpr Time frame_time = Time(1'000'000 / 120);

struct Clocks {
    Nanoseconds server{}, client{};
};

void timed(Nanoseconds& clock, const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    clock += std::chrono::steady_clock::now() - start;
}

/// Ends that hand each other their bytes.
class InMemory {
public:
    explicit InMemory(const ServerSettings& settings)
        : server_(Server::create(settings.schema, settings.server).value()) {}

    Server& server() { return server_; }
    void join() { seats_.push_back({Client(server_.schema()), server_.connect(now_).value()}); }
    void leave() {
        left_.push_back(seats_.back().connection);
        seats_.pop_back();
    }
    Client& first_client() { return seats_.front().client; }

    void run_frame(Clocks& clocks, const auto& hear_client) {
        now_ += frame_time;
        timed(clocks.server, [&] {
            for (const ConnectionId connection : std::exchange(left_, {}))
                server_.disconnect(connection, {Errc::closed, "left"});
        });
        for (Seat& seat : seats_) {
            std::span<const Outgoing> sent;
            timed(clocks.client, [&] { sent = seat.client.update(now_); });
            timed(clocks.server, [&] {
                for (const Outgoing& one : sent)
                    server_.receive(seat.connection, one.channel, one.bytes, now_);
            });
        }
        Server::Output output;
        timed(clocks.server, [&] { output = server_.tick(now_); });
        for (Seat& seat : seats_) {
            std::vector<Outgoing> own;
            std::ranges::copy_if(
                output.messages, std::back_inserter(own),
                [&](const Outgoing& one) { return one.connection == seat.connection; });
            timed(clocks.client, [&] {
                for (const Outgoing& one : own) seat.client.receive(one.channel, one.bytes, now_);
                hear_client(seat.client);
            });
        }
    }

private:
    struct Seat {
        Client client;
        ConnectionId connection;
    };

    Server server_;
    std::list<Seat> seats_;
    std::vector<ConnectionId> left_;
    Time now_{};
};

/// Ends that meet over QUIC on loopback, as those of the engines must.
class OverQuic {
public:
    explicit OverQuic(const ServerSettings& settings)
        : host_(ServerHost::listen(settings.schema, settings.server, settings.listen).value()) {}

    Server& server() { return host_.server(); }
    void join() {
        const ConnectConfig address{.port = host_.port(), .pin = host_.pin()};
        guests_.push_back(ClientHost::connect(server().schema(), address).value());
    }
    void leave() { guests_.pop_back(); }
    Client& first_client() { return guests_.front().client(); }

    void run_frame(Clocks& clocks, const auto& hear_client) {
        std::this_thread::sleep_for(frame_time);
        timed(clocks.server, [&] {
            host_.poll();
            host_.tick();
        });
        timed(clocks.client, [&] {
            for (ClientHost& guest : guests_) {
                guest.poll();
                hear_client(guest.client());
                guest.tick();
            }
        });
    }

private:
    ServerHost host_;
    std::list<ClientHost> guests_;
};

struct Body {
    Vec3 pos;
};

Vec3 place(std::int64_t centimetres) { return {static_cast<float>(centimetres) / 100, 0, 0}; }

template <class Ends>
class Game {
public:
    explicit Game(const ServerSettings& settings) : ends_(settings), schema_(settings.schema) {
        chest_ = server_.spawn(schema_.find_class("chest").value()).value();
        ends_.join();
        run_until(1);
    }

    void play(std::int64_t size) {
        size_ = size;
        props_.clear();
        const std::int64_t sum = size * (size - 1) / 2;
        on_server("spawn", sum, [&](std::int64_t i) {
            props_.push_back(server_.spawn(prop_).value());
            server_.set(props_[i], pos_, place(i)).check();
        });
        play_data(sum);
        play_reads(sum);
        play_places(sum);
        on_server("destroy", 0, [&](std::int64_t i) { server_.destroy(props_[i]).check(); });
        const std::int64_t guests = size / entities_per_guest;
        step("handshake", clocks_.client, guests, 0,
             each([&](std::int64_t) { ends_.join(); }, guests));
        step("leave", clocks_.client, guests, 0,
             each([&](std::int64_t) { ends_.leave(); }, guests));
    }

private:
    void play_data(std::int64_t sum) {
        std::vector<ItemId> ids;
        on_server("item-add", sum, [&](std::int64_t i) {
            ids.push_back(server_.add_item(chest_, items_, i).value());
        });
        on_server("item-change", sum + size_,
                  [&](std::int64_t i) { server_.set_item(chest_, items_, ids[i], i + 1).check(); });
        on_server("item-remove", 0,
                  [&](std::int64_t i) { server_.remove_item(chest_, items_, ids[i]).check(); });
        on_server("metadata", sum, [&](std::int64_t i) {
            server_.set_meta(props_[i], Meta::stream_synced, "score", i).check();
        });
        const EntityId player = client().player();
        on_server("event-down", sum,
                  [&](std::int64_t i) { server_.emit(player, "hit", {i, "head"}).check(); });
        on_client("event-up", sum,
                  [&](std::int64_t i) { client().emit("hit", {i, "head"}).check(); });
        on_client("call", sum, [&](std::int64_t i) { (void)client().call("ask", {i}).value(); });
    }

    void play_reads(std::int64_t sum) {
        on_server("read", sum, [&](std::int64_t i) { hear(server_.get(props_[i], pos_).value()); });
        on_client("read", sum,
                  [&](std::int64_t i) { hear(client().get(props_[i], pos_).value()); });
        step("draw", clocks_.client, size_, sum, [&] {
            client().transforms(transforms_);
            for (const Transform& drawn : transforms_) {
                if (drawn.class_id == prop_) hear(drawn.position);
            }
        });
    }

    void play_places(std::int64_t sum) {
        const EntityId player = client().player();
        on_server("move", sum + size_,
                  [&](std::int64_t i) { server_.set(props_[i], pos_, place(i + 1)).check(); });
        // Time 0 is held to the oldest tick kept. A client's own clock will not do: it runs ahead
        // of a server that ticks late.
        const Viewing before_move{player, Time{}};
        on_server("rewind", sum, [&](std::int64_t i) {
            hear(server_.seen(before_move, props_[i], pos_).value());
        });
        on_server("teleport-out", 0, [&](std::int64_t i) {
            server_.teleport(props_[i], place(out_of_range + i)).check();
        });
        on_server("teleport-in", sum + 2 * size_,
                  [&](std::int64_t i) { server_.teleport(props_[i], place(i + 2)).check(); });
        {
            std::vector<Body> bodies(size_);
            auto binding = Binding<Body>::create(server_, {{pos_, &Body::pos}}).value();
            for (std::int64_t i = 0; i < size_; ++i) {
                bodies[i].pos = place(i + 2);
                binding.attach(server_, props_[i], bodies[i]).check();
            }
            on_server("shadow", sum + 3 * size_,
                      [&](std::int64_t i) { bodies[i].pos = place(i + 3); });
        }
        MatchId match;
        step("match-out", clocks_.server, size_, 0, [&] {
            match = server_.create_match().value();
            server_.join_match(player, match).check();
        });
        step("match-in", clocks_.server, size_, sum + 3 * size_, [&] {
            server_.leave_match(player).check();
            server_.destroy_match(match).check();
        });
        on_server("dimension-out", 0, [&](std::int64_t i) {
            server_.set_dimension(props_[i], static_cast<Dimension>(i + 1)).check();
        });
        on_server("dimension-in", sum + 3 * size_,
                  [&](std::int64_t i) { server_.set_dimension(props_[i], 0).check(); });
        on_server("hand-over", 0,
                  [&](std::int64_t i) { server_.set_net_owner(props_[i], player).check(); });
    }

    Client& client() { return ends_.first_client(); }
    void hear(std::int64_t value) {
        ++heard_;
        total_ += value;
    }
    void hear(Vec3 position) { hear(std::lround(position.x * 100)); }
    void hear(const Data& value) { hear(value.as_integer().value()); }

    void hear_server() {
        using enum ServerEvent::Kind;
        while (const auto event = server_.next_event()) {
            if (event->kind == player_connect || event->kind == player_disconnect) hear(0);
            if (event->kind == remote_event) hear(event->args[0]);
            if (event->kind == call) server_.answer(event->call, event->args[0]).check();
        }
    }

    void hear_client(Client& end) {
        using enum ClientEvent::Kind;
        while (const auto event = end.next_event()) {
            const bool of_prop = event->class_id == prop_;
            switch (event->kind) {
                case stream_in:
                case field_change:
                    if (of_prop) hear(end.get(event->entity, pos_).value());
                    break;
                case stream_out:
                case owner_change:
                    if (of_prop) hear(0);
                    break;
                case item_add:
                case item_change: hear(end.item(chest_, items_, event->item).value()); break;
                case item_remove: hear(0); break;
                case meta_change:
                case call_result: hear(event->value.value()); break;
                case remote_event: hear(event->args[0]); break;
                default: break;
            }
        }
    }

    void run_frame() {
        ends_.run_frame(clocks_, [&](Client& end) { hear_client(end); });
        timed(clocks_.server, [&] { hear_server(); });
    }

    /// Gives the times until then.
    Clocks run_until(std::int64_t count) {
        for (int frame = 0; heard_ < count && frame < frames_max; ++frame) run_frame();
        const Clocks taken = clocks_;
        for (int frame = 0; frame < settling_frames; ++frame) run_frame();
        return taken;
    }

    void step(const char* name, Nanoseconds& clock, std::int64_t count, std::int64_t total,
              const auto& work) {
        clocks_ = {};
        heard_ = total_ = 0;
        timed(clock, work);
        const Clocks taken = run_until(count);
        if (heard_ != count || total_ != total) {
            abort_with({Errc::malformed, std::string(name) + ": heard " + std::to_string(heard_) +
                                             " that add up to " + std::to_string(total_)});
        }
        std::printf("%s %ld %ld %ld %ld\n", name, size_, count, taken.server.count(),
                    taken.client.count());
    }

    static auto each(auto call, std::int64_t count) {
        return [=] {
            for (std::int64_t i = 0; i < count; ++i) call(i);
        };
    }
    void on_server(const char* name, std::int64_t total, auto call) {
        step(name, clocks_.server, size_, total, each(call, size_));
    }
    void on_client(const char* name, std::int64_t total, auto call) {
        step(name, clocks_.client, size_, total, each(call, size_));
    }

    Ends ends_;
    Server& server_ = ends_.server();
    Schema schema_;
    ClassId prop_ = schema_.find_class("prop").value();
    Field<Vec3> pos_ = schema_.field<Vec3>("prop", "pos").value();
    Field<Collection<std::int64_t>> items_ =
        schema_.field<Collection<std::int64_t>>("chest", "items").value();
    EntityId chest_;
    std::vector<EntityId> props_;
    std::vector<Transform> transforms_;
    Clocks clocks_;
    std::int64_t size_ = 0, heard_ = 0, total_ = 0;
};

template <class Ends>
void play_all(const ServerSettings& settings, std::span<char*> sizes) {
    Game<Ends> game(settings);
    for (const char* size : sizes) game.play(std::stoi(size));
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 3) return 2;
    const ServerSettings settings = load_server_settings(argv[2]).value();
    const auto play = argv[1] == std::string("quic") ? play_all<OverQuic> : play_all<InMemory>;
    play(settings, {argv + 3, argv + argc});
}
