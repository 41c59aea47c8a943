#include "net/files.hpp"

#include <array>

#include "net/file_system.hpp"

namespace ambit::net {
namespace {

/// Far above any bundle of certificates; it stops a path to a device from filling memory.
constexpr std::size_t file_bytes_max = std::size_t{16} << 20U;

Error failure(std::string_view action, const std::filesystem::path& file, const std::string& why) {
    return {Errc::bad_config, "cannot " + std::string(action) + " " + file.string() + ": " + why};
}

Status write_file(const std::filesystem::path& file, std::string_view text, Secrecy secrecy) {
    std::error_code error;
    std::filesystem::create_directories(file.parent_path(), error);
    if (error) return failure("create", file.parent_path(), error.message());
    error = write_whole(file, text, secrecy);
    return error ? failure("write", file, error.message()) : Status();
}

}  // namespace

Result<std::string> read_file(const std::filesystem::path& file) {
    const File input = open_to_read(file);
    if (!input) return failure("read", file, last_error_text());
    std::string text;
    std::array<char, 4096> piece{};
    while (text.size() <= file_bytes_max) {
        const std::ptrdiff_t size = read_some(input, piece);
        if (size < 0) return failure("read", file, last_error_text());
        if (size == 0) return text;
        text.append(piece.data(), static_cast<std::size_t>(size));
    }
    return failure("read", file, "it is larger than 16 MiB");
}

Status replace_public_file(const std::filesystem::path& file, std::string_view text) {
    return write_file(file, text, Secrecy::open_to_all);
}

Status create_secret_file(const std::filesystem::path& file, std::string_view text) {
    return write_file(file, text, Secrecy::owner_only);
}

}  // namespace ambit::net
