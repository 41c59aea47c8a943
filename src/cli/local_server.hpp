// How `ambit bots` finds the `ambit serve` of the same folder.
#pragma once

#include <cstdint>

#include "ambit/client_host.hpp"
#include "ambit/listen_config.hpp"

namespace ambit::cli {

/// With `port = 0` the settings do not say where the server is, so a file beside its pin does.
Status publish_port(const ListenConfig& listen, std::uint16_t port);
Result<ConnectConfig> find_server(const ListenConfig& listen);

}  // namespace ambit::cli
