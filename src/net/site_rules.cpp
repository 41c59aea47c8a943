#include "net/site_rules.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include <algorithm>

#include "net/address.hpp"

namespace ambit::net {
namespace {

constexpr std::size_t quoted_bytes_max = 80;
constexpr std::string_view scheme_end = "://";

std::string quoted_excerpt(std::string_view text) {
    return '"' + absl::CHexEscape(std::string(text.substr(0, quoted_bytes_max))) + '"';
}

std::string lower_case(std::string_view text) { return absl::AsciiStrToLower(std::string(text)); }

/// "name" from "Name:80", and "::1" from "[::1]:80"; empty if it is of neither form.
std::string name_in(std::string_view authority) {
    const std::size_t last = authority.find_last_not_of("0123456789");
    if (last != std::string_view::npos && authority[last] == ':') {
        authority = authority.substr(0, last);
    }
    const bool bracketed = authority.starts_with('[') && authority.ends_with(']');
    const std::string name =
        lower_case(bracketed ? authority.substr(1, authority.size() - 2) : authority);
    const auto belongs = [&](char letter) {
        return absl::ascii_isalnum(letter) || letter == '.' || letter == '-' || letter == '_' ||
               (bracketed && letter == ':');
    };
    return std::ranges::all_of(name, belongs) ? name : "";
}

/// Empty for "null", which is the origin of files and sandboxed frames.
std::string name_in_origin(std::string_view origin) {
    const std::size_t end = origin.find(scheme_end);
    return end == std::string_view::npos ? "" : name_in(origin.substr(end + scheme_end.size()));
}

std::string origin_of(std::string_view url) {
    return lower_case(
        url.substr(0, url.find_first_of("/?#", url.find(scheme_end) + scheme_end.size())));
}

/// No name is looked up, since its owner decides the answer.
bool is_loopback_name(const std::string& name) {
    if (name == "localhost" || name.ends_with(".localhost")) return true;
    if (!is_ip_literal(name)) return false;
    const auto addresses = resolve(name, 0);
    return addresses && addresses->front().is_loopback();
}

/// As a browser writes it: in lower case, with no usual port and no final slash.
std::string canonical(std::string_view written) {
    std::string origin = lower_case(written);
    if (origin.ends_with('/')) origin.pop_back();
    const std::string_view usual_port = origin.starts_with("https:") ? ":443" : ":80";
    if (origin.ends_with(usual_port)) origin.resize(origin.size() - usual_port.size());
    return origin;
}

}  // namespace

std::string host_of_url(std::string_view url) { return name_in_origin(origin_of(url)); }

bool names_loopback(std::string_view host) { return is_loopback_name(name_in(host)); }

Result<SiteRules> SiteRules::of(const ListenConfig& config, bool on_loopback) {
    const std::string& url = config.public_url;
    SiteRules rules{on_loopback, !url.empty(), config.allowed_origins};
    if (url.empty()) return rules;
    const std::string origin = origin_of(url);
    if ((!origin.starts_with("http://") && !origin.starts_with("https://")) ||
        name_in_origin(origin).empty())
        return Error{Errc::bad_config,
                     R"(publicUrl must be a URL, such as "https://play.example.com")"};
    rules.allowed_origins.push_back(origin);
    return rules;
}

Status SiteRules::validate() const {
    for (const std::string& origin : allowed_origins) {
        if (origin == "null" || !name_in_origin(canonical(origin)).empty()) continue;
        return Error{Errc::bad_config,
                     "allowedOrigins: " + quoted_excerpt(origin) +
                         " is not an origin; write a scheme and a name, with no path or wildcard, "
                         "as in \"https://play.example.com\""};
    }
    return {};
}

Status SiteRules::check(const HttpRequest& request) const {
    const auto advice = [&](const std::string& text) { return has_settings ? "; " + text : ""; };
    const std::string host = name_in(request.host);
    // A site that points its own name at 127.0.0.1 would otherwise pass as the same host.
    if (on_loopback && !has_public_url && !is_loopback_name(host)) {
        return Error{Errc::not_allowed, "Host " + quoted_excerpt(request.host) +
                                            " is not this machine" +
                                            advice("set publicUrl to serve it")};
    }
    // Nobody has agreed to serve strangers, and a proxy may well name this machine as the host.
    if (on_loopback && !has_public_url && request.forwarded) {
        return Error{Errc::not_allowed,
                     "the request came through a proxy" + advice("set publicUrl to serve it")};
    }
    if (!request.origin) return {};

    const std::string page = name_in_origin(*request.origin);
    if (!page.empty() && page == host) return {};
    if (is_loopback_name(page) && (on_loopback || is_loopback_name(host))) return {};
    const std::string origin = canonical(*request.origin);
    if (std::ranges::count(allowed_origins, origin, canonical) > 0) return {};
    return Error{Errc::not_allowed, "Origin " + quoted_excerpt(*request.origin) +
                                        " is another site" +
                                        advice("add it to allowedOrigins to admit it")};
}

}  // namespace ambit::net
