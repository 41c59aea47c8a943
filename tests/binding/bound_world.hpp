#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "ambit/binding.hpp"
#include "ambit/schema_builder.hpp"
#include "support/testbed.hpp"

namespace ambit::test {

inline constexpr FieldOptions client_owned{.authority = Authority::client_owned};

/// The start of a schema. A fixture adds the fields of "ped", which every client sees.
struct PedClass {
    PedClass() {
        builder.add_class("player").position();
        ped_class.ownership(Ownership::manual);
    }

    SchemaBuilder builder;
    ClassBuilder ped_class = builder.add_class("ped");
};

/// A server with one ped, and one client that owns it.
template <class Fields>
struct BoundWorld : testing::Test, Fields {
    BoundWorld() {
        bed.step(5);
        server.set_net_owner(entity, peer.player).check();
        bed.step(5);
    }

    /// Runs a few ticks, and gives the messages of their `write_failed` events.
    std::vector<std::string> failures() {
        bed.step(5);
        std::vector<std::string> messages;
        for (const ServerEvent& event : std::exchange(bed.events, {})) {
            if (event.kind == ServerEvent::Kind::write_failed)
                messages.push_back(event.reason.message);
        }
        return messages;
    }

    Testbed bed{this->builder.build().value(), {}};
    Server& server = bed.server;
    Peer& peer = bed.connect(server.schema());
    Client& client = peer.client;
    EntityId entity = server.spawn(this->ped_class.id()).value();
};

}  // namespace ambit::test
