#pragma once

#include <algorithm>
#include <optional>

#include "ambit/c/server_loop.h"
#include "ambit/c/server_scripts.h"
#include "ambit/gateway.hpp"
#include "ambit/server.hpp"
#include "capi/forward.hpp"
#include "capi/steps.hpp"

namespace ambit::capi {

/// What C may do to a server. It is less than everything while the server is calling C.
enum class Access : std::uint8_t { none, read, change, drive };

/// A server that C drives by itself.
struct ServerLoop {
    Server server;
    std::optional<Gateway> gateway{};
    SteadyClock clock{};
    Outputs outputs{};
    std::vector<ambit_closing> closings{};
};

struct ServerObject : Object {
    static constexpr HandleType type{"ambit_server"};

    /// Sets the error if not.
    bool allows(Access needed) const {
        if (access < needed) fail(Errc::not_allowed, "this call is not allowed within this hook");
        return access >= needed;
    }

    /// Calls the game, which meanwhile may do no more than `most`.
    template <class Callback>
    auto call_out(Access most, Callback callback) {
        struct Restore {
            Access& access;
            Access before;
            ~Restore() { access = before; }
        } const restore{access, access};
        access = std::min(access, most);
        return callback();
    }

    /// In `loop`, or else in the host that a derived object has.
    Server* server = nullptr;
    std::optional<ServerLoop> loop;
    Access access = Access::drive;
    Outputs outputs;
    EventBatch<ambit_server_event> batch;
    OpenStep step;
    std::vector<ambit_hit> hits;
    MatchInfo match;
};

template <class Subject>
    requires std::same_as<const Subject, const Server>
struct Reach<Subject> {
    using Owner = ServerObject;
    static Subject* reach(Owner& owner) {
        return owner.allows(std::is_const_v<Subject> ? Access::read : Access::change) ? owner.server
                                                                                      : nullptr;
    }
};

/// A call that takes the object itself says what more it needs.
template <>
struct Reach<ServerObject> {
    using Owner = ServerObject;
    static Owner* reach(Owner& owner) { return owner.allows(Access::read) ? &owner : nullptr; }
};

template <>
struct Reach<ServerLoop> {
    using Owner = ServerObject;
    static ServerLoop* reach(Owner& owner) {
        if (owner.loop) return owner.allows(Access::drive) ? &*owner.loop : nullptr;
        fail(Errc::not_allowed, "this server is on the network, and its host runs its loop");
        return nullptr;
    }
};

/// It points into `config`.
ambit_server_config c_config(const ServerConfig& config);

}  // namespace ambit::capi
