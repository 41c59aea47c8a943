#include <algorithm>
#include <array>

#include "ambit/cluster.hpp"

namespace ambit {

Status validate(const ClusterConfig& config) {
    const auto bad = [](const char* message) { return Error{Errc::bad_config, message}; };
    const auto suits_a_subject = [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
               (letter >= '0' && letter <= '9') || letter == '-';
    };
    // It may hold a password, so no message repeats it.
    if (!config.url.starts_with("nats://") && !config.url.starts_with("tls://"))
        return bad(R"(url must start with "nats://" or "tls://")");
    if (config.prefix.empty() || config.prefix.size() > 32 ||
        !std::ranges::all_of(config.prefix, suits_a_subject))
        return bad("prefix must be 1 to 32 letters, digits and hyphens");
    if (config.lease_ms < 1500 || config.lease_ms > 600'000)
        return bad("lease must be 1500 to 600000 milliseconds");
    if (config.replicas < 1 || config.replicas > 5) return bad("replicas must be 1 to 5");
    if (config.user.empty() != config.password_file.empty())
        return bad("user and passwordFile go together; give both or neither");
    const std::array credentials{!config.user.empty(), !config.token_file.empty(),
                                 !config.credentials_file.empty()};
    if (std::ranges::count(credentials, true) > 1)
        return bad("user, tokenFile and credentialsFile exclude each other; give one");
    if (config.certificate_file.empty() != config.key_file.empty())
        return bad("certificateFile and keyFile go together; give both or neither");
    return {};
}

}  // namespace ambit
