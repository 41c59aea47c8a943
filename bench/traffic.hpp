// What the traffic scenario adds to city: vehicles that clients own and drive, virtual entities,
// and metadata that keeps changing. A key's value is a function of its subject and the tick, so the
// truth needs no history.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ambit/client.hpp"
#include "ambit/schema_builder.hpp"
#include "ambit/server.hpp"
#include "workload.hpp"

namespace ambit::bench {

/// One key on many numbered subjects, which take turns to change.
struct Churn {
    Meta kind = Meta::stream_synced;
    std::string_view key;
    std::uint32_t period_ticks = 1;

    /// The first subject whose turn it is; every `period_ticks`-th one after it changes too.
    std::uint32_t first_due(Tick tick) const {
        return period_ticks - 1 - static_cast<std::uint32_t>((tick - 1) % period_ticks);
    }
    std::int64_t value(std::uint32_t subject, Tick tick) const {
        const std::uint64_t version = (tick + subject) / period_ticks;
        return static_cast<std::int64_t>((subject * 7919ULL + version * 101) % 10'007);
    }
};

struct VehicleFields {
    Field<Vec3> pos;
    Field<Quat> rot;
    Field<std::int64_t> model;
    Field<Vec3> velocity;
};

class Traffic {
public:
    static constexpr Churn stock{Meta::stream_synced, "stock", 250};  ///< On virtual entities.
    static constexpr Churn fuel{Meta::stream_synced, "fuel", 50};     ///< On vehicles.
    static constexpr Churn fares{Meta::synced, "fares", 50};          ///< On drivers.
    static constexpr Churn money{Meta::local, "money", 200};          ///< On players.
    static constexpr Churn clock{Meta::synced, "clock", 1};           ///< Global.
    /// A virtual entity's other key, which is set once.
    static constexpr std::string_view kind_key = "kind";
    static std::string_view kind_of(std::uint32_t number);

    /// Every tenth player drives: player 10 n has vehicle n.
    static constexpr std::uint32_t players_per_driver = 10;
    /// In metres a second. Vehicles keep their own speeds, from about 30 to 100 km/h.
    static constexpr double speed_min = 8, speed_max = 28;

    struct Start {
        Body place;
        Vec3 velocity;
    };

    Traffic(SchemaBuilder& classes, const WorkloadShape& shape);

    const VehicleFields& vehicle() const { return vehicle_; }
    Field<Vec3> virtual_position() const { return virtual_position_; }
    std::span<const Start> starts() const { return starts_; }
    std::span<const Body> virtuals() const { return virtuals_; }
    std::uint32_t drivers() const { return drivers_; }
    bool drives(std::uint32_t body) const {
        return body % players_per_driver == 0 && body / players_per_driver < drivers_;
    }
    float side_m() const { return side_m_; }

private:
    VehicleFields vehicle_;
    Field<Vec3> virtual_position_;
    float side_m_;
    std::uint32_t drivers_;
    std::vector<Start> starts_;
    std::vector<Body> virtuals_;
};

/// The server's game. It takes all its memory when it is made.
class TrafficWriter {
public:
    explicit TrafficWriter(const Traffic& traffic);

    /// The first call makes everything and seats the drivers; later ones change metadata.
    void write(Server& server, Tick tick, std::span<const EntityId> players);

    /// Both are empty until then.
    std::span<const EntityId> vehicles() const { return vehicles_; }
    std::span<const EntityId> virtuals() const { return virtuals_; }

private:
    void populate(Server& server, Tick tick, std::span<const EntityId> players);

    const Traffic* traffic_;
    std::vector<EntityId> vehicles_, virtuals_, drivers_;
};

/// One client's game: it moves each vehicle that it owns on from the state that its replica has.
class Motorist {
public:
    explicit Motorist(const Traffic& traffic) : traffic_(&traffic) {}

    void note(const Client& client, const ClientEvent& event);
    Status drive(Client& client, Tick tick) const;

private:
    Status move(Client& client, EntityId vehicle, Tick tick) const;

    const Traffic* traffic_;
    std::vector<EntityId> owned_;
};

/// For the million scenario: bare virtual entities, on a 20 km square that starts 10 km beyond the
/// players'.
void create_distant_virtuals(Server& server, const WorkloadShape& shape);

}  // namespace ambit::bench
