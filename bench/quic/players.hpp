// Bots that are real clients, over each transport.
#pragma once

#include <cstdint>

#include "ambit/client.hpp"
#include "ambit/server_host.hpp"
#include "swarm.hpp"

namespace ambit::bench {

/// It decodes every frame into its replica and acknowledges it, and draws nothing.
class Player : public Bot {
public:
    bool has_joined() const override { return client().contains(client().player()); }
    std::uint64_t frames() const override { return client().stats().frames; }
    virtual const Client& client() const = 0;
};

/// Makes `Player`s that connect to this host. The factory does not touch it again.
Swarm::Factory players_of(const ServerHost& host, Transport transport);

}  // namespace ambit::bench
