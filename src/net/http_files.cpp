#include "net/http_files.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <charconv>
#include <ctime>

namespace ambit::net {
namespace {

namespace fs = std::filesystem;

constexpr const char* index_page = "index.html";
/// Bounds the work of following one in the folder.
constexpr std::size_t folder_path_bytes_max = 1024;
/// File times are coarse, so a file this young could change again and keep its tag.
constexpr std::time_t settled_after_seconds = 2;

/// It starts with a slash, and has no part that is empty, "." or "..".
bool is_plain_path(std::string_view path) {
    const std::string closed = std::string(path) + '/';
    const auto has = [&](std::string_view text) { return closed.find(text) != std::string::npos; };
    return path.starts_with('/') && !has("//") && !has("/./") && !has("/../") && !has({"\0", 1});
}

bool is_hidden(const fs::path& part) { return part.native().starts_with('.'); }

/// Also true of a path that leads out by "..".
bool has_hidden_part(const fs::path& path) {
    return std::any_of(path.begin(), path.end(), is_hidden);
}

/// `lexically_relative` would give up on Windows's real paths, whose drive is not at their start.
bool is_shown_by(const fs::path& folder, const fs::path& real_file) {
    std::error_code error;
    const fs::path real = real_path(folder, error);
    if (folder.empty() || error) return false;
    const auto [rest, inner] =
        std::mismatch(real.begin(), real.end(), real_file.begin(), real_file.end());
    const bool is_inside = (rest == real.end() || rest->empty()) && inner != real_file.end();
    return is_inside && std::none_of(inner, real_file.end(), is_hidden);
}

/// The program may change its working directory later. Empty stays empty.
fs::path anchored(fs::path path) {
    if (path.is_absolute()) return path;
    std::error_code ignored;
    return fs::absolute(path, ignored);
}

HttpResponse no_such_file() {
    return HttpResponse::saying(HttpStatus::not_found, "nothing is served at this path");
}

struct ByteRange {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
};

std::optional<std::uint64_t> offset_in(std::string_view digits) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    return error == std::errc() && end == digits.end() ? std::optional(number) : std::nullopt;
}

/// "bytes=0-99", "bytes=100-" or "bytes=-100", cut to `size`. Any other form may be ignored.
std::optional<ByteRange> range_in(std::string_view field, std::uint64_t size) {
    constexpr std::string_view unit = "bytes=";
    const std::size_t dash = field.find('-');
    if (!field.starts_with(unit) || dash == std::string_view::npos) return std::nullopt;
    const auto first = offset_in(field.substr(unit.size(), dash - unit.size()));
    const auto last = offset_in(field.substr(dash + 1));
    if (dash == unit.size() && last) return ByteRange{size - std::min(*last, size), size};
    if (first && dash + 1 == field.size()) return ByteRange{*first, size};
    if (first && last && *first <= *last) return ByteRange{*first, *last < size ? *last + 1 : size};
    return std::nullopt;
}

/// Media elements ask for parts in order to seek.
void keep_range(HttpResponse& response, std::string_view field) {
    const std::uint64_t size = response.body.size();
    const auto range = range_in(field, size);
    if (!range) return;
    if (range->start >= range->end) {
        response = HttpResponse::saying(HttpStatus::range_not_satisfiable,
                                        absl::StrCat("the file has ", size, " bytes"));
        return response.add("Content-Range", absl::StrCat("bytes */", size));
    }
    response.status = HttpStatus::partial_content;
    response.body.narrow(range->start, range->end - range->start);
    response.add("Content-Range",
                 absl::StrCat("bytes ", range->start, "-", range->end - 1, "/", size));
}

/// A browser may keep the body, but must ask each time whether its `tag` still holds.
HttpResponse offer(const HttpRequest& request, std::string_view path, HttpBody body,
                   const std::string& tag) {
    HttpResponse response{HttpStatus::ok, content_type_of(path), std::move(body)};
    response.add("Cache-Control", "no-cache");
    response.add("Accept-Ranges", "bytes");
    if (!tag.empty()) response.add("ETag", tag);
    if (!tag.empty() && request.if_none_match.find(tag) != std::string_view::npos) {
        response.status = HttpStatus::not_modified;
    } else if (request.if_range.empty() || request.if_range == tag) {
        keep_range(response, request.range);
    }
    return response;
}

std::string tag_of(const std::string& content) {
    return absl::StrCat("\"", absl::Hex(std::hash<std::string>()(content)), "\"");
}

std::string tag_of(const FileFacts& file) {
    if (std::time(nullptr) - file.written_at <= settled_after_seconds) return "";
    return tag_of(file.version);
}

bool is_shortage(std::error_code error) {
    return error == std::errc::too_many_files_open ||
           error == std::errc::too_many_files_open_in_system ||
           error == std::errc::not_enough_memory;
}

HttpResponse offer_file(const HttpRequest& request, std::string_view path, const fs::path& file) {
    File input = open_to_serve(file);
    if (!input && is_shortage(last_error())) {
        return HttpResponse::saying(HttpStatus::unavailable,
                                    "cannot open it: " + last_error_text());
    }
    const std::optional<FileFacts> facts = input ? facts_of(input) : std::nullopt;
    if (!facts) return no_such_file();
    return offer(request, path, {std::move(input), facts->size}, tag_of(*facts));
}

/// A page's relative links work only if its folder's URL ends in a slash.
HttpResponse redirect_to_folder(const HttpRequest& request) {
    HttpResponse response = HttpResponse::saying(HttpStatus::found, "this is a folder");
    // Relative, so that it holds under a proxy's prefix too, and can name no other site.
    std::string location = "." + std::string(request.path.substr(request.path.rfind('/'))) + "/";
    if (!request.query.empty()) location.append("?").append(request.query);
    response.add("Location", location);
    return response;
}

}  // namespace

