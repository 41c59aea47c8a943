// Requests and responses, with nothing of how they are parsed or sent.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "net/file_system.hpp"

namespace ambit::net {

/// The views are the client's own text, still encoded, and last only for the call that is given
/// them. A field that was not sent is empty.
struct HttpRequest {
    std::string_view host;
    /// Browsers always send one with an upgrade, and pages cannot change it.
    std::optional<std::string_view> origin{};
    bool wants_websocket = false;
    std::string_view method{};
    /// What comes before and after the "?".
    std::string_view path{};
    std::string_view query{};
    std::string_view authorization{};
    std::string_view if_none_match{};
    std::string_view range{};
    std::string_view if_range{};
    /// Whether it has any field that proxies add.
    bool forwarded = false;
    /// Every `X-Forwarded-For`, joined by commas.
    std::string forwarded_for{};
};

enum class HttpStatus : unsigned {
    ok = 200,
    partial_content = 206,
    found = 302,
    not_modified = 304,
    bad_request = 400,
    unauthorized = 401,
    forbidden = 403,
    not_found = 404,
    method_not_allowed = 405,
    request_timeout = 408,
    range_not_satisfiable = 416,
    too_many_requests = 429,
    header_too_large = 431,
    unavailable = 503,
};

/// The bytes of a response, taken a piece at a time so that no client needs a copy of them all.
class HttpBody {
public:
    HttpBody() = default;
    explicit HttpBody(std::string text);
    explicit HttpBody(std::shared_ptr<const std::string> text);
    HttpBody(File file, std::uint64_t size);

    /// How many are left.
    std::uint64_t size() const { return size_; }
    /// Keeps only this part, which must lie within it.
    void narrow(std::uint64_t start, std::uint64_t size);
    /// Fills `room`, which must be no larger than `size`. False if the file no longer has them.
    [[nodiscard]] bool take(std::span<char> room);

private:
    std::shared_ptr<const std::string> text_;
    File file_{-1};
    std::uint64_t offset_ = 0;
    std::uint64_t size_ = 0;
};

struct HttpResponse {
    /// One line of plain text.
    static HttpResponse saying(HttpStatus status, const std::string& text);

    /// `name` must be of static storage, and `value` must have no line break.
    void add(std::string_view name, std::string_view value) { fields.emplace_back(name, value); }

    HttpStatus status = HttpStatus::ok;
    /// Of static storage.
    std::string_view content_type{};
    HttpBody body{};
    std::vector<std::pair<std::string_view, std::string>> fields{};
};

/// By the path's extension, in any case; "application/octet-stream" for an unknown one.
std::string_view content_type_of(std::string_view path);

/// Nothing if a "%" is not followed by two hex digits.
std::optional<std::string> percent_decoded(std::string_view text);

}  // namespace ambit::net
