#include "net/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "net/descriptor.hpp"

namespace ambit::net {
namespace {

/// Far above any bundle of certificates; it stops a path to a device from filling memory.
constexpr std::size_t file_bytes_max = std::size_t{16} << 20U;

Error failure(std::string_view action, const std::filesystem::path& file, const std::string& why) {
    return {Errc::bad_config, "cannot " + std::string(action) + " " + file.string() + ": " + why};
}

/// Writes a draft beside `file`, and has `publish` give it its name.
template <class Publish>
Status write_file(const std::filesystem::path& file, std::string_view text, mode_t mode,
                  const Publish& publish) {
    std::error_code error;
    std::filesystem::create_directories(file.parent_path(), error);
    if (error) return failure("create", file.parent_path(), error.message());

    std::string draft = file.string() + ".XXXXXX";
    const Descriptor output(mkostemp(draft.data(), O_CLOEXEC));
    if (!output) return failure("write", file, errno_text());
    const bool written = write(output.get(), text.data(), text.size()) == std::ssize(text) &&
                         fchmod(output.get(), mode) == 0 && fsync(output.get()) == 0 &&
                         publish(draft.c_str());
    const Status status = written ? Status() : failure("write", file, errno_text());
    unlink(draft.c_str());
    return status;
}

}  // namespace

Result<std::string> read_file(const std::filesystem::path& file) {
    const Descriptor input(open(file.c_str(), O_RDONLY | O_CLOEXEC));
    if (!input) return failure("read", file, errno_text());
    std::string text;
    std::array<char, 4096> piece{};
    while (text.size() <= file_bytes_max) {
        const ssize_t size = read(input.get(), piece.data(), piece.size());
        if (size < 0) return failure("read", file, errno_text());
        if (size == 0) return text;
        text.append(piece.data(), static_cast<std::size_t>(size));
    }
    return failure("read", file, "it is larger than 16 MiB");
}

Status replace_public_file(const std::filesystem::path& file, std::string_view text) {
    return write_file(file, text, 0644,
                      [&](const char* draft) { return std::rename(draft, file.c_str()) == 0; });
}

Status create_secret_file(const std::filesystem::path& file, std::string_view text) {
    return write_file(file, text, 0600, [&](const char* draft) {
        // Not every file system has hard links.
        return link(draft, file.c_str()) == 0 || errno == EEXIST ||
               std::rename(draft, file.c_str()) == 0;
    });
}

}  // namespace ambit::net
