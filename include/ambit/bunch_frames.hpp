// What travels around bunches: envelopes, acknowledgements and the schema table. Encoders and
// decoders treat their results as those of `ambit/bunch.hpp` do.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ambit/bunch.hpp"

namespace ambit::bunch {

// ---- Envelopes ----

inline constexpr std::uint16_t kind_auth = 5;         ///< To the server: a token, or empty.
inline constexpr std::uint16_t kind_auth_result = 6;  ///< An `AuthResult`, and what it calls for.
inline constexpr std::uint16_t kind_rep_delta = 13;   ///< Both ways: one bunch.
inline constexpr std::uint16_t kind_rep_ack = 14;     ///< To the server: an ack body.
inline constexpr std::uint16_t kind_rep_schema = 15;  ///< To the client: a schema table.
/// Ambit's own, which other clients skip: the object id of the client's player, in 4 big-endian
/// bytes.
inline constexpr std::uint16_t kind_own_object = 0xa001;

enum class AuthResult : std::uint8_t {
    authenticated,  ///< The user's id follows, as UTF-8.
    guest,
    refused,  ///< An `AuthRefusal` follows, and the server closes.
};
enum class AuthRefusal : std::uint8_t { bad_token, login_required, protocol_error };

/// Of a stream frame's kind and body together.
inline constexpr std::uint32_t frame_length_max = 8U << 20U;

struct Envelope {
    std::uint16_t kind = 0;
    Bytes body{};  ///< Once decoded, a view of the input.
};

/// For a stream: the length, the kind and the body.
Verdict encode_frame(const Envelope& envelope, Buffer& out);
/// Takes the first frame off the front of `stream`. If it is not all there yet, that is no failure:
/// `out` is empty and `stream` stays as it was. After a failure, close the stream.
Verdict take_frame(Bytes& stream, std::optional<Envelope>& out);

/// For a datagram: the kind and the body.
void encode_datagram(const Envelope& envelope, Buffer& out);
Verdict decode_datagram(Bytes datagram, Envelope& out);

// ---- Acknowledgements ----

inline constexpr std::uint32_t ack_entries_max = 8192;

/// The tokens of one object that were applied most recently.
struct AckWindow {
    Token latest = 0;           ///< 0 if there is none yet.
    std::uint32_t history = 0;  ///< Bit `k` stands for the token `latest - 1 - k`.

    /// Tokens may come in any order. One that is over 32 below the latest is forgotten.
    void record(Token token);
    bool contains(Token token) const;
    bool operator==(const AckWindow&) const = default;
};

struct Ack {
    std::uint32_t object_id = 0;
    AckWindow window;
    bool operator==(const Ack&) const = default;
};

Verdict encode_acks(std::span<const Ack> acks, Buffer& out);
Verdict decode_acks(Bytes body, std::vector<Ack>& out);

// ---- The schema table ----

inline constexpr std::uint32_t table_entries_max = 8192;

struct TableEntry {
    std::uint32_t class_id = 0;
    Digest hash{};
    std::uint32_t layout_version = 0;
    bool operator==(const TableEntry&) const = default;
};

/// Every class at its current layout, with its place in the schema as its `class_id`.
std::vector<TableEntry> table_of(const Schema& schema);
Verdict encode_table(std::span<const TableEntry> table, Buffer& out);
Verdict decode_table(Bytes body, std::vector<TableEntry>& out);

}  // namespace ambit::bunch
