#include "net/tls_rules.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "net/tls.hpp"

namespace ambit::net {

Secret random_secret() {
    Secret secret{};
    fill_random(secret);
    return secret;
}

Result<std::string> parse_pin(std::string_view text) {
    std::string digits(text);
    absl::StripAsciiWhitespace(&digits);
    absl::AsciiStrToLower(&digits);
    if (digits.size() != 2 * sha256_bytes || !std::ranges::all_of(digits, absl::ascii_isxdigit)) {
        return Error{Errc::bad_config, "a pin must be 64 hex digits"};
    }
    return digits;
}

Status match_pin(const Result<std::string>& found, const std::string& wanted) {
    if (!found) return Error{Errc::untrusted, found.error().message};
    if (*found == wanted) return {};
    return Error{Errc::untrusted, "the server's key has the pin " + *found + ", not " + wanted};
}

}  // namespace ambit::net
