// How `ambit bots` finds the `ambit serve` of the same folder.
#pragma once

#include "ambit/client_host.hpp"
#include "ambit/server_host.hpp"

namespace ambit::cli {

/// With a port of 0 the settings do not say where the server is, so files beside its pin do.
Status publish_ports(const ListenConfig& listen, const ServerHost& host);
Result<ConnectConfig> find_server(const ListenConfig& listen);

}  // namespace ambit::cli
