// A server and real clients, joined in memory by a perfect link, with a stopwatch on each end.
//
//     while (rig.next_round()) {
//         rig.serve([&] { /* the game's calls */ });
//         rig.finish(units, [&] { return /* whether all of the work has arrived */; });
//     }
#pragma once

#include <absl/functional/function_ref.h>

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "ambit/client.hpp"
#include "ambit/gateway.hpp"
#include "bunch_client.hpp"

namespace ambit::width {

/// A room's players all see everything. A town's live in blocks, each of which sees only itself.
inline constexpr std::size_t room_players = 4, block_players = 10, block_props = 40;
inline constexpr std::size_t block_entities = block_players + block_props;

/// What one unit of work takes. The clients' time is that of all of them together.
struct Cost {
    double server_ns = 0, client_ns = 0, allocations = 0;
};

/// The handles of `schema.toml`.
struct Fields {
    explicit Fields(const Schema& schema);

    Field<Vec3> prop, chest, car, runner;  ///< Their positions.
    Field<Collection<std::int64_t>> items;
    InputField<Vec3> move;
};

/// One client, of either dialect.
struct Guest {
    std::unique_ptr<Client> client;
    std::unique_ptr<BunchClient> bunches;
    ConnectionId connection;
    EntityId player;
    /// Where its player is put when it joins.
    Vec3 home;
    std::span<const Outgoing> sent;
};

enum class Dialect : std::uint8_t { stream, bunches };

class Rig {
public:
    using Action = absl::FunctionRef<void()>;
    using Check = absl::FunctionRef<bool()>;
    using Placing = absl::FunctionRef<Vec3(std::size_t index)>;

    Rig(const Schema& schema, const char* player_class, Dialect dialect, std::size_t case_size);

    /// Metres apart, in rows of 100.
    static Vec3 room_spot(std::size_t index);
    /// For one of the things of which each block has `per_block`.
    static Vec3 town_spot(std::size_t index, std::size_t per_block);

    /// Adds clients, which join in the next ticks.
    void invite(std::size_t count, Placing home);
    void invite_town();
    void open_room();
    /// These two make `size` players' blocks, and give the props. The second leaves out the
    /// players.
    std::vector<EntityId> open_town();
    std::vector<EntityId> build_town();
    std::vector<EntityId> spawn(Field<Vec3> position, std::size_t count, Placing spot = room_spot);
    /// These two open and end every client's connection, and count towards the round.
    void dial();
    void hang_up(Errc reason);

    /// The first few rounds only warm up.
    bool next_round();
    /// These two count towards the round, as the server's time and as the clients'.
    void serve(Action calls);
    void play(Action calls);
    /// Ticks once, and on until the work has arrived. Throws if it never does.
    void await(Check arrived);
    /// These two end the round: with an `await`, and for work that needs no tick.
    void finish(std::size_t units, Check arrived);
    void finish_now(std::size_t units, bool right);
    /// An `await` for what leads up to a round or clears it away, none of which counts.
    void settle(Check done);
    void settle();
    /// The median round's.
    Cost cost() const;

    /// The events since the last `await`, on the server and on all clients together.
    std::size_t count(ServerEvent::Kind kind) const;
    std::size_t count(ClientEvent::Kind kind) const;
    bool every_client(absl::FunctionRef<bool(const Client&)> holds) const;
    /// Whether every client streams this many entities.
    bool all_see(std::size_t entities) const;
    Time now() const;
    /// These three go round the clients as the index rises.
    EntityId player(std::size_t index) const { return guests[index % guests.size()].player; }
    Client& client(std::size_t index) { return *guests[index % guests.size()].client; }
    BunchClient& bunch_client(std::size_t index) { return *guests[index % guests.size()].bunches; }

    const std::size_t size;
    const Fields fields;
    Server server;
    std::deque<Guest> guests;
    /// From 1.
    std::int64_t round = 0;
    /// What the game does with each event, on the stopwatch.
    std::function<void(const ServerEvent&)> on_server_event;
    std::function<void(Client&, const ClientEvent&)> on_client_event;
    std::function<void(Guest&, const bunch::Bunch&)> on_bunch;

private:
    void step();
    void read_server_events();
    void run_client(Guest& guest);

    std::optional<Gateway> gateway_;
    /// By `ConnectionId::index`.
    std::vector<Guest*> connected_;
    std::array<std::size_t, 64> server_counts_{}, client_counts_{};
    Cost spent_;
    std::vector<Cost> rounds_;
};

}  // namespace ambit::width
