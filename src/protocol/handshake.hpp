// The first message each way.
//
//   hello    version (16 bits); for each of the client's classes: name, version, hash, digest; the
//            payload; the token; a way's ticket; and to resume, the player, its ticket and the
//            notes taken
//   welcome  tick rate, tick, the player's id; for each server class, the client's number for it;
//            the limits on notes; the players' class; the up axis; and from a server with a secret,
//            the ticket, the time-out, and if it has resumed, the notes taken
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "ambit/client.hpp"
#include "protocol/message_stream.hpp"
#include "protocol/notes.hpp"
#include "protocol/ways.hpp"

namespace ambit::protocol {

/// Changes with anything that the two ends must agree on.
inline constexpr std::uint16_t protocol_version = 1;

inline constexpr std::uint32_t tick_rate_max = 240;
inline constexpr std::size_t hello_bytes_max =
    64 + payload_bytes_max + token_bytes_max + ticket_bytes_max +
    classes_max * (5 + name_bytes_max + 2 * sizeof(Digest));

/// A client's claim to the player that it had.
struct Resumption {
    EntityId player;
    Digest ticket{};
    std::uint64_t notes_taken = 0;
};

/// What a client asks to be admitted with. It has views.
struct Request {
    Bytes payload{};
    std::string_view token{};
    std::optional<Resumption> resumption{};
    /// Of the `Way` that it is following, or has come back from.
    std::string_view ticket{};
};

/// What lets a client come back.
struct ReturnPass {
    Digest ticket{};
    /// After this long a silence, the connection counts as lost.
    std::uint32_t timeout_ms = 0;
    /// Nothing for a new session.
    std::optional<std::uint64_t> notes_taken{};
};

struct Welcome {
    std::uint32_t tick_rate = 0;
    /// The first frame is for a later tick.
    Tick tick = 0;
    EntityId player;
    std::vector<ClassId> client_classes;
    NoteLimits limits{};
    /// By the server's number.
    std::uint32_t player_class = 0;
    UpAxis up_axis = UpAxis::z;
    std::optional<ReturnPass> pass{};
};

void put_hello(Outbox& outbox, const Schema& schema, const Request& request = {});
/// For each of the server's classes, how the client knows it.
struct Agreement {
    std::vector<ClassId> client_classes;
    std::vector<std::uint16_t> field_counts;
    /// It has views of the hello.
    Request request;
};
/// Compares a hello with the server's schema.
Result<Agreement> match_hello(Bytes body, const Schema& schema);

void put_welcome(Outbox& outbox, const Welcome& welcome);
Result<Welcome> get_welcome(Bytes body, const Schema& schema);

}  // namespace ambit::protocol
