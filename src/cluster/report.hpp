// A server's answer to `cluster_status`.
#pragma once

#include <string>

#include "ambit/server.hpp"
#include "cluster/nats/link.hpp"

namespace ambit::cluster {

/// Sends "players" messages, each with a list of [id, subject, match]. The last has "last".
void report_players(const Server& server, Link& link, const std::string& asker);

}  // namespace ambit::cluster
