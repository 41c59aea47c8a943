// Where the JavaScript packages and the addon lie, as seen from this program.
#pragma once

#include <filesystem>

namespace ambit::cli {

/// The folder that holds `js` and `node`.
std::filesystem::path sdk_dir();
/// The folder that holds `bin` and `lib`: a build tree, or the prefix of an installation.
std::filesystem::path build_dir();

}  // namespace ambit::cli
