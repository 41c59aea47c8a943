#include "bot_tokens.hpp"

#include <fmt/core.h>

#include <fstream>

#include "ambit/tokens.hpp"
#include "process.hpp"

namespace ambit::cli {
namespace {

/// They never leave the process but for the server, and a bot needs its own again after a restart.
constexpr std::chrono::days bot_token_life{30};

Result<std::vector<std::string>> read_tokens(const std::string& file, std::uint32_t count) {
    std::ifstream words(file);
    if (!words) return Error{Errc::bad_config, "cannot read " + file};
    std::vector<std::string> tokens;
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    for (std::string token; tokens.size() < count && words >> token;) {
        if (token.starts_with(byte_order_mark)) token.erase(0, byte_order_mark.size());
        if (!token.empty()) tokens.push_back(token);
    }
    if (tokens.size() == count) return tokens;
    return Error{Errc::bad_config,
                 fmt::format("{} has {} tokens, for {} bots", file, tokens.size(), count)};
}

}  // namespace

Result<std::vector<std::string>> tokens_for_bots(const ListenConfig& listen,
                                                 const std::string& file, std::uint32_t count) {
    if (!file.empty()) return read_tokens(file, count);
    std::vector<std::string> tokens(count);
    if (listen.token_key_file.empty()) return tokens;
    const auto key = TokenKey::load(listen);
    if (!key) return key.error();
    if (!key->can_sign() && listen.allow_guests) return tokens;
    for (std::uint32_t i = 0; i < count; ++i) {
        // Two swarms must not be taken for the same users.
        auto token =
            key->sign(fmt::format(R"({{"sub": "bot-{}-{}"}})", process_id(), i), bot_token_life);
        if (!token) return Error{Errc::bad_config, token.error().message + "; use --tokens"};
        tokens[i] = std::move(*token);
    }
    return tokens;
}

}  // namespace ambit::cli
