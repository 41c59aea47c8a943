// The calls on files that differ between systems. `last_error` explains a failure.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "net/handle.hpp"

namespace ambit::net {

void close_file(int number);
using File = Handle<close_file>;

File open_to_read(const std::filesystem::path& file);
/// The same, but it does not wait for a pipe's writer.
File open_to_serve(const std::filesystem::path& file);

/// How many bytes it read: 0 at the end, and less on a failure.
std::ptrdiff_t read_some(const File& file, std::span<char> room);
/// Whether it could fill `room`.
bool read_at(const File& file, std::uint64_t offset, std::span<char> room);

struct FileFacts {
    std::uint64_t size = 0;
    std::time_t written_at = 0;
    /// It differs after a change, even one whose time of writing was put back.
    std::string version;
};
/// Nothing unless it is a regular file.
std::optional<FileFacts> facts_of(const File& file);

enum class Secrecy { open_to_all, owner_only };
/// Writes a draft and then gives it its name. A secret never replaces a file that exists.
std::error_code write_whole(const std::filesystem::path& file, std::string_view text,
                            Secrecy secrecy);

/// Whether the system takes a stranger's path to mean what it would in a URL.
bool is_literal_path(std::string_view path);
/// One spelling for each place, with no link in it. The path is absolute, and its end need not
/// exist.
std::filesystem::path real_path(const std::filesystem::path& path, std::error_code& error);

/// What tells this machine, since it last started, from every other; nothing if that is unknown.
std::optional<std::string> machine_identity();

}  // namespace ambit::net
