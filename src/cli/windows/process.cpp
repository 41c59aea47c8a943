#include "../process.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>
#include <string>

namespace ambit::cli {

std::filesystem::path program_file() {
    constexpr DWORD path_length_max = 32'768;
    std::wstring path(path_length_max, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), path_length_max));
    return path;
}

std::uint32_t process_id() { return GetCurrentProcessId(); }

void prepare_output() {
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    if (DWORD mode = 0; GetConsoleMode(output, &mode))
        SetConsoleMode(output, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool is_output_a_terminal() {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &mode) &&
           (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::size_t terminal_columns() {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    return GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen) ? screen.dwSize.X
                                                                                : 0;
}

// Windows has no such limits to raise.
void allow_most_descriptors() {}
Status allow_sockets(std::uint32_t /*count*/) { return {}; }

}  // namespace ambit::cli
