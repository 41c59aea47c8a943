#include "ambit/result.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

namespace ambit {

std::string_view name_of(Errc code) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"closed",         "bad_schema",   "bad_config",    "unknown_class", "unknown_field",
         "unknown_entity", "wrong_type",   "out_of_range",  "bad_text",      "not_owner",
         "server_only",    "too_fast",     "not_allowed",   "full",          "update_needed",
         "malformed",      "timed_out",    "kicked",        "network",       "untrusted",
         "rate_limited",   "unknown_item", "unknown_match", "cooldown",      "vetoed",
         "declined",       "rejected",     "unknown_id",    "bad_argument",  "unauthorized",
         "stopped",        "moved"});
    static_assert(names.size() == static_cast<std::size_t>(Errc::moved) + 1);
    const auto index = static_cast<std::size_t>(code);
    return index < names.size() ? names[index] : "unknown";
}

void abort_with(const Error& error) {
    const std::string line =
        "ambit: " + std::string(name_of(error.code)) + ": " + error.message + "\n";
    (void)std::fputs(line.c_str(), stderr);
    std::abort();
}

}  // namespace ambit
