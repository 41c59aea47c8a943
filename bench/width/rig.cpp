#include "rig.hpp"

#include <algorithm>
#include <stdexcept>

#include "clocks.hpp"
#include "heap.hpp"

namespace ambit::width {
namespace {

constexpr std::int64_t warm_up_rounds = 3, measured_rounds = 7;
constexpr int patience_ticks = 600;

/// No limit binds, so that a round's time is that of its work and not of waiting.
ServerConfig roomy_config(const char* player_class) {
    return {.max_streamed_entities = 16'384,
            .migration_interval_ms = 0,
            .player_class = player_class,
            .client_bytes_per_second = 16U << 20U,
            .client_events_per_second = 100'000,
            .pending_calls_max = 65'536};
}

Vec3 in_rows(std::size_t index, std::size_t columns, float spacing) {
    const std::size_t row = index / columns;
    return {static_cast<float>(index % columns) * spacing, static_cast<float>(row) * spacing, 0};
}

double cpu_ns_of(Rig::Action action) {
    const double start = bench::thread_cpu_ms();
    action();
    return (bench::thread_cpu_ms() - start) * 1e6;
}

}  // namespace

Fields::Fields(const Schema& schema)
    : prop(*schema.field<Vec3>("prop", "pos")),
      chest(*schema.field<Vec3>("chest", "pos")),
      car(*schema.field<Vec3>("car", "pos")),
      runner(*schema.field<Vec3>("runner", "pos")),
      items(*schema.field<Collection<std::int64_t>>("chest", "items")),
      move(*schema.input<Vec3>("runner", "move")) {}

Rig::Rig(const Schema& schema, const char* player_class, Dialect dialect, std::size_t case_size)
    : size(case_size), fields(schema), server(*Server::create(schema, roomy_config(player_class))) {
    server.set_secret({1});
    if (dialect == Dialect::bunches) gateway_.emplace(server);
}

Vec3 Rig::room_spot(std::size_t index) { return in_rows(index, 100, 1); }

Vec3 Rig::town_spot(std::size_t index, std::size_t per_block) {
    const Vec3 block = in_rows(index / per_block, 10, 1000);
    const Vec3 within = in_rows(index % per_block, 10, 4);
    return {block.x + within.x, block.y + within.y, 0};
}

void Rig::invite(std::size_t count, Placing home) {
    for (std::size_t i = 0; i < count; ++i) {
        Guest& guest = guests.emplace_back();
        guest.home = home(i);
        if (gateway_) {
            guest.bunches = std::make_unique<BunchClient>(server.schema());
        } else {
            guest.client =
                std::make_unique<Client>(server.schema(), ClientConfig{.token = std::to_string(i)});
        }
    }
    dial();
}

void Rig::invite_town() {
    invite(size, [](std::size_t i) { return town_spot(i, block_players); });
}

void Rig::open_room() {
    invite(room_players, [](std::size_t) { return Vec3{}; });
    settle();
}

std::vector<EntityId> Rig::build_town() {
    return spawn(fields.prop, size / block_players * block_props,
                 [](std::size_t i) { return town_spot(i, block_props); });
}

std::vector<EntityId> Rig::open_town() {
    std::vector<EntityId> props = build_town();
    invite_town();
    settle();
    return props;
}

std::vector<EntityId> Rig::spawn(Field<Vec3> position, std::size_t count, Placing spot) {
    std::vector<EntityId> entities(count);
    for (std::size_t i = 0; i < count; ++i) {
        entities[i] = *server.spawn(position.class_id);
        server.set(entities[i], position, spot(i)).check();
    }
    return entities;
}

void Rig::dial() {
    serve([&] {
        for (Guest& guest : guests) {
            guest.connection = *(gateway_ ? gateway_->connect(now()) : server.connect(now()));
            if (guest.connection.index >= connected_.size())
                connected_.resize(guest.connection.index + 1);
            connected_[guest.connection.index] = &guest;
        }
    });
}

void Rig::hang_up(Errc reason) {
    serve([&] {
        for (Guest& guest : guests)
            server.disconnect(std::exchange(guest.connection, {}), {reason, {}});
    });
    play([&] {
        for (Guest& guest : guests) {
            if (guest.client) guest.client->disconnect({reason, {}});
        }
    });
}

bool Rig::next_round() {
    spent_ = {};
    return ++round <= warm_up_rounds + measured_rounds;
}

void Rig::serve(Action calls) {
    const std::uint64_t allocations = bench::allocations();
    spent_.server_ns += cpu_ns_of(calls);
    spent_.allocations += static_cast<double>(bench::allocations() - allocations);
}

void Rig::play(Action calls) { spent_.client_ns += cpu_ns_of(calls); }

void Rig::finish(std::size_t units, Check arrived) {
    await(arrived);
    finish_now(units, true);
}

void Rig::finish_now(std::size_t units, bool right) {
    if (!right) throw std::runtime_error("an answer was wrong");
    const auto count = static_cast<double>(units);
    if (round > warm_up_rounds) {
        rounds_.push_back(
            {spent_.server_ns / count, spent_.client_ns / count, spent_.allocations / count});
    }
}

void Rig::settle(Check done) {
    await(done);
    spent_ = {};
}

void Rig::settle() {
    // Enough for a handshake, and for the first frames after it to be acknowledged.
    settle([until = server.last_tick() + 4, this] { return server.last_tick() >= until; });
}

void Rig::await(Check arrived) {
    int ticks = 0;
    for (step(); !arrived(); step()) {
        if (++ticks == patience_ticks) throw std::runtime_error("the work did not arrive");
    }
    if (server.stats().updates_refused != 0) throw std::runtime_error("an update was refused");
    server_counts_ = client_counts_ = {};
}

void Rig::step() {
    Server::Output output;
    serve([&] {
        output = server.tick(now() + Time(1'000'000 / server.config().tick_rate));
        read_server_events();
    });
    play([&] {
        for (const Outgoing& message : output.messages) {
            Guest& guest = *connected_[message.connection.index];
            if (guest.client) {
                guest.client->receive(message.channel, message.bytes, now());
            } else {
                guest.bunches->receive(message.bytes, [&](const bunch::Bunch& bunch) {
                    if (on_bunch) on_bunch(guest, bunch);
                });
            }
        }
        for (Guest& guest : guests) run_client(guest);
    });
    serve([&] {
        for (const Guest& guest : guests) {
            for (const Outgoing& message : guest.sent)
                server.receive(guest.connection, message.channel, message.bytes, now());
        }
        read_server_events();
    });
}

void Rig::read_server_events() {
    while (const auto event = server.next_event()) {
        ++server_counts_.at(static_cast<std::size_t>(event->kind));
        if (event->kind == ServerEvent::Kind::player_connect) {
            Guest& guest = *connected_[event->connection.index];
            guest.player = event->player;
            server.teleport(guest.player, guest.home).check();
        }
        if (on_server_event) on_server_event(*event);
    }
}

void Rig::run_client(Guest& guest) {
    guest.sent = {};
    if (guest.bunches) {
        guest.sent = guest.bunches->update();
        return;
    }
    Client& client = *guest.client;
    while (const auto event = client.next_event()) {
        ++client_counts_.at(static_cast<std::size_t>(event->kind));
        if (on_client_event) on_client_event(client, *event);
    }
    if (guest.connection || !client.wants_connection()) guest.sent = client.update(now());
}

Cost Rig::cost() const {
    const auto median_of = [&](double Cost::* part) {
        std::vector<double> samples(rounds_.size());
        std::ranges::transform(rounds_, samples.begin(), part);
        return bench::median(std::move(samples));
    };
    return {median_of(&Cost::server_ns), median_of(&Cost::client_ns),
            median_of(&Cost::allocations)};
}

std::size_t Rig::count(ServerEvent::Kind kind) const {
    return server_counts_.at(static_cast<std::size_t>(kind));
}

std::size_t Rig::count(ClientEvent::Kind kind) const {
    return client_counts_.at(static_cast<std::size_t>(kind));
}

bool Rig::every_client(absl::FunctionRef<bool(const Client&)> holds) const {
    return std::ranges::all_of(
        guests, [&](const Guest& guest) { return guest.client && holds(*guest.client); });
}

bool Rig::all_see(std::size_t entities) const {
    return every_client([&](const Client& client) { return client.entities().size() == entities; });
}

Time Rig::now() const {
    return Time(
        static_cast<std::int64_t>(server.last_tick() * 1'000'000 / server.config().tick_rate));
}

}  // namespace ambit::width
