// Where the other servers of a cluster tell clients to find this one.
#pragma once

#include "ambit/listen_config.hpp"
#include "ambit/transport.hpp"
#include "net/address.hpp"

namespace ambit::host {

/// Gives the host and the port. Fails with `bad_config` if the config does not say.
Result<Directions> advertised_address(const ListenConfig& config, const net::Address& local);

}  // namespace ambit::host
