#pragma once

#include "serve.hpp"

namespace ambit::cli {

/// Replaces this process with Node, which serves the folder and runs its resources. It returns only
/// to say why it could not.
Error hand_over_to_node(const ServeOptions& options);

}  // namespace ambit::cli
