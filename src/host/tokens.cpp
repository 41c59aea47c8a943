// Checks and signs tokens with libjwt. That checks a signature by whichever algorithm the token
// names, and no claim at all, so the rest is done here.
#include "ambit/tokens.hpp"

#include <absl/strings/ascii.h>
#include <jwt.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <nlohmann/json.hpp>

#include "ambit/client.hpp"
#include "wire/text.hpp"

namespace ambit {
namespace {

using Jwt = std::unique_ptr<jwt_t, decltype(&jwt_free)>;
using JwtText = std::unique_ptr<char, decltype(&std::free)>;

Error unauthorized(std::string why) { return {Errc::unauthorized, std::move(why)}; }

/// libjwt skips stray bytes, stops at a zero, and writes past its buffer for an empty part.
bool has_three_parts(std::string_view token) {
    const auto belongs = [](char letter) {
        return absl::ascii_isalnum(letter) || letter == '-' || letter == '_' || letter == '.';
    };
    return token.size() <= token_bytes_max && std::ranges::all_of(token, belongs) &&
           std::ranges::count(token, '.') == 2 && !token.starts_with('.') &&
           token.find("..") == std::string_view::npos;
}

/// Null if it fails. With an empty key it only parses.
Jwt decode_jwt(const std::string& token, std::string_view key) {
    jwt_t* jwt = nullptr;
    jwt_decode(&jwt, token.c_str(), wire::bytes_of(key).data(), static_cast<int>(key.size()));
    return {jwt, jwt_free};
}

Status check_header(const std::string& token, const std::string& algorithm) {
    const Jwt unverified = has_three_parts(token) ? decode_jwt(token, "") : Jwt(nullptr, jwt_free);
    if (!unverified) {
        return unauthorized(
            "the token is not a JSON Web Token, or has an unknown alg, or a typ other than JWT");
    }
    if (const char* named = jwt_get_header(unverified.get(), "alg");
        named == nullptr || named != algorithm)
        return unauthorized("the token is not signed with " + algorithm);
    if (JwtText(jwt_get_headers_json(unverified.get(), "crit"), std::free))
        return unauthorized("the token needs an extension (crit) that the server does not know");
    return {};
}

Result<Data> claims_of(jwt_t& verified) {
    const JwtText text(jwt_get_grants_json(&verified, nullptr), std::free);
    const auto json = nlohmann::json::parse(text ? text.get() : "", nullptr, false);
    if (!json.is_object()) return unauthorized("the token's claims are not a JSON object");
    Result<Data> claims = Data::from_msgpack(nlohmann::json::to_msgpack(json));
    if (!claims || !claims->check()) return unauthorized("the token's claims are nested too deep");
    return claims;
}

Status check_dates(const Data& claims, TokenKey::Clock::time_point now) {
    using Seconds = std::chrono::duration<double>;
    const double time = Seconds(now.time_since_epoch()).count();
    const double leeway = Seconds(TokenKey::leeway).count();
    const std::optional<double> expiry = claims["exp"].as_real();
    if (!expiry) return unauthorized("the token has no expiry (exp), as a number");
    if (time >= *expiry + leeway) return unauthorized("the token has expired");
    const Data start = claims["nbf"];
    if (start.is_null()) return {};
    const std::optional<double> start_time = start.as_real();
    if (!start_time) return unauthorized("the token's start (nbf) is not a number");
    if (time < *start_time - leeway) return unauthorized("the token is not valid yet");
    return {};
}

}  // namespace

Result<Data> TokenKey::verify(std::string_view token, Clock::time_point now) const {
    if (token.empty()) return unauthorized("this server needs a token, and the client sent none");
    const std::string text(token);
    if (const Status fit = check_header(text, algorithm_); !fit) return fit.error();
    const Jwt verified = decode_jwt(text, key_);
    if (!verified) return unauthorized("the token's signature does not match the server's key");

    Result<Data> claims = claims_of(*verified);
    if (!claims) return claims;
    if (const Status current = check_dates(*claims, now); !current) return current.error();
    const Data audience = (*claims)["aud"];
    if (audience != Data(audience_) && std::ranges::count(audience.items(), Data(audience_)) == 0)
        return unauthorized("the token's audience (aud) is not the server's tokenAudience");
    return claims;
}

Result<std::string> TokenKey::sign(const std::string& claims, std::chrono::seconds lifetime,
                                   Clock::time_point now) const {
    if (!can_sign()) {
        return Error{Errc::bad_config, "tokenAlgorithm is " + algorithm_ +
                                           ", so only the holder of the private key makes tokens"};
    }
    jwt_t* made = nullptr;
    jwt_new(&made);
    const Jwt jwt(made, jwt_free);
    const std::time_t issued = Clock::to_time_t(now);
    // As JSON, since libjwt takes a number as a `long`, which on Windows ends in 2038.
    const std::string dates =
        nlohmann::json{{"iat", issued}, {"exp", issued + lifetime.count()}}.dump();
    const bool filled = jwt && jwt_add_grant(made, "aud", audience_.c_str()) == 0 &&
                        jwt_add_grants_json(made, dates.c_str()) == 0 &&
                        jwt_add_grants_json(made, claims.c_str()) == 0 &&
                        jwt_set_alg(made, JWT_ALG_HS256, wire::bytes_of(key_).data(),
                                    static_cast<int>(key_.size())) == 0;
    const Error too_long{Errc::bad_config, "the claims make the token longer than " +
                                               std::to_string(token_bytes_max) + " bytes"};
    // libjwt encodes on the stack.
    if (claims.size() > token_bytes_max) return too_long;
    const JwtText token(filled ? jwt_encode_str(made) : nullptr, std::free);
    if (!token) return Error{Errc::bad_config, "the claims must be a JSON object"};
    std::string text = token.get();
    if (text.size() > token_bytes_max) return too_long;
    return text;
}

}  // namespace ambit
