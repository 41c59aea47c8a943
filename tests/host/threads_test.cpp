// A host whose ticks and sockets are spread over threads.
#include <set>
#include <thread>

#include "hardening/guarded_host.hpp"

namespace ambit::test {
namespace {

class Threads : public GuardedHost {
protected:
    /// Of each transport: enough for the work to be worth sharing, also once some have left.
    static constexpr std::size_t crowd = 80, leavers = 8;

    Threads() {
        SchemaBuilder builder;
        auto player = builder.add_class("player");
        player.position();
        score = player.integer("score", 0, 1000, {.authority = Authority::client_owned});
        diary = player.string("diary", 5000, {.authority = Authority::client_owned});
        schema = builder.build().value();
        config.tick_rate = 30;
    }

    std::vector<Client*> clients() {
        std::vector<Client*> all;
        for (ClientHost& link : links) all.push_back(&link.client());
        for (SocketPage& page : pages) all.push_back(&page.client);
        return all;
    }

    /// In rooms of four, so that the test's time goes to the sockets.
    void gather() {
        for (std::size_t i = 0; i < crowd; ++i) {
            const ConnectConfig address{.port = host->port(), .pin = host->pin()};
            links.push_back(ClientHost::connect(schema, address).value());
            pages.emplace_back(schema, host->http_port(), "");
        }
        const auto has_joined = [](const Client* client) { return is_in(*client); };
        ASSERT_TRUE(run_until([&] { return std::ranges::all_of(clients(), has_joined); }));
        for (std::size_t i = 0; const Client* client : clients()) {
            const auto room = static_cast<Dimension>(1 + (i++ % (crowd / 2)));
            server().set_dimension(client->player(), room).check();
        }
        const auto is_in_room = [](const Client* client) { return client->entities().size() == 4; };
        ASSERT_TRUE(run_until([&] { return std::ranges::all_of(clients(), is_in_room); }));
    }

    /// Each client writes one field that goes by datagram and one that goes by the stream, and
    /// reads those of the others in its room.
    void exchange(std::int64_t round) {
        const auto score_of = [&](EntityId player) { return round + player.index; };
        const auto diary_of = [&](EntityId player) {
            return std::string(3000, 'a') + std::to_string(score_of(player));
        };
        for (Client* client : clients()) {
            client->set(client->player(), score, score_of(client->player())).check();
            client->set(client->player(), diary, diary_of(client->player())).check();
        }
        const auto has_all = [&](const Client* client) {
            return std::ranges::all_of(client->entities(), [&](EntityId player) {
                return *client->get(player, score) == score_of(player) &&
                       *client->get(player, diary) == diary_of(player);
            });
        };
        EXPECT_TRUE(run_until([&] { return std::ranges::all_of(clients(), has_all); }));
    }

    void play() {
        std::set<std::thread::id> hook_threads;
        server().set_veto_hook([&](const ProposedChange&) {
            hook_threads.insert(std::this_thread::get_id());
            return true;
        });
        gather();
        exchange(1);
        for (std::size_t i = 0; i < leavers; ++i) links.pop_front();
        EXPECT_TRUE(run_until([&] { return server().players().size() == 2 * crowd - leavers; }));
        exchange(200);
        for (const Client* client : clients()) {
            EXPECT_EQ(client->state(), ClientState::connected);
            EXPECT_EQ(client->stats().reconnects, 0U);
        }
        EXPECT_THAT(hook_threads, testing::ElementsAre(std::this_thread::get_id()));
        server().set_veto_hook([](const ProposedChange&) { return true; });
    }

    Field<std::int64_t> score;
    Field<std::string_view> diary;
};

TEST_F(Threads, ItsOwnServeACrowd) {
    listen.threads = 2;
    start();
    play();
}

TEST_F(Threads, TheGamesShareTheTickAndBothSockets) {
    const auto forks = std::make_shared<int>(0);
    start();
    const auto on_new_threads = [forks](const auto& work) {
        ++*forks;
        std::vector<std::jthread> threads(3);
        for (std::uint32_t i = 0; i < 3; ++i) threads[i] = std::jthread(work, i);
    };
    host->set_executor({3, on_new_threads}).check();
    play();

    for (ClientHost& link : links) {
        link.client().emit("cheer").check();
        link.tick();
    }
    *forks = 0;
    host->poll();
    EXPECT_GE(*forks, 1) << "reading packets";
    server().emit_all("applause").check();
    *forks = 0;
    host->tick();
    EXPECT_EQ(*forks, 4) << "the commit, frames, packets and WebSockets";

    host->set_executor({}).check();
    *forks = 0;
    exchange(400);
    EXPECT_EQ(*forks, 0);
}

TEST_F(Threads, TheirNumberHasLimits) {
    for (const std::uint32_t threads : {0U, threads_max + 1}) {
        listen.threads = threads;
        EXPECT_EQ(objection(), "threads must be 1 to 256");
    }
}

}  // namespace
}  // namespace ambit::test
