// What the directory bucket holds, as MessagePack objects. A reader ignores members that it does
// not know.
//
//   server.RUN   a `ServerRecord`. A run is one unbroken lease of one process.
//   match.NAME   a `MatchRecord`, with the name in URL-safe base64
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ambit/data.hpp"
#include "ambit/transport.hpp"

namespace ambit::cluster {

/// A lease is renewed this many times in its length.
inline constexpr int renewals_per_lease = 15;

struct ServerRecord {
    /// Where its messages go.
    std::string process{};
    std::string name{};
    Directions directions{};
    std::uint32_t players = 0, max_players = 0;
    Time lease{};
    bool is_draining = false;

    Time renewal_interval() const { return lease / renewals_per_lease; }
};

struct MatchRecord {
    /// Tells this match from an earlier one of the same name.
    std::string birth{};
    /// The run that it is placed on; empty if none.
    std::string run{};
    Data settings{};
    bool has_run_before = false;
    /// It is destroyed, but its server has yet to say that it has stopped.
    bool is_ending = false;
};

Data data_of(const ServerRecord& record);
Data data_of(const MatchRecord& record);
ServerRecord server_in(const Data& data);
MatchRecord match_in(const Data& data);

std::string server_key(const std::string& run);
std::string match_key(const std::string& name);
/// The reverse; nothing for a key of another kind.
std::optional<std::string> run_in(const std::string& key);
std::optional<std::string> name_in(const std::string& key);

/// As "a.example.com:7788" or "[::1]:7788".
std::string address_of(const Directions& directions);

/// A member that is missing, or of another kind, reads as empty.
std::string text_at(const Data& object, std::string_view key);
std::uint64_t number_at(const Data& object, std::string_view key);
bool flag_at(const Data& object, std::string_view key);

Data data_of(const Error& error);
Error error_in(const Data& data);

}  // namespace ambit::cluster
