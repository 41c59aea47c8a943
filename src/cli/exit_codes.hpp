#pragma once

namespace ambit::cli {

inline constexpr int exit_failure = 1;
/// A mistake in the arguments, or a schema file that cannot be loaded.
inline constexpr int exit_usage = 2;

}  // namespace ambit::cli
