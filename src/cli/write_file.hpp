#pragma once

#include <filesystem>
#include <string_view>

#include "ambit/result.hpp"

namespace ambit::cli {

/// Replaces the file. A failure names it and the cause.
Status write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace ambit::cli
