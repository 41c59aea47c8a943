// The first message each way.
//
//   hello    version (16 bits); for each of the client's classes: name, version, hash, digest; the
//            payload
//   welcome  tick rate, tick, the player's id; for each server class, the client's number for it;
//            the limits on notes; the players' class
#pragma once

#include <cstdint>
#include <vector>

#include "ambit/client.hpp"
#include "protocol/message_stream.hpp"
#include "protocol/notes.hpp"

namespace ambit::protocol {

/// Changes with anything that the two ends must agree on.
inline constexpr std::uint16_t protocol_version = 1;

inline constexpr std::uint32_t tick_rate_max = 240;
inline constexpr std::size_t hello_bytes_max =
    8 + payload_bytes_max + classes_max * (5 + name_bytes_max + 2 * sizeof(Digest));

struct Welcome {
    std::uint32_t tick_rate = 0;
    /// The first frame is for a later tick.
    Tick tick = 0;
    EntityId player;
    std::vector<ClassId> client_classes;
    NoteLimits limits{};
    /// By the server's number.
    std::uint32_t player_class = 0;
};

void put_hello(Outbox& outbox, const Schema& schema, Bytes payload = {});
/// For each of the server's classes, how the client knows it.
struct Agreement {
    std::vector<ClassId> client_classes;
    std::vector<std::uint16_t> field_counts;
    /// A view of the hello.
    Bytes payload;
};
/// Compares a hello with the server's schema.
Result<Agreement> match_hello(Bytes body, const Schema& schema);

void put_welcome(Outbox& outbox, const Welcome& welcome);
Result<Welcome> get_welcome(Bytes body, const Schema& schema);

}  // namespace ambit::protocol
