#include "sdk.hpp"

#include "process.hpp"

namespace ambit::cli {

std::filesystem::path build_dir() { return program_file().parent_path().parent_path(); }

std::filesystem::path sdk_dir() {
    return std::filesystem::weakly_canonical(build_dir() / "lib/ambit/sdk");
}

}  // namespace ambit::cli
