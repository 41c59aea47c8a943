// Test data that may not be redistributed, and so lives in `shared/` beside the checkout.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <optional>

namespace ambit::test {

/// The path of a shared file, such as "traces/campus.csv". If it is missing, the current test is
/// marked as skipped, or as failed when the environment variable CI is set, and should return:
///
///     const auto path = shared_file("traces/campus.csv");
///     if (!path) return;
inline std::optional<std::filesystem::path> shared_file(const std::filesystem::path& name) {
    auto path = std::filesystem::path(AMBIT_SOURCE_DIR) / ".." / "shared" / name;
    if (std::filesystem::exists(path)) return path;
    if (std::getenv("CI") != nullptr) {
        ADD_FAILURE() << path << " is missing";
    } else {
        [&] { GTEST_SKIP() << path << " is missing"; }();
    }
    return std::nullopt;
}

}  // namespace ambit::test
