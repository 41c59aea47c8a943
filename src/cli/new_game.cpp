#include "new_game.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <nlohmann/json.hpp>
#include <vector>

#include "sdk.hpp"
#include "write_file.hpp"

namespace ambit::cli {
namespace {

namespace fs = std::filesystem;

struct TemplateFile {
    std::string_view name, text;
};

constexpr auto template_files = std::to_array<TemplateFile>({
#include "template_files.inc"
});

/// The template's own jsconfig.json finds the packages' types from its place in the repository.
std::string with_sdk_path(std::string text) {
    constexpr std::string_view relative = "\"../../../sdk";
    std::string absolute = nlohmann::json(sdk_dir().string()).dump();
    absolute.pop_back();
    for (auto at = text.find(relative); at != std::string::npos; at = text.find(relative, at + 1))
        text.replace(at, relative.size(), absolute);
    return text;
}

Status write_game(const fs::path& dir) {
    for (const auto& [name, text] : template_files) {
        const fs::path file = dir / name;
        std::error_code error;
        fs::create_directories(file.parent_path(), error);
        if (error) {
            return Error{
                Errc::bad_config,
                fmt::format("cannot make {}: {}", file.parent_path().string(), error.message())};
        }
        if (Status written = write_file(file, with_sdk_path(std::string(text))); !written)
            return written;
    }
    return {};
}

/// What writing the game adds, each with all that is under it.
std::vector<fs::path> additions_to(const fs::path& dir) {
    if (fs::exists(dir)) {
        std::vector<fs::path> added;
        added.reserve(template_files.size());
        for (const TemplateFile& file : template_files)
            added.push_back(dir / *fs::path(file.name).begin());
        return added;
    }
    fs::path outermost = dir;
    while (!fs::exists(outermost.parent_path())) outermost = outermost.parent_path();
    // A link to nowhere is the user's, though nothing exists there.
    if (fs::is_symlink(outermost)) return {};
    return {outermost};
}

std::string shell_word(const std::string& path) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("/._-").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    std::string word = path.starts_with('-') ? "./" : "";
    if (std::ranges::all_of(path, is_plain)) return word + path;
    for (const char letter : path) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
    return "'" + word + "'";
}

}  // namespace

Status create_game(const std::string& program, const std::string& dir) {
    const fs::path folder = fs::weakly_canonical(fs::absolute(dir));
    if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
        return Error{Errc::bad_config, dir + " is there already, and is not an empty folder"};

    const std::vector<fs::path> added = additions_to(folder);
    if (Status written = write_game(folder); !written) {
        std::error_code ignored;
        for (const fs::path& path : added) fs::remove_all(path, ignored);
        return written;
    }
    fmt::print(
        "Made a game in {}. Start it, and open the URL that it prints in two windows:\n\n"
        "    {} serve {} --watch\n",
        dir, shell_word(program), shell_word(dir));
    return {};
}

}  // namespace ambit::cli
