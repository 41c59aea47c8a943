#include "net/file_system.hpp"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "net/files.hpp"

namespace ambit::net {

void close_file(int number) { close(number); }

File open_to_read(const std::filesystem::path& file) {
    return File(open(file.c_str(), O_RDONLY | O_CLOEXEC));
}

File open_to_serve(const std::filesystem::path& file) {
    return File(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
}

std::ptrdiff_t read_some(const File& file, std::span<char> room) {
    return read(file.get(), room.data(), room.size());
}

bool read_at(const File& file, std::uint64_t offset, std::span<char> room) {
    return pread(file.get(), room.data(), room.size(), static_cast<off_t>(offset)) ==
           std::ssize(room);
}

std::optional<FileFacts> facts_of(const File& file) {
    struct stat facts{};
    if (fstat(file.get(), &facts) != 0 || !S_ISREG(facts.st_mode)) return std::nullopt;
    return FileFacts{static_cast<std::uint64_t>(facts.st_size), facts.st_mtim.tv_sec,
                     absl::StrCat(facts.st_ino, " ", facts.st_size, " ", facts.st_ctim.tv_sec, " ",
                                  facts.st_ctim.tv_nsec)};
}

std::error_code write_whole(const std::filesystem::path& file, std::string_view text,
                            Secrecy secrecy) {
    const bool is_secret = secrecy == Secrecy::owner_only;
    std::string draft = file.string() + ".XXXXXX";
    const File output(mkostemp(draft.data(), O_CLOEXEC));
    if (!output) return last_error();
    const auto publish = [&] {
        // Not every file system has hard links.
        return (is_secret && (link(draft.c_str(), file.c_str()) == 0 || errno == EEXIST)) ||
               std::rename(draft.c_str(), file.c_str()) == 0;
    };
    errno = ENOSPC;  // A short write gives no reason of its own.
    const bool written = write(output.get(), text.data(), text.size()) == std::ssize(text) &&
                         fchmod(output.get(), is_secret ? 0600 : 0644) == 0 &&
                         fsync(output.get()) == 0 && publish();
    const std::error_code error = written ? std::error_code() : last_error();
    unlink(draft.c_str());
    return error;
}

bool is_literal_path(std::string_view /*path*/) { return true; }

std::filesystem::path real_path(const std::filesystem::path& path, std::error_code& error) {
    return std::filesystem::weakly_canonical(path, error);
}

std::optional<std::string> machine_identity() {
    const auto boot = read_file("/proc/sys/kernel/random/boot_id");
    const auto name = read_file("/proc/sys/kernel/hostname");
    return boot && name ? std::optional(*boot + *name) : std::nullopt;
}

}  // namespace ambit::net