HttpFiles::HttpFiles(fs::path folder) : folder_(anchored(std::move(folder))) {}

Status HttpFiles::publish(std::string_view path, std::string content) {
    std::string tag = tag_of(content);
    return add(path,
               Content{std::make_shared<const std::string>(std::move(content)), std::move(tag)});
}

Status HttpFiles::publish_file(std::string_view path, fs::path file) {
    return add(path, anchored(std::move(file)));
}

Status HttpFiles::add(std::string_view path, Source source) {
    if (!is_plain_path(path)) {
        return Error{Errc::bad_config,
                     "cannot publish \"" + absl::Utf8SafeCHexEscape(std::string(path)) +
                         R"(": a path starts with a slash, and has no empty, "." or ".." part)"};
    }
    published_.insert_or_assign(std::string(path), std::move(source));
    return {};
}

void HttpFiles::unpublish(std::string_view prefix) {
    auto entry = published_.lower_bound(prefix);
    while (entry != published_.end() && entry->first.starts_with(prefix)) {
        entry = published_.erase(entry);
    }
}

bool HttpFiles::exposes(const fs::path& file) const {
    std::error_code ignored;
    return is_shown_by(folder_, real_path(anchored(file), ignored));
}

fs::path HttpFiles::locate(const std::string& path) const {
    if (path.size() > folder_path_bytes_max || !is_literal_path(path) || has_hidden_part(path))
        return {};
    std::error_code error;
    const fs::path named = folder_ / path.substr(1);
    if (!fs::exists(named, error)) return {};
    const fs::path file = real_path(named, error);
    return !error && is_shown_by(folder_, file) ? file : fs::path();
}

HttpResponse HttpFiles::answer(const HttpRequest& request) const {
    std::optional<std::string> path = percent_decoded(request.path);
    if (!path || !request.path.starts_with('/')) {
        return HttpResponse::saying(HttpStatus::bad_request,
                                    "a path starts with a slash, and each % has two hex digits");
    }
    if (path->ends_with('/')) *path += index_page;
    if (!is_plain_path(*path)) return no_such_file();

    if (const auto found = published_.find(*path); found != published_.end()) {
        if (const auto* content = std::get_if<Content>(&found->second)) {
            return offer(request, *path, HttpBody(content->bytes), content->tag);
        }
        return offer_file(request, *path, std::get<fs::path>(found->second));
    }
    const std::string index = *path + '/' + index_page;
    if (is_published(index) || !locate(index).empty()) return redirect_to_folder(request);
    return offer_file(request, *path, locate(*path));
}

}  // namespace ambit::net
