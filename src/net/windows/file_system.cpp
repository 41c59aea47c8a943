#include "net/file_system.hpp"

#include <absl/strings/str_cat.h>

#include <array>
#include <memory>

#include "net/tls.hpp"
#include "net/windows/api.hpp"

namespace ambit::net {
namespace {

using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

/// Nobody is kept from changing or removing a file while it is being downloaded.
constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
/// File times count 100 ns from the year 1601.
constexpr std::int64_t file_times_per_second = 10'000'000;
constexpr std::int64_t seconds_before_1970 = 11'644'473'600;
/// A file cannot be replaced while it is open, as it briefly is for a client or a virus scanner.
constexpr int rename_tries = 10;
constexpr DWORD rename_pause_ms = 10;

HANDLE handle_of(const File& file) { return LongToHandle(file.get()); }

File open_existing(const std::filesystem::path& path, DWORD access, DWORD flags) {
    return File(HandleToLong(
        CreateFileW(path.c_str(), access, share_all, nullptr, OPEN_EXISTING, flags, nullptr)));
}

/// A security descriptor that admits this process's user and nobody else. Null on a failure.
LocalMemory only_for_this_user() {
    alignas(TOKEN_USER) std::array<char, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> user{};
    DWORD size = 0;
    char* name = nullptr;
    void* descriptor = nullptr;
    if (GetTokenInformation(GetCurrentProcessToken(), TokenUser, user.data(), user.size(), &size) &&
        ConvertSidToStringSidA(reinterpret_cast<TOKEN_USER*>(user.data())->User.Sid, &name)) {
        const LocalMemory owned_name(name, LocalFree);
        ConvertStringSecurityDescriptorToSecurityDescriptorA(
            absl::StrCat("D:P(A;;FA;;;", name, ")").c_str(), SDDL_REVISION_1, &descriptor, nullptr);
    }
    return {descriptor, LocalFree};
}

std::error_code write_new(const std::filesystem::path& file, std::string_view text,
                          Secrecy secrecy) {
    const bool is_secret = secrecy == Secrecy::owner_only;
    const LocalMemory access = is_secret ? only_for_this_user() : LocalMemory(nullptr, LocalFree);
    if (is_secret && !access) return last_error();
    SECURITY_ATTRIBUTES security{sizeof(security), access.get(), FALSE};
    const File output(HandleToLong(CreateFileW(file.c_str(), GENERIC_WRITE, 0, &security,
                                               CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr)));
    DWORD size = 0;
    const bool written = output &&
                         WriteFile(handle_of(output), text.data(), static_cast<DWORD>(text.size()),
                                   &size, nullptr) &&
                         FlushFileBuffers(handle_of(output));
    return written ? std::error_code() : last_error();
}

std::error_code give_name(const std::filesystem::path& draft, const std::filesystem::path& file,
                          Secrecy secrecy) {
    const DWORD flags = secrecy == Secrecy::owner_only ? 0 : MOVEFILE_REPLACE_EXISTING;
    for (int tries = 1; !MoveFileExW(draft.c_str(), file.c_str(), flags); ++tries) {
        if (GetLastError() == ERROR_ALREADY_EXISTS) break;
        if (tries == rename_tries) return last_error();
        Sleep(rename_pause_ms);
    }
    return {};
}

/// Empty on a failure. It has the prefix that makes Windows read a path as it stands.
std::filesystem::path final_path_of(const File& file) {
    std::wstring path(GetFinalPathNameByHandleW(handle_of(file), nullptr, 0, 0), L'\0');
    const DWORD size =
        GetFinalPathNameByHandleW(handle_of(file), path.data(), static_cast<DWORD>(path.size()), 0);
    path.resize(size < path.size() ? size : 0);
    return path;
}

}  // namespace

void close_file(int number) { CloseHandle(LongToHandle(number)); }

File open_to_read(const std::filesystem::path& file) {
    return open_existing(file, GENERIC_READ, 0);
}

File open_to_serve(const std::filesystem::path& file) { return open_to_read(file); }

std::ptrdiff_t read_some(const File& file, std::span<char> room) {
    DWORD size = 0;
    if (ReadFile(handle_of(file), room.data(), static_cast<DWORD>(room.size()), &size, nullptr))
        return size;
    return GetLastError() == ERROR_BROKEN_PIPE ? 0 : -1;
}

bool read_at(const File& file, std::uint64_t offset, std::span<char> room) {
    LARGE_INTEGER place{};
    place.QuadPart = static_cast<LONGLONG>(offset);
    return SetFilePointerEx(handle_of(file), place, nullptr, FILE_BEGIN) &&
           read_some(file, room) == std::ssize(room);
}

std::optional<FileFacts> facts_of(const File& file) {
    FILE_BASIC_INFO times{};
    BY_HANDLE_FILE_INFORMATION facts{};
    if (GetFileType(handle_of(file)) != FILE_TYPE_DISK ||
        !GetFileInformationByHandle(handle_of(file), &facts) ||
        !GetFileInformationByHandleEx(handle_of(file), FileBasicInfo, &times, sizeof(times)) ||
        (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0)
        return std::nullopt;
    const std::uint64_t size = (std::uint64_t{facts.nFileSizeHigh} << 32U) | facts.nFileSizeLow;
    // FAT keeps no time of change.
    return FileFacts{size,
                     (times.LastWriteTime.QuadPart / file_times_per_second) - seconds_before_1970,
                     absl::StrCat(facts.nFileIndexHigh, " ", facts.nFileIndexLow, " ", size, " ",
                                  times.ChangeTime.QuadPart, " ", times.LastWriteTime.QuadPart)};
}

std::error_code write_whole(const std::filesystem::path& file, std::string_view text,
                            Secrecy secrecy) {
    std::uint32_t noise = 0;
    fill_random({reinterpret_cast<std::uint8_t*>(&noise), sizeof(noise)});
    std::filesystem::path draft = file;
    draft += absl::StrCat(".", absl::Hex(noise));
    std::error_code error = write_new(draft, text, secrecy);
    if (!error) error = give_name(draft, file, secrecy);
    DeleteFileW(draft.c_str());
    return error;
}

// A backslash could lead to another machine, and a colon to another drive or a hidden stream.
bool is_literal_path(std::string_view path) {
    return path.find_first_of("\\:") == std::string_view::npos &&
           MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path.data(),
                               static_cast<int>(path.size()), nullptr, 0) > 0;
}

// The C++ library's `weakly_canonical` follows no link here, and leaves short names as they are,
// by which ".secret" is also "SECRET~1".
std::filesystem::path real_path(const std::filesystem::path& path, std::error_code& error) {
    const File file = open_existing(path, 0, FILE_FLAG_BACKUP_SEMANTICS);
    const bool is_missing =
        !file && (GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND);
    if (is_missing && path.has_relative_path()) {
        const std::filesystem::path parent = real_path(path.parent_path(), error);
        return error ? parent : parent / path.filename();
    }
    std::filesystem::path real = file ? final_path_of(file) : std::filesystem::path();
    error = real.empty() ? std::make_error_code(std::errc::invalid_argument) : std::error_code();
    return real;
}

// Machines that are cloned from one image share all that Windows documents.
std::optional<std::string> machine_identity() { return std::nullopt; }

}  // namespace ambit::net
