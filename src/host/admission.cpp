#include "host/admission.hpp"

#include <vector>

#include "ambit/tokens.hpp"

namespace ambit::host {
namespace {

std::vector<std::filesystem::path> key_files(const ListenConfig& config) {
    const ClusterConfig& cluster = config.cluster;
    std::vector keys{config.key_file,       config.token_key_file, cluster.key_file,
                     cluster.password_file, cluster.token_file,    cluster.credentials_file};
    if (!config.state_dir.empty()) keys.push_back(config.state_dir / "server.key");
    std::erase(keys, std::filesystem::path());
    return keys;
}

}  // namespace

Status check_keys_are_private(const net::HttpFiles& files, const ListenConfig& config) {
    for (const std::filesystem::path& key : key_files(config)) {
        if (!files.exposes(key)) continue;
        return Error{Errc::bad_config, "the key " + key.string() +
                                           " would be served to anyone; move it out of publicDir"};
    }
    return {};
}

Status check_is_no_key(const std::filesystem::path& file, const ListenConfig& config) {
    for (const std::filesystem::path& key : key_files(config)) {
        if (std::error_code ignored; std::filesystem::equivalent(file, key, ignored))
            return Error{Errc::bad_config, file.string() + " is a key, and cannot be published"};
    }
    return {};
}

Status demand_tokens(Server& server, const ListenConfig& config) {
    if (config.token_key_file.empty()) return {};
    auto key = TokenKey::load(config);
    if (!key) return key.error();
    server.set_authenticator(
        [key = std::move(*key), guests = config.allow_guests](std::string_view token) {
            return guests && token.empty() ? Data() : key.verify(token);
        });
    return {};
}

}  // namespace ambit::host
