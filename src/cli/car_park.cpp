#include "car_park.hpp"

#include <cmath>
#include <string>

#include "scatter.hpp"

namespace ambit::cli {
namespace {

Error refusal(std::string why) { return {Errc::rejected, std::move(why)}; }

Result<Data> leave(Server& server, EntityId player, const Args& args) {
    if (!args.empty()) return refusal("expected no arguments");
    if (server.seat(player).value() == on_foot) return refusal("you are not in a vehicle");
    if (const Status left = server.detach(player); !left) return left.error();
    return Data();
}

}  // namespace

Result<CarPark> CarPark::plan(const ServerSettings& settings, const Body& player,
                              std::uint32_t count) {
    const auto vehicle = Body::of_vehicles(settings.schema, settings.server.up_axis);
    if (!vehicle) return Error{vehicle.error().code, "--vehicles: " + vehicle.error().message};
    if (count >= settings.server.max_entities) {
        return Error{Errc::full,
                     "--vehicles: that leaves no room for a player, since maxEntities is " +
                         std::to_string(settings.server.max_entities)};
    }
    return CarPark(player, *vehicle, count, settings.spawn_spread);
}

Status CarPark::fill(Server& server) const {
    Scatter scatter(vehicle_, side_);
    for (std::uint32_t i = 0; i < count_; ++i) {
        const auto vehicle = server.spawn(class_id());
        if (!vehicle) return vehicle.error();
        scatter.place(server, *vehicle);
        scatter.turn(server, *vehicle);
    }
    return {};
}

Result<Data> CarPark::handle(Server& server, const ServerEvent& call) const {
    if (!server.exists(call.player)) return refusal("you have left");
    if (call.name == enter_call) return enter(server, call.player, call.args);
    if (call.name == leave_call) return leave(server, call.player, call.args);
    return refusal("there is no such call");
}

// A client may send anything, so nothing here is taken on trust.
Result<Data> CarPark::enter(Server& server, EntityId player, const Args& args) const {
    const auto vehicle = args.size() == 2 ? args[0].as_entity() : std::nullopt;
    const auto seat = args.size() == 2 ? args[1].as_integer() : std::nullopt;
    if (!vehicle || !seat) return refusal("expected a vehicle and a seat's number");
    // One answer for both, or a client could probe what it cannot see.
    if (!server.is_streamed(player, *vehicle) || !server.exists(*vehicle) ||
        server.class_of(*vehicle).value() != class_id()) {
        return refusal("that is no vehicle in your sight");
    }
    if (*seat < driver_seat || *seat > server.schema().info(class_id()).seats) {
        return refusal("the vehicle has no such seat");
    }
    const Vec3 from = server.get(player, player_.position()).value();
    const Vec3 to = server.get(*vehicle, vehicle_.position()).value();
    if (std::hypot(to.x - from.x, to.y - from.y, to.z - from.z) > reach) {
        return refusal("the vehicle is too far away");
    }
    if (server.occupant(*vehicle, static_cast<Seat>(*seat)).value()) {
        return refusal("the seat is taken");
    }
    const Status seated = server.set_into_vehicle(player, *vehicle, static_cast<Seat>(*seat));
    if (!seated) return seated.error();
    return Data(*seat);
}

}  // namespace ambit::cli
