#include "net/identity.hpp"

#include "net/files.hpp"

namespace ambit::net {
namespace {

Result<Identity> configured_identity(const ListenConfig& config) {
    if (config.certificate_file.empty() || config.key_file.empty()) {
        return Error{Errc::bad_config, "certificateFile and keyFile must be set together"};
    }
    const auto chain = read_file(config.certificate_file);
    if (!chain) return chain.error();
    const auto key = read_file(config.key_file);
    if (!key) return key.error();
    auto identity = Identity::from_pem(*chain, *key);
    if (identity) return identity;
    return Error{Errc::bad_config, config.certificate_file.string() + " and " +
                                       config.key_file.string() + ": " + identity.error().message};
}

Result<std::string> lasting_key(const std::filesystem::path& file) {
    if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
        const auto key = make_key();
        if (!key) return key.error();
        if (const Status saved = create_secret_file(file, *key); !saved) return saved.error();
    }
    return read_file(file);
}

Result<Identity> self_signed_identity(const std::filesystem::path& state_dir) {
    const std::filesystem::path key_file = state_dir / "server.key";
    const auto key = state_dir.empty() ? make_key() : lasting_key(key_file);
    if (!key) return key.error();
    // A damaged key is never replaced: that would lock out every client that has its pin.
    const auto certificate = make_certificate(*key);
    if (!certificate) {
        return Error{Errc::bad_config, key_file.string() + ": " + certificate.error().message};
    }
    if (!state_dir.empty()) {
        const Status saved = replace_public_file(state_dir / "server.crt", *certificate);
        if (!saved) return saved.error();
    }
    return Identity::from_pem(*certificate, *key);
}

}  // namespace

Result<Identity> load_identity(const ListenConfig& config) {
    const bool configured = !config.certificate_file.empty() || !config.key_file.empty();
    auto identity =
        configured ? configured_identity(config) : self_signed_identity(config.state_dir);
    if (identity && !config.state_dir.empty()) {
        const Status saved = replace_public_file(config.pin_file(), identity->pin + "\n");
        if (!saved) return saved.error();
    }
    return identity;
}

}  // namespace ambit::net
