#include "../process.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

namespace ambit::cli {

std::filesystem::path program_file() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::uint32_t process_id() { return getpid(); }

void prepare_output() {}

bool is_output_a_terminal() { return isatty(STDOUT_FILENO) != 0; }

std::size_t terminal_columns() {
    winsize size{};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void allow_most_descriptors() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

Status allow_sockets(std::uint32_t count) {
    constexpr rlim_t other_files = 32;
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = std::max(limit.rlim_cur, count + other_files);
    if (setrlimit(RLIMIT_NOFILE, &limit) == 0) return {};
    return Error{Errc::network, fmt::format("{} bots need a socket each, but `ulimit -Hn` is {}",
                                            count, limit.rlim_max)};
}

}  // namespace ambit::cli
