#pragma once

#include <string>
#include <vector>

#include "ambit/schema.hpp"

namespace ambit::cli {

/// One reason why an old client would be refused.
struct Obstacle {
    std::string place;  ///< The class, and perhaps the field.
    std::string cause;
    std::string remedy;
};

/// Empty exactly when a server on `after` admits a client built on `before`.
std::vector<Obstacle> find_obstacles(const Schema& before, const Schema& after);

}  // namespace ambit::cli
