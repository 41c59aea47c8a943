#include "net/http.hpp"

#include <absl/strings/match.h>

#include <array>
#include <charconv>

namespace ambit::net {
namespace {

constexpr std::string_view plain_text = "text/plain; charset=utf-8";

constexpr auto content_types = std::to_array<std::pair<const char*, std::string_view>>({
    {".html", "text/html; charset=utf-8"},
    {".htm", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".mjs", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".txt", plain_text},
    {".md", plain_text},
    {".toml", plain_text},
    {".csv", "text/csv; charset=utf-8"},
    {".json", "application/json"},
    {".map", "application/json"},
    {".webmanifest", "application/manifest+json"},
    {".xml", "application/xml"},
    {".wasm", "application/wasm"},
    {".pdf", "application/pdf"},
    {".zip", "application/zip"},
    {".png", "image/png"},
    {".jpg", "image/jpeg"},
    {".jpeg", "image/jpeg"},
    {".gif", "image/gif"},
    {".webp", "image/webp"},
    {".avif", "image/avif"},
    {".svg", "image/svg+xml"},
    {".ico", "image/x-icon"},
    {".ktx2", "image/ktx2"},
    {".woff", "font/woff"},
    {".woff2", "font/woff2"},
    {".ttf", "font/ttf"},
    {".otf", "font/otf"},
    {".mp3", "audio/mpeg"},
    {".m4a", "audio/mp4"},
    {".aac", "audio/aac"},
    {".ogg", "audio/ogg"},
    {".opus", "audio/ogg"},
    {".wav", "audio/wav"},
    {".flac", "audio/flac"},
    {".mp4", "video/mp4"},
    {".webm", "video/webm"},
    {".gltf", "model/gltf+json"},
    {".glb", "model/gltf-binary"},
});

}  // namespace

HttpBody::HttpBody(std::string text)
    : HttpBody(std::make_shared<const std::string>(std::move(text))) {}

HttpBody::HttpBody(std::shared_ptr<const std::string> text)
    : text_(std::move(text)), size_(text_->size()) {}

HttpBody::HttpBody(File file, std::uint64_t size) : file_(std::move(file)), size_(size) {}

void HttpBody::narrow(std::uint64_t start, std::uint64_t size) {
    offset_ += start;
    size_ = size;
}

bool HttpBody::take(std::span<char> room) {
    if (text_) {
        text_->copy(room.data(), room.size(), offset_);
    } else if (!read_at(file_, offset_, room)) {
        return false;
    }
    narrow(room.size(), size_ - room.size());
    return true;
}

HttpResponse HttpResponse::saying(HttpStatus status, const std::string& text) {
    return {status, plain_text, HttpBody(text + '\n')};
}

std::string_view content_type_of(std::string_view path) {
    for (const auto& [extension, type] : content_types) {
        if (absl::EndsWithIgnoreCase({path.data(), path.size()}, extension)) return type;
    }
    return "application/octet-stream";
}

std::optional<std::string> percent_decoded(std::string_view text) {
    constexpr int hex = 16;
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        auto byte = static_cast<std::uint8_t>(text[i]);
        if (byte == '%') {
            const std::string_view digits = text.substr(i + 1, 2);
            const char* end = std::from_chars(digits.begin(), digits.end(), byte, hex).ptr;
            if (end - digits.begin() != 2) return std::nullopt;
            i += 2;
        }
        decoded += static_cast<char>(byte);
    }
    return decoded;
}

}  // namespace ambit::net
