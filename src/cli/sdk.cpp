#include "sdk.hpp"

#include "process.hpp"

namespace ambit::cli {

std::filesystem::path build_dir() { return program_file().parent_path().parent_path(); }

std::filesystem::path sdk_dir() { return (build_dir() / AMBIT_SDK_FROM_BUILD).lexically_normal(); }

}  // namespace ambit::cli
