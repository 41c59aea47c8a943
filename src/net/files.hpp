// The small files that hold keys, certificates and pins.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "ambit/result.hpp"

namespace ambit::net {

Result<std::string> read_file(const std::filesystem::path& file);

/// These two make the folder if need be, and no reader ever sees half a file.
Status replace_public_file(const std::filesystem::path& file, std::string_view text);
/// Only the owner may read the file. One that exists is kept, so two racing writers agree.
Status create_secret_file(const std::filesystem::path& file, std::string_view text);

}  // namespace ambit::net
