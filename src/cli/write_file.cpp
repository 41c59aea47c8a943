#include "write_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <fstream>

namespace ambit::cli {

Status write_file(const std::filesystem::path& path, std::string_view text) {
    std::ofstream file(path, std::ios::binary);
    file << text;
    file.close();
    if (file) return {};
    return Error{Errc::bad_config,
                 fmt::format("cannot write {}: {}", path.string(), std::strerror(errno))};
}

}  // namespace ambit::cli
