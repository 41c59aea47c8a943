#pragma once

#include <cstdint>
#include <string>

#include "ambit/result.hpp"

namespace ambit::cli {

struct ServeOptions {
    std::string dir = ".";
    std::string trace;
    std::string trace_class;
    std::uint32_t vehicles = 0;
    /// Where Node's debugger listens; empty for nowhere.
    std::string inspect;
    bool watch = false;
    bool verbose = false;
};

/// `ambit serve`: runs until it is interrupted. A server with resources is handed over to Node.
Status serve(const ServeOptions& options);

}  // namespace ambit::cli
