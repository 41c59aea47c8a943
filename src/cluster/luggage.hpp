// A player and what it carries, as plain data on the way to another server.
//
//   {"claims": ..., "entities": [{"saved": ..., "parent": 0, "seat": 0, "offset": [x, y, z]}]}
//
// The player is first, and a parent comes before its children. "saved" is as in "ambit/saving.hpp",
// and the key of a reference is a place in the list.
#pragma once

#include <vector>

#include "server/border.hpp"

namespace ambit::cluster {

/// The player, and all that is below it but other players and what they carry.
std::vector<EntityId> party_of(const Server& server, EntityId player);
Data pack(const server::Border& border, const std::vector<EntityId>& party);

/// Whether this server's schema can hold it.
Status check_luggage(const Server& server, const Data& luggage);
/// Gives the new player; null, having done nothing, if the server has too few ids free.
EntityId unpack(server::Border& border, const Data& luggage, ConnectionId connection, MatchId match,
                const Error& reason);

}  // namespace ambit::cluster
