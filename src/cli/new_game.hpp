#pragma once

#include <string>

#include "ambit/result.hpp"

namespace ambit::cli {

/// `ambit new`: writes a game into a new or empty folder, and prints how `program` runs it. After a
/// failure the folder is as it was.
Status create_game(const std::string& program, const std::string& dir);

}  // namespace ambit::cli
