#pragma once

#include <cstdint>
#include <optional>
#include <random>

#include "ambit/client.hpp"
#include "mover.hpp"
#include "route.hpp"

namespace ambit::cli {

/// What bots have done since they joined.
struct Travels {
    std::uint64_t drives = 0, rides = 0;  ///< Drivers' and passengers' seats taken.
    std::uint64_t exits = 0;
    std::uint64_t swaps = 0;      ///< Seats taken in another vehicle than the last.
    std::uint64_t handovers = 0;  ///< Entities gained from another player.
    std::uint64_t calls_failed = 0;
    std::uint64_t corrections = 0;
    std::uint64_t seating_corrections = 0;  ///< These are not among `corrections`.
    double distance_driven = 0;

    Travels& operator+=(const Travels& other);
};

/// A bot's mind. Its player strolls; if it sees vehicles it walks to one, drives it to another or
/// rides along, gets out, and so on.
class Traveller {
public:
    /// Without `vehicle` it only strolls. Without `streets` it goes straight across the ground.
    Traveller(const Schema& schema, const Body& player, const std::optional<Body>& vehicle,
              const std::optional<Streets>& streets, std::uint32_t seed);

    /// Reads the client's events, and acts for this long.
    void step(Client& client, float seconds);

    bool has_joined() const { return joined_; }
    const Travels& travels() const { return travels_; }

private:
    enum class State : std::uint8_t {
        strolling,
        approaching,
        entering,
        driving,
        riding,
        leaving,
        stuck,  ///< The server did not let it out, and it will ask again.
    };

    void read_events(Client& client);
    void note_seat(const Client& client, const ClientEvent& event);
    void note_failed_call(const Client& client);
    void stand_up(const Client& client);
    void begin(State state, float seconds);

    void start_stroll();
    void follow_route(Client& client, float seconds);
    void stroll(Client& client, float seconds);
    void approach(Client& client, float seconds);
    void drive(Client& client, float seconds);
    void ask_to_leave(Client& client);

    /// These need `car_`. A vehicle has no place unless it is streamed and of that class.
    std::optional<Vec3> place_of(const Client& client, EntityId vehicle) const;
    Seat free_seat(const Client& client, EntityId vehicle) const;
    void pick_vehicle(const Client& client);
    Vec3 pick_destination(const Client& client);
    Route plan_trip(const Client& client);
    bool can_park(const Client& client, Vec3 place) const;

    /// A legal place for `body`, no farther than `reach` from home on either axis.
    Vec3 near_home(const Body& body, float reach);
    float between(float least, float most);

    Mover walker_;
    std::optional<Mover> car_;
    std::optional<Streets> streets_;
    std::minstd_rand random_;
    Travels travels_;
    bool joined_ = false;

    State state_ = State::strolling;
    /// How long it has been in that state, and how long it stays at most.
    float seconds_in_state_ = 0, patience_ = 0;
    EntityId vehicle_, last_vehicle_;
    /// Where it last stood up. Among streets, where it first did.
    std::optional<Vec3> home_;
    /// Where the vehicle that it walks to was.
    Vec3 vehicle_place_;
    Route route_;
    float turn_rate_ = 0, car_speed_ = 0;
};

}  // namespace ambit::cli
