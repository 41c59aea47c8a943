#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "ambit/result.hpp"
#include "net/http.hpp"

namespace ambit::net {

/// What a server hands out as it is: whatever has been published, and then the files of one folder.
class HttpFiles {
public:
    /// The folder may be empty, for none, and need not exist yet.
    explicit HttpFiles(std::filesystem::path folder);

    /// As on `ServerHost`.
    Status publish(std::string_view path, std::string content);
    Status publish_file(std::string_view path, std::filesystem::path file);
    void unpublish(std::string_view prefix);
    bool is_published(std::string_view path) const { return published_.contains(path); }

    /// Whether a request could get this file from the folder, now or once it exists.
    bool exposes(const std::filesystem::path& file) const;

    HttpResponse answer(const HttpRequest& request) const;

private:
    struct Content {
        /// Shared with the responses under way, which outlast its replacement.
        std::shared_ptr<const std::string> bytes;
        std::string tag;
    };
    using Source = std::variant<Content, std::filesystem::path>;

    Status add(std::string_view path, Source source);
    /// Where a plain path leads once links are followed; empty if that is nowhere in the folder.
    std::filesystem::path locate(const std::string& path) const;

    std::filesystem::path folder_;
    std::map<std::string, Source, std::less<>> published_;
};

}  // namespace ambit::net
