// What the readers of files that people write have in common.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "ambit/result.hpp"

namespace ambit::config {

/// A `bad_config` that reads "FILE:LINE: cause". Line 0 means the file as a whole.
Error error_in(const std::filesystem::path& file, std::uint32_t line, const std::string& cause);

/// Fails if the file cannot be read or has a zero byte, as UTF-16 and binary files do.
Result<std::string> read_text_file(const std::filesystem::path& file);

/// 30 for 30.0. Nothing for a fraction, or a number so large that it may have been rounded.
std::optional<std::int64_t> as_whole(double real);

}  // namespace ambit::config
