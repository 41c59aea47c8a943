#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "ambit/result.hpp"
#include "ambit/types.hpp"

namespace ambit::trace {

/// A row with the file's own numbers.
struct CsvRow {
    std::int64_t tick = 0;  ///< Never negative.
    std::int64_t id = 0;
    Vec3 position{};
    float yaw = 0;
    std::uint32_t line = 0;
};

/// In the order of the file.
Result<std::vector<CsvRow>> read_csv_rows(const std::filesystem::path& path);

}  // namespace ambit::trace
