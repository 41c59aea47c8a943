#pragma once

#include <cstdint>
#include <string_view>

#include "ambit/config.hpp"
#include "ambit/server.hpp"
#include "body.hpp"

namespace ambit::cli {

/// The little game of `ambit serve --vehicles`: parked vehicles, which players ask to get into.
class CarPark {
public:
    /// Takes a vehicle and a seat's number, and answers with that number.
    static constexpr std::string_view enter_call = "vehicle:enter";
    /// Takes nothing, and answers with null.
    static constexpr std::string_view leave_call = "vehicle:leave";
    /// How near a player must be to get in.
    static constexpr float reach = 5;

    /// Fails unless the schema's first class of vehicles has seats, and `count` leaves room for a
    /// player.
    static Result<CarPark> plan(const ServerSettings& settings, const Body& player,
                                std::uint32_t count);

    /// Spreads the vehicles over the square where players join.
    Status fill(Server& server) const;
    /// Does what a client's call asks, or says why not.
    Result<Data> handle(Server& server, const ServerEvent& call) const;

    ClassId class_id() const { return vehicle_.class_id(); }

private:
    CarPark(const Body& player, const Body& vehicle, std::uint32_t count, float side)
        : player_(player), vehicle_(vehicle), count_(count), side_(side) {}

    Result<Data> enter(Server& server, EntityId player, const Args& args) const;

    Body player_, vehicle_;
    std::uint32_t count_;
    float side_;
};

}  // namespace ambit::cli
