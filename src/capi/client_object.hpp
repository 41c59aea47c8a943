#pragma once

#include <optional>

#include "ambit/c/client.h"
#include "ambit/client.hpp"
#include "capi/forward.hpp"
#include "capi/steps.hpp"

namespace ambit::capi {

/// A client that C drives by itself.
struct ClientLoop {
    Client client;
    SteadyClock clock{};
};

struct ClientObject : Object {
    static constexpr HandleType type{"ambit_client"};

    /// In `loop`, or else in the host that a derived object has.
    Client* client = nullptr;
    std::optional<ClientLoop> loop;
    Outputs outputs;
    EventBatch<ambit_client_event> batch;
    OpenStep step;
    std::vector<ambit_transform> transforms;
};

template <class Subject>
    requires std::same_as<const Subject, const Client>
struct Reach<Subject> {
    using Owner = ClientObject;
    static Subject* reach(Owner& owner) { return owner.client; }
};

template <>
struct Reach<ClientLoop> {
    using Owner = ClientObject;
    static ClientLoop* reach(Owner& owner) {
        if (owner.loop) return &*owner.loop;
        fail(Errc::not_allowed, "this client is on the network, and its host runs its loop");
        return nullptr;
    }
};

}  // namespace ambit::capi
