// The server: walkers that come and go, and an echo for each bot's numbered events.
#include <linux/filter.h>
#include <sys/socket.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <deque>
#include <map>

#include "soak/soak.hpp"
#include "support/heap.hpp"
#include "support/random.hpp"

namespace ambit::soak {
namespace {

constexpr std::size_t walker_count = 2000;
constexpr float world_side = 1500;
constexpr Tick ticks_per_story = 300;

/// The host shows only the descriptor that it waits on.
int find_udp_socket() {
    for (int descriptor = 3;; ++descriptor) {
        int type = 0;
        socklen_t size = sizeof(type);
        if (getsockopt(descriptor, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_DGRAM)
            return descriptor;
    }
}

class World {
public:
    World(Server& server, const Classes& classes, Board& board)
        : server_(server), classes_(classes), board_(board) {}

    void step() {
        while (const auto event = server_.next_event()) handle(*event);
        const Tick tick = server_.last_tick() + 1;
        if (board_.phase == Phase::storm) {
            server_.destroy(walkers_.front()).check();
            walkers_.pop_front();
            if (tick % 30 == 0) server_.emit_all("news", {std::string(200, 'n')}).check();
        }
        while (walkers_.size() < walker_count) {
            const EntityId walker = walkers_.emplace_back(server_.spawn(classes_.walker).value());
            server_.set(walker, classes_.story, Classes::story_at(walker, tick)).check();
        }
        for (const EntityId walker : walkers_) {
            server_.set(walker, classes_.pos, Classes::place_at(walker, tick)).check();
            server_.set(walker, classes_.beat, Classes::beat_at(walker, tick)).check();
            if ((tick + walker.index) % ticks_per_story == 0)
                server_.set(walker, classes_.story, Classes::story_at(walker, tick)).check();
        }
    }

private:
    void handle(const ServerEvent& event) {
        using Kind = ServerEvent::Kind;
        if (event.kind == Kind::player_connect) {
            (void)server_.teleport(event.player,
                                   {random_.real(0, world_side), random_.real(0, world_side), 0});
        }
        if (event.kind == Kind::player_disconnect) counts_.erase(event.player);
        if (event.kind == Kind::remote_event && event.name == "count") {
            if (event.args.at(0) != Data(counts_[event.player]++))
                board_.fault("an event reached the server twice, or out of order");
            (void)server_.emit(event.player, "count", event.args);
        }
        if (event.kind == Kind::call) (void)server_.answer(event.call, view_of(event.player));
    }

    /// The last tick, and the walkers that were in the stream then.
    Data view_of(EntityId player) const {
        Data::List view{server_.last_tick()};
        const auto streamed = server_.streamed_entities(player);
        for (const EntityId entity : streamed ? *streamed : std::vector<EntityId>())
            view.emplace_back(entity.number());
        return Data::list(view);
    }

    Server& server_;
    const Classes& classes_;
    Board& board_;
    test::Random random_{1};
    std::deque<EntityId> walkers_;
    std::map<EntityId, std::int64_t> counts_;
};

Schema declare(Classes& classes) {
    SchemaBuilder builder;
    classes.player_pos = builder.add_class("player").position(
        {.authority = Authority::client_owned, .max_speed = 10});
    ClassBuilder walker = builder.add_class("walker");
    classes.walker = walker.id();
    classes.pos = walker.position();
    classes.beat = walker.unsigned_integer("beat", 99);
    classes.story = walker.string("story", 400);
    return builder.build().value();
}

}  // namespace

Classes::Classes() : schema(declare(*this)) {}

Vec3 Classes::place_at(EntityId walker, Tick tick) {
    const std::uint64_t mixed = walker.number() * 0x9e3779b97f4a7c15U;
    const auto centre = [&](unsigned shift) { return (mixed >> shift) % 1500; };
    const double turn = static_cast<double>(walker.index) + 0.005 * static_cast<double>(tick);
    return {static_cast<float>(static_cast<double>(centre(20)) + 20 * std::cos(turn)),
            static_cast<float>(static_cast<double>(centre(42)) + 20 * std::sin(turn)), 0};
}

std::int64_t Classes::beat_at(EntityId walker, Tick tick) {
    return static_cast<std::int64_t>((tick + walker.index) / 45 % 100);
}

std::string Classes::story_at(EntityId walker, Tick tick) {
    const Tick chapter = (tick + walker.index) / ticks_per_story;
    // The mean length stays the same over time, or the memory in use would follow it.
    return std::to_string(walker.number()) + std::string((chapter + walker.index) % 200, '-') +
           std::to_string(chapter);
}

void Board::fault(const std::string& cause) {
    if (++faults <= 20) std::fprintf(stderr, "FAULT: %s\n", cause.c_str());
}

void lose_packets(int socket, double share) {
    const auto threshold = static_cast<std::uint32_t>(share * UINT32_MAX);
    std::array<sock_filter, 4> program{
        {{BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<std::uint32_t>(SKF_AD_OFF + SKF_AD_RANDOM)},
         {BPF_JMP | BPF_JGE | BPF_K, 0, 1, threshold},
         {BPF_RET | BPF_K, 0, 0, UINT32_MAX},
         {BPF_RET | BPF_K, 0, 0, 0}}};
    const sock_fprog filter{program.size(), program.data()};
    if (setsockopt(socket, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof(filter)) != 0)
        abort_with({Errc::network, "this kernel does not filter sockets"});
}

void serve(ServerHost& host, const Classes& classes, Board& board) {
    const int socket = find_udp_socket();
    World world(host.server(), classes, board);
    for (const Phase phase : {Phase::joining, Phase::storm, Phase::calm}) {
        lose_packets(socket, phase == Phase::calm ? 0 : loss);
        while (board.phase == phase) {
            host.wait_for_tick();
            world.step();
            host.tick();
            if (host.server().last_tick() % 300 == 1) board.server_heap = test::heap_in_use();
        }
    }
}

}  // namespace ambit::soak
