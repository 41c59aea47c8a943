#pragma once

#include <string>

#include "ambit/result.hpp"

namespace ambit::cli {

struct ServeOptions {
    std::string dir;
    std::string trace;
    std::string trace_class;
    bool verbose = false;
};

/// `ambit serve`: runs until it is interrupted.
Status serve(const ServeOptions& options);

}  // namespace ambit::cli
