// What holds whichever TLS library is used.
#pragma once

#include <string>
#include <string_view>

#include "ambit/result.hpp"

namespace ambit::net {

inline constexpr std::size_t sha256_bytes = 32;
inline constexpr std::string_view application_protocol = "ambit";
inline constexpr std::string_view http3_protocol = "h3";

/// In the form that `Identity::pin` has.
Result<std::string> parse_pin(std::string_view text);
/// Fails with `untrusted` unless the pin of the server's key could be read, and is the one wanted.
Status match_pin(const Result<std::string>& found, const std::string& wanted);

}  // namespace ambit::net
